const initially = (value: string, properties: string[]): [string, string][] =>
  properties.map((property) => [property, value]);

/** The value that a property has where an outline leaves it out. */
export const INITIAL_VALUES: Readonly<Record<string, string>> = Object.fromEntries([
  ...initially('none', [
    'float',
    'text-transform',
    'text-shadow',
    'text-decoration',
    'appearance',
    'background-image',
    'box-shadow',
    'filter',
    'backdrop-filter',
    'transform',
    'translate',
    'rotate',
    'scale',
    'clip-path',
    'max-width',
    'max-height',
    'border-top',
    'border-right',
    'border-bottom',
    'border-left',
    'outline',
    'grid-template-columns',
    'grid-template-rows',
    'stroke',
  ]),
  ...initially('auto', [
    'width',
    'height',
    'top',
    'right',
    'bottom',
    'left',
    'aspect-ratio',
    'column-count',
    'align-self',
    'justify-self',
    'grid-column',
    'grid-row',
    'table-layout',
    'z-index',
    'background-size',
    'accent-color',
    'text-decoration-thickness',
    'text-underline-offset',
  ]),
  ...initially('normal', [
    'font-style',
    'line-height',
    'letter-spacing',
    'white-space',
    'word-break',
    'justify-content',
    'align-items',
    'gap',
  ]),
  ...initially('0px', [
    'padding',
    'margin-top',
    'margin-right',
    'margin-bottom',
    'margin-left',
    'word-spacing',
    'text-indent',
    'border-radius',
    'min-width',
    'min-height',
  ]),
  ...Object.entries({
    position: 'static',
    overflow: 'visible',
    'vertical-align': 'baseline',
    'font-weight': '400',
    'text-align': 'start',
    'text-overflow': 'clip',
    direction: 'ltr',
    'background-color': 'rgba(0, 0, 0, 0)',
    'background-position': '0% 0%',
    'background-repeat': 'repeat',
    opacity: '1',
    'box-sizing': 'content-box',
    'flex-direction': 'row',
    'flex-wrap': 'nowrap',
    order: '0',
    flex: '0 1 auto',
    'list-style-type': 'none',
    'list-style-position': 'outside',
    'border-collapse': 'separate',
    'object-fit': 'fill',
    'object-position': '50% 50%',
  }),
]);

/** In the order of a shorthand. */
export const SIDES = ['top', 'right', 'bottom', 'left'];

export const oppositeSide = (side: string): string | undefined => SIDES[(SIDES.indexOf(side) + 2) % 4];

/** Not read of an inline box, unless it is a picture. */
export const BLOCK_PROPERTIES = [
  'box-sizing',
  'min-width',
  'max-width',
  'min-height',
  'max-height',
  'aspect-ratio',
  'column-count',
  'text-overflow',
  'clip-path',
  'backdrop-filter',
  'translate',
  'rotate',
  'scale',
];
/** Read only of the children of a flex or grid container. */
export const ITEM_PROPERTIES = ['order', 'flex', 'align-self'];
export const GRID_ITEM_PROPERTIES = ['grid-column', 'grid-row', 'justify-self'];

/** Kept among their owner's styles, where it shows them. */
export const PSEUDO_PROPERTIES = ['::placeholder color', '::backdrop background-color'];

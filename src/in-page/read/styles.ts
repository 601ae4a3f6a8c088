// The computed styles that decide how an element looks and where it stands.
import type { Style } from '../../model/page/outline.js';
import {
  BLOCK_PROPERTIES,
  GRID_ITEM_PROPERTIES,
  INITIAL_VALUES,
  ITEM_PROPERTIES,
  SIDES,
} from '../../model/page/style-properties.js';
import { withAppUrls } from './addresses.js';
import { inRgb } from './colours.js';

const EVERY_ELEMENT = [
  'display',
  'position',
  'float',
  'padding',
  'overflow',
  'vertical-align',
  'color',
  'font-family',
  'font-size',
  'font-weight',
  'font-style',
  'line-height',
  'letter-spacing',
  'word-spacing',
  'text-transform',
  'text-align',
  'text-indent',
  'text-shadow',
  'word-break',
  'white-space',
  'direction',
  'background-color',
  'background-image',
  'box-shadow',
  'border-radius',
  'opacity',
  'filter',
  'transform',
];
const CONTAINERS = ['flex-direction', 'flex-wrap', 'justify-content', 'align-items', 'gap'];

/** getComputedStyle gives what layout made of these: 312.5px for `auto`. Only what was asked for is a cause. */
const AS_ASKED = ['width', 'height'];

function propertiesOf(element: Element, style: Style, parentDisplay: string): string[] {
  const display = style['display'] ?? '';
  const isPicture = /^(img|video|canvas|svg)$/.test(element.localName);
  return [
    ...(display !== 'inline' || isPicture ? BLOCK_PROPERTIES : []),
    ...(/flex|grid/.test(display) ? CONTAINERS : []),
    ...(/flex|grid/.test(parentDisplay) ? ITEM_PROPERTIES : []),
    ...(parentDisplay.includes('grid') ? GRID_ITEM_PROPERTIES : []),
    ...(display === 'list-item' ? ['list-style-type', 'list-style-position'] : []),
    ...(display === 'table' ? ['border-collapse', 'border-spacing', 'table-layout'] : []),
    ...(style['position'] ? ['z-index'] : []),
    ...(style['background-image'] ? ['background-size', 'background-position', 'background-repeat'] : []),
    ...(isPicture ? ['object-fit', 'object-position'] : []),
    ...(element.localName === 'svg' ? ['fill', 'stroke'] : []),
    ...(element.localName === 'input' ? ['accent-color'] : []),
    ...(/^(input|select)$/.test(element.localName) ? ['appearance'] : []),
  ];
}

export function readStyle(
  element: Element,
  computed: CSSStyleDeclaration,
  parentDisplay: string,
  appUrl: string,
  pseudo = false,
): Style {
  const style: Style = {};
  const keep = (property: string, value: string | undefined): void => {
    if (value && value !== INITIAL_VALUES[property]) style[property] = withAppUrls(inRgb(value), appUrl);
  };
  const read = (property: string): void => keep(property, computed.getPropertyValue(property));
  EVERY_ELEMENT.forEach(read);
  propertiesOf(element, style, parentDisplay).forEach(read);

  if (computed.borderStyle !== 'none') {
    for (const side of SIDES) {
      const border = computed.getPropertyValue(`border-${side}`);
      if (!border.startsWith('0px')) keep(`border-${side}`, border);
    }
  }
  if (computed.textDecorationLine !== 'none') {
    const { textDecorationLine: line, textDecorationStyle: kind, textDecorationColor: colour } = computed;
    keep(
      'text-decoration',
      `${line}${kind === 'solid' ? '' : ` ${kind}`}${colour === computed.color ? '' : ` ${colour}`}`,
    );
  }
  if (style['text-decoration']) ['text-decoration-thickness', 'text-underline-offset'].forEach(read);
  if (computed.outlineStyle !== 'none' && computed.outlineWidth !== '0px') read('outline');

  if (!pseudo && element.localName === 'dialog' && element.matches(':modal'))
    keep('::backdrop background-color', getComputedStyle(element, '::backdrop').backgroundColor);
  if (!pseudo && element.getAttribute('placeholder')?.trim() && element.matches(':placeholder-shown'))
    keep('::placeholder color', getComputedStyle(element, '::placeholder').color);

  const asked = pseudo ? undefined : (element.computedStyleMap?.() as StylePropertyMapReadOnly | undefined);
  const readAsked = (property: string): void => keep(property, asked?.get(property)?.toString());
  if (pseudo) AS_ASKED.forEach(read);
  else AS_ASKED.forEach(readAsked);
  if (style['position']) SIDES.forEach(readAsked);
  if (style['display']?.includes('grid')) ['grid-template-columns', 'grid-template-rows'].forEach(readAsked);
  // With no room to share, `auto` computes to 0px.
  if (computed.margin !== '0px' || asked?.get('margin')?.toString().includes('auto'))
    SIDES.map((side) => `margin-${side}`).forEach(asked ? readAsked : read);
  return style;
}

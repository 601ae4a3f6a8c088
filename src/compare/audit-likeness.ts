// What two pages must share for axe to find the same in both.
import type { Box, Outline, Style } from '../model/index.js';
import { encloses, FIELD_TAGS, paints, SIDES, styleAt, TEXT } from '../model/index.js';
import { sha1 } from '../util/hash.js';

const MIN_TARGET_PX = 24;
const GEOMETRY =
  /^(margin|padding|flex|grid|align|justify|min-|max-)|^(width|height|gap|order|top|right|bottom|left|box-sizing|text-align|line-height)$/;
const SHOWN = ['tag', 'parent', 'hiddenBy', 'text', 'value'] as const;
const WIDGET =
  /^(button|link|checkbox|radio|switch|tab|option|slider|spinbutton|textbox|searchbox|combobox|listbox|menuitem.*|treeitem|gridcell|scrollbar|separator)$/;
const CONTRAST_RULES = ['color-contrast', 'color-contrast-enhanced', 'link-in-text-block'];
/** axe looks at what covers the viewport to tell whether a dialog is open, and these pass if one is. */
const DIALOG_RULES = ['aria-hidden-focus', 'landmark-one-main', 'page-has-heading-one'];

/** Every rule that heeds more of an element's styles than whether it is shown. axe tells a table of data by its look. */
export const RULES_OF_STYLE = [
  ...CONTRAST_RULES,
  ...DIALOG_RULES,
  'target-size',
  'scrollable-region-focusable',
  'avoid-inline-spacing',
  'label-content-name-mismatch',
  'skip-link',
  'th-has-data-cells',
];

const hashOf = (value: unknown): string => sha1(JSON.stringify(value));

/** Equal for outlines that differ only in where things stand and how big they are. */
export function hashWithoutGeometry({ nodes, styles }: Outline): string {
  const looks = styles.map((style) =>
    hashOf(Object.entries(style).filter(([property]) => !GEOMETRY.test(property))),
  );
  return hashOf(nodes.map((node) => [looks[node.style], ...SHOWN.map((key) => node[key])]));
}

/** Whether the same elements and text are shown, in whatever styles. */
export const showTheSame = (a: Outline, b: Outline): boolean =>
  a.nodes.length === b.nodes.length &&
  a.nodes.every((one, index) => SHOWN.every((key) => one[key] === b.nodes[index]?.[key]));

const mayOverlap = (style: Style): boolean =>
  /absolute|fixed|sticky/.test(style['position'] ?? '') ||
  ['transform', 'translate', ...SIDES, 'clip-path'].some((property) => property in style) ||
  SIDES.some((side) => style[`margin-${side}`]?.startsWith('-'));

const isInside = (inner: Box, outer: Box): boolean =>
  encloses({ ...outer, width: outer.width + 0.5, height: outer.height + 0.5 }, inner);

/** Whether some text leaves the page's width, or the box that gives it its background or clips it. */
function textStrays(outline: Outline, viewportWidth: number): boolean {
  const grounds: Box[] = [];
  return outline.nodes.some(({ tag, parent, box }, index) => {
    const outer = grounds[parent] ?? { x: 0, y: 0, width: viewportWidth, height: Infinity };
    const style = styleAt(outline, index);
    const isGround = !/^(html|body|#text|::.*)$/.test(tag) && (paints(style) || 'overflow' in style);
    grounds.push(isGround ? box : outer);
    return (tag === TEXT || isGround) && !isInside(box, outer);
  });
}

/** The axe rules whose result on this page may depend on where things stand. */
export function rulesOfGeometry(outline: Outline, viewportWidth: number): string[] {
  const overlaps = outline.styles.some(mayOverlap);
  const hasSmallTarget = outline.nodes.some(
    ({ tag, role = '', box, hiddenBy }) =>
      (WIDGET.test(role) || FIELD_TAGS.has(tag)) &&
      hiddenBy !== 'display: none' &&
      Math.min(box.width, box.height) < MIN_TARGET_PX,
  );
  const scrolls = outline.nodes.some(
    ({ tag }, index) => !FIELD_TAGS.has(tag) && /auto|scroll/.test(styleAt(outline, index)['overflow'] ?? ''),
  );
  return [
    ...(overlaps || hasSmallTarget ? ['target-size'] : []),
    ...(scrolls ? ['scrollable-region-focusable'] : []),
    ...(overlaps || textStrays(outline, viewportWidth) ? CONTRAST_RULES : []),
    ...(overlaps ? DIALOG_RULES : []),
  ];
}

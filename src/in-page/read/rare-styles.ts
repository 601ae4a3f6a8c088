// Styles that seldom matter. Reading them costs too much for every element, so they are read where pixels differ for no known reason.
import type { Style } from '../../model/page/outline.js';
import { withAppUrls } from './addresses.js';
import { inRgb } from './colours.js';

const RARE =
  /^(font-(?!size$|family$|weight$|style$)|text-(emphasis-style|rendering|decoration-skip|underline-position|wrap)|-webkit-(text-stroke-width|font-smoothing|line-clamp|box-reflect)|mask-(image|size|position)|border-image-source|background-(clip|origin|blend-mode|attachment)|stroke-|(mix-blend-mode|image-rendering|list-style-image|color-scheme|hyphens|writing-mode|outline-offset|column-rule-style|resize|scrollbar-color|transform-style|perspective|visibility)$)/;
const OF_PSEUDOS = ['color', 'font-size', 'font-weight', 'font-style', 'opacity', 'content'];

/** Each with its owner. A marker stands outside its item's box, so the list is asked about it. */
function pseudosOf(element: Element): [Element, string][] {
  if (element.hasAttribute('placeholder')) return [[element, '::placeholder']];
  const item = [element, element.firstElementChild].find(
    (one) => one && getComputedStyle(one).display === 'list-item',
  );
  return item
    ? [[item, '::marker']]
    : [
        [element, '::first-letter'],
        [element, '::first-line'],
      ];
}

/** A pseudo-element's property is named as `::marker color`, and only where it is not inherited. */
export function readRareStyles(source: Node | undefined, appUrl: string): Style {
  const element = source?.nodeType === 1 ? (source as Element) : source?.parentElement;
  if (!element) return {};
  const computed = getComputedStyle(element);
  const style: Style = {};
  for (const property of [...computed].filter((name) => RARE.test(name)))
    style[property] = withAppUrls(computed.getPropertyValue(property), appUrl);
  for (const [owner, pseudo] of pseudosOf(element)) {
    const [own, inherited] = [getComputedStyle(owner, pseudo), getComputedStyle(owner)];
    for (const property of OF_PSEUDOS) {
      const value = own.getPropertyValue(property);
      // Opacity is not inherited, so the owner's says nothing of it.
      if (property === 'opacity' || value !== inherited.getPropertyValue(property))
        style[`${pseudo} ${property}`] = inRgb(value);
    }
  }
  return style;
}

// Values that differ between two paired elements only because something else does, or that apply to one of them alone.
import type { Box, Style } from '../../model/index.js';
import {
  BLOCK_PROPERTIES,
  GRID_ITEM_PROPERTIES,
  isChange,
  isContent,
  isResized,
  ITEM_PROPERTIES,
  paints,
} from '../../model/index.js';
import { type Pairing, targetOf } from '../pairing/pairing.js';
import { matchRange } from '../pairing/spans.js';
import { closest, nodeAt, styleAt, type Tree } from '../pairing/tree.js';
import { fontRatio, scalesBy, valueIn } from './style-values.js';

export const ARRANGES_CHILDREN =
  /^(flex-direction|flex-wrap|gap|justify-content|align-items|grid-template-.*)$/;

/** Whether a value differs only because it follows the font's size or the text's colour. */
function isDerived(property: string, before: Style, after: Style): boolean {
  const [from, to] = [valueIn(before, property), valueIn(after, property)];
  const followsColour =
    property !== 'background-color' &&
    before['color'] !== after['color'] &&
    from.replace(before['color'] ?? '', after['color'] ?? '') === to;
  return followsColour || scalesBy(from, to, fontRatio(before, after));
}

function isMoot(property: string, before: Style, after: Style, isPicture: boolean): boolean {
  const both = (name: string, pattern = /./): boolean =>
    pattern.test(before[name] ?? '') && pattern.test(after[name] ?? '');
  if (/^background-(size|position|repeat)$/.test(property)) return !both('background-image');
  if (/^text-(decoration-|underline)/.test(property)) return !both('text-decoration');
  if (property === 'border-radius')
    return !isPicture && ![before, after].every((style) => paints(style) || style['overflow']);
  // The change of display says it all.
  if (BLOCK_PROPERTIES.includes(property)) return !isPicture && !both('display', /^(?!inline$)/);
  if (ARRANGES_CHILDREN.test(property)) return !both('display', /flex/) && !both('display', /grid/);
  return /^(fill|stroke|border-spacing|appearance)$/.test(property) && !both(property);
}

/** A translation by a share of the box's size is read in pixels. */
function followsSize(before: Style, after: Style, from: Box, to: Box): boolean {
  const [was, is] = [before, after].map((style) =>
    /^matrix\(1, 0, 0, 1, (\S+), (\S+)\)$/.exec(style['transform'] ?? ''),
  );
  const keepsShare = (at: number, extent: 'width' | 'height'): boolean =>
    was?.[at] === is?.[at] || !isChange((Number(was?.[at]) * to[extent]) / from[extent] - Number(is?.[at]));
  return Boolean(was && is) && isResized(from, to) && keepsShare(1, 'width') && keepsShare(2, 'height');
}

const containerOf = (tree: Tree, index: number): number =>
  closest(tree, nodeAt(tree, index).parent, (_, at) => styleAt(tree, at)['display'] !== 'contents') ?? -1;

const asBlock = (display = ''): string => (display === 'inline' ? 'block' : display.replace(/^inline-/, ''));

/** The browser makes a block of what floats or is out of the flow, and of the items of a flex or grid container. */
function isMadeBlock(style: Style, other: Style, isNewItem: boolean): boolean {
  const isForced = isNewItem || 'float' in style || /absolute|fixed/.test(style['position'] ?? '');
  return isForced && style['display'] === asBlock(other['display']);
}

export function isSideEffect(property: string, source: number, target: number, pairing: Pairing): boolean {
  const [before, after] = [styleAt(pairing.source, source), styleAt(pairing.target, target)];
  if (property === 'display' || [...ITEM_PROPERTIES, ...GRID_ITEM_PROPERTIES].includes(property)) {
    const [from, to] = [containerOf(pairing.source, source), containerOf(pairing.target, target)];
    // Where a wrapper came between, no container has changed, and the item is all that can be named.
    const isItem = (tree: Tree, container: number): boolean =>
      targetOf(pairing, from) === to &&
      (GRID_ITEM_PROPERTIES.includes(property) ? /grid/ : /flex|grid/).test(
        styleAt(tree, container)['display'] ?? '',
      );
    const [was, is] = [isItem(pairing.source, from), isItem(pairing.target, to)];
    return property === 'display'
      ? isMadeBlock(before, after, was) || isMadeBlock(after, before, is)
      : was !== is;
  }
  const [from, to] = [nodeAt(pairing.source, source), nodeAt(pairing.target, target)];
  if (property === 'transform' && followsSize(before, after, from.box, to.box)) return true;
  if (
    /^(fill|stroke)$/.test(property) &&
    [before, after].every((style) => style[property] === style['color'])
  )
    return true;
  // With no text inside, a border that follows the colour is all that shows of it.
  const hasText = pairing.matches[matchRange(pairing.spans.target, target)[1]]?.target.kind === 'text';
  return (hasText && isDerived(property, before, after)) || isMoot(property, before, after, isContent(to));
}

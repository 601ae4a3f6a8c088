// Whether a changed layout property changed the box that it is set on. Things near it may move for other reasons.
import type { DifferenceOf, Style, Tree } from '../../model/index.js';
import { closest, isChange, isResized, nodeAt, SIDES, styleAt } from '../../model/index.js';
import type { Pairing } from '../pairing/pairing.js';

const hasOffset = (style: Style): boolean => SIDES.some((side) => (style[side] ?? '0px') !== '0px');

/** Whether it is the frame of an absolute descendant: no positioned element stands between them. */
function holdsAbsolute(tree: Tree, index: number): boolean {
  for (let at = index + 1; at < (tree.ends[index] as number);) {
    const position = styleAt(tree, at)['position'];
    if (position === 'absolute') return true;
    at = position && nodeAt(tree, at).text === undefined ? (tree.ends[at] as number) : at + 1;
  }
  return false;
}

/** `relative` with no offset only gives absolute descendants their frame. */
function isInFlow(tree: Tree, index: number): boolean {
  const style = styleAt(tree, index);
  return (
    !style['position'] ||
    (style['position'] === 'relative' && !hasOffset(style) && !holdsAbsolute(tree, index))
  );
}

export function mayAffectOwnBox(
  { property, source, target, from, to }: DifferenceOf<'style'>,
  pairing: Pairing,
): boolean {
  if (source === undefined || target === undefined) return true;
  const [before, after] = [nodeAt(pairing.source, source).box, nodeAt(pairing.target, target).box];
  if (property === 'position') return !isInFlow(pairing.source, source) || !isInFlow(pairing.target, target);
  if (property === 'flex') {
    const direction = styleAt(pairing.target, nodeAt(pairing.target, target).parent)['flex-direction'];
    return isChange(
      direction?.startsWith('column') ? before.height - after.height : before.width - after.width,
    );
  }
  if (/^(box-sizing|aspect-ratio)$/.test(property)) return isResized(before, after);
  const [, limit, extent] = /^(min-|max-)?(width|height)$/.exec(property) ?? [];
  if (extent !== 'width' && extent !== 'height') return true;
  if (!isChange(before[extent] - after[extent])) return false;
  // A box that is smaller than its maximum on both sides was not held by it.
  const reaches = (value: string, sizePx: number): boolean =>
    value !== 'none' && (!/^[\d.]+px$/.test(value) || sizePx >= parseFloat(value) - 1);
  return (
    limit !== 'max-' ||
    (before[extent] < after[extent] ? reaches(from, before[extent]) : reaches(to, after[extent]))
  );
}

const isPinned = (tree: Tree, index: number | undefined): boolean =>
  closest(tree, index ?? -1, (_, at) => {
    const style = styleAt(tree, at);
    return (
      style['position'] === 'fixed' ||
      (style['position'] === 'sticky' && ('top' in style || 'bottom' in style || 'left' in style))
    );
  }) !== undefined;

/** Whether content that stayed in view now scrolls away, or the reverse. A picture of the page's top does not show it. */
export function changesPinning(
  { property, from, to }: DifferenceOf<'style'>,
  content: { source: number; target: number },
  pairing: Pairing,
): boolean {
  return (
    property === 'position' &&
    /fixed|sticky/.test(`${from} ${to}`) &&
    isPinned(pairing.source, content.source) !== isPinned(pairing.target, content.target)
  );
}

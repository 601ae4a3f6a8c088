// Sizes and places that changed with no style or content change to account for it.
import type { Difference } from '../../model/index.js';
import { areaOf, isChange, isResized, nodeAt, styleAt } from '../../model/index.js';
import { matchRange, type Pairing, sourceOf } from '../pairing/pairing.js';
import { PAINT_PROPERTIES } from './box-styles.js';
import { causeMapOf } from './cause-map.js';
import type { LayoutItem, Movement } from './movement.js';

/** The same font, drawn by another version of an engine, differs in width by less than this. */
const OTHER_FONT_SHARE = 0.015;

function canMoveThings(cause: Difference): boolean {
  if (cause.kind === 'style')
    return (
      cause.property !== 'color' &&
      (!PAINT_PROPERTIES.includes(cause.property) ||
        /^border-(?!radius)|list|appearance/.test(cause.property))
    );
  return cause.kind !== 'role' && (cause.kind !== 'trait' || cause.trait === 'value');
}

/** The same words in the same style take other room: another font file draws them. */
function fontChanges(pairing: Pairing, causes: Difference[]): Difference[] {
  const explained = causeMapOf(
    pairing,
    causes.filter(
      (cause) =>
        cause.kind === 'text' ||
        (cause.kind === 'style' &&
          /^(font|letter|word|text|white|transform|scale|rotate)/.test(cause.property)),
    ),
  );
  return pairing.pieces.flatMap(({ source, target, same }): Difference[] => {
    const [before, after] = [nodeAt(pairing.source, source), nodeAt(pairing.target, target)];
    const change = Math.abs(after.box.width - before.box.width);
    const fontPx = parseFloat(styleAt(pairing.target, target)['font-size'] ?? '16');
    const isOneLine = Math.max(before.box.height, after.box.height) < fontPx * 1.7;
    // A space at either end is drawn or not by what stands beside it.
    const isSpace =
      (before.text !== before.text?.trim() || after.text !== after.text?.trim()) && change < fontPx * 1.3;
    if (!same || !isOneLine || isSpace || change < Math.max(1, before.box.width * OTHER_FONT_SHARE))
      return [];
    return explained.covers(...matchRange(pairing.spans.target, target))
      ? []
      : [{ kind: 'font', source, target, weight: areaOf(after.box) }];
  });
}

/** A picture with other proportions has another file. Anything else may only fill the room that it is given. */
function sizeChanges(pairing: Pairing, causes: Pick<Difference, 'source' | 'target'>[]): Difference[] {
  const explained = causeMapOf(pairing, causes);
  return pairing.matches.flatMap(({ source, target }, place): Difference[] => {
    if (
      target.kind === 'text' ||
      target.kind === 'mask' ||
      !isResized(source.box, target.box) ||
      explained.covers(place, place)
    )
      return [];
    const style = styleAt(pairing.target, target.nodes[0]);
    const hasOwnSize =
      target.kind !== 'shape' &&
      ['width', 'max-width', 'height'].every((property) => !style[property]?.includes('%'));
    if (!explained.isEmpty && !(hasOwnSize && target.kind === 'picture')) return [];
    return [
      {
        kind: 'size',
        source: source.nodes[0],
        target: target.nodes[0],
        weight: Math.abs(areaOf(target.box) - areaOf(source.box)),
      },
    ];
  });
}

function shifts(
  pairing: Pairing,
  { items }: Movement,
  causes: Pick<Difference, 'source' | 'target'>[],
): Difference[] {
  const explained = causeMapOf(pairing, causes);
  const about = ({ node, after }: LayoutItem): Pick<Difference, 'source' | 'target' | 'weight'> => ({
    source: sourceOf(pairing, node),
    target: node,
    weight: areaOf(after),
  });
  const found: Difference[] = [];
  let reportedUpTo = -1;
  for (const item of items) {
    const inPlainFlow = item.under && styleAt(pairing.target, item.parent?.node)['display'] === 'block';
    if (
      !isChange(item.gapPx) ||
      item.first <= reportedUpTo ||
      !item.under ||
      !inPlainFlow ||
      explained.touches(item.under.first, item.last)
    )
      continue;
    found.push({ kind: 'shift', ...about(item), acrossPx: 0, downPx: Math.round(item.gapPx) });
    reportedUpTo = item.first;
  }
  if (found.length > 0 || !explained.isEmpty) return found;

  // With nothing else to go by, the first thing that stands elsewhere is the nearest to the cause.
  const moved = items.find(
    ({ painted, before, after }) => painted && (isChange(after.x - before.x) || isChange(after.y - before.y)),
  );
  if (moved)
    return [
      {
        kind: 'shift',
        ...about(moved),
        acrossPx: Math.round(moved.after.x - moved.before.x),
        downPx: Math.round(moved.after.y - moved.before.y),
      },
    ];
  const resized = items.findLast(({ painted, before, after }) => painted && isResized(before, after));
  return resized ? [{ kind: 'size', ...about(resized) }] : [];
}

export function unexplainedMovement(
  pairing: Pairing,
  movement: Movement,
  causes: Difference[],
): Difference[] {
  const fonts = fontChanges(pairing, causes);
  const masks = [
    ...pairing.matches.flatMap(({ source, target }) =>
      target.kind === 'mask' && isResized(source.box, target.box) ? [{ target: target.nodes[0] }] : [],
    ),
    ...pairing.lost.flatMap(({ kind, nodes }) => (kind === 'mask' ? [{ source: nodes[0] }] : [])),
    ...pairing.gained.flatMap(({ kind, nodes }) => (kind === 'mask' ? [{ target: nodes[0] }] : [])),
  ];
  const movers = [...causes.filter(canMoveThings), ...fonts, ...masks];
  const sizes = sizeChanges(pairing, movers);
  return [...fonts, ...sizes, ...shifts(pairing, movement, [...movers, ...sizes])];
}

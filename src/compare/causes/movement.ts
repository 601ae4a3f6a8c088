// Where content stands differently from its neighbours. It looks at ink alone, the text, pictures and
// painted boxes, so the same look built with other margins and wrappers shows no movement at all.
import type { Box } from '../../model/index.js';
import { closest, isChange, isResized, nodeAt, paintsAt, styleAt, union } from '../../model/index.js';
import { holdsPaired, matchRange, type Pairing, sourceOf, STRIDE } from '../pairing/pairing.js';

export interface LayoutItem {
  /** The target's node. */
  node: number;
  before: Box;
  after: Box;
  /** The first and the last match that it holds. */
  first: number;
  last: number;
  painted: boolean;
  parent?: LayoutItem;
  /** The neighbour that it stands under on both sides. */
  under?: LayoutItem;
  children: LayoutItem[];
  /** How much the space above it grew. */
  gapPx: number;
}

export interface Movement {
  items: LayoutItem[];
  /** By match: the space above it changed, the space below it, its place across, or its size. */
  above: Uint8Array;
  below: Uint8Array;
  across: Uint8Array;
  resized: Uint8Array;
  /** By match: how far it moved down. */
  downPx: Float64Array;
}

const topShift = ({ before, after }: LayoutItem): number => after.y - before.y;
const bottomShift = ({ before, after }: LayoutItem): number =>
  after.y + after.height - before.y - before.height;
const isAbove = (a: Box, b: Box): boolean => a.y + a.height * 0.6 <= b.y && a.y < b.y;

function itemsOf(pairing: Pairing): { items: LayoutItem[]; isLoose: (item: LayoutItem) => boolean } {
  const { source, target, spans, matches } = pairing;
  const isLoose = ({ node }: LayoutItem): boolean =>
    nodeAt(target, node).text === undefined && /absolute|fixed/.test(styleAt(target, node)['position'] ?? '');
  const byNode = new Map<number, LayoutItem>();
  const newItem = (
    node: number,
    [first, last]: [number, number],
    before: Box,
    after: Box,
    painted: boolean,
  ): void => void byNode.set(node, { node, first, last, before, after, painted, children: [], gapPx: 0 });

  for (const [place, match] of matches.entries())
    newItem(match.target.nodes[0], [place, place], match.source.box, match.target.box, true);
  for (const [index, node] of target.nodes.entries()) {
    if (node.text !== undefined || byNode.has(index) || !holdsPaired(spans.target, index)) continue;
    const range = matchRange(spans.target, index);
    const lastPiece = matches[range[1]]?.target.nodes.at(-1) ?? 0;
    const holdsWholeLines =
      (spans.target.starts[index] as number) % STRIDE === 0 &&
      spans.target.ends[index] === spans.target.ends[lastPiece];
    if (!holdsWholeLines) continue;
    const partner = sourceOf(pairing, index);
    const painted =
      partner !== undefined &&
      paintsAt(target, index) &&
      paintsAt(source, partner) &&
      !/^(html|body)$/.test(node.tag);
    newItem(index, range, painted ? nodeAt(source, partner).box : node.box, node.box, painted);
  }

  const items = [...byNode.values()].sort((a, b) => a.node - b.node);
  for (const item of items) {
    item.parent = byNode.get(
      closest(target, nodeAt(target, item.node).parent, (_, at) => byNode.has(at)) ?? -1,
    );
    item.parent?.children.push(item);
  }
  for (const item of items.toReversed()) {
    if (item.painted || item.children.length === 0) continue;
    const inFlow = item.children.filter((child) => !isLoose(child));
    const ink = inFlow.length > 0 ? inFlow : item.children;
    item.before = ink.map(({ before }) => before).reduce(union);
    item.after = ink.map(({ after }) => after).reduce(union);
  }
  return { items, isLoose };
}

export function movementOf(pairing: Pairing): Movement {
  const { items, isLoose } = itemsOf(pairing);
  const flags = (): Uint8Array => new Uint8Array(pairing.matches.length + 1);
  const downPx = Float64Array.from(pairing.matches, ({ source, target }) => target.box.y - source.box.y);
  const movement: Movement = {
    items,
    above: flags(),
    below: flags(),
    across: flags(),
    resized: flags(),
    downPx,
  };
  /** How far the edges moved that an item's top and bottom keep their distance from. */
  const edges = new Map<LayoutItem, { top: number; bottom: number }>();
  const pageGrowth = nodeAt(pairing.target, 0).box.height - nodeAt(pairing.source, 0).box.height;

  for (const item of items) {
    const { top, bottom } = edges.get(item) ?? {
      top: 0,
      bottom: isChange(pageGrowth) ? pageGrowth : bottomShift(item),
    };
    item.gapPx = topShift(item) - top;
    if (isChange(item.gapPx)) movement.above[item.first] = 1;
    if (isChange(bottom - bottomShift(item))) movement.below[item.last] = 1;
    if (
      isChange(item.after.x - item.before.x) ||
      (item.painted && isChange(item.after.width - item.before.width))
    )
      movement.across[item.first] = 1;
    if (item.painted && isResized(item.before, item.after)) movement.resized[item.first] = 1;

    const inner = item.painted ? { top: topShift(item), bottom: bottomShift(item) } : { top, bottom };
    const inFlow = item.children.filter((child) => !isLoose(child));
    for (const child of item.children.filter(isLoose)) {
      const isFixed = styleAt(pairing.target, child.node)['position'] === 'fixed';
      edges.set(child, { top: isFixed ? 0 : topShift(item), bottom: bottomShift(child) });
    }
    for (const [index, child] of inFlow.entries()) {
      const [previous, next] = [inFlow[index - 1], inFlow[index + 1]];
      const isStacked = (upper: LayoutItem, lower: LayoutItem): boolean =>
        isAbove(upper.before, lower.before) && isAbove(upper.after, lower.after);
      if (previous && isStacked(previous, child)) child.under = previous;
      edges.set(child, {
        top: !previous ? inner.top : child.under ? bottomShift(previous) : topShift(previous),
        bottom: next && isStacked(child, next) ? topShift(next) : inner.bottom,
      });
    }
  }
  return movement;
}

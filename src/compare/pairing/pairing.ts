// Pairs the elements of two outlines by the content that they hold.
import type { Outline, Tree } from '../../model/index.js';
import {
  BOTH_SIDES,
  closest,
  isResized,
  nodeAt,
  paintsAt,
  styleAt,
  TEXT,
  treeOf,
} from '../../model/index.js';
import { groupBy } from '../../util/group-by.js';
import { memoizeWeakly } from '../../util/memoize.js';
import { type Match, type Matching, matchUnits } from './match-units.js';
import { squeeze } from './units.js';

/** Elements nested in each other around the same content, outermost first. One side may have none. */
export interface Nest {
  source: number[];
  target: number[];
}

export interface Pairing extends Matching {
  source: Tree;
  target: Tree;
  spans: { source: Spans; target: Spans };
  pieces: PiecePair[];
  nests: Nest[];
  /** A node's counterpart, or -1. */
  toSource: Int32Array;
  toTarget: Int32Array;
}

function nestsBySpan(tree: Tree, spans: Spans): Map<string, number[]> {
  const elements = [...tree.nodes.keys()].filter(
    (index) => holdsPaired(spans, index) && nodeAt(tree, index).tag !== TEXT,
  );
  return groupBy(elements, (index) => `${spans.starts[index]} ${spans.ends[index]} ${spans.lengths[index]}`);
}

function likeness({ source, target }: Pick<Pairing, 'source' | 'target'>, from: number, to: number): number {
  const [a, b] = [nodeAt(source, from), nodeAt(target, to)];
  const same = (one?: string, other?: string): number => Number(one !== undefined && one === other);
  const isRoot = (tag: string): boolean => tag === 'html' || tag === 'body';
  if (a.tag !== b.tag && (isRoot(a.tag) || isRoot(b.tag))) return 0;
  const [before, after] = [styleAt(source, from), styleAt(target, to)];
  const sharedLayout = ['display', 'padding', 'margin-top', 'margin-bottom', 'max-width'].reduce(
    (sum, property) => sum + same(before[property], after[property]),
    0,
  );
  return (
    0.1 +
    2 * same(a.tag, b.tag) +
    3 * same(a.role, b.role) +
    2 * same(a.classes, b.classes) +
    2 * same(a.id, b.id) +
    0.5 * sharedLayout +
    3 * Number(paintsAt(source, from) && paintsAt(target, to)) +
    Number(!isResized(a.box, b.box))
  );
}

/** The likest pairs of a nest that keep its order. */
function pairNest(trees: Pick<Pairing, 'source' | 'target'>, { source, target }: Nest): [number, number][] {
  interface Best {
    total: number;
    pairs: [number, number][];
  }
  let row: Best[] = Array.from({ length: target.length + 1 }, () => ({ total: 0, pairs: [] }));
  for (const from of source) {
    const next = [row[0] as Best];
    for (const [column, to] of target.entries()) {
      const [diagonal, above, left] = [row[column], row[column + 1], next[column]] as [Best, Best, Best];
      const total = diagonal.total + likeness(trees, from, to);
      const skip = above.total >= left.total ? above : left;
      next.push(total > skip.total ? { total, pairs: [...diagonal.pairs, [from, to]] } : skip);
    }
    row = next;
  }
  return row.at(-1)?.pairs ?? [];
}

/** A container that gained or lost a paired child holds another stretch, and is found through its first or last one. */
function likelyCounterpart(pairing: Pairing, index: number, unclaimed: Set<number>): number | undefined {
  const { source, target, spans, matches } = pairing;
  const node = nodeAt(source, index);
  const length = spans.source.lengths[index] as number;
  const fits = (at: number): boolean => {
    const ratio = (spans.target.lengths[at] as number) / length;
    const alike = nodeAt(target, at).tag === node.tag && nodeAt(target, at).classes === node.classes;
    return (
      unclaimed.has(at) &&
      ratio > 0.5 &&
      ratio < 2 &&
      (alike || (paintsAt(source, index) && paintsAt(target, at)))
    );
  };
  return matchRange(spans.source, index)
    .map((place) => closest(target, matches[place]?.target.nodes[0] ?? 0, (_, at) => fits(at)))
    .find((at) => at !== undefined);
}

function pair(before: Outline, after: Outline, isCurrent = true): Pairing {
  const [source, target] = [treeOf(before), treeOf(after)];
  const matching = matchUnits(source, target, isCurrent);
  const { pieces, ...spans } = spansOf(source, target, matching.matches);
  const toSource = new Int32Array(target.nodes.length).fill(-1);
  const toTarget = new Int32Array(source.nodes.length).fill(-1);
  const pairing: Pairing = { ...matching, source, target, spans, pieces, nests: [], toSource, toTarget };
  const link = (from: number, to: number): void => {
    [toSource[to], toTarget[from]] = [from, to];
  };

  const targetNests = nestsBySpan(target, spans.target);
  const alone: number[] = [];
  for (const [span, elements] of nestsBySpan(source, spans.source)) {
    const others = targetNests.get(span);
    if (others) pairing.nests.push({ source: elements, target: others });
    else alone.push(...elements);
    targetNests.delete(span);
  }
  const unclaimed = new Set([...targetNests.values()].flat());
  for (const index of alone.reverse()) {
    const counterpart = likelyCounterpart(pairing, index, unclaimed);
    unclaimed.delete(counterpart ?? -1);
    pairing.nests.push({ source: [index], target: counterpart === undefined ? [] : [counterpart] });
  }
  for (const index of unclaimed) pairing.nests.push({ source: [], target: [index] });

  for (const nest of pairing.nests) {
    // A picture or a field is its match's counterpart, not that of a wrapper around it.
    const [from, to] = [nest.source.at(-1) ?? -1, nest.target.at(-1) ?? -1];
    const match = to >= 0 ? matching.matches[matchRange(spans.target, to)[0]] : undefined;
    const isLeaf = match?.target.nodes[0] === to && match.source.nodes[0] === from;
    if (isLeaf) link(from, to);
    const wrappers = isLeaf ? { source: nest.source.slice(0, -1), target: nest.target.slice(0, -1) } : nest;
    for (const [a, b] of pairNest(pairing, wrappers)) link(a, b);
  }
  for (const piece of pieces.toReversed()) link(piece.source, piece.target);
  return pairing;
}

/** How the pages were paired when accepted files had format 1, where that is otherwise. */
export const format1Pairing = ({ source, target, differsFromFormat1 }: Pairing): Pairing | undefined =>
  differsFromFormat1 ? pair(source, target, false) : undefined;

const pairingsWith = memoizeWeakly((target: Outline) =>
  memoizeWeakly((source: Outline) => pair(source, target)),
);

/** A pair of pages is looked at while they are open and again from the record, and is paired only once. */
export const pairOutlines = (source: Outline, target: Outline): Pairing => pairingsWith(target)(source);

export const sourceOf = ({ toSource }: Pairing, target: number): number | undefined =>
  (toSource[target] ?? -1) >= 0 ? toSource[target] : undefined;

export const targetOf = ({ toTarget }: Pairing, source: number): number | undefined =>
  (toTarget[source] ?? -1) >= 0 ? toTarget[source] : undefined;

// Gives every node the stretch of paired content that it holds, on a scale that both sides share.
// Two elements that hold the same stretch are counterparts, whatever their markup.

/** The room of one match on the scale. */
export const STRIDE = 2 ** 24;

interface Spans {
  /** Infinity where a node holds nothing that is paired. */
  starts: Float64Array;
  ends: Float64Array;
  lengths: Float64Array;
}

/** Pieces of text that hold some of the same letters. */
export interface PiecePair {
  source: number;
  target: number;
  /** Both hold just the same letters, so their sizes can be compared. */
  same: boolean;
}

const emptySpans = ({ nodes: { length } }: Tree): Spans => ({
  starts: new Float64Array(length).fill(Infinity),
  ends: new Float64Array(length),
  lengths: new Float64Array(length),
});

/** Where each piece ends, counted in letters. */
function cutsOf(texts: string[]): number[] {
  let cut = 0;
  return texts.map((text) => (cut += Math.max(1, text.length)));
}

/** The source's cuts on the target's scale. Where the text changed, those in the changed stretch go to its start. */
function sourceCuts(from: string[], to: string[]): number[] {
  const [before, after] = [from.join(''), to.join('')];
  if (before === after) return cutsOf(from);
  if (from.length === to.length) return cutsOf(to);
  let [head, tail] = [0, 0];
  while (head < before.length && before[head] === after[head]) head++;
  while (tail < Math.min(before.length, after.length) - head && before.at(-1 - tail) === after.at(-1 - tail))
    tail++;
  return cutsOf(from).map((cut, index) =>
    index === from.length - 1 || (cut > head && cut >= before.length - tail)
      ? cut + after.length - before.length
      : Math.min(cut, head),
  );
}

/** In a text that was edited in several places, a piece may lie over another than its own. */
function outOfStep(from: string[], to: string[]): (piece: string, other: string) => boolean {
  if (from.join('') === to.join('')) return () => false;
  const [before, after] = [new Set(from), new Set(to)];
  return (piece, other) => piece !== other && (after.has(piece) || before.has(other));
}

function spreadUp(tree: Tree, { starts, ends, lengths }: Spans): void {
  for (let index = tree.nodes.length - 1; index > 0; index--) {
    const { parent } = nodeAt(tree, index);
    if (parent < 0 || starts[index] === Infinity) continue;
    starts[parent] = Math.min(starts[parent] as number, starts[index] as number);
    ends[parent] = Math.max(ends[parent] as number, ends[index] as number);
    lengths[parent] = (lengths[parent] as number) + (lengths[index] as number);
  }
}

function spansOf(
  source: Tree,
  target: Tree,
  matches: Match[],
): { source: Spans; target: Spans; pieces: PiecePair[] } {
  const spans = { source: emptySpans(source), target: emptySpans(target) };
  const pieces: PiecePair[] = [];
  for (const [place, match] of matches.entries()) {
    const from = match.source.nodes.map((index) => squeeze(nodeAt(source, index).text ?? ''));
    const to = match.target.nodes.map((index) => squeeze(nodeAt(target, index).text ?? ''));
    const cuts = { source: sourceCuts(from, to), target: cutsOf(to) };
    for (const side of BOTH_SIDES) {
      for (const [piece, index] of match[side].nodes.entries()) {
        const [start, end] = [cuts[side][piece - 1] ?? 0, cuts[side][piece] as number];
        spans[side].starts[index] = place * STRIDE + start;
        spans[side].ends[index] = place * STRIDE + end;
        spans[side].lengths[index] = end - start;
      }
    }
    if (match.target.kind !== 'text') continue;
    const isOutOfStep = outOfStep(from, to);
    for (let [a, b] = [0, 0]; a < from.length && b < to.length;) {
      const [endA, endB] = [cuts.source[a] as number, cuts.target[b] as number];
      const overlaps = Math.min(endA, endB) > Math.max(cuts.source[a - 1] ?? 0, cuts.target[b - 1] ?? 0);
      if (overlaps && !isOutOfStep(from[a] as string, to[b] as string))
        pieces.push({
          source: match.source.nodes[a] as number,
          target: match.target.nodes[b] as number,
          same: from[a] === to[b],
        });
      if (endA <= endB) a++;
      if (endB <= endA) b++;
    }
  }
  spreadUp(source, spans.source);
  spreadUp(target, spans.target);
  return { ...spans, pieces };
}

export const holdsPaired = ({ starts }: Spans, index: number): boolean => starts[index] !== Infinity;

/** The first and the last match that a node holds. */
export const matchRange = ({ starts, ends }: Spans, index: number): [first: number, last: number] => [
  Math.floor((starts[index] as number) / STRIDE),
  Math.floor((ends[index] as number) / STRIDE),
];

// Gives every node the stretch of paired content that it holds, on a scale that both sides share.
// Two elements that hold the same stretch are counterparts, whatever their markup.
import type { Match } from './match-units.js';
import { nodeAt, type Tree } from './tree.js';
import { squeeze } from './units.js';

/** The room of one match on the scale. */
export const STRIDE = 2 ** 24;

export interface Spans {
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

export function spansOf(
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
    for (const side of ['source', 'target'] as const) {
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

// Where on the page the causes found so far lie, so that what follows from them is not reported again.
import type { Difference, Side } from '../../model/index.js';
import { holdsPaired, matchRange, type Pairing } from '../pairing/pairing.js';

export interface CauseMap {
  isEmpty: boolean;
  /** Whether a cause lies in, around or right beside these matches. */
  touches(first: number, last: number): boolean;
  /** Whether a cause lies on these matches or on something around them. */
  covers(first: number, last: number): boolean;
}

/** For each node, the last match at or before it. */
function matchesBefore(pairing: Pairing, side: Side): Int32Array {
  const places = new Int32Array(pairing[side].nodes.length).fill(-1);
  for (const [place, match] of pairing.matches.entries()) places[match[side].nodes[0]] = place;
  for (let index = 1; index < places.length; index++)
    if (places[index] === -1) places[index] = places[index - 1] as number;
  return places;
}

export function causeMapOf(pairing: Pairing, causes: Pick<Difference, 'source' | 'target'>[]): CauseMap {
  const before = { source: matchesBefore(pairing, 'source'), target: matchesBefore(pairing, 'target') };
  // Odd slots are matches, and even ones the gaps between them.
  const slots = new Int32Array(2 * pairing.matches.length + 3);
  for (const cause of causes) {
    const side = cause.target === undefined ? 'source' : 'target';
    const node = pairing[side].nodes[cause[side] ?? -1];
    if (!node) continue;
    const index = node.tag.startsWith('::') ? node.parent : (cause[side] as number);
    const [first, last] = matchRange(pairing.spans[side], index);
    const gap = 2 * ((before[side][index] as number) + 1);
    const [start, end] = holdsPaired(pairing.spans[side], index) ? [2 * first + 1, 2 * last + 1] : [gap, gap];
    slots[start] = (slots[start] as number) + 1;
    slots[end + 1] = (slots[end + 1] as number) - 1;
  }
  let [depth, total] = [0, 0];
  const totals = slots.map((step) => (total += Number((depth += step) > 0)));
  const anyIn = (start: number, end: number): boolean => (totals[end] ?? total) > (totals[start - 1] ?? 0);
  return {
    isEmpty: causes.length === 0,
    touches: (first, last) => anyIn(2 * first, 2 * last + 2),
    covers: (first, last) => anyIn(2 * first + 1, 2 * last + 1),
  };
}

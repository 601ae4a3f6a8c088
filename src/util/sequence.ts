// Aligns two sequences in near linear time: equal ends first, then the items that are unique in both.

export interface UnpairedRun {
  /** Half-open ranges in the first and the second sequence. */
  from: [start: number, end: number];
  to: [start: number, end: number];
}

/** The longest run of pairs that rises in the first index, as they already do in the second. */
function longestRising(pairs: [number, number][]): [number, number][] {
  const tails: number[] = [];
  const previous = pairs.map(() => -1);
  for (const [index, [from]] of pairs.entries()) {
    let [low, high] = [0, tails.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((pairs[tails[middle] ?? 0]?.[0] ?? 0) < from) low = middle + 1;
      else high = middle;
    }
    previous[index] = tails[low - 1] ?? -1;
    tails[low] = index;
  }
  const run: [number, number][] = [];
  for (let at = tails.at(-1) ?? -1; at >= 0; at = previous[at] ?? -1) run.push(pairs[at] as [number, number]);
  return run.reverse();
}

function uniquePositions<Key>(keys: ArrayLike<Key>, [start, end]: UnpairedRun['from']): Map<Key, number> {
  const positions = new Map<Key, number>();
  for (let index = start; index < end; index++)
    positions.set(keys[index] as Key, positions.has(keys[index] as Key) ? -1 : index);
  return positions;
}

/**
 * For each item of `to`, the index of its equal in `from`, or -1. The pairs keep their order.
 * `fill` may pair what is left in a gap that has no unique item.
 */
export function alignSequences<Key>(
  from: ArrayLike<Key>,
  to: ArrayLike<Key>,
  fill?: (gap: UnpairedRun, partners: Int32Array) => void,
): Int32Array {
  const partners = new Int32Array(to.length).fill(-1);
  const gaps: UnpairedRun[] = [{ from: [0, from.length], to: [0, to.length] }];
  for (let gap = gaps.pop(); gap; gap = gaps.pop()) {
    let [[fromStart, fromEnd], [toStart, toEnd]] = [gap.from, gap.to];
    while (fromStart < fromEnd && toStart < toEnd && from[fromStart] === to[toStart])
      partners[toStart++] = fromStart++;
    while (fromStart < fromEnd && toStart < toEnd && from[fromEnd - 1] === to[toEnd - 1])
      partners[--toEnd] = --fromEnd;
    if (fromStart === fromEnd || toStart === toEnd) continue;

    const inFrom = uniquePositions(from, [fromStart, fromEnd]);
    const candidates: [number, number][] = [];
    for (const [key, index] of uniquePositions(to, [toStart, toEnd])) {
      const partner = inFrom.get(key) ?? -1;
      if (index >= 0 && partner >= 0) candidates.push([partner, index]);
    }
    if (candidates.length === 0) {
      fill?.({ from: [fromStart, fromEnd], to: [toStart, toEnd] }, partners);
      continue;
    }
    for (const [partner, index] of longestRising(candidates)) {
      partners[index] = partner;
      gaps.push({ from: [fromStart, partner], to: [toStart, index] });
      [fromStart, toStart] = [partner + 1, index + 1];
    }
    gaps.push({ from: [fromStart, fromEnd], to: [toStart, toEnd] });
  }
  return partners;
}

/** The stretches between the pairs of an alignment, where either side has something unpaired. */
export function gapsOf(partners: Int32Array, fromLength: number): UnpairedRun[] {
  const gaps: UnpairedRun[] = [];
  let [fromStart, toStart] = [0, 0];
  for (let index = 0; index <= partners.length; index++) {
    const partner = partners[index] ?? fromLength;
    if (partner < 0) continue;
    if (partner > fromStart || index > toStart)
      gaps.push({ from: [fromStart, partner], to: [toStart, index] });
    [fromStart, toStart] = [partner + 1, index + 1];
  }
  return gaps;
}

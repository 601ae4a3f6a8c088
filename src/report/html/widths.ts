// A strip of all compared widths, on which those that differ are marked.
import type { Finding } from '../../model/index.js';
import { joinRanges, nameOfRanges } from '../../model/index.js';

export function widthsView({ occurrences }: Finding): object | undefined {
  const seen = occurrences.flatMap(({ state }) => state?.widths ?? []);
  const all = seen[0]?.all;
  if (!all) return undefined;
  const ranges = joinRanges(seen.flatMap(({ differing }) => differing));
  const share = (px: number): string => `${((100 * px) / (all.to + 1 - all.from)).toFixed(2)}%`;
  return {
    ...all,
    differing: nameOfRanges(ranges),
    marks: ranges.map(({ from, to }) => `left:${share(from - all.from)};width:${share(to + 1 - from)}`),
  };
}

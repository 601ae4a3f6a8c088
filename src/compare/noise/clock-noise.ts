import type { Capture, Noise } from '../../model/index.js';
import { closest, valueOf } from '../../model/index.js';
import { learnNoise } from './noise.js';

const COMES_AND_GOES = /^\d+ (presence|holds )/;

/**
 * What of an approved page differs only by the clock: it differs `today`, and was seen to be equal in a visit at the
 * baseline's own time. What that visit failed to show is never excused.
 */
export function clockNoise(approved: Capture, past: Capture, today: Capture): Noise | undefined {
  const outline = valueOf(approved.parts.outline);
  if (!outline || !valueOf(past.parts.outline)) return undefined;
  const [now, then] = [learnNoise(approved, today), learnNoise(approved, past)];
  const unequal = new Set(then.aspects);
  const isWhole = !then.aspects.some((aspect) => COMES_AND_GOES.test(aspect));
  const wasShown = (node: number): boolean =>
    closest(outline, node, (_, at) => unequal.has(`${at} presence`)) === undefined;
  const words = Object.entries(now.words).flatMap(([key, indexes]): [number, number[]][] => {
    const node = Number(key);
    return wasShown(node) ? [[node, indexes.filter((word) => !then.words[node]?.includes(word))]] : [];
  });
  return {
    words: Object.fromEntries(words),
    aspects: isWhole ? now.aspects.filter((aspect) => !unequal.has(aspect)) : [],
    regions: [],
  };
}

// What comparing two captures yields.
import type { Picture } from '../place.js';
import type { VisualMeasures } from '../report/report.js';
import type { Capture, Part } from './capture.js';
import type { Difference } from './difference.js';
import type { Outline } from './outline.js';

export interface PixelDifference extends Omit<VisualMeasures, 'thresholdPercent'> {
  diff?: Picture;
}

export interface Comparison {
  source: Outline;
  target: Outline;
  /** For each node of the target's outline, its counterpart in the source's, or -1. */
  toSource: ArrayLike<number>;
  differences: Difference[];
  /** Differences that were left out, since they also show between two visits to one app. */
  noisy: Difference[];
  /** Absent where no screenshots were taken. */
  pixels?: Part<PixelDifference>;
}

/** A target capture, and what it is held against. */
export interface Pair {
  target: Capture;
  reference?: Capture;
  /** Absent where there is no reference, or either page did not load. */
  comparison?: Comparison;
  /** What the comparison threw. */
  compareError?: string;
}

// What comparing two captures yields.
import type { Capture, Part } from './capture.js';
import type { Picture, VisualMeasures } from './report.js';

export interface PixelDifference extends Omit<VisualMeasures, 'thresholdPercent'> {
  diff?: Picture;
}

export interface Comparison {
  /** Absent where no screenshots were taken. */
  pixels?: Part<PixelDifference>;
}

/** A target capture, and what it is held against. */
export interface Pair {
  target: Capture;
  reference?: Capture;
  /** Absent where there is no reference, or either page did not load. */
  comparison?: Comparison;
}

// What comparing two captures yields.
import type { Picture, Side } from '../place.js';
import type { VisualMeasures } from '../report/report.js';
import type { Capture, Part } from './capture.js';
import type { Difference } from './difference.js';
import type { Outline } from './outline.js';
import type { State, StateCheck } from './states.js';

export interface PixelDifference extends Omit<VisualMeasures, 'thresholdPercent'> {
  diff?: Picture;
}

export interface Comparison {
  source: Outline;
  target: Outline;
  /** For each node of the target's outline, its counterpart in the source's, or -1. */
  toSource: ArrayLike<number>;
  differences: Difference[];
  /** The differences as they were told when accepted files had format 1, where that is otherwise. */
  format1Differences?: Difference[];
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
  /** Those that both captures hold. */
  states?: StatePair[];
}

/** Two captures as if they had been read in one state. The comparison leaves out what also differs at rest. */
export interface StatePair extends Required<Pick<Pair, 'target' | 'reference' | 'comparison'>> {
  check: StateCheck;
  state: State;
  /** How many nodes the state changes on each app. */
  reach: Record<Side, number>;
}

/** What a sentence calls the reference. It is never part of a fact's `cause`. */
export interface ReferenceWords {
  /** `the source` or `the baseline`. */
  name: string;
  /** `on the source` or `in the baseline`. */
  on: string;
}

export const referenceWords = (isBaseline: boolean): ReferenceWords =>
  isBaseline ? { name: 'the baseline', on: 'in the baseline' } : { name: 'the source', on: 'on the source' };

export const referenceOf = ({ reference }: Pick<Pair, 'reference'>): ReferenceWords =>
  referenceWords(reference?.approved !== undefined);

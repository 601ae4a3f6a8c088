// The part of report.json that tells of performance.
import type { Place } from '../place.js';
import type { Budget, Metric } from './budgets.js';
import type { LighthouseResult, Phase, Resource, Sample } from './perf-record.js';

export interface Statistic {
  median: number;
  /** The spread: the lowest and highest run, or from five runs on, those of the middle half. */
  low: number;
  high: number;
  /** In the order of measuring. */
  runs: number[];
}

export interface MetricResult extends Budget {
  /** `over` its `max`; `regressed` or `improved` against the reference; or `unmeasured`. */
  status: 'pass' | 'over' | 'regressed' | 'improved' | 'unmeasured';
  target?: Statistic;
  source?: Statistic;
}

export const SIZE_KINDS = ['script', 'css', 'image', 'font', 'thirdParty', 'other', 'total'] as const;
export type SizeKind = (typeof SIZE_KINDS)[number];

export interface SideResult extends Pick<Sample, 'largestPaint' | 'shift' | 'interaction'> {
  runs: number;
  /** Why loads failed, one for each. */
  failures: string[];
  /** From 0 to 100, by the budgets. */
  score: number;
  phases: Record<Phase, Statistic>;
  /** In bytes. `thirdParty` is counted in the other kinds too. */
  sizes: Record<SizeKind, Statistic>;
  largest: Pick<Resource, 'url' | 'type' | 'bytes'>[];
  lighthouse?: LighthouseResult;
  devServer: boolean;
}

export interface PerfResult extends Place {
  /** `failed`: no load of the target gave numbers. `skipped`: it was not tried. */
  status: 'measured' | 'failed' | 'skipped';
  /** Of one that is not `measured`. */
  reason?: string;
  /** Why uiv chose it among many routes. */
  chosenAs?: string;
  metrics: Record<Metric, MetricResult>;
  /** The flow whose interaction gave the INP. */
  inpFlow?: string;
  minScore?: number;
  target?: SideResult;
  source?: SideResult;
}

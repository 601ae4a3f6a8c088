// The metrics that have a budget, and the settings of the `perf` check.
import { formatDuration } from '../../text/text.js';

export interface Budget {
  /** In the metric's unit. More than this blocks. */
  max?: number;
  /** More growth than this against the reference warns. */
  regressPercent?: number;
}

export type Unit = 'ms' | 'bytes' | 'count' | 'shift';

interface MetricKind {
  label: string;
  unit: Unit;
  budget: Budget & { max: number };
  /** A smaller change is never a regression, whatever share it is. */
  floor: number;
  /** Its part of the score. */
  weight: number;
}

export const KB = 1024;

const metric = (
  label: string,
  unit: Unit,
  [max, regressPercent]: [number, number?],
  floor: number,
  weight: number,
): MetricKind => ({ label, unit, budget: { max, regressPercent }, floor, weight });

export const METRICS = {
  lcp: metric('LCP', 'ms', [2500, 20], 200, 25),
  cls: metric('CLS', 'shift', [0.1, 50], 0.02, 15),
  inp: metric('INP', 'ms', [200], 80, 15),
  fcp: metric('FCP', 'ms', [1800], 200, 10),
  ttfb: metric('TTFB', 'ms', [800], 100, 5),
  load: metric('Load time', 'ms', [3000, 25], 200, 10),
  js: metric('JavaScript', 'bytes', [500 * KB, 30], 10 * KB, 10),
  css: metric('CSS', 'bytes', [150 * KB], 10 * KB, 2),
  transfer: metric('Total transfer', 'bytes', [2000 * KB], 20 * KB, 5),
  requests: metric('Requests', 'count', [80, 50], 5, 3),
};

export type Metric = keyof typeof METRICS;

export const METRIC_NAMES = Object.keys(METRICS) as Metric[];

/** What one level of the scenario says. `false` lifts a limit, and a key that is absent leaves it as it was. */
export type BudgetSettings = Partial<Record<Metric, { max?: number | false; regress?: number | false }>>;

export interface PerfSettings {
  runs: number;
  /** Globs. With none, uiv chooses. */
  routes: string[];
  /** Absent where it is turned off. */
  lighthouse?: { runs: number; minScore?: number };
  budgets: BudgetSettings;
}

/** The default, under what the levels say. A later level wins. */
export function budgetOf(name: Metric, ...levels: (BudgetSettings | undefined)[]): Budget {
  const { budget } = METRICS[name];
  const limit = (key: 'max' | 'regress', usual?: number): number | undefined => {
    const given = levels.map((level) => level?.[name]?.[key]).findLast((value) => value !== undefined);
    return given === false ? undefined : (given ?? usual);
  };
  return { max: limit('max', budget.max), regressPercent: limit('regress', budget.regressPercent) };
}

/** The machine's speed and load decide these. The rest follow from what the app sends. */
export const dependsOnMachine = (name: Metric): boolean => /^(ms|shift)$/.test(METRICS[name].unit);

export function formatBytes(bytes: number): string {
  if (bytes < KB) return `${Math.round(bytes)} B`;
  if (bytes >= 10_000 * KB) return `${Number((bytes / KB / KB).toFixed(1))} MB`;
  return `${Number((bytes / KB).toFixed(bytes < 100 * KB ? 1 : 0))} KB`;
}

export function formatQuantity(unit: Unit, value: number): string {
  if (unit === 'bytes') return formatBytes(value);
  if (unit !== 'ms') return String(Number(value.toFixed(3)));
  // A tenth of a second would show 2.54 s as equal to its budget of 2.5 s.
  return value >= 1000 && value < 10_000 ? `${Number((value / 1000).toFixed(2))} s` : formatDuration(value);
}

export const formatMetric = (name: Metric, value: number): string =>
  formatQuantity(METRICS[name].unit, value);

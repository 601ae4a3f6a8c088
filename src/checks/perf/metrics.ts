// Holds a route's runs against its budgets and its reference.
import type { Budget, Metric, MetricResult, PerfPair, Statistic } from '../../model/index.js';
import { dependsOnMachine, METRIC_NAMES, METRICS } from '../../model/index.js';
import { exceeds, isInDoubt, statisticIn } from './statistics.js';

export type Budgets = Record<Metric, Budget>;

/** An improvement is told from this share on, where a metric has no `regress`. */
const IMPROVED_PERCENT = 20;

export const byMetric = <Value>(valueOf: (name: Metric) => Value): Record<Metric, Value> =>
  Object.fromEntries(METRIC_NAMES.map((name) => [name, valueOf(name)])) as Record<Metric, Value>;

const referenceFor = ({ target, reference }: PerfPair, name: Metric): Statistic | undefined =>
  dependsOnMachine(name) && reference?.machine !== target.machine ? undefined : statisticIn(reference, name);

export const isOver = (statistic: Statistic | undefined, max: number | undefined): boolean =>
  statistic !== undefined && max !== undefined && statistic.median > max;

export const hasRegressed = (
  name: Metric,
  { source, target, regressPercent }: Omit<MetricResult, 'status'>,
): boolean =>
  source !== undefined &&
  target !== undefined &&
  regressPercent !== undefined &&
  exceeds(name, regressPercent, source, target);

export function metricResult(
  name: Metric,
  budget: Budget,
  target?: Statistic,
  source?: Statistic,
): MetricResult {
  const result = { ...budget, target, source };
  if (!target) return { status: 'unmeasured', ...result };
  if (isOver(target, budget.max)) return { status: 'over', ...result };
  if (hasRegressed(name, result)) return { status: 'regressed', ...result };
  const improved = source && exceeds(name, budget.regressPercent ?? IMPROVED_PERCENT, target, source);
  return { status: improved ? 'improved' : 'pass', ...result };
}

export const metricResults = (pair: PerfPair, budgets: Budgets): Record<Metric, MetricResult> =>
  byMetric((name) =>
    metricResult(name, budgets[name], statisticIn(pair.target, name), referenceFor(pair, name)),
  );

export const needsMoreRuns = (pair: PerfPair, budgets: Budgets): boolean =>
  Object.entries(metricResults(pair, budgets)).some(
    ([name, { status, max, regressPercent, target, source }]) => {
      const percent = regressPercent ?? (status === 'improved' ? IMPROVED_PERCENT : undefined);
      return target && isInDoubt(name as Metric, { max, regressPercent: percent }, target, source);
    },
  );

/** A metric earns its whole weight within its budget, and nothing at twice that. */
export function scoreOf(budgets: Budgets, statisticOf: (name: Metric) => Statistic | undefined): number {
  let [earned, possible] = [0, 0];
  for (const name of METRIC_NAMES) {
    const [value, { max }] = [statisticOf(name)?.median, budgets[name]];
    if (value === undefined || max === undefined) continue;
    possible += METRICS[name].weight;
    earned += METRICS[name].weight * (value <= max ? 1 : Math.max(0, 2 - value / max));
  }
  return possible === 0 ? 100 : Math.floor((100 * earned) / possible);
}

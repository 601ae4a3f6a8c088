// Tells a change from noise.
import type { Budget, Metric, PerfRecord, Sample, Statistic } from '../../model/index.js';
import { dependsOnMachine, METRICS } from '../../model/index.js';

/** From so many runs on, the slowest and the fastest quarter are left out of the spread. */
const TRIMMED_FROM = 5;
const MIN_SURE_RUNS = 3;
/** A gap of so many floors between all runs of one app and all of the other needs no more runs. */
const SURE_FLOORS = 3;
const AGREEMENT = { share: 0.1, ms: 50, shift: 0.005, bytes: 512, count: 0 };

export function statisticOf(runs: number[]): Statistic | undefined {
  if (runs.length === 0) return undefined;
  const sorted = runs.toSorted((a, b) => a - b);
  const at = (index: number): number => sorted.at(index) ?? 0;
  const middle = (runs.length - 1) / 2;
  const trimmed = runs.length < TRIMMED_FROM ? 0 : Math.floor(runs.length / 4);
  const median = Number(((at(Math.floor(middle)) + at(Math.ceil(middle))) / 2).toFixed(4));
  return { median, low: at(trimmed), high: at(-1 - trimmed), runs };
}

export const statisticIn = (
  record: Pick<PerfRecord, 'samples'> | undefined,
  name: Metric,
): Statistic | undefined => statisticOf(record?.samples.flatMap(({ values }) => values[name] ?? []) ?? []);

/** The run that stands for a metric: the one nearest to its median. */
export function typicalSample(record: PerfRecord | undefined, name: Metric): Sample | undefined {
  const { median = 0 } = statisticIn(record, name) ?? {};
  const distance = ({ values }: Sample): number =>
    Math.abs((values[name] ?? Number.MAX_SAFE_INTEGER) - median);
  return record?.samples.toSorted((a, b) => distance(a) - distance(b))[0];
}

const clears = (name: Metric, percent: number, lower: number, higher: number): boolean =>
  higher - lower >= METRICS[name].floor && higher > lower * (1 + percent / 100);

/** A busy machine only ever adds time, so the fastest runs must differ too. */
export const exceeds = (name: Metric, percent: number, lower: Statistic, higher: Statistic): boolean =>
  clears(name, percent, lower.median, higher.median) &&
  higher.low > lower.high &&
  (METRICS[name].unit !== 'ms' ||
    Math.min(...higher.runs) - Math.min(...lower.runs) >= 0.75 * METRICS[name].floor);

/** Whether the medians call for a finding that the runs so far are too few, or too far apart, to bear out. */
export function isInDoubt(
  name: Metric,
  { max, regressPercent }: Budget,
  target: Statistic,
  source?: Statistic,
): boolean {
  const { runs } = target;
  const isFew = dependsOnMachine(name) && runs.length < MIN_SURE_RUNS;
  if (max !== undefined && target.median > max && (isFew || Math.min(...runs) <= max)) return true;
  if (!source || regressPercent === undefined) return false;
  const [lower, higher] = source.median < target.median ? [source, target] : [target, source];
  if (!clears(name, regressPercent, lower.median, higher.median)) return false;
  const gap = Math.min(...higher.runs) - Math.max(...lower.runs);
  return isFew || gap <= (METRICS[name].unit === 'ms' ? SURE_FLOORS * METRICS[name].floor : 0);
}

/** Lighthouse's tracing slows a page that computes much. Its load counts as a run only where it tells the same. */
export function agreesWith(record: Pick<PerfRecord, 'samples'>, { values }: Sample): boolean {
  return Object.entries(METRICS).every(([name, { unit }]) => {
    const [median, value] = [statisticIn(record, name as Metric)?.median, values[name as Metric]];
    if (median === undefined || value === undefined) return median === value;
    const share = dependsOnMachine(name as Metric) ? AGREEMENT.share * median : 0;
    return Math.abs(value - median) <= Math.max(share, AGREEMENT[unit]);
  });
}

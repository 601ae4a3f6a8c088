// The numbers of a measured route in words, for every format that has tables.
import type { Metric, MetricResult, PerfResult, Report, Statistic, Unit } from '../../model/index.js';
import { formatMetric, formatQuantity, METRICS } from '../../model/index.js';

const METRIC_STATES = {
  over: { tone: 'block', label: 'Over budget' },
  regressed: { tone: 'warn', label: 'Worse' },
  improved: { tone: 'pass', label: 'Better' },
  pass: { tone: 'pass', label: 'Within budget' },
  unmeasured: { tone: 'skipped', label: 'Not measured' },
} as const;

/** `value` is the median, and `spread` half the way from the low run to the high one. */
export function statisticView(
  unit: Unit,
  statistic: Statistic | undefined,
): { value: string; spread?: string; runs?: string } {
  if (!statistic) return { value: '–' };
  const { median, low, high, runs } = statistic;
  const half = (high - low) / 2;
  // Headers make sizes differ by a few bytes.
  const isSteady = unit === 'bytes' ? half < median / 200 : /^0\b(?!\.)/.test(formatQuantity(unit, half));
  return {
    value: formatQuantity(unit, median),
    spread: half === 0 || isSteady ? undefined : `±${formatQuantity(unit, half)}`,
    runs: runs.map((run) => formatQuantity(unit, run)).join(', '),
  };
}

/** `+200 KB (+50%)`. */
export function changeView(unit: Unit, source: Statistic | undefined, target: Statistic | undefined): string {
  if (!source || !target) return '';
  const change = target.median - source.median;
  const amount = formatQuantity(unit, Math.abs(change));
  if (/^0\b(?!\.)/.test(amount)) return '0';
  const sign = change > 0 ? '+' : '−';
  const percent = Math.round((100 * Math.abs(change)) / source.median);
  return `${sign}${amount}${percent > 0 && percent < 1000 ? ` (${sign}${percent}%)` : ''}`;
}

/** Why growth past a metric's `regress` is no finding, where a reader would else see it pass in silence. */
function excuseOf(
  name: Metric,
  { status, source, target, regressPercent }: MetricResult,
): string | undefined {
  if (status !== 'pass' || !source || !target || regressPercent === undefined) return undefined;
  if (target.median <= source.median * (1 + regressPercent / 100)) return undefined;
  const { floor } = METRICS[name];
  return target.median - source.median < floor
    ? `Growth under ${formatMetric(name, floor)} does not count`
    : 'The runs vary too much to call it worse';
}

interface MetricView {
  name: string;
  status: MetricResult['status'];
  tone: 'block' | 'warn' | 'pass' | 'skipped';
  label: string;
  source: object;
  target: object;
  change: string;
  max: string;
  regress: string;
  excuse?: string;
}

export function metricView(name: Metric, result: MetricResult, { target: side }: PerfResult): MetricView {
  const { status, source, target, max, regressPercent } = result;
  const { label, unit } = METRICS[name];
  const state = METRIC_STATES[status];
  return {
    name: label,
    status,
    tone: status === 'over' && side?.devServer ? 'warn' : state.tone,
    label: status === 'pass' && max === undefined ? 'No limit' : state.label,
    source: statisticView(unit, source),
    target: statisticView(unit, target),
    change: changeView(unit, source, target),
    max: max === undefined ? '' : formatMetric(name, max),
    regress: source && regressPercent !== undefined ? `+${regressPercent}%` : '',
    excuse: excuseOf(name, result),
  };
}

/** `98`, or `98 (was 100)`. */
export const scoreText = (now: number | undefined, before: number | undefined): string =>
  now === undefined ? '–' : `${now}${before === undefined || before === now ? '' : ` (was ${before})`}`;

const ORDER = ['over', 'regressed', 'improved'];

/** Routes that call for a look come first. */
export function worstRoutesFirst(results: PerfResult[]): PerfResult[] {
  const rankOf = ({ status, metrics }: PerfResult): number => {
    const rank = ORDER.findIndex((wanted) =>
      Object.values(metrics).some((metric) => metric.status === wanted),
    );
    return status === 'failed' ? -1 : rank >= 0 ? rank : ORDER.length + Number(status === 'skipped');
  };
  return results.toSorted((a, b) => rankOf(a) - rankOf(b));
}

/** The routes that were checked, and that `perf` did not choose. */
export function unmeasuredRoutes({ perf, pages }: Report): string[] {
  const chosen = new Set(perf?.map(({ route }) => route));
  const routes = pages.flatMap(({ route, flow }) =>
    flow === undefined && !chosen.has(route) ? [route] : [],
  );
  return perf ? [...new Set(routes)] : [];
}

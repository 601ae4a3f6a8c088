import type {
  LighthouseResult,
  Metric,
  MetricResult,
  PerfResult,
  Phase,
  SideResult,
  SizeKind,
  Statistic,
  Unit,
} from '../../model/index.js';
import { formatBytes, formatQuantity, METRIC_NAMES } from '../../model/index.js';
import { plural } from '../../text/text.js';
import { readableUrl } from '../../url/url.js';
import { fileLink } from '../shared/links.js';
import { changeView, metricView, statisticView, worstRoutesFirst } from '../shared/perf.js';
import { describeSetting } from '../shared/wording.js';
import type { Context } from './context.js';

/** Where the budget's line stands in a chart, in percent. Equal lines make one line down the table. */
const BUDGET_LINE_PERCENT = 66;
const MAX_OPEN = 3;

const PHASE_LABELS: Record<Phase, string> = {
  dns: 'DNS lookup',
  tcp: 'TCP connection',
  tls: 'TLS handshake',
  ttfb: 'Waiting for the first byte',
  download: 'Download',
  domParsing: 'DOM parsing',
  domContentLoaded: 'DOMContentLoaded at',
  domComplete: 'DOM complete at',
  load: 'Load handlers',
  total: 'Total',
};

const SIZE_LABELS: Record<SizeKind, string> = {
  script: 'Scripts',
  css: 'CSS',
  image: 'Images',
  font: 'Fonts',
  other: 'HTML and other',
  total: 'Total',
  thirdParty: 'Of that, third parties',
};

function barsOf({ max, source, target }: MetricResult): object | undefined {
  if (max === undefined || !target) return undefined;
  const at = (value: number): number =>
    Number(Math.min(100, value === 0 ? 0 : (BUDGET_LINE_PERCENT * value) / max).toFixed(1));
  const barOf = ({ median, low, high }: Statistic): object => ({
    width: at(median),
    low: at(low),
    spread: Number((at(high) - at(low)).toFixed(1)),
  });
  return {
    line: BUDGET_LINE_PERCENT,
    source: source && barOf(source),
    target: barOf(target),
    share: max > 0 ? `${Math.round((100 * target.median) / max)}% of the budget` : 'The budget is 0',
  };
}

function subjectOf(name: Metric, { target, inpFlow }: PerfResult): string | undefined {
  if (name === 'lcp') return target?.largestPaint?.name;
  if (name === 'cls')
    return (
      target?.shift &&
      `${target.shift.cause?.name ?? target.shift.name} ${target.shift.cause ? 'pushed content down' : 'moved'}`
    );
  if (name !== 'inp') return undefined;
  return target?.interaction
    ? `${target.interaction.name}${inpFlow ? `, in the flow ${inpFlow}` : ''}`
    : 'Nothing safe to click';
}

function rowsOf<Key extends string>(
  labels: Record<Key, string>,
  unit: Unit,
  target: Record<Key, Statistic>,
  source?: Record<Key, Statistic>,
): object[] {
  return (Object.keys(labels) as Key[]).map((key) => ({
    name: labels[key],
    source: statisticView(unit, source?.[key]),
    target: statisticView(unit, target[key]),
    change: changeView(unit, source?.[key], target[key]),
  }));
}

const ringOf = (label: string, score: number, before: number | undefined, least = 0): object => ({
  label,
  score,
  tone: score < Math.max(50, least) ? 'block' : score < 90 ? 'warn' : 'pass',
  note: [
    before !== undefined && (before === score ? 'unchanged' : `was ${before}`),
    least > 0 && `needs ${least}`,
  ]
    .filter(Boolean)
    .join(', '),
});

function lighthouseView(target: LighthouseResult, source: LighthouseResult | undefined): object {
  const links = (label: string, { report, trace }: Partial<LighthouseResult> = {}): object[] =>
    report && trace ? [{ label, report: fileLink(report), trace: fileLink(trace) }] : [];
  return {
    about: `Lighthouse ${target.version}, ${target.formFactor}, ${plural(target.scores.length, 'run')}`,
    links: [...links('Target', target), ...links('Source', source)],
    savings: target.savings.map(({ title, ms, bytes, urls }) => ({
      title,
      urls: urls.map(readableUrl).join(', '),
      gain: [ms && formatQuantity('ms', ms), bytes && formatBytes(bytes)].filter(Boolean).join(', '),
    })),
  };
}

function measuredView(result: PerfResult, target: SideResult): object {
  const { metrics, source, minScore } = result;
  const rows = METRIC_NAMES.map((name) => ({
    ...metricView(name, metrics[name], result),
    subject: subjectOf(name, result),
    bars: barsOf(metrics[name]),
  }));
  const named = (status: string, words: string): string | false => {
    const names = rows.filter((row) => row.status === status).map(({ name }) => name);
    return names.length > 0 && `${words}: ${names.join(', ')}`;
  };
  const isLow = (target.lighthouse?.score ?? 100) < (minScore ?? 0);
  const tones = [...rows.map(({ tone }) => tone), isLow && (target.devServer ? 'warn' : 'block')];
  const news = [
    named('over', 'Over budget'),
    isLow && 'Lighthouse is under its minimum',
    named('regressed', 'Worse'),
    named('improved', 'Better'),
  ];
  return {
    rows,
    tone: ['block', 'warn'].find((tone) => tones.includes(tone as never)) ?? 'pass',
    tally: news.filter(Boolean).join(' · ') || 'Within every budget',
    runs: `Medians of ${plural(target.runs, 'cold load')}`,
    rings: [
      ringOf('Budgets', target.score, source?.score),
      target.lighthouse
        ? ringOf('Lighthouse', target.lighthouse.score, source?.lighthouse?.score, minScore)
        : [],
    ].flat(),
    // Times from another machine are not set side by side.
    phases: rowsOf(PHASE_LABELS, 'ms', target.phases, metrics.load.source && source?.phases),
    sizes: rowsOf(SIZE_LABELS, 'bytes', target.sizes, source?.sizes),
    largest: target.largest.map(({ url, bytes }) => ({ url: readableUrl(url), size: formatBytes(bytes) })),
    lighthouse: target.lighthouse && lighthouseView(target.lighthouse, source?.lighthouse),
  };
}

export function perfView({ report, referenceLabel }: Context): object[] {
  return worstRoutesFirst(report.perf ?? []).map((result, index) => ({
    route: result.route,
    setting: describeSetting(result),
    chosenAs: result.chosenAs,
    open: index < MAX_OPEN && result.target !== undefined,
    reference: result.source && referenceLabel,
    ...(result.target
      ? measuredView(result, result.target)
      : {
          tone: result.status === 'failed' ? 'warn' : 'skipped',
          tally: 'Not measured',
          reason: result.reason,
        }),
  }));
}

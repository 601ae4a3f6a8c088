// What is worth saying of one metric of one route.
import type { Change, Fact, Metric, MetricResult, PerfPair, RuleId, Statistic } from '../../model/index.js';
import { formatMetric, METRICS, referenceWords } from '../../model/index.js';
import type { Explanation } from './explain-size.js';
import { explain } from './explain.js';
import { hasRegressed, isOver } from './metrics.js';
import { ADVICE } from './rules.js';
import { typicalSample } from './statistics.js';

export type PerfFact = Fact & { change: Change };

const STEP = 1.5;

/** The marks that a value has passed. An acceptance covers these, so it outlasts noise and not further growth. */
function marksUnder(name: Metric, value: number): string[] {
  const marks: string[] = [];
  for (let mark = METRICS[name].floor; mark < value; mark *= STEP)
    marks.push(`over ${formatMetric(name, name === 'requests' ? Math.floor(mark) : mark)}`);
  return marks;
}

function changeOf(name: Metric, { median: from }: Statistic, { median: to }: Statistic): string {
  const share =
    from > 0 && to < 10 * from
      ? ` (${to > from ? '+' : '-'}${Math.round(Math.abs(100 * (to / from - 1)))}%)`
      : '';
  return `${METRICS[name].label} ${to > from ? 'rose' : 'fell'} from ${formatMetric(name, from)} to ${formatMetric(name, to)}${share}`;
}

export function metricFact(
  rule: RuleId,
  name: Metric,
  target: Statistic,
  lead: string,
  why: Explanation,
  route: string,
): PerfFact {
  return {
    rule,
    change: 'new',
    cause: `${name} ${why.culprit ?? route}`,
    message: why.clause ? `${lead}: ${why.clause}` : lead,
    fix: rule === 'perf/improvement' ? undefined : ADVICE[name],
    elements: why.elements,
    extent: marksUnder(name, target.median),
    details: {
      metric: name,
      runs: target.runs.map((value) => formatMetric(name, value)).join(', '),
      ...why.details,
    },
  };
}

export const overBudget = (name: Metric, value: number, max: number): string =>
  `${METRICS[name].label} ${name === 'requests' ? 'are' : 'is'} ${formatMetric(name, value)}, over the budget of ${formatMetric(name, max)}`;

/** What was better is told by what made the reference slow. */
function explainGain(name: Metric, pair: PerfPair): Explanation {
  const [now, before] = [typicalSample(pair.target, name), typicalSample(pair.reference, name)];
  if (!now || !before) return {};
  if (/^(bytes|count)$/.test(METRICS[name].unit)) return explain(name, now, before);
  const { clause, culprit } = explain(name, before);
  return { clause: clause && `${referenceWords(pair.reference?.approved === true).on} ${clause}`, culprit };
}

export function metricFacts(name: Metric, result: MetricResult, pair: PerfPair): PerfFact[] {
  const { status, target, source, max } = result;
  const sample = typicalSample(pair.target, name);
  if (!target || !sample) return [];
  const fact = (rule: RuleId, lead: string, why: Explanation): PerfFact =>
    metricFact(rule, name, target, lead, why, pair.target.place.route);
  if (source && status === 'improved')
    return [fact('perf/improvement', changeOf(name, source, target), explainGain(name, pair))];

  const regressed = hasRegressed(name, result);
  const wasOver = isOver(source, max);
  const grew = source !== undefined && target.median - source.median >= METRICS[name].floor;
  const sinceSource = (): Explanation => explain(name, sample, typicalSample(pair.reference, name));
  const facts: PerfFact[] = [];
  if (status === 'over' && max !== undefined) {
    // A budget that the change broke is one finding, which tells of the growth too.
    const over =
      grew && !wasOver
        ? fact(
            'perf/budget',
            `${changeOf(name, source, target)}, over the budget of ${formatMetric(name, max)}`,
            sinceSource(),
          )
        : fact('perf/budget', overBudget(name, target.median, max), explain(name, sample));
    facts.push({
      ...over,
      cause: `${over.cause} ${max}`,
      change: wasOver ? 'existing' : 'new',
      severity: pair.target.devServer ? 'warn' : undefined,
    });
  }
  if (source && regressed && (status !== 'over' || wasOver))
    facts.push(fact('perf/regression', changeOf(name, source, target), sinceSource()));
  return facts;
}

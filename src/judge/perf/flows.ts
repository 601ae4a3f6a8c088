// The INP of flows. A flow may write, so it is timed as it is played, once.
import { explainInteraction } from '../../checks/perf/explain.js';
import { metricFact, overBudget } from '../../checks/perf/facts.js';
import { metricResult, scoreOf } from '../../checks/perf/metrics.js';
import type {
  FlowResult,
  Interaction,
  JudgingSettings,
  PerfResult,
  Statistic,
  StepTrace,
} from '../../model/index.js';
import { pageIdentity } from '../../url/url.js';
import type { ChangedFact } from '../changes.js';
import { budgetsFor } from './perf.js';

interface Timed {
  step: number;
  /** The page that it was on, as `pageIdentity` spells it. */
  page: string;
  target: Interaction;
  source?: Interaction;
}

const once = ({ durationMs }: Interaction): Statistic => ({
  median: durationMs,
  low: durationMs,
  high: durationMs,
  runs: [durationMs],
});

/** With no second run to ask, a slow step counts only where the page's own handlers were that slow. */
const isTelling = (interaction: Interaction | undefined, max = Infinity): interaction is Interaction =>
  interaction !== undefined && (interaction.durationMs <= max || interaction.handlerMs > max);

const timedSteps = ({ target, source }: FlowResult['trace']): Timed[] =>
  target.flatMap(({ interaction, text }: StepTrace, step) => {
    const page = pageIdentity(target.slice(0, step).findLast(({ url }) => url)?.url ?? '/');
    // The element may have left the page before the browser told of it.
    const named = interaction && {
      ...interaction,
      name: interaction.selector ? interaction.name : `the step ${text}`,
    };
    return named ? { step, page, target: named, source: source?.[step]?.interaction } : [];
  });

export function slowSteps(
  trace: FlowResult['trace'],
  scenario: JudgingSettings,
  devServer: boolean,
): { fact: ChangedFact; step: number }[] {
  return timedSteps(trace).flatMap(({ step, page, target, source }) => {
    const { max } = budgetsFor(
      scenario,
      scenario.routes.find(({ path }) => pageIdentity(path) === page),
    ).inp;
    if (max === undefined || target.handlerMs <= max) return [];
    const fact = metricFact(
      'perf/budget',
      'inp',
      once(target),
      overBudget('inp', target.durationMs, max),
      explainInteraction(target),
      page,
    );
    const change = (source?.handlerMs ?? 0) > max ? 'existing' : 'new';
    return {
      step,
      fact: { ...fact, cause: `${fact.cause} ${max}`, change, severity: devServer ? 'warn' : undefined },
    };
  });
}

/** A flow's interaction on the route stands in for uiv's own clicks, unless those were slower. */
export function withFlowInp(result: PerfResult, flows: FlowResult[]): PerfResult {
  const { max, target: clicked, status } = result.metrics.inp;
  const [slowest] = flows
    .flatMap(({ flow, trace }) => timedSteps(trace).map((timed) => ({ flow, ...timed })))
    .filter(({ page, target }) => page === pageIdentity(result.route) && isTelling(target, max))
    .sort((a, b) => b.target.durationMs - a.target.durationMs);
  if (
    !slowest ||
    !result.target ||
    status === 'regressed' ||
    slowest.target.durationMs < (clicked?.median ?? 0)
  )
    return result;
  const { flow, target, source } = slowest;
  const inp = metricResult('inp', { max }, once(target));
  const metrics = {
    ...result.metrics,
    inp: { ...inp, source: isTelling(source, max) ? once(source) : undefined },
  };
  return {
    ...result,
    metrics,
    inpFlow: flow,
    target: {
      ...result.target,
      interaction: target,
      score: scoreOf(metrics, (name) => metrics[name].target),
    },
  };
}

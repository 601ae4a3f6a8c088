// Judges the measured routes. Their facts then join those of their pages, and share their waivers and pass rate.
import { metricFacts, type PerfFact } from '../../checks/perf/facts.js';
import { type Budgets, byMetric, metricResults } from '../../checks/perf/metrics.js';
import { runFacts, scoreFacts } from '../../checks/perf/run-facts.js';
import { sideResult } from '../../checks/perf/side-result.js';
import type { JudgingSettings, PerfPair, PerfResult, Place, Route, Viewport } from '../../model/index.js';
import { budgetOf, METRIC_NAMES, placeKey, referenceWords } from '../../model/index.js';
import type { JudgedPage } from '../judged-page.js';
import { applyPolicy } from '../policy.js';

export interface PerfJob {
  /** That of the route's page at the first viewport, in Chromium. */
  place: Place;
  route: Route;
  viewport: Viewport;
  chosenAs?: string;
}

export interface JudgedPerf extends Pick<JudgedPage, 'place' | 'facts' | 'unchecked'> {
  result: PerfResult;
  /** Absent where the run ended before it. */
  reached?: true;
}

export const budgetsFor = ({ checks }: JudgingSettings, route: Route | undefined): Budgets =>
  byMetric((name) => budgetOf(name, checks.perf?.budgets, route?.budgets));

export function unmeasured(
  { place, chosenAs }: PerfJob,
  reason = 'The run ended before it was measured.',
): JudgedPerf {
  const metrics = byMetric(() => ({ status: 'unmeasured' as const }));
  return {
    place,
    facts: [],
    unchecked: [{ what: 'perf', reason }],
    result: { ...place, status: 'skipped', reason, chosenAs, metrics },
  };
}

function gapsIn({ target, reference }: PerfPair): JudgedPerf['unchecked'] {
  if (!reference || target.samples.length === 0) return [];
  if (reference.samples.length === 0)
    return [
      {
        what: 'the change in performance',
        reason:
          reference.skipped ?? `No load of ${referenceWords(reference.approved === true).name} gave numbers.`,
      },
    ];
  if (reference.machine === target.machine) return [];
  const reason = `The baseline was measured on ${reference.machine}, and this is ${target.machine}. Sizes were compared.`;
  return [{ what: 'the change in times', reason }];
}

export function judgePerf(job: PerfJob, pair: PerfPair, scenario: JudgingSettings): JudgedPerf {
  const { target, reference } = pair;
  if (target.skipped) return { ...unmeasured(job, target.skipped), reached: true };
  const { place, route, chosenAs } = job;
  const budgets = budgetsFor(scenario, route);
  const metrics = metricResults(pair, budgets);
  const minScore = scenario.checks.perf?.lighthouse?.minScore;
  const facts: PerfFact[] = [
    ...METRIC_NAMES.flatMap((name) => metricFacts(name, metrics[name], pair)),
    ...scoreFacts(pair, minScore),
    ...[target, reference].flatMap((record) => (record ? runFacts(record) : [])),
  ];
  const reason = target.samples.length === 0 ? `No load gave numbers: ${target.failures.at(-1)}.` : undefined;
  return {
    place,
    reached: true,
    facts: applyPolicy(facts, scenario.gate, reference !== undefined),
    unchecked: reason ? [{ what: 'perf', reason }] : gapsIn(pair),
    result: {
      ...place,
      status: reason ? 'failed' : 'measured',
      reason,
      chosenAs,
      metrics,
      minScore,
      target: sideResult(target, budgets),
      source: sideResult(reference, budgets),
    },
  };
}

export function withPerf(pages: JudgedPage[], measured: JudgedPerf[]): JudgedPage[] {
  const byPlace = new Map(measured.map((perf) => [placeKey(perf.place), perf]));
  return pages.map((page) => {
    const perf = byPlace.get(placeKey(page.place));
    if (!perf || page.unlisted || page.result.status === 'skipped') return page;
    return {
      ...page,
      facts: [...page.facts, ...perf.facts],
      unchecked: [...page.unchecked, ...perf.unchecked],
    };
  });
}

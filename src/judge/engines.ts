// Judges one page of the target across the engines that visited it.
import {
  type EngineFact,
  errorFacts,
  labelsOf,
  statusFacts,
  timeFacts,
} from '../checks/browsers/behaviour.js';
import { type EnginePair, lookFacts, MAX_DIFFERENT_PERCENT } from '../checks/browsers/looks.js';
import type { CheckContext } from '../checks/check.js';
import type { Capture, Consistency, Deduction, Engine, Gate } from '../model/index.js';
import { ENGINE_LABELS } from '../model/index.js';
import { classifyChanges } from './changes.js';
import { sentence } from './findings.js';
import type { JudgedPage } from './judged-page.js';
import { applyPolicy } from './policy.js';

/** One app's captures of a page, and the comparison of each two that show it. */
export interface AcrossEngines {
  captures: [Capture, ...Capture[]];
  pairs: EnginePair[];
}

const POINTS: Record<Deduction['kind'], number> = { status: 30, errors: 15, pixels: 10, 'render-time': 5 };

/** The likeliest cause first. */
export const engineFacts = ({ captures, pairs }: AcrossEngines, context: CheckContext): EngineFact[] => [
  ...statusFacts(captures, context),
  ...errorFacts(captures, context),
  ...lookFacts(pairs),
  ...timeFacts(captures),
];

function consistencyOf({ captures, pairs }: AcrossEngines, facts: EngineFact[]): Consistency {
  const once = (kind: Deduction['kind']): Deduction[] => {
    const found = facts.find(({ fact }) => fact.rule === `browsers/${kind}`);
    return found ? [{ kind, points: POINTS[kind], reason: sentence(found.fact.message) }] : [];
  };
  const unlike = pairs
    .filter(({ percent = 0 }) => percent > MAX_DIFFERENT_PERCENT)
    .map(({ captures: two, percent }): Deduction => ({
      kind: 'pixels',
      points: POINTS.pixels,
      reason: `${labelsOf(two)} differ in ${percent}% of the page`,
    }));
  const deductions = [...once('status'), ...once('errors'), ...unlike, ...once('render-time')];
  const [{ place }] = captures;
  return {
    route: place.route,
    viewport: place.viewport,
    as: place.as,
    colorScheme: place.colorScheme,
    locale: place.locale,
    browsers: captures.map((capture) => capture.place.browser),
    score: deductions.reduce((score, { points }) => score - points, 100),
    deductions,
    pairs: pairs.flatMap(({ captures: [a, b], percent }) =>
      percent === undefined
        ? []
        : [{ browsers: [a.place.browser, b.place.browser] as [Engine, Engine], differentPercent: percent }],
    ),
    likelyCause: facts[0] && sentence(facts[0].fact.message),
  };
}

/** Adds to each engine's page what sets it apart. `before` is what sets the engines apart on the reference. */
export function judgeAcrossEngines(
  pages: JudgedPage[],
  target: AcrossEngines,
  facts: { now: EngineFact[]; before?: EngineFact[] },
  gate: Gate,
): JudgedPage[] {
  return pages.map((page, index) => {
    const [now = [], before = []] = [facts.now, facts.before].map((all) =>
      all?.filter(({ at }) => at.place.browser === page.place.browser).map(({ fact }) => fact),
    );
    const changed = classifyChanges(now, before).filter(({ change }) => change !== 'fixed');
    return {
      ...page,
      checks: [...page.checks, 'browsers'],
      facts: [...page.facts, ...applyPolicy(changed, gate, facts.before !== undefined)],
      consistency: index === 0 ? consistencyOf(target, facts.now) : undefined,
    };
  });
}

/** A page that was never reached because its engine did not start says so. */
export function withMissingEngines(pages: JudgedPage[], started: { name: Engine }[]): JudgedPage[] {
  return pages.map((page) => {
    const { browser } = page.place;
    if (started.length === 0 || started.some(({ name }) => name === browser)) return page;
    const reason = `${ENGINE_LABELS[browser]} did not start.`;
    return { ...page, unchecked: page.unchecked.map((gap) => ({ ...gap, reason })) };
  });
}

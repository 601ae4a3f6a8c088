// From a page's explored actions to its part of the report.
import type { CheckContext } from '../../checks/check.js';
import { ofCheck } from '../../checks/index.js';
import type {
  CheckName,
  ExploreRecord,
  ExploreResult,
  JudgingSettings,
  LeftOutControl,
  Place,
  Reproduction,
  Route,
  RuleId,
  StoredAction,
  Unchecked,
  Viewport,
} from '../../model/index.js';
import { isExplored, MAX_MESSAGE_LENGTH, placeKey } from '../../model/index.js';
import { listSome, truncate } from '../../text/text.js';
import { groupBy, uniqueBy } from '../../util/group-by.js';
import { checkContext } from '../context.js';
import { findingId } from '../findings.js';
import { entryAt } from '../flows/flow.js';
import type { JudgedPage } from '../judged-page.js';
import { idsAtRest, idsOf } from '../known-at-rest.js';
import type { JudgedFact } from '../policy.js';

/** The checks that compare an action's effect. */
const EFFECT_CHECKS: CheckName[] = ['console', 'network', 'visual', 'content', 'requests', 'state'];
const MAX_NAMED = 10;

/** With `--only explore`, none of them checks pages, and all compare effects. */
export function actionContext(scenario: JudgingSettings, route: Route, viewport: Viewport): CheckContext {
  const status = route.expect?.status;
  const expect = status === undefined ? undefined : { status, text: [], visible: [] };
  const context = checkContext(scenario, { ...route, expect }, viewport);
  const chosen = EFFECT_CHECKS.filter((name) => scenario.checks.enabled.includes(name));
  const enabled: CheckName[] = ['load', 'explore', ...(chosen.length > 0 ? chosen : EFFECT_CHECKS)];
  return { ...context, settings: { ...context.settings, enabled } };
}

/** Each dead control is listed, though all may be one finding. */
export const isUnreported = (fact: JudgedFact, known: ReadonlySet<string>): boolean =>
  fact.rule === 'explore/no-effect' || idsOf(fact).some((id) => !known.has(id));

const THROWN: RuleId[] = ['console/uncaught', 'console/unhandled-rejection'];

/**
 * A control that throws, and so does nothing, is one finding. The error is its cause and tells where to look, but the
 * rule stays the control's, so that excusing errors excuses no dead control.
 */
function withItsError(facts: JudgedFact[]): JudgedFact[] {
  const dead = facts.find(({ rule }) => rule === 'explore/no-effect');
  const error = facts.find(({ rule }) => THROWN.includes(rule));
  if (!dead || !error) return facts;
  const tail = `: ${truncate(error.message, MAX_MESSAGE_LENGTH / 2)}`;
  const message = truncate(dead.message, MAX_MESSAGE_LENGTH - tail.length) + tail;
  const joined = { ...dead, cause: error.cause, message, details: error.details, fix: error.fix };
  return facts.flatMap((fact) => (fact === error ? [] : fact === dead ? joined : fact));
}

/** What an action did to one app's calls and storage is no news where it did something else altogether. */
export function factsOfAction(facts: JudgedFact[]): JudgedFact[] {
  const echoes =
    ofCheck('explore', facts).length > 0 ? [...ofCheck('requests', facts), ...ofCheck('state', facts)] : [];
  return withItsError(
    facts.filter((fact) => fact.change === 'new' && fact.severity !== 'info' && !echoes.includes(fact)),
  );
}

/** A `rules` entry may take a fact apart, so its parts get the steps too. */
function withSteps(fact: JudgedFact, after: string[], reproduction: Reproduction): JudgedFact {
  // The last step is the subject of such a sentence.
  const steps = ofCheck('explore', [fact]).length > 0 ? after.slice(0, -1) : after;
  const message = `${fact.message}, after ${steps.join(', ')}`;
  const each = (parts?: JudgedFact[]): JudgedFact[] | undefined =>
    parts?.map((part) => withSteps(part, after, reproduction));
  return {
    ...fact,
    message: steps.length > 0 && message.length <= MAX_MESSAGE_LENGTH ? message : fact.message,
    merged: each(fact.merged),
    members: each(fact.members),
    after,
    reproduction,
  };
}

/** `judged` has the judgement of each of the record's actions, in order. */
export function judgeExploring(record: ExploreRecord, judged: JudgedPage[]): JudgedPage[] {
  return [
    entryAt(record.place, { exploring: record }),
    ...judged.map(({ place, facts, evidence, result }, index) => {
      const { labels, flow, before, control, unjudged } = record.actions[index] as StoredAction;
      // An action with no effect has no picture of its own in a baseline.
      const after = { source: result.screenshots.source ?? before.source, target: result.screenshots.target };
      const reproduction = { flow, before, control, after };
      return entryAt(place, {
        facts: unjudged ? [] : factsOfAction(facts).map((fact) => withSteps(fact, labels, reproduction)),
        evidence: record.isWhole ? evidence : undefined,
      });
    }),
  ];
}

export const pageOf = (place: Place): Place => ({ ...place, step: undefined });

function withAllControls(facts: JudgedFact[]): Map<JudgedFact, JudgedFact> {
  const dead = groupBy(
    facts.filter(({ rule }) => rule === 'explore/no-effect'),
    findingId,
  );
  return new Map(
    [...dead.values()].flatMap((same) =>
      same.map((fact) => {
        const others = [...new Set(same.flatMap(({ extent = [] }) => extent))].filter(
          (name) => !fact.extent?.includes(name),
        );
        const message = `${fact.message}. Also dead: ${listSome(others, 2)}`;
        return [fact, others.length > 0 ? { ...fact, message } : fact] as const;
      }),
    ),
  );
}

/** Gives each page what exploring found on it. A difference is told once, with the first steps that show it. */
export function withExplored(entries: JudgedPage[]): JudgedPage[] {
  const byPage = groupBy(
    entries.filter(({ place }) => isExplored(place)),
    ({ place }) => placeKey(pageOf(place)),
  );
  const atRest = idsAtRest(entries);
  const named = withAllControls([...byPage.values()].flat().flatMap(({ facts }) => facts));
  return entries
    .filter(({ place }) => !isExplored(place))
    .map((page) => {
      const own = byPage.get(placeKey(page.place)) ?? [];
      const told = own.length > 0 ? atRest(page.place.route) : new Set<string>();
      const found = own.flatMap(({ facts }) => {
        const unreported = facts.filter((fact) => isUnreported(fact, told));
        for (const id of unreported.flatMap(idsOf)) told.add(id);
        return unreported;
      });
      const exploring = own[0]?.exploring;
      const reason =
        own[0] && (exploring ? exploring.notRun : 'The run ended before it had explored the page.');
      return {
        ...page,
        facts: [...page.facts, ...found.map((fact) => named.get(fact) ?? fact)],
        checks: page.checks.filter((name) => name !== 'explore' || (exploring !== undefined && !reason)),
        unchecked:
          reason && page.checks.includes('explore')
            ? [...page.unchecked, { what: 'explore', reason }]
            : page.unchecked,
      };
    });
}

/** A control that recurs counts once, and as tried if it was tried anywhere. */
export function exploreResult(entries: JudgedPage[]): ExploreResult | undefined {
  const records = entries.flatMap(({ exploring }) => (exploring && !exploring.notRun ? [exploring] : []));
  if (records.length === 0) return undefined;
  const sightings = records.flatMap(({ place, controls }) =>
    controls.map((control) => ({ ...pageOf(place), ...control })),
  );
  const distinct = [...groupBy(sightings, ({ key }) => key).values()].map(
    (same) => same.find(({ reason }) => reason === undefined) ?? same[0],
  );
  const leftOut = distinct.flatMap(({ key: _key, reason, ...control }): LeftOutControl[] =>
    reason ? [{ ...control, reason }] : [],
  );
  const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);
  return {
    controls: sum(distinct.map(({ count }) => count)),
    tried: distinct.length - leftOut.length,
    actions: sum(records.map(({ actionCount }) => actionCount)),
    leftOut,
  };
}

export const untriedControls = (result: ExploreResult | undefined): Unchecked[] =>
  [...groupBy(result?.leftOut ?? [], ({ reason }) => reason)].map(([reason, same]) => {
    const names = listSome([...new Set(same.map(({ name }) => name))], MAX_NAMED);
    const places = same.map(
      ({ name: _name, count: _count, after: _after, reason: _reason, ...place }) => place,
    );
    return {
      what: 'some controls',
      reason: `${reason} Left out: ${names}.`,
      places: uniqueBy(places, placeKey),
    };
  });

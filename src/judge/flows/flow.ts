// From a flow's records and its judged captures to its part of the report.
import type { CheckContext } from '../../checks/check.js';
import {
  failedStepOf,
  flowFacts,
  failsForPopup,
  popupNotFollowed,
  type FlowPair,
} from '../../checks/flow.js';
import { ofCheck, ruleOf } from '../../checks/index.js';
import type {
  CheckName,
  Checkpoint,
  FlowKind,
  FlowRecord,
  JudgingSettings,
  Place,
  StepTrace,
} from '../../model/index.js';
import { withoutQuery, withoutSearch } from '../../url/url.js';
import type { ChangedFact } from '../changes.js';
import { checkContext, renamerOf } from '../context.js';
import { type JudgedPage, skippedPage } from '../judged-page.js';
import { slowSteps } from '../perf/flows.js';
import { applyPolicy, type JudgedFact } from '../policy.js';

/** A failed step leaves the apps in different states, so only the errors that may explain it are judged. */
const CHECKS_AT: Record<Checkpoint['kind'], CheckName[] | undefined> = {
  snapshot: undefined,
  end: ['load', 'console', 'network', 'requests', 'state'],
  failure: ['console', 'network'],
};

const ELEMENT_CHECKS: CheckName[] = ['load', 'console', 'network', 'requests', 'state', 'visual', 'content'];

/** Nobody asked for a snapshot at a flow's end, and it may show an order number. So what only its looks show warns. */
function asEnd(page: JudgedPage): JudgedPage {
  const asAlways = new Set(CHECKS_AT.end?.flatMap((name) => ofCheck(name, page.facts)));
  const warning = (fact: JudgedFact): JudgedFact => ({
    ...fact,
    severity: fact.severity === 'block' ? 'warn' : fact.severity,
    members: fact.members?.map(warning),
    merged: fact.merged?.map(warning),
  });
  const facts = page.facts.map((fact) =>
    asAlways.has(fact) && !ruleOf(fact.rule).hidesPage ? fact : warning(fact),
  );
  return { ...page, facts };
}

/** The note for an end that a baseline of format 1 lacks. */
function withoutEnd(page: JudgedPage, reason: string): JudgedPage {
  const note: JudgedFact = {
    rule: 'load/limit',
    change: 'new',
    severity: 'info',
    count: 1,
    cause: 'flow end',
    message: reason,
  };
  return {
    ...page,
    facts: [...page.facts, note],
    unchecked: [...page.unchecked, { what: "the flow's end", reason }],
  };
}

export function checkpointContext(
  scenario: JudgingSettings,
  { kind, shows, route, viewport }: Checkpoint,
  flowKind: FlowKind,
): CheckContext {
  const context = checkContext(scenario, route, viewport);
  const names = shows === 'element' ? ELEMENT_CHECKS : shows === 'page' ? undefined : CHECKS_AT[kind];
  // A submission's payload is compared already.
  const enabled = context.settings.enabled.filter(
    (name) => (names?.includes(name) ?? true) && !(flowKind === 'form' && name === 'requests'),
  );
  return { ...context, settings: { ...context.settings, enabled } };
}

export const entryAt = (place: Place, more?: Partial<JudgedPage>): JudgedPage => ({
  place,
  unlisted: true,
  result: { status: 'checked', measures: {}, screenshots: {} },
  facts: [],
  checks: [],
  unchecked: [],
  ...more,
});

/** A server that refuses made-up values does its job, and the submission's outcome tells of it. */
function withoutRefusals(page: JudgedPage, { steps }: FlowRecord): JudgedPage {
  const statuses = new Set(steps.map(({ submission }) => submission?.request?.status));
  const facts = page.facts.filter(
    ({ rule, details }) => rule !== 'network/4xx' || !statuses.has(Number(details?.['status'])),
  );
  return { ...page, facts };
}

function uncheckedOf({ target, reference }: FlowPair): JudgedPage['unchecked'] {
  if (target.notRun) return [{ what: `the ${target.kind}`, reason: target.notRun.reason }];
  const failed = [target, reference].map(failedStepOf).filter((index) => index >= 0);
  if (target.unfollowedPopup !== undefined) {
    const what = failed.length > 0 ? `the rest of the ${target.kind}` : 'a pop-up';
    return [{ what, reason: popupNotFollowed(target) }];
  }
  return failed.length > 0 && Math.min(...failed) < target.steps.length - 1
    ? [{ what: `the rest of the ${target.kind}`, reason: 'One of its steps failed.' }]
    : [];
}

/** Nothing for a page of another site. */
const routeOf = (url: string | undefined): string | undefined =>
  url?.startsWith('/') ? withoutSearch(url) : undefined;

/** The page on which a step saw this error or request. A write is sent from the page that the step began on. */
function routeOfFault({ details: { url, text } = {} }: JudgedFact, steps: StepTrace[]): string | undefined {
  const isIt = (request: StepTrace['requests'][number]): boolean =>
    typeof url === 'string' &&
    withoutQuery(url).endsWith(withoutQuery(request.url)) &&
    (request.status ?? 400) >= 400;
  const index = steps.findLastIndex(
    (step) => step.requests.some(isIt) || step.console.some((entry) => entry.text === text),
  );
  const isWrite = steps[index]?.requests.some((request) => isIt(request) && request.method !== 'GET');
  return routeOf(steps[isWrite ? index - 1 : index]?.url);
}

/** A flow's places are named after its last `goto`, which is the same in every run. A reader wants the page that it was on. */
function withVisited(
  page: JudgedPage,
  url: string | undefined,
  { kind, steps }: FlowRecord,
  isEnd = false,
): JudgedPage {
  // Its route tells a form from others of its name.
  if (kind === 'form') return page;
  const visited = routeOf(url);
  const facts = page.facts.map((fact) => ({
    ...fact,
    visited: ((page.unlisted || isEnd) && routeOfFault(fact, steps)) || visited,
  }));
  return { ...page, visited, facts };
}

/** `captures` has the judgement of each of the target's checkpoints, in order. Of the entries, the snapshots alone are listed as pages. */
export function judgeFlow(pair: FlowPair, captures: JudgedPage[], scenario: JudgingSettings): JudgedPage[] {
  const { target, reference } = pair;
  const { place, kind, covers, steps, notRun, checkpoints } = target;
  const { gate } = scenario;
  const trace = { source: reference?.steps, target: steps };
  const slow = slowSteps(trace, scenario, target.devServer === true);
  const found = [...flowFacts(pair, renamerOf(scenario)), ...slow].map(({ fact, step }) => {
    const severity = fact.rule === 'infra/flow' && gate.allowInconclusive ? 'warn' : fact.severity;
    const changed: ChangedFact = { change: 'new', ...fact, severity };
    const { text, url } = steps[step ?? -1] ?? {};
    const facts = applyPolicy([changed], gate, reference !== undefined);
    return withVisited(entryAt({ ...place, step: text }, { facts }), url, target);
  });
  // Where the flow itself differs from its baseline, `uiv approve` must not take a capture for unchanged.
  const pages = captures.map((page) => ({
    ...withoutRefusals(page, target),
    evidence:
      page.evidence && found.some(({ facts }) => facts.some(({ severity }) => severity !== 'info'))
        ? { ...page.evidence, approved: undefined }
        : page.evidence,
  }));
  const failed = [target, reference].some((record) => failedStepOf(record) >= 0);
  const flow: JudgedPage['flow'] = {
    ...place,
    flow: place.flow ?? '',
    kind,
    status: notRun || (kind === 'flow' && failsForPopup(pair)) ? 'skipped' : failed ? 'failed' : 'passed',
    covers,
    trace,
  };
  return [
    entryAt(place, { flow, unchecked: uncheckedOf(pair) }),
    ...found,
    ...pages.map((page, index): JudgedPage => {
      const { kind: at, shows, unchecked } = checkpoints[index] ?? {};
      const url = checkpoints[index]?.route.path;
      if (at === 'snapshot') return withVisited(page, url, target);
      if (shows === 'page') return withVisited(asEnd(page), url, target, true);
      // Where a flow ends is kept in a baseline, for its calls and its stored state.
      const evidence = at === 'end' ? page.evidence : undefined;
      return withVisited(
        { ...(unchecked ? withoutEnd(page, unchecked) : page), unlisted: true, checks: [], evidence },
        url,
        target,
      );
    }),
  ];
}

export function unreachedFlow(place: Place, covers: string[], kind: FlowKind): JudgedPage {
  return {
    ...skippedPage(place),
    unlisted: true,
    flow: { ...place, flow: place.flow ?? '', kind, status: 'skipped', covers, trace: { target: [] } },
    unchecked: [{ what: `the ${kind}`, reason: 'The run ended before it reached the flow.' }],
  };
}

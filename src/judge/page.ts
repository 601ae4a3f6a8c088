// Runs the checks on one pair of captures.
import type { Check, CheckContext } from '../checks/check.js';
import { enabledChecks } from '../checks/index.js';
import { loadFailure } from '../checks/load-failure.js';
import { targetFailure } from '../checks/load.js';
import { type Capture, type Part, valueOf } from '../model/capture.js';
import type { Pair } from '../model/comparison.js';
import type { Consistency } from '../model/engines.js';
import type { FlowResult } from '../model/flow-record.js';
import type { Place } from '../model/place.js';
import type { Measures, PageResult, Picture, Unchecked } from '../model/report.js';
import type { Gate } from '../model/scenario.js';
import { type ChangedFact, notCompared, tellChanges, withIntermittent } from './changes.js';
import { applyPolicy, type JudgedFact } from './policy.js';

/** All that is kept of a page once its captures are on disk. */
export interface JudgedPage {
  place: Place;
  result: Omit<PageResult, keyof Place | 'worst'>;
  facts: JudgedFact[];
  /** The checks that reached a judgement on it. */
  checks: string[];
  unchecked: Omit<Unchecked, 'places'>[];
  /** No page of the report: it holds what a flow showed outside its snapshots. */
  unlisted?: true;
  /** On a flow's first entry. */
  flow?: Omit<FlowResult, 'worst'>;
  /** On the first engine's page, of a route at a viewport. */
  consistency?: Consistency;
  /** Of a page that was captured. `failure` is the rule by which the target's capture does not show it. */
  evidence?: { failure?: string; hasReference: boolean; approved?: string };
}

type Gap = Exclude<Part<unknown>, { status: 'ok' }>;

/** Why a check lacks its evidence, if it does. */
function gapIn(check: Check, capture: Capture): Gap | undefined {
  const parts = check.needs.map(
    (name): Part<unknown> =>
      capture.parts[name] ?? { status: 'failed', reason: `the capture has no ${name}` },
  );
  return parts.find((part) => part.status !== 'ok');
}

function gapInPair(check: Check, { target, reference, comparison }: Pair): Gap | undefined {
  const gap =
    gapIn(check, target) ?? (check.needsReference && reference ? gapIn(check, reference) : undefined);
  return (
    gap ??
    (check.name === 'visual' && comparison?.pixels?.status === 'failed' ? comparison.pixels : undefined)
  );
}

function factsOf(check: Check, pair: Pair, context: CheckContext, gate: Gate): ChangedFact[] {
  const { target, reference } = pair;
  const gap = reference && gapIn(check, reference);
  const before = reference && !gap ? check.inspect?.(reference, context) : undefined;
  const now = check.inspect?.(target, context) ?? [];
  return [
    ...(gap
      ? notCompared(check.name, now, gap.reason, gate)
      : tellChanges(now, before ?? [], pair.comparison?.toSource).map((fact) =>
          withIntermittent(fact, pair),
        )),
    ...(check.judge?.(pair, context) ?? []).map((fact): ChangedFact => ({ ...fact, change: 'new' })),
  ];
}

function pictureOf(capture: Capture | undefined): Picture | undefined {
  const screenshot = valueOf(capture?.parts.screenshot);
  return screenshot && { path: screenshot.path, width: screenshot.width, height: screenshot.height };
}

/** Whether both captures show the page that was asked for. Nothing else is worth comparing. */
export const isComparable = (pair: Pair, context: CheckContext): boolean =>
  pair.reference !== undefined &&
  !targetFailure(pair, context) &&
  !loadFailure(pair.reference, context.route);

export function judgePage(pair: Pair, context: CheckContext, gate: Gate): JudgedPage {
  const { target, reference } = pair;
  const failure = targetFailure(pair, context);
  const sourceIsSound = reference !== undefined && !loadFailure(reference, context.route);
  const usable: Pair = sourceIsSound ? pair : { target };
  // An error page's own faults say nothing of the page that is missing; a blank or hung page's may say why.
  const mayExplain = failure?.rule === 'load/blank' || failure?.rule === 'load/navigation-failed';
  const facts: ChangedFact[] = [];
  const measures: Measures = {};
  const judged: Pick<JudgedPage, 'checks' | 'unchecked'> = { checks: [], unchecked: [] };

  for (const check of enabledChecks(context.settings.enabled)) {
    const { name } = check;
    if ((check.needsReference && !reference) || check.appliesTo?.(target.place) === false) continue;
    if (failure && name !== 'load' && !(check.explainsFailure && mayExplain)) {
      judged.unchecked.push({ what: name, reason: 'The target does not show the page.' });
      continue;
    }
    if (check.needsReference && !sourceIsSound) {
      judged.unchecked.push({ what: name, reason: 'The source does not show the page.' });
      continue;
    }
    const gap = gapInPair(check, usable);
    if (gap) {
      const message = `The ${name} check could not run: ${gap.reason}`;
      judged.unchecked.push({ what: name, reason: message });
      facts.push({
        rule: `${name}/not-run`,
        change: 'new',
        cause: gap.reason,
        message,
        severity: gap.status === 'unsupported' ? 'info' : 'warn',
      });
      continue;
    }
    judged.checks.push(name);
    // A page that never ran has fixed nothing.
    const found = factsOf(check, name === 'load' ? pair : usable, context, gate);
    facts.push(...found.filter((fact) => !failure || fact.change !== 'fixed'));
    for (const { rule, severity, message } of found)
      if (rule === `${name}/not-run` && severity === 'warn')
        judged.unchecked.push({ what: name, reason: message });
    Object.assign(measures, check.measure?.(usable, context));
  }

  const failed = /^load\/(navigation-failed|server-error|status)$/.test(failure?.rule ?? '');
  const screenshots = {
    source: pictureOf(reference),
    target: pictureOf(target),
    diff: valueOf(pair.comparison?.pixels)?.diff,
  };
  return {
    ...judged,
    place: target.place,
    result: {
      status: failed ? 'failed' : 'checked',
      title: valueOf(target.parts.page)?.title,
      measures,
      screenshots,
    },
    evidence: {
      failure: loadFailure(target, context.route)?.rule,
      hasReference: reference !== undefined,
      approved: reference?.approved,
    },
    facts: applyPolicy(facts, gate, sourceIsSound),
  };
}

export const skippedPage = (place: Place): JudgedPage => ({
  place,
  result: { status: 'skipped', measures: {}, screenshots: {} },
  facts: [],
  checks: [],
  unchecked: [{ what: 'every check', reason: 'The run ended before it reached the page.' }],
});

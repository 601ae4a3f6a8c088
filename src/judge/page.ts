// Runs the checks on one pair of captures.
import type { Check, CheckContext } from '../checks/check.js';
import { enabledChecks, ruleOf } from '../checks/index.js';
import { loadFailure } from '../checks/load/load-failure.js';
import type { CheckName, Gate, Measures, Pair } from '../model/index.js';
import { referenceOf, pictureOf, valueOf } from '../model/index.js';
import { messageOf } from '../util/error.js';
import { type ChangedFact, classifyChanges, notCompared, withIntermittent } from './changes.js';
import { type Gap, gapIn, gapInPair, PIXELS, reasonToSkip, someStatesOf } from './evidence/check.js';
import { assessPage, type PageEvidence, summarisePage } from './evidence/page.js';
import type { JudgedPage, PageSummary } from './judged-page.js';
import { type Unrecorded, unrecordedFor } from './older-captures.js';
import { applyPolicy } from './policy.js';

function factsOf(check: Check, pair: Pair, context: CheckContext, gate: Gate): ChangedFact[] {
  const { target, reference } = pair;
  const gap = reference && gapIn(check, reference);
  const before = reference && !gap ? check.inspect?.(reference, context) : undefined;
  const now = check.inspect?.(target, context) ?? [];
  return [
    ...(gap
      ? notCompared(check.name, now, gap.reason, gate, referenceOf(pair))
      : classifyChanges(now, before ?? [], pair.comparison?.toSource).map((fact) =>
          withIntermittent(fact, pair),
        )),
    ...(check.judge?.(pair, context) ?? []).map((fact): ChangedFact => ({ ...fact, change: 'new' })),
  ];
}

const threw = (message: string): Gap => ({
  status: 'failed',
  reason: `it threw, which is a bug in uiv (${message})`,
});

/** Where that throws, neither `load` nor a comparing check knows whether it has the page before it. */
function assess(
  pair: Pair,
  context: CheckContext,
): { evidence: PageEvidence; summary?: PageSummary; error?: string } {
  try {
    return { evidence: assessPage(pair, context), summary: summarisePage(pair, context) };
  } catch (error) {
    return { evidence: { sourceIsSound: pair.reference !== undefined, facts: [] }, error: messageOf(error) };
  }
}

export function judgePage(pair: Pair, context: CheckContext, gate: Gate): JudgedPage {
  const { target, reference } = pair;
  const { evidence, summary, error: assessError } = assess(pair, context);
  const { failure, sourceIsSound } = evidence;
  const usable: Pair = sourceIsSound ? pair : { target };
  const facts: ChangedFact[] = [];
  const measures: Measures = {};
  const judged: Pick<JudgedPage, 'checks' | 'unchecked'> = { checks: [], unchecked: [] };

  function noteGap(name: CheckName, { status, reason }: Gap): void {
    const message = `The ${name} check could not run: ${reason}`;
    judged.unchecked.push({ what: name, reason: message });
    const severity = status === 'unsupported' ? 'info' : 'warn';
    facts.push({ rule: `${name}/not-run`, change: 'new', cause: reason, message, severity });
  }

  function noteUnrecorded({ what, reason }: Unrecorded): void {
    if (!judged.unchecked.some((gap) => gap.reason === reason))
      facts.push({ rule: 'load/limit', change: 'new', cause: reason, message: reason });
    judged.unchecked.push(...what.map((one) => ({ what: one, reason })));
  }

  function runCheck(check: Check, seen: Pair): void {
    const isLoad = check.name === 'load';
    if (isLoad) facts.push(...evidence.facts.map((fact): ChangedFact => ({ ...fact, change: 'new' })));
    const all = isLoad && failure ? [] : factsOf(check, isLoad ? pair : seen, context, gate);
    const found = all.filter(({ rule }) => !target.story || !ruleOf(rule).needsWholePage);
    Object.assign(measures, check.measure?.(usable, context));
    // A page that never ran has fixed nothing.
    facts.push(...found.filter((fact) => !failure || fact.change !== 'fixed'));
    for (const { rule, severity, message } of found)
      if (rule === `${check.name}/not-run` && severity === 'warn')
        judged.unchecked.push({ what: check.name, reason: message });
    for (const reason of check.leftOut?.(seen, context) ?? []) {
      judged.unchecked.push({ what: someStatesOf(check.name), reason });
      facts.push({
        rule: `${check.name}/not-run`,
        change: 'new',
        severity: 'info',
        cause: reason,
        message: reason,
      });
    }
    judged.checks.push(check.name);
  }

  for (const check of enabledChecks(context.settings.enabled)) {
    if ((check.needsReference && !reference) || check.appliesTo?.(target.place) === false) continue;
    const reason = reasonToSkip(check, evidence, referenceOf(pair));
    const thrown = check.needsReference
      ? (assessError ?? pair.compareError)
      : check.name === 'load'
        ? assessError
        : undefined;
    const gap = thrown === undefined ? gapInPair(check, usable) : threw(thrown);
    const unrecorded = reason ? undefined : unrecordedFor(check, usable);
    if (unrecorded) noteUnrecorded(unrecorded);
    if (unrecorded?.isWhole) continue;
    try {
      if (reason) judged.unchecked.push({ what: check.name, reason });
      else if (gap) noteGap(check.name, gap);
      else runCheck(check, unrecorded?.pair ?? usable);
    } catch (error) {
      noteGap(check.name, threw(messageOf(error)));
    }
  }
  const pixels = pair.comparison?.pixels;
  if (pixels?.status === 'unsupported' && judged.checks.includes('visual'))
    judged.unchecked.push({ what: PIXELS, reason: `Pixels were not compared: ${pixels.reason}` });

  const failed = failure && ruleOf(failure.rule).noDocument;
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
    summary,
    evidence: {
      failure: loadFailure(target, context.route)?.rule,
      hasReference: reference !== undefined,
      approved: reference?.approved,
      cached: target.cached,
    },
    facts: applyPolicy(facts, gate, sourceIsSound),
  };
}

// Judges the records of a flow, a login or a form submission. Its captures are judged as any page's are.
import type { Fact, FlowRecord, RuleId, StepTrace } from '../model/index.js';
import { ENGINE_LABELS, referenceWords } from '../model/index.js';
import { quote } from '../text/text.js';
import { pageIdentity, readableUrl, withoutSearch } from '../url/url.js';
import type { RuleSet } from './check.js';
import { submissionFacts } from './forms/submission.js';

export interface FlowPair {
  target: FlowRecord;
  reference?: FlowRecord;
}

export const flowRules: RuleSet = {
  name: 'flow',
  defaults: {
    harm: 'broken',
    recheck: 'never',
    advice: 'Repair the flows that do not finish',
    showsWholePage: true,
    showsFailedStep: true,
  },
  rules: {
    'flow/step-failed': {
      accept: 'never',
      endsFlow: true,
      severity: 'block',
      priority: 'P2',
      summary: 'A step of a flow fails on the target.',
      fix: "Look at the step's screenshot in the trace. If the element was renamed on purpose, give the step a `source` and a `target` locator.",
    },
    'flow/login-failed': {
      accept: 'never',
      endsFlow: true,
      severity: 'block',
      priority: 'P1',
      summary: 'A login fails on the target, so what needs it goes unchecked.',
      fix: "Look at the step's screenshot in the trace, and at the user's name and password.",
    },
    'flow/other-route': {
      severity: 'warn',
      priority: 'P2',
      summary: 'A flow leads to another route than it does on the reference.',
      fix: 'If the page was renamed, list its new path with the old one as `source`.',
    },
    'flow/unfinished': {
      severity: 'warn',
      priority: 'P3',
      summary: 'A generated flow or form submission could not run on any app.',
      fix: 'Write it as a flow with steps of its own.',
    },
  },
};

export const failedStepOf = (record: FlowRecord | undefined): number =>
  record?.steps.findIndex(({ status }) => status === 'failed') ?? -1;

/** The step may have been meant for the pop-up. Where the source does without it, the failure is the app's. */
export const failsForPopup = ({ target, reference = target }: FlowPair): boolean =>
  target.unfollowedPopup !== undefined &&
  failedStepOf(target) >= 0 &&
  failedStepOf(reference) === failedStepOf(target);

export const popupNotFollowed = ({ place }: FlowRecord): string =>
  `It opens a pop-up, which uiv cannot follow in ${ENGINE_LABELS[place.browser]}.`;

function titleOf({ kind, place: { flow = '', as = '', route } }: FlowRecord): string {
  if (kind === 'login') return `The login of ${quote(as)}`;
  return kind === 'form' ? `The ${flow} on ${readableUrl(route)}` : `Flow ${quote(flow)}`;
}

const keyOf = ({ kind, place: { flow, as, route } }: FlowRecord): string =>
  `${kind} ${kind === 'login' ? as : flow}${kind === 'form' ? ` ${route}` : ''}`;

function failure(record: FlowRecord, index: number, rule: RuleId, where: string): Fact {
  const { text, line, reason, candidates = [], url, screenshot } = record.steps[index] as StepTrace;
  const errors = record.steps.flatMap((step) =>
    step.console.filter(({ level }) => level === 'error').map((entry) => entry.text),
  );
  const nearest = candidates.length > 0 ? `. Nearest: ${candidates.join(', ')}` : '';
  return {
    rule,
    cause: `${titleOf(record)} ${index} ${text}`,
    message: `${titleOf(record)} fails ${where} at step ${index + 1}${line ? ` (line ${line})` : ''}, ${text}: ${reason}${nearest}`,
    details: {
      side: record.side,
      step: index + 1,
      ...(line && { line }),
      ...(url && { page: url }),
      reason: reason ?? '',
      ...(candidates.length > 0 && { candidates: candidates.join('\n') }),
      ...(errors.length > 0 && { errors: errors.slice(-5).join('\n') }),
      ...(screenshot && { screenshot: screenshot.path }),
    },
  };
}

function failureFact({ target, reference }: FlowPair): Fact | undefined {
  const [onTarget, onSource] = [failedStepOf(target), failedStepOf(reference)];
  const late = onTarget < 0 ? reference : target;
  if (late?.overtime)
    return {
      ...failure(late, failedStepOf(late), 'infra/flow', 'to end in time'),
      fix: 'Raise `timeouts.job`, or split the flow.',
    };
  if (failsForPopup({ target, reference })) {
    if (target.kind !== 'login') return undefined;
    return {
      ...failure(target, onTarget, 'flow/login-failed', 'on the target'),
      fix: `${popupNotFollowed(target)} Give the user a \`storageState\` in place of steps.`,
    };
  }
  const sourcePasses = reference !== undefined && onSource < 0;
  if (onTarget >= 0) {
    const rule =
      target.generated && !sourcePasses
        ? 'flow/unfinished'
        : target.kind === 'login'
          ? 'flow/login-failed'
          : 'flow/step-failed';
    return failure(
      target,
      onTarget,
      rule,
      onTarget === onSource ? 'on the target and the source' : 'on the target',
    );
  }
  if (!reference || onSource < 0) return undefined;
  return failure(
    reference,
    onSource,
    target.generated ? 'flow/unfinished' : 'infra/flow',
    'on the source alone',
  );
}

/** What a flow makes, such as an order, has another id on each app. */
const withoutIds = (route: string): string => pageIdentity(route).replace(/(?<=\/)[^/]*\d[^/]*/g, '*');

function otherRoute(
  { target, reference }: FlowPair,
  renamed: (sourcePath: string) => string,
): Fact | undefined {
  const last = target.steps.findLastIndex(({ status }) => status === 'passed');
  for (const [index, { url, snapshot, status }] of target.steps.entries()) {
    const before = reference ? reference.steps[index] : { status, ...target.approved?.[index] };
    const isCompared =
      status === 'passed' && before?.status === 'passed' && (snapshot !== undefined || index === last);
    if (!isCompared || !url || !before.url) continue;
    const wanted = [before.url, renamed(before.url), target.renames[pageIdentity(before.url)] ?? before.url];
    if (wanted.map(withoutIds).includes(withoutIds(url))) continue;
    const [after, was] = [url, before.url].map((route) => readableUrl(withoutSearch(route)));
    return {
      rule: 'flow/other-route',
      cause: `${keyOf(target)} ${withoutIds(before.url)} ${withoutIds(url)}`,
      format1: { cause: `${titleOf(target)} ${withoutIds(before.url)} ${withoutIds(url)}` },
      message: `${titleOf(target)} is at ${after} after step ${index + 1}, but at ${was} ${referenceWords(!reference).on}`,
    };
  }
  return undefined;
}

/** Each fact comes with the index of the step that it is about. */
export function flowFacts(
  pair: FlowPair,
  renamed: (sourcePath: string) => string,
): { fact: Fact; step?: number }[] {
  const { target, reference } = pair;
  if (target.notRun) {
    const message = `${titleOf(target)} was not played. ${target.notRun.reason}`;
    return target.notRun.blocks
      ? [
          {
            fact: {
              rule: 'infra/flow',
              cause: message,
              message,
              fix: 'Give the flow a `path` that fits its template, or steps of its own.',
            },
          },
        ]
      : [];
  }
  const submissions = target.steps.flatMap(({ submission }, step) =>
    submission
      ? submissionFacts(
          { title: titleOf(target), key: keyOf(target), reference: referenceWords(!reference) },
          submission,
          (reference?.steps ?? target.approved)?.[step]?.submission,
        ).map((fact) => ({
          fact,
          step,
        }))
      : [],
  );
  const failed = failureFact(pair);
  if (failed) return [...submissions, { fact: failed, step: Number(failed.details?.['step']) - 1 }];
  // Another outcome is reason enough to end elsewhere.
  const moved = submissions.some(({ fact }) => fact.rule === 'forms/outcome')
    ? undefined
    : otherRoute(pair, renamed);
  return moved ? [...submissions, { fact: moved }] : submissions;
}

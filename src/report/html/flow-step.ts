// What each app showed after one step of a flow.
import { behaviourOf } from '../../checks/index.js';
import { type Finding, type FlowResult, isInFlow, type StepTrace } from '../../model/index.js';
import { fileLink } from '../shared/links.js';
import type { Context } from './context.js';

type Request = StepTrace['requests'][number];

const isRefused = ({ status = 0, failure }: Request): boolean => status >= 400 || failure !== undefined;

function requestLines({ method, url, status, failure, fields = [], reply }: Request): string[] {
  return [
    `${method} ${url} → ${status ?? failure ?? 'no response yet'}`,
    ...(fields.length > 0 ? [`  sent ${fields.join(', ')}`] : []),
    ...(reply ? [`  reply ${reply}`] : []),
  ];
}

const activityOf = ({ requests, submission, console: messages }: StepTrace): string[] => [
  ...requests.flatMap(requestLines),
  ...(submission?.payload ? [`sent ${JSON.stringify(submission.payload)}`] : []),
  ...messages.map(({ level, text }) => `${level}: ${text}`),
];

/** A step mostly fails for what an earlier one set off: the last that went wrong on the same page, or else the last that did anything. */
function leadUpTo(steps: StepTrace[], index: number): number {
  const start = steps.findLastIndex(({ url }, at) => at < index && url !== steps[index]?.url) + 1;
  const lastWhere = (test: (step: StepTrace) => boolean): number =>
    steps.findLastIndex((step, at) => at >= start && at < index && test(step));
  const faulty = lastWhere(
    (step) => step.requests.some(isRefused) || step.console.some(({ level }) => level === 'error'),
  );
  return faulty >= 0 ? faulty : lastWhere((step) => activityOf(step).length > 0);
}

function sideView(label: string, steps: StepTrace[], index: number, leadUp: number): object[] {
  const [step, earlier] = [steps[index], steps[leadUp]];
  if (!step || step.status === 'skipped') return [];
  const { url, screenshot, reason, candidates, submission } = step;
  return [
    {
      label,
      url,
      reason,
      nearest: candidates?.join(', '),
      picture: screenshot && { ...screenshot, href: fileLink(screenshot.path) },
      outcome: submission && `${submission.outcome}: ${submission.evidence}`,
      activity: activityOf(step).join('\n'),
      earlier: earlier && {
        number: leadUp + 1,
        text: earlier.text,
        activity: activityOf(earlier).join('\n'),
      },
    },
  ];
}

export function sidesView({ trace }: FlowResult, index: number, { referenceLabel }: Context): object[] {
  const { source = [], target } = trace;
  const failed = [target, source].find((steps) => steps[index]?.status === 'failed');
  // Both sides show the same earlier step, so that its requests can be compared.
  const leadUp = failed ? leadUpTo(failed, index) : -1;
  return [...sideView(referenceLabel, source, index, leadUp), ...sideView('Target', target, index, leadUp)];
}

/** For the finding of a failed step: what each app showed then. */
export function failedStepView(
  { rule, details, occurrences: [place] }: Finding,
  context: Context,
): object[] | undefined {
  if (!behaviourOf(rule).showsFailedStep || typeof details?.['step'] !== 'number' || !place) return undefined;
  const flow = context.report.flows?.find((one) => isInFlow(place, one));
  return (
    flow &&
    sidesView(flow, details['step'] - 1, context).map((side) => ({
      ...side,
      reason: undefined,
      nearest: undefined,
    }))
  );
}

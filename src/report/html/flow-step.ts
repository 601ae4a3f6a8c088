// What each app showed after one step of a flow.
import { behaviourOf } from '../../checks/index.js';
import { type Finding, type FlowResult, isInFlow, type StepTrace } from '../../model/index.js';
import { fileLink } from '../shared/links.js';
import type { Context } from './context.js';

function sideView(label: string, step: StepTrace | undefined): object[] {
  if (!step || step.status === 'skipped') return [];
  const { url, screenshot, reason, candidates, submission, requests, console: messages } = step;
  return [
    {
      label,
      url,
      reason,
      nearest: candidates?.join(', '),
      picture: screenshot && { ...screenshot, href: fileLink(screenshot.path) },
      outcome: submission && `${submission.outcome}: ${submission.evidence}`,
      activity: [
        ...requests.map(
          (request) =>
            `${request.method} ${request.url} → ${request.status ?? request.failure ?? 'no response yet'}`,
        ),
        ...(submission?.payload ? [`sent ${JSON.stringify(submission.payload)}`] : []),
        ...messages.map(({ level, text }) => `${level}: ${text}`),
      ].join('\n'),
    },
  ];
}

export const sidesView = ({ trace }: FlowResult, index: number, { referenceLabel }: Context): object[] => [
  ...sideView(referenceLabel, trace.source?.[index]),
  ...sideView('Target', trace.target[index]),
];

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

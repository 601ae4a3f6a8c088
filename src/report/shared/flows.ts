// What every format says of a flow, a login or a form submission.
import { type Finding, type FlowResult, isInFlow, type StepTrace } from '../../model/index.js';
import { plural } from '../../text/text.js';

/** In the order in which flows are listed. */
const STATES = {
  failed: { tone: 'block', label: 'Failed' },
  block: { tone: 'block', label: 'Blocking' },
  warn: { tone: 'warn', label: 'Warning' },
  skipped: { tone: 'skipped', label: 'Not played' },
  pass: { tone: 'pass', label: 'Passed' },
} as const;

const stateName = ({ status, worst = 'info' }: FlowResult): keyof typeof STATES =>
  status !== 'passed' ? status : worst === 'info' ? 'pass' : worst;

export const stateOfFlow = (flow: FlowResult): (typeof STATES)[keyof typeof STATES] =>
  STATES[stateName(flow)];

export const worstFlowsFirst = (flows: FlowResult[] = []): FlowResult[] =>
  flows.toSorted(
    (a, b) => Object.keys(STATES).indexOf(stateName(a)) - Object.keys(STATES).indexOf(stateName(b)),
  );

export const findingsInFlow = (findings: Finding[], flow: FlowResult): Finding[] =>
  findings.filter(({ occurrences }) => occurrences.some((place) => isInFlow(place, flow)));

/** The target's failure counts before the source's. -1 where no step failed. */
export function failedIndexOf({ trace: { target, source = [] } }: FlowResult): number {
  const indexIn = (steps: StepTrace[]): number => steps.findIndex(({ status }) => status === 'failed');
  return indexIn(target) >= 0 ? indexIn(target) : indexIn(source);
}

/** `13 steps`, `stopped at step 4 of 13`, or how a form's submission ended. */
export function describeProgress(flow: FlowResult): string {
  const [steps, failed] = [flow.trace.target, failedIndexOf(flow)];
  if (failed >= 0) return `stopped at step ${failed + 1} of ${steps.length}`;
  return (
    (flow.kind === 'form' && steps.at(-1)?.submission?.outcome) ||
    (steps.length > 0 ? plural(steps.length, 'step') : '')
  );
}

export const nameOfFlow = ({ flow, kind, route }: FlowResult): string =>
  kind === 'form' ? `${flow} on ${route}` : flow;

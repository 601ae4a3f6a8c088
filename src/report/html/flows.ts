import { checkOf, type FlowResult, isInFlow, type StepTrace } from '../../model/index.js';
import { formatDuration } from '../../text/text.js';
import {
  describeProgress,
  failedIndexOf,
  findingsInFlow,
  nameOfFlow,
  stateOfFlow,
  worstFlowsFirst,
} from '../shared/flows.js';
import { describeSetting, headline } from '../shared/wording.js';
import type { Context } from './context.js';
import { groupOf } from './findings.js';
import { sidesView } from './flow-step.js';

const STEP_TONES = { passed: 'pass', failed: 'block', skipped: 'skipped' };

function stepView(flow: FlowResult, step: StepTrace, index: number, context: Context): object {
  const { text, line, status, durationMs, snapshot } = step;
  const failed = status === 'failed' || flow.trace.source?.[index]?.status === 'failed';
  const page =
    snapshot === undefined
      ? undefined
      : context.report.pages.find((one) => one.step === snapshot && isInFlow(one, flow));
  return {
    text,
    number: index + 1,
    open: failed,
    tone: failed ? 'block' : STEP_TONES[status],
    note: [
      line && `line ${line}`,
      failed ? 'failed' : status === 'skipped' ? 'not played' : formatDuration(durationMs),
    ]
      .filter(Boolean)
      .join(' · '),
    pageAnchor: page && context.pageAt(page)?.anchor,
    sides: sidesView(flow, index, context),
  };
}

export function flowsView(context: Context): object[] {
  const { report, anchorOf, placeCodes } = context;
  return worstFlowsFirst(report.flows).map((flow) => {
    const state = stateOfFlow(flow);
    const findings = findingsInFlow(report.findings, flow);
    return {
      ...state,
      anchor: context.flowAnchorAt(flow),
      open: failedIndexOf(flow) >= 0,
      name: nameOfFlow(flow),
      setting: describeSetting({ ...flow, flow: undefined, as: flow.kind === 'login' ? undefined : flow.as }),
      tally: describeProgress(flow),
      whyNot:
        flow.status === 'skipped' &&
        report.unchecked.find(({ places }) => places.some((place) => isInFlow(place, flow)))?.reason,
      statuses: [...new Set([state.tone, ...findings.map(groupOf)])].join(' '),
      checks: [...new Set(['flow', ...findings.map(({ rule }) => checkOf(rule))])].join(' '),
      placeCodes: placeCodes([flow]),
      findings: findings.map((one) => ({
        anchor: anchorOf(one),
        headline: headline(one),
        standing: groupOf(one),
      })),
      steps: flow.trace.target.map((step, index) => stepView(flow, step, index, context)),
    };
  });
}

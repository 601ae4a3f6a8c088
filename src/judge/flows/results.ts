// The part of a report that is about flows, logins and form submissions.
import { ofCheck } from '../../checks/index.js';
import type { CheckResult, Finding, FlowResult } from '../../model/index.js';
import { countSeverities, isInFlow, loginFailed, worstOf } from '../../model/index.js';
import type { JudgedPage } from '../judged-page.js';
import type { Covering } from '../requirements.js';

/** Pages come first, whenever they were planned. One that a failed login kept from being visited says so. */
export function arrangedWithFlows(entries: JudgedPage[]): JudgedPage[] {
  const failed = entries.filter(({ flow }) => flow?.kind === 'login' && flow.status === 'failed');
  const explained = (page: JudgedPage): JudgedPage => {
    const { as = '', browser } = page.place;
    const wasLockedOut = failed.some(({ place }) => place.as === as && place.browser === browser);
    return wasLockedOut && page.result.status === 'skipped'
      ? { ...page, unchecked: [{ what: 'every check', reason: loginFailed(as) }] }
      : page;
  };
  return [
    ...entries.filter(({ place }) => place.flow === undefined).map(explained),
    ...entries.filter(({ place }) => place.flow !== undefined),
  ];
}

export function flowResults(entries: JudgedPage[]): FlowResult[] {
  const inFlows = entries.filter(({ place }) => place.flow !== undefined);
  const results = inFlows.flatMap(({ flow }): FlowResult[] =>
    flow
      ? [
          {
            ...flow,
            worst: worstOf(inFlows.flatMap(({ place, facts }) => (isInFlow(place, flow) ? facts : []))),
          },
        ]
      : [],
  );
  return results.sort((a, b) => Number(b.kind === 'login') - Number(a.kind === 'login'));
}

export function flowCheckResults(flows: FlowResult[], findings: Finding[]): CheckResult[] {
  if (flows.length === 0) return [];
  const counts = countSeverities(ofCheck('flow', findings));
  const played = flows.filter(({ status }) => status !== 'skipped').length;
  const isSound = flows.every(({ status }) => status !== 'failed');
  const status =
    counts.block > 0 ? 'fail' : counts.warn > 0 || !isSound ? 'warn' : played > 0 ? 'pass' : 'skipped';
  const reason = status === 'skipped' ? 'It played no flow.' : undefined;
  return [{ name: 'flow', status, reason, pages: 0, flows: played, findings: counts }];
}

export const flowCoverings = (flows: FlowResult[]): Covering[] =>
  flows.map(({ flow, covers, status, worst, trace }) => ({
    name: `flow ${flow}`,
    covers,
    // A flow that fails on the source alone says nothing against the target, and too little for it.
    judged: status === 'passed',
    worst: status === 'failed' && trace.target.every((step) => step.status !== 'failed') ? undefined : worst,
  }));

import { checkOf, type RequestResult } from '../../model/index.js';
import { formatDuration } from '../../text/text.js';
import { findingsOfRequests } from '../shared/evidence.js';
import { describeRoute, headline } from '../shared/wording.js';
import type { Context } from './context.js';
import { groupOf } from './findings.js';

/** In the order in which requests are listed. */
const STATES = {
  failed: { tone: 'block', label: 'No answer' },
  block: { tone: 'block', label: 'Blocking' },
  warn: { tone: 'warn', label: 'Warning' },
  unchecked: { tone: 'skipped', label: 'Not checked' },
  skipped: { tone: 'skipped', label: 'Not reached' },
  pass: { tone: 'pass', label: 'Passed' },
};

const KINDS = {
  listed: 'Listed in the scenario',
  valid: 'Generated, with valid input',
  invalid: 'Generated, with invalid input',
  security: 'A security check',
};

const stateOf = ({ status, worst = 'info' }: RequestResult): keyof typeof STATES =>
  status !== 'checked' ? status : worst === 'info' ? 'pass' : worst;

const rankOf = (request: RequestResult): number => Object.keys(STATES).indexOf(stateOf(request));

export function requestsView({ report, anchorOf, placeCodes }: Context): object[] | undefined {
  const findingsOf = findingsOfRequests(report.findings);
  return report.requests
    ?.toSorted((a, b) => rankOf(a) - rankOf(b))
    .map((request) => {
      const { as, variant, httpStatus, sourceHttpStatus, durationMs, curl } = request;
      const state = STATES[stateOf(request)];
      const findings = findingsOf(request);
      const was = sourceHttpStatus && sourceHttpStatus !== httpStatus ? `, was ${sourceHttpStatus}` : '';
      return {
        ...state,
        curl,
        name: describeRoute(request),
        kind: KINDS[request.kind],
        setting: [variant, as && `as ${as}`].filter(Boolean).join(', '),
        tally: [
          httpStatus && `HTTP ${httpStatus}${was}`,
          durationMs !== undefined && formatDuration(durationMs),
        ]
          .filter(Boolean)
          .join(' · '),
        statuses: [...new Set([state.tone, ...findings.map(groupOf)])].join(' '),
        checks: [...new Set(findings.map(({ rule }) => checkOf(rule)))].join(' '),
        placeCodes: placeCodes([request]),
        findings: findings.map((one) => ({
          anchor: anchorOf(one),
          headline: headline(one),
          standing: groupOf(one),
        })),
      };
    });
}

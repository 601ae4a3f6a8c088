import { judgePerf } from '../../src/judge/perf/perf.js';
import { PHASES } from '../../src/model/perf/perf-record.js';

export const KB = 1024;
export const PLACE = { route: '/', viewport: '1280x720', browser: 'chromium' };

const USUAL = {
  lcp: 400,
  cls: 0,
  fcp: 300,
  ttfb: 20,
  load: 500,
  js: 100 * KB,
  css: 0,
  transfer: 110 * KB,
  requests: 3,
};

export const sample = (values = {}, more = {}) => ({
  values: { ...USUAL, ...values },
  phases: Object.fromEntries(PHASES.map((phase) => [phase, 0])),
  resources: [],
  ...more,
});

export const file = (url, bytes, more = {}) => ({
  url,
  bytes,
  type: 'script',
  startMs: 30,
  endMs: 40,
  ...more,
});

export const record = (side, samples, more = {}) => ({
  format: 1,
  side,
  place: PLACE,
  machine: 'here',
  devServer: false,
  samples,
  failures: [],
  lighthouseFailures: [],
  ...more,
});

/** One sample for each value of a metric. */
export const runsOf = (name, values) => values.map((value) => sample({ [name]: value }));

export function judged(target, reference, { budgets = {}, own, minScore } = {}) {
  const job = { place: PLACE, route: { path: '/', priority: 'medium', budgets: own } };
  const scenario = { gate: { only: 'new' }, checks: { perf: { budgets, lighthouse: { minScore } } } };
  const recordOf = (side, given) => (Array.isArray(given) ? record(side, given) : given);
  return judgePerf(
    job,
    { target: recordOf('target', target), reference: recordOf('source', reference) },
    scenario,
  );
}

export const perfFindings = (report, route) =>
  report.findings.filter(
    ({ rule, occurrences }) => rule.startsWith('perf/') && occurrences.some((place) => place.route === route),
  );

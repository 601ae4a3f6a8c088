// What a report must say beside a number or a failure, lest it mislead.
import { expect, it } from 'vitest';
import { statisticOf } from '../../src/checks/perf/statistics.js';
import { metricResult } from '../../src/checks/perf/metrics.js';
import { judgeFlow } from '../../src/judge/flows/flow.js';
import { groupFindings } from '../../src/judge/findings.js';
import { renderHtml } from '../../src/report/html.js';
import { contextOf } from '../../src/report/html/context.js';
import { sidesView } from '../../src/report/html/flow-step.js';
import { renderMarkdown } from '../../src/report/markdown.js';
import { metricView, unmeasuredRoutes } from '../../src/report/shared/perf.js';
import { renderSummary } from '../../src/report/terminal.js';
import { desktop, fullReport, report } from './reports.js';

const step = (text, url, fields) => ({
  text,
  url,
  status: 'passed',
  durationMs: 1,
  console: [],
  requests: [],
  ...fields,
});
const order = { method: 'POST', url: '/api/orders', fields: ['zip'] };
const steps = (answer, status) => [
  step('goto /lamp', '/lamp', { requests: [{ method: 'GET', url: '/api/stock', status: 500 }] }),
  step('click "Check out"', '/checkout?step=1'),
  step('click "Order"', '/checkout?step=1', { requests: [{ ...order, ...answer }] }),
  step('pause', '/checkout?step=1'),
  step('expect "Thanks"', '/checkout?step=1', { status }),
];
const trace = {
  source: steps({ status: 201 }, 'passed'),
  target: steps({ status: 400, reply: '{"error":"No postcode"}' }, 'failed'),
};

it('shows at a failed step the request that led to it, on both apps', () => {
  expect(sidesView({ trace }, 4, contextOf(report())).map(({ earlier }) => earlier)).toMatchObject([
    { number: 3, activity: 'POST /api/orders → 201\n  sent zip' },
    { number: 3, activity: 'POST /api/orders → 400\n  sent zip\n  reply {"error":"No postcode"}' },
  ]);
});

it("places each of a flow's findings on the route where it happened", () => {
  const place = { ...desktop('/lamp'), flow: 'buy' };
  const checkpoints = [{ kind: 'failure', place, route: { path: '/checkout' } }];
  const target = {
    kind: 'flow',
    side: 'target',
    place,
    covers: [],
    renames: {},
    steps: trace.target,
    checkpoints,
  };
  const failed = (rule, path) => ({
    rule,
    change: 'new',
    cause: path,
    message: path,
    severity: 'warn',
    details: { url: `http://localhost${path}` },
  });
  const capture = {
    place,
    facts: [failed('network/5xx', '/api/stock'), failed('network/4xx', '/api/orders')],
  };
  const findings = groupFindings(judgeFlow({ target }, [capture], { gate: {}, routes: [], checks: {} }));
  expect(findings.map(({ rule, occurrences }) => `${rule} ${occurrences[0].route}`)).toEqual([
    'flow/step-failed /checkout',
    'network/5xx /lamp',
    'network/4xx /checkout',
  ]);
});

it.each([
  ['js', [1000], [3810], /^Growth under 10 KB/],
  ['load', [500, 600, 1500], [700, 1400, 1600], /runs vary/],
  ['js', [1000], [1100], /^undefined$/],
])('says why %s from %j to %j is within its budget', (name, before, after, excuse) => {
  const result = metricResult(
    name,
    { max: 9e6, regressPercent: 30 },
    statisticOf(after),
    statisticOf(before),
  );
  expect([result.status, String(metricView(name, result, {}).excuse)]).toEqual([
    'pass',
    expect.stringMatching(excuse),
  ]);
});

it('lists the routes whose speed was not measured', () => {
  expect(unmeasuredRoutes(report({ perf: [desktop('/pricing')] }))).toEqual(['/', '/製品', '/about']);
  expect(unmeasuredRoutes(report())).toEqual([]);
});

it('names an unmet requirement before the findings, in every format', () => {
  const terminal = renderSummary(fullReport(), { reportPath: 'x', colour: false, columns: 100 });
  for (const text of [terminal, renderMarkdown(fullReport()), renderHtml(fullReport())])
    expect(text).toMatch(/Requirement not met: REQ-2.*TypeError/s);
});

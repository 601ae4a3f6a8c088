import fc from 'fast-check';
import { expect, test } from 'vitest';
import { statisticOf } from '../../src/checks/perf/statistics.js';
import { extentOf } from '../../src/judge/waivers.js';
import { METRIC_NAMES } from '../../src/model/perf/budgets.js';
import { file, judged, KB, record, runsOf, sample } from './support.js';

const told = ({ facts }) => facts.map(({ severity, rule, message }) => `${severity} ${rule} ${message}`);
const rules = ({ facts }) => facts.map(({ rule }) => rule);
const thrice = (one) => [one, one, one];

test('the spread is the whole range of a few runs, and the middle half of more', () => {
  expect(statisticOf([30, 10, 20])).toMatchObject({ median: 20, low: 10, high: 30 });
  expect(statisticOf([10, 20]).median).toBe(15);
  expect(statisticOf([900, 10, 11, 12, 13, 14, 1])).toMatchObject({ median: 12, low: 10, high: 14 });
});

test.each([
  ['lcp', 2500],
  ['cls', 0.1],
  ['inp', 200],
  ['fcp', 1800],
  ['ttfb', 800],
  ['load', 3000],
  ['js', 500 * KB],
  ['css', 150 * KB],
  ['transfer', 2000 * KB],
  ['requests', 80],
])('%s passes at %d, and blocks above it even where the source is as bad', (name, max) => {
  expect(rules(judged(runsOf(name, [max, max, max * 9])))).toEqual([]);
  const over = runsOf(name, [0, max * 1.05, max * 1.05]);
  expect(judged(over, over).facts).toMatchObject([
    { rule: 'perf/budget', severity: 'block', change: 'existing' },
  ]);
});

test.each([
  ['lcp', 1500, 20],
  ['cls', 0.05, 50],
  ['load', 1500, 25],
  ['js', 300 * KB, 30],
  ['requests', 20, 50],
])('%s warns when %d grows by more than %d%', (name, from, percent) => {
  const grownBy = (share) =>
    judged(runsOf(name, thrice(from * (1 + share / 100))), runsOf(name, thrice(from)));
  expect(rules(grownBy(percent - 1))).toEqual([]);
  expect(grownBy(percent + 1).facts).toMatchObject([{ rule: 'perf/regression', severity: 'warn' }]);
});

test.each([
  ['under the floor', [50, 50, 50], [200, 200, 200]],
  ['within the spread', [400, 410, 900], [800, 850, 900]],
  ['with one fast run', [400, 400, 400, 400, 400, 400, 400], [410, 900, 900, 900, 900, 900, 900]],
])('a slower LCP %s is no regression', (_, source, target) => {
  expect(rules(judged(runsOf('lcp', target), runsOf('lcp', source)))).toEqual([]);
});

test('one stalled run of the source does not hide a regression', () => {
  const [source, target] = [
    [100, 110, 120, 1900, 100, 130, 90],
    [1100, 1110, 1120, 1100, 1100, 1130, 1090],
  ];
  expect(rules(judged(runsOf('lcp', target), runsOf('lcp', source)))).toEqual(['perf/regression']);
});

test('the same runs in any order never differ', () => {
  const values = fc.array(fc.nat(5000), { minLength: 1, maxLength: 9 });
  fc.assert(
    fc.property(fc.constantFrom(...METRIC_NAMES), values, (name, runs) => {
      const budgets = { [name]: { max: false, regress: 0 } };
      expect(rules(judged(runsOf(name, runs), runsOf(name, runs.toReversed()), { budgets }))).toEqual([]);
    }),
  );
});

test("a route's limit beats the file's, which beats the default, and false lifts one", () => {
  const limits = (options) => judged([sample()], undefined, options).result.metrics.lcp;
  expect(limits({ budgets: { lcp: { max: 1000 } }, own: { lcp: { regress: 5 } } })).toMatchObject({
    max: 1000,
    regressPercent: 5,
  });
  expect(limits({ budgets: { lcp: { max: 100 } }, own: { lcp: { max: false } } })).toMatchObject({
    status: 'pass',
    max: undefined,
    regressPercent: 20,
  });
});

const weighing = (...files) =>
  thrice(sample({ js: files.reduce((sum, { bytes }) => sum + bytes, 0) }, { resources: files }));

test('the script that grew is known through a new hash, and a new or lost one is named', () => {
  const before = weighing(file('/assets/index-BxQwErTy.js', 50 * KB), file('/vendor.3f9a1c77.js', 90 * KB));
  const after = weighing(
    file('/assets/index-CzAsDfGh.js', 150 * KB),
    file('/vendor.77aa01bc.js', 90 * KB),
    file('/chart.js', 40 * KB),
  );
  expect(told(judged(after, before))).toEqual([
    'warn perf/regression JavaScript rose from 140 KB to 280 KB (+100%): /assets/index-CzAsDfGh.js grew by 100 KB and /chart.js (40 KB) is new',
  ]);
  expect(told(judged(before, after))).toEqual([
    'info perf/improvement JavaScript fell from 280 KB to 140 KB (-50%): /assets/index-BxQwErTy.js shrank by 100 KB and /chart.js (40 KB) is gone',
  ]);
});

test('a budget that the change broke is one finding; one that was broken before, and is worse now, is two', () => {
  const at = (kb) => weighing(file('/app.js', kb * KB));
  expect(told(judged(at(600), at(400)))).toEqual([
    'block perf/budget JavaScript rose from 400 KB to 600 KB (+50%), over the budget of 500 KB: /app.js grew by 200 KB',
  ]);
  expect(rules(judged(at(900), at(600)))).toEqual(['perf/budget', 'perf/regression']);
});

test('an acceptance covers a little more of the same, and not much more', () => {
  const extent = (ms) => extentOf(judged(runsOf('lcp', thrice(ms))).facts[0]);
  expect(extent(2600)).toEqual(extent(2700));
  expect(extent(2600)).not.toEqual(expect.arrayContaining(extent(5000)));
});

test('a slow server, a slow file and more requests are each named', () => {
  const phases = { ...sample().phases, ttfb: 880 };
  expect(told(judged([sample({ ttfb: 900 }, { phases })]))[0]).toContain('the server took 880 ms to answer');
  const styled = (ms) => [
    sample({ fcp: ms + 50 }, { resources: [file('/site.css', KB, { type: 'css', endMs: ms + 30 })] }),
  ];
  expect(told(judged(styled(2000), styled(10)))[0]).toContain('/site.css took 2 s, not 10 ms');
  const icons = Array.from({ length: 20 }, (_, index) => file(`/icon-${index}.svg`, 1, { type: 'image' }));
  expect(told(judged([sample({ requests: 23 }, { resources: icons })], [sample()]))[0]).toContain(
    'images went from 0 to 20, such as /icon-0.svg',
  );
});

test('on a development server a budget and the least score warn, and a note says why', () => {
  const lighthouse = { score: 40, scores: [40], savings: [] };
  const target = (devServer) => record('target', runsOf('js', [900 * KB]), { devServer, lighthouse });
  const severities = (devServer) =>
    judged(target(devServer), undefined, { minScore: 80 }).facts.map(
      ({ rule, severity }) => `${rule} ${severity}`,
    );
  expect(severities(false)).toEqual(['perf/budget block', 'perf/lighthouse-score block']);
  expect(severities(true)).toEqual([
    'perf/budget warn',
    'perf/lighthouse-score warn',
    'perf/dev-server info',
  ]);
});

test("another machine's sizes are compared, and its times are not", () => {
  const { facts, unchecked } = judged(
    [sample({ lcp: 2000, js: 300 * KB })],
    record('source', [sample()], { machine: 'there' }),
  );
  expect(facts.map(({ details }) => details.metric)).toEqual(['js']);
  expect(unchecked).toMatchObject([{ what: 'the change in times' }]);
});

test('failed loads are told, and give no number', () => {
  const failures = ['the tab crashed'];
  expect(told(judged(record('target', [sample(), sample()], { failures })))).toEqual([
    'info perf/failed-run 1 of 3 loads of the target failed, and the rest were used: the tab crashed',
  ]);
  const { facts, result } = judged(record('target', [], { failures }), [sample()]);
  expect(facts).toMatchObject([{ rule: 'perf/not-run', severity: 'warn' }]);
  expect(result).toMatchObject({
    status: 'failed',
    target: undefined,
    metrics: { lcp: { status: 'unmeasured', target: undefined } },
  });
});

test('the score loses the weight of a metric at twice its budget, and leaves out what was not measured', () => {
  const score = (values) => judged([sample(values)]).result.target.score;
  expect([
    score({}),
    score({ inp: 50, lcp: 3750 }),
    score({ inp: 50, lcp: 9000 }),
    score({ lcp: 5000 }),
  ]).toEqual([100, 87, 75, 70]);
});

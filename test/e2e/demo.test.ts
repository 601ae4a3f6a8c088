import { join } from 'node:path';
import { expect, test } from 'vitest';
import { alarms, ROOT, uiv } from '../support/cli.js';

const demo = (name, env?) =>
  uiv(['run', ...(name === 'smoke' ? [] : ['--explore']), join(ROOT, 'scenarios', `${name}.yaml`)], { env });

/** The port paints later than its source, by enough for a warning only on a busy machine. */
const isOfTime = ({ rule, details }) =>
  rule === 'perf/regression' && ['lcp', 'load'].includes(details.metric);

/** Each alarm as its severity, its rule and the route on which it is first seen. */
const listed = (report) =>
  alarms(report)
    .filter((alarm) => !isOfTime(alarm))
    .map(({ severity, rule, occurrences }) => `${severity} ${rule} ${occurrences[0].route}`)
    .sort();

const messageOf = (report, rule, route) => alarms(report, route).find((one) => one.rule === rule).message;

const PLANTED = [
  'warn a11y/meta-viewport /products',
  'warn visual/colour /login',
  'warn visual/layout-shift /about-us',
];

test('the sound migration logs in, checks out, and warns of its planted differences alone', async () => {
  const { code, report } = await demo('migration');
  expect([code, report.verdict]).toEqual([0, 'warn']);
  expect(listed(report)).toEqual([...PLANTED, 'warn perf/regression /products/1'].sort());
  const [{ metrics, source, target }] = report.perf;
  expect(metrics.requests).toMatchObject({ status: 'regressed', max: 25 });
  for (const { lighthouse } of [source, target]) expect(lighthouse.score).toBeGreaterThanOrEqual(50);
  expect(messageOf(report, 'visual/layout-shift')).toMatch(/margin-top 32px → 36px.*article\.css:\d+/);
  expect(messageOf(report, 'visual/colour')).toMatch(/^button "Sign in": background-color #1f4d43 → #2a6657/);
  expect(report.flows.map(({ flow, status }) => `${flow}: ${status}`)).toEqual([
    'login as shopper: passed',
    'checkout: passed',
  ]);
  expect(report.pages.flatMap(({ step }) => step ?? [])).toEqual(['cart', 'confirmation']);
}, 300_000);

test('the broken migration fails, and names each regression', async () => {
  const { code, report } = await demo('migration-broken', { UIV_SKIP: 'pointer' });
  expect(code).toBe(1);
  expect(listed(report)).toEqual(
    [
      'block visual/colour /',
      'warn media/width /',
      'block visual/missing /products',
      'block content/text /products/1',
      'block network/5xx /products/2',
      'block content/text /products/2',
      'block console/uncaught /cart',
      'block explore/no-effect /account',
      'warn keyboard/focus-lost /login',
      'warn keyboard/order /products',
      'block flow/step-failed /checkout',
      'warn network/4xx /checkout',
      'block layout/sideways-scroll /delivery',
      'warn visual/size /delivery',
      'block load/status /warranty',
      'warn links/broken /delivery',
      'block a11y/image-alt /about-us',
      ...PLANTED,
    ].sort(),
  );
  expect(messageOf(report, 'content/text', '/products/1')).toContain('"$89.00" → "$98.00"');
  expect(messageOf(report, 'media/width')).toMatch(/^from 600 to 767px, .*a breakpoint moved/);
  expect(messageOf(report, 'keyboard/focus-lost')).toMatch(/button "Sign in": outline .* → none/);
  expect(messageOf(report, 'flow/step-failed')).toMatch(/step 12 .*the page says "Fill in: postcode"/);
}, 300_000);

test('the smoke scenario exits 0', async () => {
  const { code, report } = await demo('smoke');
  expect(code).toBe(0);
  expect(report.summary.pages).toMatchObject({ failed: 0, skipped: 0 });
}, 300_000);

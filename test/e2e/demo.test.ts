import { join } from 'node:path';
import { expect, test } from 'vitest';
import { alarms, ROOT, rulesOf, uiv } from '../support/cli.js';

const demo = (name) => uiv(['run', join(ROOT, 'scenarios', `${name}.yaml`)]);

test('the sound migration warns of its planted differences alone', async () => {
  const { code, report } = await demo('migration');
  expect([code, report.verdict]).toEqual([0, 'warn']);
  expect(rulesOf(alarms(report))).toEqual(['a11y/meta-viewport']);
}, 300_000);

test('the broken migration fails', async () => {
  const { code, report } = await demo('migration-broken');
  expect(code).toBe(1);
  expect(rulesOf(alarms(report))).toEqual(
    expect.arrayContaining([
      'a11y/image-alt',
      'api/5xx',
      'console/uncaught',
      'layout/sideways-scroll',
      'load/status',
      'network/5xx',
      'visual/threshold',
    ]),
  );
}, 300_000);

test('the smoke scenario exits 0', async () => {
  const { code, report } = await demo('smoke');
  expect(code).toBe(0);
  expect(report.summary.pages).toMatchObject({ failed: 0, skipped: 0 });
}, 300_000);

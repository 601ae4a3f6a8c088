import { expect, test } from 'vitest';
import { alarms, rulesOf, uiv } from '../support/cli.js';
import { page, serveSite } from '../support/site.js';
import { approvedFile, edit, FORMAT_BROKEN, sample } from './samples.js';

test('a format-1 baseline is the reference of a run', async () => {
  const cwd = sample();
  edit(approvedFile(cwd, /^home.*json$/), /"chromium [^"]+"/, '"chromium 1.0"');
  const site = await serveSite({ '/': page('<script>console.error("Boom")</script>') });
  const { report } = await uiv(['run', '--route', '/'], { cwd, env: { APP_URL: site.url, UIV_SKIP: '' } });
  site.close();
  expect(report?.reference, FORMAT_BROKEN).toBe('baseline');
  expect(rulesOf(alarms(report))).toContain('console/error');
  expect(rulesOf(alarms(report)).filter((rule) => /^(load|infra|media)\//.test(rule))).toEqual([]);
  const states = report.unchecked.find(({ what }) => what.includes('media'));
  expect(states.reason).toContain('`uiv run --renew`, then `uiv approve`');
});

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

test('a format-2 baseline and its accepted file are the reference of a run', async () => {
  const cwd = sample(2);
  const pageWith = (body) =>
    `<!doctype html><html lang="en"><title>Page</title><main><h1>Hi</h1>${body}</main></html>`;
  const site = await serveSite({
    '/': pageWith(''),
    '/changed': pageWith('<style>body { background: gold }</style><script>console.error("Boom")</script>'),
    '/menu': pageWith(
      '<style>button:hover { color: #c00 }</style><button>More</button><p id="more" hidden>Tea</p>',
    ),
  });
  const { report } = await uiv(['run'], { cwd, env: { APP_URL: site.url, UIV_SKIP: '' } }).finally(
    site.close,
  );
  expect(report?.reference, FORMAT_BROKEN).toBe('baseline');
  const rules = rulesOf(alarms(report));
  expect(rules, FORMAT_BROKEN).toEqual(expect.arrayContaining(['explore/no-effect', 'pointer/hover']));
  expect(
    rules.filter((rule) => /^(load|infra|console)\//.test(rule)),
    FORMAT_BROKEN,
  ).toEqual([]);
});

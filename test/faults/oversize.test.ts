// What is too large, too long or cut short is named as that.
import { readdirSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { alarms, findingsOn, rulesOf, runSites, uiv } from '../support/cli.js';
import { json, page } from '../support/site.js';

const script = (code) => page(`<p>${code}</p><script>const huge = 'x'.repeat(30e6); ${code}</script>`);
const limitsOn = (report, route) =>
  findingsOn(report, route).flatMap(({ rule, message }) => (rule === 'load/limit' ? [message] : []));

test('an error or a request of 30 MB names its limit', async () => {
  const target = {
    '/error': script('throw new Error(huge)'),
    '/string': script('throw huge'),
    '/rejection': script('Promise.reject(huge)'),
    '/post': script("fetch('/api', { method: 'POST', body: huge }).then((reply) => reply.json())"),
    '/api': (request, response) => request.resume().on('end', () => json({ ok: true })(request, response)),
  };
  const errors = ['/error', '/string', '/rejection'];
  const { report } = await runSites({ target, routes: [...errors, '/post'], checks: { a11y: false } });
  for (const route of errors) {
    expect(rulesOf(alarms(report, route))).toEqual([expect.stringMatching(/^console\//)]);
    expect(limitsOn(report, route)).toEqual([expect.stringContaining('first 2000 characters')]);
  }
  expect(limitsOn(report, '/post')).toEqual([expect.stringContaining('request to /api sends 30 MB')]);
});

test('a flow that reaches timeouts.job is no failure of the app', async () => {
  const site = { '/': page('<p>Hello</p>') };
  const { code, report } = await runSites(
    {
      source: site,
      target: site,
      flows: { slow: [{ goto: '/' }, { pause: '60s' }] },
      timeouts: { job: '3s' },
    },
    { flags: ['--only', 'flow'] },
  );
  expect([code, alarms(report).filter(({ rule }) => rule.includes('flow'))]).toMatchObject([
    3,
    [{ rule: 'infra/flow', message: expect.stringContaining('timeouts.job') }],
  ]);
});

test('report and approve name a screenshot that was cut short', async () => {
  const scenario = { target: { '/': page() }, routes: '/', baseline: 'baselines', checks: { a11y: false } };
  const { cwd, dir } = await runSites(scenario);
  const [name] = readdirSync(join(dir, 'screenshots/target'));
  truncateSync(join(dir, 'screenshots/target', name), 200);
  for (const command of ['report', 'approve'])
    expect(await uiv([command], { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`${name} is damaged`),
    });
});

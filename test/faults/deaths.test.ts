// The browser or an app dies during a run.
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { launch } from '../../src/browser/chromium/launch.js';
import { findBrowser } from '../../src/browser/find.js';
import { alarms, rulesOf } from '../support/cli.js';
import { json, page, reply } from '../support/site.js';
import { API_ONLY, browserOf, projectWith, serve, startRun, statusesOf } from './support.js';

/** Kills the run's own browser at the first requests for /fatal. */
async function runWithKills(kills, files, scenario, flags) {
  const site = await serve({
    ...files,
    '/fatal'(request, response) {
      if (kills-- > 0) process.kill(browserOf(run.child), 'SIGKILL');
      else reply(200, page())(request, response);
    },
  });
  const run = startRun(projectWith({ target: site.url, routes: '/', ...scenario }), { flags });
  const result = await run.done;
  return { ...result, asked: site.requests.filter((line) => line.endsWith('/fatal')).length };
}

test('a page whose browser is killed is visited again in a new one, even with no retries', async () => {
  const scenario = { routes: ['/fatal', '/'], retries: 0 };
  const { code, report, asked } = await runWithKills(1, { '/': page() }, scenario, ['--only', 'load']);
  expect([code, alarms(report), statusesOf(report), asked]).toEqual([0, [], ['checked', 'checked'], 2]);
});

test('a browser that is killed after the page was read leaves no check undone', async () => {
  // The `links` check asks for the address while axe is being loaded.
  const files = { '/': page('<a href="/fatal">On</a><button></button>') };
  const { report, asked } = await runWithKills(1, files, { timeouts: { navigation: '8s' } }, [
    '--only',
    'a11y,links',
  ]);
  expect(asked).toBeGreaterThan(0);
  expect(rulesOf(alarms(report))).toContain('a11y/button-name');
  expect(rulesOf(report.findings)).not.toContain('a11y/not-run');
});

test('a browser that dies with a call unread throws nothing at the process', async () => {
  const browser = await launch(await findBrowser({ name: 'chromium' }, { headless: true }), true);
  const { pid, stdio } = browser.process();
  const calls = stdio[3];
  await browser.disconnect();
  process.kill(pid, 'SIGSTOP');
  await expect.poll(() => execFileSync('ps', ['-o', 'stat=', '-p', String(pid)]).toString()).toMatch(/T/);
  await new Promise((written) => calls.write('{', written));
  process.kill(-pid, 'SIGKILL');
  // An error that nobody listens to would end the run.
  expect(calls.listenerCount('error')).toBeGreaterThan(0);
  await new Promise((closed) => calls.once('close', closed));
});

test('a browser that keeps dying is one finding, and no page is blamed', async () => {
  const { code, report } = await runWithKills(Infinity, { '/': page() }, { routes: ['/', '/fatal'] }, [
    '--only',
    'load',
  ]);
  expect([code, rulesOf(alarms(report)), statusesOf(report)]).toEqual([
    3,
    ['infra/browser'],
    ['checked', 'skipped'],
  ]);
});

test.each([
  ['is played again if it is repeatable', true, [0, [], 2]],
  ['is not blamed, nor played again if it may have written', false, [3, ['infra/browser'], 1]],
])('a flow whose browser is killed %s', async (_, repeatable, expected) => {
  const files = { '/': page('<form action="/fatal" method="post"><button>Buy</button></form>') };
  const flows = { buy: { repeatable, steps: [{ goto: '/' }, { click: { button: 'Buy' } }] } };
  const { code, report, asked } = await runWithKills(1, files, { flows }, ['--only', 'flow']);
  expect([code, rulesOf(alarms(report)), asked]).toEqual(expected);
});

const many = (prefix) => Array.from({ length: 300 }, (_, index) => `${prefix}/${index}`);

test('a source that dies with 300 pages to go is one finding', async () => {
  const source = await serve({ '/page/2': () => source.close(), '*': page() });
  const target = await serve({ '*': page() });
  const cwd = projectWith({ source: source.url, target: target.url, routes: many('/page'), workers: 2 });
  const { code, report } = await startRun(cwd, { flags: ['--only', 'load'] }).done;
  expect(code).toBe(3);
  expect(alarms(report)).toMatchObject([
    { rule: 'infra/start', message: expect.stringMatching(/source.*stopped/) },
  ]);
  expect(report.summary.pages.skipped).toBeGreaterThan(290);
});

test('an API that dies with 300 requests to go is one `infra` finding, beside the request that it died on', async () => {
  const site = await serve({ '/item/2': () => site.close(), '*': json({}) });
  const cwd = projectWith({ target: site.url, api: { requests: many('GET /item') } });
  const { code, report } = await startRun(cwd, { flags: API_ONLY }).done;
  expect([code, rulesOf(alarms(report))]).toEqual([1, ['api/no-answer', 'infra/start']]);
  expect(alarms(report).flatMap(({ occurrences }) => occurrences)).toMatchObject([{ route: '/item/2' }]);
});

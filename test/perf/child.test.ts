// The measuring process: what it reads, and that it ends.
import { expect, test, vi } from 'vitest';
import { listProcesses } from '../../src/apps/process/process-table.js';
import { findBrowser } from '../../src/browser/find.js';
import { createLifetime } from '../../src/util/lifetime.js';
import { createMeter } from '../../src/jobs/perf/meter.js';
import { project, runSites, startUiv } from '../support/cli.js';
import { page, reply, serveSite } from '../support/site.js';
import { perfFindings } from './support.js';

const never = () => undefined;

test("known delays show in the values, which agree with Lighthouse's unthrottled ones", async () => {
  const late = `<script>fetch('/words').then(() => document.querySelector('main').insertAdjacentHTML('afterbegin',
    '<p style="font-size: 90px; margin: 0">Late, and larger than all that came before</p>'))</script>`;
  const site = await serveSite({
    '/': reply(
      200,
      page(`<p>${'Early words. '.repeat(30)}</p>${late}`, {
        head: '<link rel="stylesheet" href="/slow.css">',
      }),
      {},
      200,
    ),
    '/slow.css': reply(200, '', { 'content-type': 'text/css' }, 300),
    '/words': reply(200, '', {}, 500),
  });
  const lifetime = createLifetime();
  try {
    const meter = createMeter(
      await findBrowser({ name: 'chromium' }, { headless: true }),
      true,
      120_000,
      lifetime,
    );
    const network = { thirdParty: 'allow', block: [], mock: [] };
    const order = {
      url: `${site.url}/`,
      appUrl: site.url,
      viewport: { width: 800, height: 600 },
      emulate: {},
      network,
      navigationMs: 30_000,
    };
    // Of one load, since a busy machine slows two loads unequally.
    const { sample, audited } = await meter.load({ ...order, byLighthouse: true });
    const { observed, formFactor } = audited.result;
    expect(formFactor).toBe('desktop');
    for (const name of ['fcp', 'lcp', 'load'])
      expect(Math.abs(sample.values[name] - observed[name]), name).toBeLessThanOrEqual(
        Math.max(50, observed[name] / 10),
      );
    expect(sample.values.cls).toBeCloseTo(observed.cls, 2);
    for (const [name, leastMs] of Object.entries({ ttfb: 200, fcp: 500, lcp: 1000 }))
      expect(sample.values[name], name).toBeGreaterThanOrEqual(leastMs - 5);
  } finally {
    await lifetime.end();
    site.close();
  }
});

test('a load that hangs is stopped and told, and the next route is measured', async () => {
  const { report } = await runSites(
    {
      target: {
        '/hangs': page("<script>if (window.__uivProbe) document.write('<img src=/never>')</script>"),
        '/never': never,
        '/': page(),
      },
      routes: ['/hangs', '/'],
      checks: { perf: { runs: 1, lighthouse: false } },
      timeouts: { job: '15s' },
      retries: 0,
    },
    { flags: ['--only', 'perf'] },
  );
  expect(perfFindings(report, '/hangs')).toMatchObject([
    { rule: 'perf/not-run', severity: 'warn', message: expect.stringContaining('`timeouts.job`') },
  ]);
  expect(report.perf.map(({ status, target }) => [status, target !== undefined])).toEqual([
    ['failed', false],
    ['measured', true],
  ]);
});

function descendantsOf(pid) {
  const table = listProcesses();
  const below = (parent) =>
    table.filter((row) => row.parentPid === parent).flatMap((row) => [row.pid, ...below(row.pid)]);
  return below(pid);
}

test.each([
  ['SIGINT', 130, 'skipped'],
  ['SIGKILL', null, undefined],
])('no process outlives a run that gets %s during Lighthouse', async (signal, exitCode, status) => {
  const site = await serveSite({
    '/': page("<script>if (window.__nativePromise) fetch('/lighthouse')</script>"),
    '/lighthouse': never,
  });
  const cwd = project({
    'uiv.yaml': { target: site.url, routes: '/', viewports: '800x600', checks: { perf: { runs: 1 } } },
  });
  const { child, done } = startUiv(['run', '--only', 'perf'], { cwd, env: { TMPDIR: project() } });
  try {
    await vi.waitUntil(() => site.requests.includes('GET /lighthouse'), { timeout: 100_000 });
    const started = descendantsOf(child.pid);
    expect(started.length).toBeGreaterThan(2);
    child.kill(signal);
    const { code, report } = await done;
    expect([code, report?.perf[0].status]).toEqual([exitCode, status]);
    await vi.waitFor(() => expect(listProcesses().filter(({ pid }) => started.includes(pid))).toEqual([]), {
      timeout: 20_000,
    });
  } finally {
    child.kill();
    site.close();
  }
});

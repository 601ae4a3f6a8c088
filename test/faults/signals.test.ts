// SIGINT and SIGTERM in each stage.
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { alarms, rulesOf } from '../support/cli.js';
import { json, page } from '../support/site.js';
import { API_ONLY, never, preloading, projectWith, serve, startRun, until } from './support.js';

const EXIT_CODES = { SIGINT: 130, SIGTERM: 143 };
const HANGS = "require('node:fs').writeFileSync('reached', ''); setInterval(() => {}, 1000);";

const hangingCommand = (target, files = {}) => {
  const cwd = projectWith({ target, api: { requests: 'GET /' } }, { 'hang.cjs': HANGS, ...files });
  return { cwd, flags: API_ONLY, reached: () => existsSync(join(cwd, 'reached')) };
};

async function hangingRequest(scenario, only, home = page()) {
  const site = await serve({ '/': home, '/hangs': never });
  const cwd = projectWith({ target: site.url, ...scenario });
  return { cwd, flags: ['--only', only], reached: () => site.requests.includes('GET /hangs') };
}

const STAGES = {
  install: () =>
    hangingCommand(
      {
        install: true,
        start: 'node hang.cjs',
        env: { npm_config_offline: 'true', NODE_DISABLE_COMPILE_CACHE: '1' },
      },
      { 'package.json': { scripts: { preinstall: 'node hang.cjs' } } },
    ),
  build: () => hangingCommand({ build: 'node hang.cjs', start: 'node hang.cjs' }),
  start: () => hangingCommand({ start: 'node hang.cjs' }),
  async 'browser launch'() {
    const site = await serve({ '/': page() });
    const browser =
      '#!/bin/sh\n[ "$1" = --version ] && echo Chromium 140.0.0.0 && exit\ntouch reached\nsleep 600\n';
    const cwd = projectWith({ target: site.url, routes: '/' }, { browser });
    chmodSync(join(cwd, 'browser'), 0o755);
    return {
      cwd,
      env: { UIV_CHROMIUM: join(cwd, 'browser') },
      reached: () => existsSync(join(cwd, 'reached')),
    };
  },
  requests: () => hangingRequest({ api: { requests: 'GET /hangs' } }, 'api'),
  pages: () => hangingRequest({ routes: ['/', '/hangs'] }, 'load'),
  flows: () => hangingRequest({ routes: '/', flows: { wait: [{ goto: '/' }, { goto: '/hangs' }] } }, 'flow'),
  Lighthouse: () =>
    hangingRequest(
      { routes: '/', checks: { perf: { runs: 1 } } },
      'perf',
      page("<script>if (window.__nativePromise) fetch('/hangs')</script>"),
    ),
};

test.each([
  ...['install', 'build', 'start', 'browser launch', 'requests'].flatMap((stage) => [
    ['SIGINT', stage],
    ['SIGTERM', stage],
  ]),
  // test/e2e/command and test/perf/child send SIGINT to these two.
  ['SIGTERM', 'pages'],
  ['SIGTERM', 'Lighthouse'],
  ['SIGINT', 'flows'],
  ['SIGTERM', 'flows'],
])('%s during %s is the one finding', async (signal, stage) => {
  const { cwd, reached, ...options } = await STAGES[stage]();
  const { child, done } = startRun(cwd, options);
  await until(() => reached() || child.exitCode !== null).finally(() => child.kill(signal));
  const { code, report } = await done;
  expect([code, report.verdict, rulesOf(alarms(report))]).toEqual([
    EXIT_CODES[signal],
    'inconclusive',
    ['infra/interrupted'],
  ]);
});

test.each(['SIGINT', 'SIGTERM'])('%s while the reports are written leaves them whole', async (signal) => {
  const site = await serve({ '/': json({}) });
  const cwd = projectWith({ target: site.url, api: { requests: 'GET /' } });
  const env = { ...preloading('disk-faults.mjs'), FAULT: signal, FAULT_AT: 'report\\.json$' };
  const { code, report, dir } = await startRun(cwd, { flags: API_ONLY, env }).done;
  expect([code, report.verdict]).toEqual([EXIT_CODES[signal], 'pass']);
  expect(readFileSync(join(dir, 'report.html'), 'utf8')).toContain('</html>');
  expect(existsSync(join(dir, 'run.json'))).toBe(true);
});

test.each(['build', 'start', 'pages', 'Lighthouse'])(
  'a run that is killed outright during %s leaves nothing',
  async (stage) => {
    const { cwd, reached, flags } = await STAGES[stage]();
    const { child, done } = startRun(cwd, { flags });
    await until(reached).finally(() => child.kill('SIGKILL'));
    expect((await done).report).toBeUndefined();
  },
);

import { execFileSync } from 'node:child_process';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tryConnect } from '../../src/http/request.js';
import { detectScenario } from '../../src/run/no-scenario.js';
import { withChanges } from '../../src/run/scope.js';
import { loadScenario } from '../../src/scenario/load.js';
import { alarms, project, ROOT, rulesOf, uiv } from '../support/cli.js';
import { page, serveSite } from '../support/site.js';

const SERVER = `const { createServer } = require('node:http');
if (!process.env.SHOP_DB) throw new Error('The environment variable SHOP_DB is not set');
createServer((request, response) => {
  const { url } = request;
  const status = url === '/api/items' ? 200 : url === '/api/broken' ? 500 : 404;
  response.writeHead(status, { 'content-type': 'application/json' }).end('[]');
}).listen(process.env.PORT, '127.0.0.1');`;
const API = { 'package.json': { scripts: { start: 'node server.js' } }, 'server.js': SERVER };

const isUp = async ({ apps: [{ url }] }) =>
  (await tryConnect('127.0.0.1', Number(new URL(url).port), 1000)) === 'open';

/** One that no other test's app takes over. */
async function freePort() {
  const site = await serveSite({});
  site.close();
  return ['--port', String(site.port)];
}

test('an API is detected, started, checked and stopped', async () => {
  const { code, report, stderr } = await uiv(['run', ...(await freePort())], {
    cwd: project(API),
    env: { SHOP_DB: 'x' },
  });
  expect(stderr).toContain('This folder holds an HTTP API: server.js');
  expect([code, report.project.kind, report.environment.browsers]).toEqual([1, 'api', []]);
  expect(alarms(report).map(({ message }) => message)).toEqual(['GET /api/broken answers 500']);
  expect(await isUp(report)).toBe(false);
});

test('a Vite app is detected, started, checked and stopped', async () => {
  const cwd = project({
    'package.json': { scripts: { dev: 'vite' }, devDependencies: { vite: '*' } },
    'vite.config.mjs': "export default { cacheDir: '.cache' };",
    'index.html': page('<a href="/empty.html">More</a>'),
    'empty.html': page().replace(/<main>.*<\/main>/, '<nav><a href="/">Home</a></nav><main></main>'),
  });
  symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'), 'junction');
  const { report } = await uiv(['run', '--only', 'smoke', ...(await freePort())], { cwd });
  expect([report.project.kind, report.summary.pages.checked]).toEqual(['ui', 4]);
  expect(rulesOf(alarms(report))).toEqual(['smoke/no-content']);
  expect(await isUp(report)).toBe(false);
});

test('an app that lacks a variable gives P1/INFRA, with its output and a fix', async () => {
  const { code, report, stdout } = await uiv(['run'], { cwd: project(API) });
  expect(code).toBe(3);
  expect(stdout).toContain('P1/INFRA infra/start');
  expect(report.findings).toMatchObject([
    { fix: expect.stringContaining('SHOP_DB'), details: { output: expect.stringContaining('is not set') } },
  ]);
});

test.each([
  ['a command-line tool', { bin: 'index.js' }],
  ['a library', { main: 'index.js' }],
])('%s is skipped', async (label, manifest) => {
  const { code, report } = await uiv(['run'], {
    cwd: project({ 'package.json': manifest, 'index.js': 'exports.a = 1;' }),
  });
  expect([code, report.verdict, report.project.label]).toEqual([0, 'skipped', label]);
  expect(report.findings).toMatchObject([{ rule: 'infra/no-app', priority: 'P3' }]);
});

test("an API's pipeline works: init, an empty registry, and a run from it", async () => {
  const options = { cwd: project(API), env: { SHOP_DB: 'x' } };
  await uiv(['init'], options);
  expect((await uiv(['routes', '--out', 'routes.yaml'], options)).code).toBe(0);
  const { report } = await uiv(['run', '--routes', 'routes.yaml'], options);
  expect([rulesOf(alarms(report)), report.pages]).toEqual([['api/5xx'], []]);
});

test('the run is limited to 5 minutes, and a job to 2', async () => {
  expect((await detectScenario({}, project(API))).timeouts).toMatchObject({ runMs: 300_000, jobMs: 120_000 });
});

test('--changed-since skips what is not served, and puts the routes of changed files first', async () => {
  const cwd = project({
    'uiv.yaml': { target: { static: '.' }, routes: ['/', '/b.html'] },
    'index.html': page(),
    'b.html': page(),
  });
  const git = (words) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.test', ...words.split(' ')], {
      cwd,
    });
  for (const words of ['init -q', 'add .', 'commit -qm first --no-gpg-sign']) git(words);
  writeFileSync(join(cwd, 'README.md'), 'Words');
  const { code, report } = await uiv(['run', '--changed-since', 'HEAD'], { cwd });
  expect([code, report.verdict, rulesOf(report.findings)]).toEqual([0, 'skipped', ['infra/no-change']]);

  writeFileSync(join(cwd, 'b.html'), page('New'));
  const since = async (changedSince) =>
    withChanges(await loadScenario('uiv.yaml', { cwd, flags: { changedSince } }));
  expect((await since('HEAD')).routes.map(({ path }) => path)).toEqual(['/b.html', '/']);
  await expect(since('nowhere')).rejects.toThrow('"nowhere" is not a commit');
});

// The command as a whole: flags, exit codes, the servers it starts, and the folder it writes.
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { tryConnect } from '../../src/http/request.js';
import { selfSignedCertificate } from '../../src/browser/proxy/certificate.js';
import { alarms, project, rulesOf, runScenario, runSites, startUiv, uiv } from '../support/cli.js';
import { handlerFor, page, reply, serveSite } from '../support/site.js';

const HOME = { '/': page() };

test('two URLs are enough, on either address family, and --json prints the report alone', async () => {
  const [source, target] = [await serveSite(HOME, '127.0.0.1'), await serveSite(HOME, '::1')];
  const cwd = project({ 'out/notes.txt': 'mine', 'out/screenshots/mine.png': 'mine' });
  const flags = [
    '--source-url',
    `localhost:${source.port}`,
    '--target-url',
    `localhost:${target.port}`,
    '--json',
    '--out',
    'out',
  ];
  const { code, stdout, stderr, report } = await uiv(['run', ...flags], { cwd, out: 'out' });
  source.close();
  target.close();
  expect([code, report.verdict]).toEqual([0, 'pass']);
  expect(JSON.parse(stdout)).toEqual(report);
  expect(report.pages.map(({ viewport }) => viewport)).toEqual(['1280x720', '375x667']);
  expect(stderr).toContain('PASS');
  expect(stderr).not.toContain('\u001b');

  const down = await uiv(['run', ...flags], { cwd, out: 'out' });
  expect([down.code, down.report.verdict]).toEqual([3, 'inconclusive']);
  expect(rulesOf(down.report.findings)).toEqual(['infra/start']);
  expect(existsSync(join(cwd, 'out', report.pages[0].screenshots.target.path))).toBe(false);
  for (const name of ['notes.txt', 'screenshots/mine.png'])
    expect(readFileSync(join(cwd, 'out', name), 'utf8')).toBe('mine');
});

test('--allow-inconclusive makes a dead app a warning, and never a pass', async () => {
  const site = await serveSite(HOME);
  site.close();
  const { code, report } = await runScenario({ target: site.url }, { flags: ['--allow-inconclusive'] });
  expect([code, report.verdict]).toEqual([0, 'warn']);
  expect(report.summary.pages.checked).toBe(0);
});

test('two apps that answer only 500 are never a pass', async () => {
  const broken = { '*': reply(500, page()) };
  const { code, report } = await runSites({ source: broken, target: broken, timeouts: { start: '2s' } });
  expect([code, report.verdict]).toEqual([3, 'inconclusive']);
});

test('--fail-on warn fails on a warning', async () => {
  const { code, report } = await runSites(
    { target: { '/': page('<h4>Deep</h4>') } },
    { flags: ['--fail-on', 'warn'] },
  );
  expect([code, report.verdict, report.summary.findings.block]).toEqual([1, 'fail', 0]);
});

test('a --route that matches nothing is inconclusive', async () => {
  const { code, report } = await runSites(
    { target: HOME, routes: ['/'] },
    { flags: ['--route', '/shop/**'] },
  );
  expect([code, ...rulesOf(report.findings)]).toEqual([3, 'infra/no-routes']);
});

test('a missing browser is inconclusive, and the setting is named', async () => {
  const { code, stdout } = await runSites(
    { target: HOME },
    { env: { UIV_CHROMIUM: join(project(), 'none') } },
  );
  expect(code).toBe(3);
  expect(stdout).toContain('UIV_CHROMIUM');
});

test.each([
  [['run', '--colour'], {}, "unknown option '--colour'"],
  [['rnu'], {}, 'Did you mean run?'],
  [['run', 'absent.yaml'], {}, 'absent.yaml'],
  [['run'], { 'uiv.yaml': 'target: localhost:1\nviewport: [desktop]\n' }, 'uiv.yaml:2:1'],
  [['validate', 'a.yaml'], { 'a.yaml': 'target: localhost:1\nchecks: { a11y: "false" }\n' }, 'a.yaml:2:17'],
])('bad input exits 2 and starts nothing: %j', async (args, files, words) => {
  const { code, stderr, dir } = await uiv(args, { cwd: project(files) });
  expect(code).toBe(2);
  expect(stderr).toContain(words);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(existsSync(dir)).toBe(false);
});

test('a selector that the browser refuses is named, and no page is visited', async () => {
  const { code, stderr, report } = await runSites({
    target: HOME,
    checks: { visual: { mask: ['p:contains(ad)'] } },
  });
  expect([code, report]).toEqual([2, undefined]);
  expect(stderr).toContain('checks.visual.mask: "p:contains(ad)"');
});

test('a self-signed certificate needs `insecure`, which then covers the browser too', async () => {
  const server = createServer(
    selfSignedCertificate(),
    handlerFor({ '/': page('<script src="/app.js"></script>'), '/app.js': '' }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `https://localhost:${server.address().port}`;
  const refused = await runScenario({ target: url });
  const accepted = await runScenario({ target: { url, insecure: true } });
  server.close().closeAllConnections();
  expect(refused.code).toBe(3);
  expect(refused.stdout).toContain('insecure');
  expect([accepted.code, accepted.report.verdict]).toEqual([0, 'pass']);
});

/** The command forks a grandchild, which listens and ignores SIGTERM. */
const STUBBORN_APP = {
  'start.mjs': "import { fork } from 'node:child_process'; fork('server.mjs');",
  'server.mjs': `import { createServer } from 'node:http';
    import { writeFileSync } from 'node:fs';
    process.on('SIGTERM', () => {});
    createServer((request, response) => {
      if (request.url === '/hangs') return writeFileSync('reached', '');
      if (request.url === '/dies') process.exit(7);
      response.writeHead(request.url === '/' ? 200 : 404, { 'content-type': 'text/html' }).end(${JSON.stringify(page())});
    }).listen(process.env.PORT, '127.0.0.1');`,
};
const stubborn = (routes) =>
  project({
    ...STUBBORN_APP,
    'uiv.yaml': { target: { start: 'node start.mjs' }, routes, viewports: ['800x600'], workers: 1 },
  });
const portState = ({ apps }) => tryConnect('127.0.0.1', Number(new URL(apps[0].url).port), 2000);

test.each([
  ['a pass', ['/'], 0],
  ['a failure', ['/gone'], 1],
])("the app's port is free after %s", async (_, routes, exitCode) => {
  const { code, report } = await uiv(['run'], { cwd: stubborn(routes) });
  expect(code).toBe(exitCode);
  expect(await portState(report)).toBe('refused');
});

test('Ctrl-C stops the app, and reports what had finished', async () => {
  const cwd = stubborn(['/', '/hangs']);
  const { child, done } = startUiv(['run'], { cwd });
  await vi.waitFor(() => expect(existsSync(join(cwd, 'reached'))).toBe(true), { timeout: 60_000 });
  child.kill('SIGINT');
  const { code, report } = await done;
  expect([code, report.verdict]).toEqual([130, 'inconclusive']);
  expect(report.pages.map(({ status }) => status)).toEqual(['checked', 'skipped']);
  expect(await portState(report)).toBe('refused');
});

test('an app that dies during the run is one finding', async () => {
  const { code, report } = await uiv(['run'], { cwd: stubborn(['/', '/dies', '/a', '/b']) });
  expect([code, ...rulesOf(alarms(report))]).toEqual([3, 'infra/start']);
});

test('a named port that another app holds is refused, and that app lives', async () => {
  const other = await serveSite(HOME);
  const { code, report } = await runScenario(
    { target: { start: 'node start.mjs', port: other.port } },
    { files: STUBBORN_APP },
  );
  expect(code).toBe(3);
  expect(report.findings[0].message).toContain(String(other.port));
  expect((await fetch(other.url)).status).toBe(200);
  other.close();
});

test('a server that exits at once is reported with its output', async () => {
  const files = { 'start.mjs': "console.error('DATABASE_URL is not set'); process.exit(4);" };
  const { code, stdout, report } = await runScenario({ target: { start: 'node start.mjs' } }, { files });
  expect([code, report.findings[0].priority]).toEqual([3, 'P1']);
  expect(stdout).toContain('DATABASE_URL is not set');
});

test('DEBUG=uiv:* says why each wait ended, and why a page was visited again', async () => {
  const { stderr } = await runSites(
    { source: { '/': page('<p>Ten apples</p>') }, target: { '/': page('<p>Nine apples</p>') } },
    { env: { DEBUG: 'uiv:*' } },
  );
  expect(stderr).toMatch(/uiv:navigate .+/);
  expect(stderr).toMatch(/uiv:settle .*quiet, after \d+ ms/);
  expect(stderr).toMatch(/uiv:recheck .*content\//);
});

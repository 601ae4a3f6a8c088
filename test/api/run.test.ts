import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { loadScenario, run } from '../../src/index.js';
import { alarms, project, rulesOf, runScenario, runSites, uiv } from '../support/no-browser.js';
import { json, page, redirect, reply, serveSite } from '../support/site.js';
import { OPENAPI, shopApi, TOKEN } from './shop-api.js';

/** A run that looked for a browser would end at this. */
const env = { UIV_CHROMIUM: join(project(), 'none') };
const files = { 'openapi.json': OPENAPI };
const SHOP = {
  auth: { ada: { headers: { Authorization: `Bearer ${TOKEN}` } } },
  routes: [{ path: '/admin', protected: true }],
  api: {
    openapi: 'openapi.json',
    writes: true,
    as: 'ada',
    requests: [
      { request: 'GET /leave?next=/users', expect: 302, covers: 'REQ-1' },
      { request: 'GET /users/7', expect: { schema: { required: ['name'] } }, covers: 'REQ-2' },
    ],
  },
};

const told = (report) =>
  alarms(report).map(({ priority, severity, rule }) => `${priority} ${severity} ${rule}`);

async function serve(handlers) {
  const site = await serveSite(handlers);
  onTestFinished(() => site.close());
  return site;
}

/** As `runSites`, through the library, which spares the start of a process. */
async function check({ source, target, ...keys }, ownFiles = {}) {
  const sites = { target: await serveSite(target), source: source && (await serveSite(source)) };
  const cwd = project({
    ...ownFiles,
    'uiv.yaml': { ...keys, target: sites.target.url, source: sites.source?.url },
  });
  try {
    return { report: await run(await loadScenario('uiv.yaml', { cwd, env: {} })), sites };
  } finally {
    sites.target.close();
    sites.source?.close();
  }
}

test.concurrent('each planted fault is found at its priority, with no browser', async () => {
  const { code, report, stdout, dir } = await runSites(
    { ...SHOP, target: shopApi({ faulty: true }) },
    { files, env },
  );
  expect(code).toBe(1);
  expect(
    alarms(report).map(({ priority, message }) => `${priority} ${message.replace(/took [\d.]+/, 'took 3')}`),
  ).toEqual([
    'P0 GET /admin answers 200 without login, though the route is protected',
    'P0 GET /leave redirects to any site that its parameter next names',
    'P1 GET /orders answers 500',
    'P1 POST /users with broken JSON answers 500, but a 4xx status is expected',
    'P2 GET /users/7 answers 200 with a wrong shape: name is missing',
    'P2 GET /users/{id} answers 200 with a wrong shape: name is missing and id is string, not integer',
    'P3 GET /stats took 3 s, more than 2 s',
  ]);
  for (const { details } of alarms(report))
    expect(details.curl).toMatch(/^curl -i .*'http:\/\/127\.0\.0\.1:/);
  expect(report.requirements.map(({ id, status }) => `${id} ${status}`)).toEqual([
    'REQ-1 pass',
    'REQ-2 fail',
  ]);
  expect(stdout).toContain('P0 security/no-login');
  expect(readFileSync(join(dir, 'report.md'), 'utf8')).toMatch(
    /## Blocking: security[^]*P0[^]*`curl -i 'http[^]*P1[^]*P2[^]*## Warnings[^]*P3[^]*REQ-2/,
  );
});

// Both tests mostly wait.
test.concurrent(
  'the limits of a job and of the run each give a P2 finding, and keep what was finished',
  async () => {
    const target = { '/quick': json({}), '/never': () => undefined };
    const api = { requests: ['/quick', '/never', '/quick?again'] };
    const [job, whole] = await Promise.all([
      check({ target, api, timeouts: { job: '1s' } }),
      check({ target, api, timeouts: { run: '6s' } }),
    ]);
    const statuses = ({ report }) => report.requests.map(({ status }) => status);
    expect([job.report.verdict, told(job.report), statuses(job)]).toEqual([
      'fail',
      ['P2 block api/timeout'],
      ['checked', 'failed', 'checked'],
    ]);
    expect([whole.report.verdict, told(whole.report), statuses(whole)]).toEqual([
      'inconclusive',
      ['P2 block infra/time-limit'],
      ['checked', 'skipped', 'skipped'],
    ]);
  },
);

test('the sound twin is clean', async () => {
  const { report } = await check({ ...SHOP, target: shopApi() }, files);
  expect([report.verdict, report.findings, report.unchecked]).toEqual(['pass', [], []]);
  expect(report.checks.map(({ name, status }) => `${name} ${status}`)).toEqual(['api pass', 'security pass']);
});

test("nothing is written without api.writes, and the file's servers get nothing", async () => {
  const other = await serve({ '*': json({}) });
  const { report, sites } = await check(
    { api: 'openapi.json', target: shopApi() },
    { 'openapi.json': { ...OPENAPI, servers: [{ url: other.url }] } },
  );
  expect(sites.target.requests).toContain('GET /users');
  expect(sites.target.requests.filter((line) => !line.startsWith('GET '))).toEqual([]);
  expect(other.requests).toEqual([]);
  expect(report.unchecked.map(({ reason }) => reason)).toContain(
    'It may write. `api.writes: true` allows that.',
  );
});

test('no redirect is followed, and one that leads further in shows nothing', async () => {
  const other = await serve({ '*': json({}) });
  const { report, sites } = await check({
    routes: ['/away', '/admin', '/form'].map((path) => ({ path, protected: true })),
    api: { requests: 'GET /away' },
    target: {
      '/away': redirect(other.url),
      '/admin': redirect('/admin/'),
      '/form': page('<input type=password>'),
    },
  });
  expect(told(report)).toEqual(['P2 warn security/not-run']);
  expect([other.requests, sites.target.requests.includes('GET /admin/')]).toEqual([[], false]);
});

test("statuses and shapes are held against the source's, and values are not", async () => {
  const { report } = await check({
    api: { requests: ['/same', '/lost', '/more', '/moved'] },
    source: {
      '/same': json({ n: 1 }),
      '/lost': json({ a: 1, b: 1 }),
      '/more': json({ a: 1 }),
      '/moved': json({}),
    },
    target: {
      '/same': json({ n: 2 }),
      '/lost': json({ a: 1 }),
      '/more': json({ a: 1, b: 1 }),
      '/moved': redirect('/same'),
    },
  });
  expect(
    report.findings.map(({ severity, rule, occurrences: [{ route }] }) => `${severity} ${rule} ${route}`),
  ).toEqual([
    'block api/shape-changed /lost',
    'block api/status-changed /moved',
    'info api/field-added /more',
  ]);
});

test('two APIs that answer nothing but 500 do not pass', async () => {
  const broken = { '/': json({}), '*': json({}, 500) };
  const { report } = await check(
    { api: { openapi: 'openapi.json', exclude: '/me' }, source: broken, target: broken },
    files,
  );
  expect([report.verdict, rulesOf(alarms(report))]).toEqual(['inconclusive', ['infra/no-routes']]);
});

test('a secret is sent, and is in nothing that uiv writes', async () => {
  const echo = (request, response) =>
    reply(500, `No such ${request.headers.authorization}`)(request, response);
  const headers = { Authorization: 'Bearer ${TOKEN}' };
  const { report, dir, stdout, stderr } = await runSites(
    {
      api: {
        requests: [
          { request: '/me', headers },
          { request: '/echo?api_key=${TOKEN}', headers },
        ],
      },
      target: { ...shopApi(), '/echo': echo },
    },
    { env: { ...env, TOKEN } },
  );
  expect(report.requests.map(({ httpStatus }) => httpStatus)).toEqual([200, 500]);
  expect(report.findings[0].details.curl).toContain("-H 'authorization: [redacted]'");
  const written = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const texts = written.map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'));
  expect([stdout, stderr, ...texts].filter((text) => text.includes(TOKEN))).toEqual([]);
});

test('requests are sharded, merged, judged again, repeated and accepted', async () => {
  const site = await serve({ '/a': json({}), '/b': json({}, 500) });
  const whole = await runScenario({ target: site.url, api: { requests: ['/a', '/b'] } }, { env });
  const inFolder = (args, out = '.uiv') => uiv(args, { cwd: whole.cwd, env, out });
  const gist = ({ report }) => [
    report.verdict,
    report.findings.map(({ id }) => id),
    report.checks,
    report.summary,
  ];
  site.requests.length = 0;
  const shards = await Promise.all(
    [1, 2].map((n) => inFolder(['run', '--shard', `${n}/2`, '--out', `s${n}`], `s${n}`)),
  );
  expect(shards.map(({ report }) => report.verdict)).toEqual(['fail', 'skipped']);
  expect(gist(await inFolder(['report', 's1', 's2', '--out', 'all'], 'all'))).toEqual(gist(whole));
  expect(site.requests.filter((line) => line === 'GET /b')).toHaveLength(1);
  expect(gist(await inFolder(['run', '--last-failed']))).toEqual(gist(whole));
  await inFolder(['approve', '--finding', whole.report.findings[0].id, '--reason', 'Known']);
  expect((await inFolder(['report', '.uiv', '--scenario', 'uiv.yaml'])).code).toBe(0);
});

test('a broken section is refused, each fault at its place', async () => {
  const cwd = project({
    'uiv.yaml':
      'target: localhost:1\napi:\n  openapi: api.yaml\n  requests:\n    - GTE /a\n    - { request: /b, expect: 2x, as: nobody }\n',
    'api.yaml': 'openapi: 3.0.3\ninfo: { title: t, version: "1" }\npaths:\n  /a: { get: { responses: 7 } }\n',
  });
  const { code, stderr } = await uiv(['run'], { cwd });
  expect(code).toBe(2);
  expect(stderr).toMatch(
    /^uiv.yaml:3:12: .*api.yaml:4:16: .*\nuiv.yaml:5:7: .*HTTP method.*\nuiv.yaml:6:30: .*4xx.*\nuiv.yaml:6:38: .*not a user/,
  );
});

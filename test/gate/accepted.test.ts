import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { applyWaivers } from '../../src/judge/waivers.js';
import { readAccepted, writeAccepted } from '../../src/store/accepted.js';
import { judgedPage, logged, request } from '../support/captures.js';
import { alarms, project, rulesOf, uiv } from '../support/cli.js';
import { json, page, reply, serveSite } from '../support/site.js';

const logo = async (background) =>
  reply(
    200,
    await sharp({ create: { width: 60, height: 60, channels: 3, background } })
      .png()
      .toBuffer(),
    {
      'content-type': 'image/png',
    },
  );

test('an acceptance covers that picture, that error from that file on its routes, and a changed status', async () => {
  const scripts = '<script src="/ads.js"></script><script src="/pay.js"></script>';
  const files = {
    '/': page(`<img src="/logo.png" alt="Logo">${scripts}<script>fetch('/api/me')</script>`),
    '/other': page(scripts),
    '/logo.png': await logo('red'),
    '/api/me': json({}),
    '/ads.js': '',
    '/pay.js': '',
  };
  const site = await serveSite(files);
  const scenario = {
    target: site.url,
    baseline: './baselines',
    routes: ['/', '/other'],
    viewports: ['800x600'],
    checks: { a11y: false },
  };
  const cwd = project({ 'uiv.yaml': scenario });
  const run = async () => (await uiv(['run'], { cwd })).report;
  try {
    await run();
    await uiv(['approve'], { cwd });
    const boom = "console.error('Boom')";
    Object.assign(files, {
      '/logo.png': await logo('green'),
      '/api/me': json({}, 403),
      '/ads.js': `if (location.pathname === '/') ${boom}`,
    });
    const found = alarms(await run());
    expect(rulesOf(found)).toEqual(['console/error', 'requests/status', 'visual/image']);
    await uiv(['approve', ...found.flatMap(({ id }) => ['--finding', id]), '--reason', 'Meant'], { cwd });
    const accepted = await run();
    expect([accepted.verdict, rulesOf(accepted.findings)]).toEqual([
      'pass',
      expect.not.arrayContaining(['infra/unused-rule']),
    ]);

    Object.assign(files, { '/logo.png': await logo('blue'), '/ads.js': boom, '/pay.js': boom });
    const later = await run();
    const told = (route) =>
      alarms(later, route)
        .map(({ rule, details }) => details?.location ?? rule)
        .sort();
    expect([told('/'), told('/other')]).toEqual([
      ['/pay.js:1', 'visual/image'],
      ['/ads.js:1', '/pay.js:1'],
    ]);
  } finally {
    site.close();
  }
}, 120_000);

test('an entry of format 1 stays one in a file of format 2', async () => {
  const entry = { id: 'a1', rule: 'console/error', message: 'Boom', reason: 'Known' };
  const file = join(project({ 'accepted.yaml': { format: 1, accepted: [entry] } }), 'accepted.yaml');
  const made = { ...entry, id: 'b2', covers: ['Boom'], scope: { routes: ['/cart'] } };
  const all = [...(await readAccepted(file)), made, { ...made, id: 'c3', scope: {} }];
  await writeAccepted(file, all);
  expect(readFileSync(file, 'utf8')).toMatch(/^format: 2$/m);
  expect(await readAccepted(file)).toEqual(all);
  expect(all[0].scope).toBeUndefined();
});

// The ids are those that the first release gave these findings.
test.each([
  [
    'console/error',
    'Request failed: #',
    { console: [logged('Request failed: /api/v1/cart', { url: '/a.js' })] },
  ],
  [
    'network/5xx',
    'GET /app.js 500',
    { requests: [request('/app.checkout-v2.js', { type: 'script', status: 500 })] },
  ],
  ['requests/extra', 'GET /feed.json is a new call', { requests: [request('/feed-summer-2024.json')] }],
])('an entry of format 1 still covers its %s, on any route', async (rule, cause, target) => {
  const id = createHash('sha256').update(`${rule} new ${cause}`).digest('hex').slice(0, 10);
  const judged = await judgedPage({ target });
  const ignoredWith = (scope) =>
    applyWaivers([judged], {
      rules: [],
      gate: { only: 'new' },
      accepted: [{ id, rule, message: cause, reason: 'Known', covers: [cause], scope }],
    }).items[0].facts.find((fact) => fact.rule === rule).ignored;
  expect([ignoredWith(undefined), ignoredWith({})]).toEqual(['Known', undefined]);
});

test('`--all` says what to do about a finding that it cannot accept', async () => {
  const site = await serveSite({ '/': page('<p>Beans</p>'), '/shut': reply(403, page('<p>Shut</p>')) });
  const cwd = project({ 'uiv.yaml': { target: site.url, routes: ['/', '/shut'], viewports: ['800x600'] } });
  await uiv(['run', '--only', 'load'], { cwd }).finally(site.close);
  const { stdout } = await uiv(['approve', '--all', '--reason', 'Meant'], { cwd });
  expect(stdout).toMatch(/^Cannot accept 1 finding:\n.*\/shut answers 403.*\n.*`expect\.status`/);
});

import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { selfSignedCertificate } from '../../src/browser/proxy/certificate.js';
import { project, uiv } from '../support/cli.js';
import { handlerFor, page } from '../support/site.js';

// Its certificate is self-signed, so every request of discovery must honour `insecure`.
const server = createServer(
  selfSignedCertificate(),
  handlerFor({
    '/': page('<a href="/posts/hello">Hello</a> <a href="/logout">Leave</a>'),
    '/posts/hello': page(),
    '/pay': page(),
    '/news': page(),
    '/archive': page(),
    '/sitemap.xml': `<urlset><url><loc>https://shop.test/archive</loc><priority>0.1</priority></url>
      <url><loc>https://shop.test/news</loc><priority>0.9</priority></url></urlset>`,
  }),
);
const ROUTES = ['/', '/pay', '/news', '/archive', '/posts/hello'];
let cwd, scenario, saving;

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const target = { url: `https://127.0.0.1:${server.address().port}`, insecure: true };
  scenario = { target, viewports: ['400x300'] };
  cwd = project({
    'uiv.yaml': scenario,
    'migration_plan.md': '- /pay (critical)\n- /posts/:slug\n- /users/:id\n',
    'migration_plan.json': '{ "routes": [',
  });
  saving = await uiv(['routes', '--out', 'routes.yaml'], { cwd });
});
afterAll(() => server.close().closeAllConnections());

const routesOf = ({ report }) => report.pages.map(({ route }) => route);

test('the registry gives each route its origin and priority, and counts what was left out', () => {
  expect(load(readFileSync(join(cwd, 'routes.yaml'), 'utf8'))).toMatchObject({
    version: 1,
    static: [
      { path: '/', priority: 'critical' },
      { path: '/pay', origin: 'artifacts', priority: 'critical' },
      { path: '/news', origin: 'sitemap', priority: 'high' },
      { path: '/archive', origin: 'sitemap', priority: 'low' },
    ],
    dynamic: [{ path: '/posts/hello', pattern: '/posts/:slug', origin: 'artifacts' }],
    excluded: [
      { path: '/logout', reason: 'action' },
      { path: '/users/1', reason: 'guess-not-found' },
    ],
    counts: { total: 5, static: 4, dynamic: 1 },
  });
  expect([saving.code, saving.stdout, existsSync(saving.dir)]).toEqual([0, '', false]);
});

test('a file that cannot be parsed is named in a warning', () => {
  expect(saving.stderr).toMatch(/Warning: .*migration_plan\.json could not be read/);
});

test('a run reads the registry back', async () => {
  writeFileSync(join(cwd, 'saved.yaml'), JSON.stringify({ ...scenario, routes: 'routes.yaml' }));
  const run = await uiv(['run', 'saved.yaml', '--only', 'load'], { cwd });
  expect([run.report.verdict, routesOf(run)]).toEqual(['pass', ROUTES]);
});

test('a saved route that has since gone blocks', async () => {
  const saved = readFileSync(join(cwd, 'routes.yaml'), 'utf8').replace('/archive', '/gone');
  const stale = project({ 'uiv.yaml': { ...scenario, routes: 'routes.yaml' }, 'routes.yaml': saved });
  const { code, report } = await uiv(['run', '--only', 'load', '--route', '/{news,gone}'], { cwd: stale });
  expect([code, report.findings[0].message]).toEqual([1, '/gone answers 404']);
});

test('shards that each discover share the routes out, and merge into the whole', async () => {
  const shard = (index) =>
    uiv(
      ['run', '--only', 'load', '--shard', `${index}/2`, '--workers', `${index}`, '--out', `shard${index}`],
      {
        cwd,
        out: `shard${index}`,
      },
    );
  expect(routesOf(await shard(1))).toEqual(['/', '/news', '/posts/hello']);
  expect(routesOf(await shard(2))).toEqual(['/pay', '/archive']);
  const merged = await uiv(['report', 'shard1', 'shard2', '--out', 'all'], { cwd, out: 'all' });
  expect([merged.report.verdict, routesOf(merged)]).toEqual(['warn', ROUTES]);
  expect(merged.report.findings.filter(({ rule }) => rule === 'infra/discovery')).toHaveLength(1);
});

test('--out replaces no file but a registry', async () => {
  const { code, stderr } = await uiv(['routes', '--out', 'migration_plan.md'], { cwd });
  expect([code, stderr]).toEqual([2, expect.stringContaining('is not a route registry')]);
  expect(readFileSync(join(cwd, 'migration_plan.md'), 'utf8')).toContain('/pay');
});

// Routes from sitemaps and migration plans.
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { request } from '../../src/http/request.js';
import { findArtifacts, readArtifactRoutes } from '../../src/routes/sources/artifacts.js';
import { readSitemapRoutes } from '../../src/routes/sources/sitemap.js';
import { project } from '../support/no-browser.js';
import { page, redirect, serveSite } from '../support/site.js';

const list =
  (outer, inner) =>
  (...paths) =>
    `<?xml version="1.0"?><${outer}>${paths.map((path) => `<${inner}><loc>https://shop.example${path}</loc></${inner}>`).join('')}</${outer}>`;
const [urls, index] = [list('urlset', 'url'), list('sitemapindex', 'sitemap')];

async function sitemapOf(files, base = '/') {
  const site = await serveSite(files);
  const warnings = [];
  const get = (url) => {
    if (!url.startsWith(site.url)) throw new Error(`${url} is not on the app`);
    return request(url, { timeoutMs: 10_000, maxBodyBytes: 1e6 });
  };
  const routes = await readSitemapRoutes({ side: 'target', url: site.url + base }, get, (text) =>
    warnings.push(text),
  );
  site.close();
  return { paths: routes.map(({ path }) => path), warnings };
}

test('nested sitemap indexes that loop and name the production host are rebased onto the app', async () => {
  expect(
    await sitemapOf({
      '/robots.txt': 'User-agent: *\nSitemap: https://shop.example/moved.xml',
      '/moved.xml': redirect('https://shop.example/news.xml.gz'),
      '/news.xml.gz': gzipSync(urls('/news')),
      '/sitemap.xml': index('/inner.xml', '/sitemap.xml'),
      '/inner.xml': index('/sitemap.xml', '/pages.xml'),
      '/pages.xml': urls('/a', '/b?x=1&amp;y=2'),
    }),
  ).toEqual({ paths: ['/news', '/a', '/b?x=1&y=2'], warnings: [] });
});

test("a sitemap's routes lie under the app's path", async () => {
  expect((await sitemapOf({ '/shop/sitemap.xml': urls('/shop/a', '/b') }, '/shop/')).paths).toEqual([
    '/a',
    '/b',
  ]);
});

test('a broken or missing sitemap of an index is named, and the others are read', async () => {
  const { paths, warnings } = await sitemapOf({
    '/sitemap.xml': index('/cut.xml', '/gone.xml', '/good.xml'),
    '/cut.xml': '<urlset><url><loc>/x</url>',
    '/good.xml': urls('/a'),
  });
  expect(paths).toEqual(['/a']);
  expect(warnings).toEqual([expect.stringContaining('/cut.xml'), expect.stringMatching(/gone\.xml.*404/)]);
});

test.each([{}, { '*': (_, response) => response.end(page()) }, { '*': redirect('/login') }])(
  'an app with no sitemap gives no warning',
  async (files) => expect(await sitemapOf(files)).toEqual({ paths: [], warnings: [] }),
);

async function planOf(name, text) {
  const warnings = [];
  const routes = await readArtifactRoutes(join(project({ [name]: text }), name), (message) =>
    warnings.push(message),
  );
  return [
    ...routes.map(({ path, sourcePath, priority }) => [sourcePath, path, priority].filter(Boolean).join(' ')),
    ...warnings,
  ];
}

test('a Markdown plan names routes in lists, tables and prose, among files and code', async () => {
  const plan = [
    '- `/` (critical)',
    '- [ ] /products/{id}: read / write, and/or https://example.com/no',
    'Move `/src/pages/Cart` and /app/cart.tsx, then check /cart.',
    '- /team.html → /team',
    '- /guestbook is removed',
    '- POST /orders',
    '| Old | New | Priority |\n|---|---|---|\n| /about.php | /about | Low |',
    '```sh\ncd /somewhere\n```',
  ];
  expect(await planOf('plan.md', plan.join('\r\n'))).toEqual([
    '/ critical',
    '/products/[id]',
    '/cart',
    '/team.html /team',
    '/about.php /about low',
  ]);
});

test('a YAML or JSON plan names routes under keys that say so', async () => {
  const plan = {
    outputDir: '/srv/site',
    phases: [{ routes: ['/a', { path: '/b', source: '/b.html', priority: 'high', file: '/src/b.js' }] }],
    renames: { '/old': '/new' },
  };
  for (const name of ['plan.json', 'plan.yaml'])
    expect(await planOf(name, plan)).toEqual(['/a', '/b.html /b high', '/old /new']);
});

test.each([
  ['plan.json', '{'],
  ['plan.yaml', 'a: [b'],
  ['plan.yaml', 'routes: &a [*a]'],
])('a plan that cannot be read is named: %s %s', async (name, text) => {
  expect(await planOf(name, text)).toEqual([expect.stringContaining(`${name} could not be read`)]);
});

test('a plan with a usual name is found', async () => {
  const dir = project({ 'migration_plan.md': '', 'README.md': '' });
  expect(await findArtifacts(dir)).toEqual([join(dir, 'migration_plan.md')]);
});

test("a sitemap's numeric character references are decoded, once", async () => {
  const { paths } = await sitemapOf({
    '/sitemap.xml': urls('/it&#039;s', '/a?b=1&#x26;c=2', '/d?e=&amp;lt;'),
  });
  expect(paths).toEqual(["/it's", '/a?b=1&c=2', '/d?e=&lt;']);
});

test("under a base path, the host's robots.txt gives the app's pages and no other app's", async () => {
  const files = {
    '/robots.txt': ['/shop/own.xml', '/all.xml', '/blog/gone.xml']
      .map((path) => `Sitemap: https://shop.example${path}`)
      .join('\n'),
    '/shop/own.xml': urls('/shop/a'),
    '/all.xml': urls('/shop/b', '/blog/c'),
  };
  expect(await sitemapOf(files, '/shop/')).toEqual({ paths: ['/a', '/b'], warnings: [] });
});

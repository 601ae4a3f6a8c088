// The other names under which a site, or one of its pages, may go.
import { expect, test } from 'vitest';
import { respellings } from '../../src/routes/address.js';
import { underBasePath } from '../../src/routes/base-path.js';
import { ownLinks } from '../../src/routes/own-links.js';

test.each([
  ['/about.html', '/about'],
  ['/about/index.php', '/about'],
  ['/about/', '/about'],
  ['/about', '/about/'],
  ['/About.aspx', '/about'],
  ['/#!/about', '/about'],
])('%s may have become %s', (route, spelling) => {
  expect(respellings(route)).toContain(spelling);
  expect(respellings(route)).not.toContain(route);
});

test.each([
  ['https://shop.test/', '/', 'https://shop.test/a?b', '/a?b'],
  ['https://pages.test/shop/cart/', '/cart', 'https://pages.test/shop/a', '/a'],
  ['https://pages.test/shop/cart/', '/cart', 'https://pages.test/blog', 'https://pages.test/blog'],
  ['https://news.test/original', '/reprint', 'https://news.test/a', 'https://news.test/a'],
  [undefined, '/', 'http://localhost:3000/a', '/a'],
  [undefined, '/', 'http://localhost:30001/a', 'http://localhost:30001/a'],
])('with the canonical address %s on %s, a link to %s is %s', (canonical, route, url, expected) => {
  const page = { links: [{ url, text: '' }], meta: { canonical } };
  expect(ownLinks(page, 'http://127.0.0.1:3000/', route)[0].url).toBe(expected);
});

test.each([
  ['a base path', ['/app/a'], ['/', '/app/a', '/app/b/:id', '/news']],
  ['a first page', ['/a', '/app/a'], ['/', '/a', '/b/:id', '/news']],
])("a project's routes, where the home page redirects to %s", async (_, served, expected) => {
  const seeds = [
    { path: '/', origin: 'router' },
    { path: '/a', origin: 'router' },
    { path: '/b/:id', pattern: '/b/:id', origin: 'files' },
    { path: '/news', origin: 'sitemap' },
  ];
  const ask = async (side, asked) => ({
    side,
    asked,
    landing: asked === '/' ? '/app/' : asked,
    status: ['/', ...served].includes(asked) ? 200 : 404,
    isHtml: true,
  });
  const routes = await underBasePath(seeds, ['target'], ask, () => true);
  expect(routes.map(({ path }) => path)).toEqual(expected);
});

import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { DEFAULT_DISCOVERY } from '../../src/model/scenario/discovery.js';
import { appRelative, isBesideApp, routeUrl } from '../../src/url/url.js';
import { crawl } from '../../src/routes/crawl.js';

/** A site is a function or a map from a path to its links, to a status, or to where it redirects. */
function answerOf(site, path) {
  const entry = (typeof site === 'function' ? site(path) : site[path]) ?? 404;
  if (typeof entry === 'string') return answerOf(site, entry);
  return {
    landing: path,
    status: Array.isArray(entry) ? 200 : entry,
    links: Array.isArray(entry) ? entry : [],
  };
}

const seed = (path, origin = 'files', more = {}) => ({
  path,
  origin,
  priority: 'medium',
  pattern: /[:[]/.test(path) ? path : undefined,
  ...more,
});

async function discover({
  target,
  source,
  seeds = [],
  listed = [],
  templates = [],
  delay = () => 0,
  remembered = [],
  guarded = [],
  ...settings
}) {
  const sites = { source, target };
  const sides = source ? ['source', 'target'] : ['target'];
  const [routes, asked] = [[], new Set()];
  const dropped = await crawl({
    listed,
    templates,
    seeds: [seed('/', 'crawl'), ...seeds],
    remembered,
    followsLinks: true,
    settings: { ...DEFAULT_DISCOVERY, ...settings },
    sides,
    isWanted: () => true,
    async ask(side, path) {
      asked.add(path);
      await sleep(delay(path));
      return { side, asked: path, isHtml: true, ...answerOf(sites[side], path) };
    },
    async visit(route) {
      routes.push(route);
      await sleep(delay(route.path));
      const on = (side) => answerOf(sites[side], (side === 'source' && route.sourcePath) || route.path);
      return {
        links: sides.flatMap((side) =>
          on(side).links.map((link) => (link.url ? link : { url: link, text: '' })),
        ),
        landings: [],
        needsLogin: guarded.includes(route.path) && !route.as,
      };
    },
  });
  return {
    routes,
    paths: routes.map(({ path }) => path),
    asked: [...asked],
    dropped: Object.fromEntries(dropped.map(({ reason, paths }) => [reason, paths])),
  };
}

test('the order is breadth first, whichever page answers first', async () => {
  const target = {
    '/': ['/a', '/b'],
    '/a': ['/a1', '/a2'],
    '/b': ['/b1', '/a1'],
    '/a1': [],
    '/a2': [],
    '/b1': [],
  };
  for (const slow of ['/a', '/b', '/a1']) {
    const { paths } = await discover({ target, limit: 5, delay: (path) => (path === slow ? 15 : 0) });
    expect(paths).toEqual(['/', '/a', '/b', '/a1', '/a2']);
  }
});

test('spellings of one page, and addresses that redirect to it, are one route', async () => {
  const spellings = [
    '/a',
    '/a/',
    '/a.html',
    '/a/index.html',
    '/a#top',
    '/a?utm_source=x',
    '/a;jsessionid=1F',
    '/index.html',
    '/#/',
  ];
  const redirects = { '/old': '/a', '/older': '/old', '/go': '/b' };
  const { paths, dropped } = await discover({
    target: (path) => redirects[path] ?? [...spellings, ...Object.keys(redirects)],
  });
  expect([paths, dropped]).toEqual([['/', '/a', '/b'], {}]);
});

test('a spelling or a redirect that only the source serves is a route of its own', async () => {
  const { paths } = await discover({
    source: { '/': ['/a.html', '/b', '/old'], '/a.html': [], '/b': [], '/old': '/b' },
    target: { '/': ['/a', '/b'], '/a': [], '/b': [] },
  });
  expect(paths).toEqual(['/', '/a.html', '/b', '/old', '/a']);
});

test('a grid of filters gives three routes, and a query that names pages gives each', async () => {
  const filters = [1, 2, 3, 4, 5].map((size) => `/shop?size=${size}`);
  const named = ['a', 'b', 'c', 'd'].map((name) => `/index.php?page=${name}`);
  const { paths, dropped } = await discover({
    target: (path) => (path === '/' ? [...filters, ...named] : []),
  });
  expect(paths).toEqual(['/', ...filters.slice(0, 3), ...named]);
  expect(dropped).toEqual({ variant: filters.slice(3) });
});

test.each([
  [{ depth: 2 }, { depth: ['/month/3'] }],
  [{ depth: 99, limit: 3 }, { limit: ['/month/3'] }],
])('an endless calendar stops at %o', async (settings, expected) => {
  const target = (path) => [`/month/${Number(path.slice(7)) + 1}`];
  const { paths, dropped } = await discover({ target, ...settings });
  expect([paths, dropped]).toEqual([['/', '/month/1', '/month/2'], expected]);
});

test('what is excluded, and what would act, is never asked for', async () => {
  const excluded = ['/api/users', '/_next/x', '/_nuxt/y', '/admin', '/drafts/one', '/#/drafts/two'];
  const action = ['/logout', '/users/sign_out', '/posts/1/delete', '/shop?add-to-cart=5'];
  const { asked, dropped } = await discover({
    target: () => [...excluded, ...action, '/logo.png', '/admin/help', 'mailto:a@shop.test'],
    exclude: [...DEFAULT_DISCOVERY.exclude, '/drafts/**', '!/admin/help'],
  });
  expect(asked).toEqual(['/admin/help']);
  expect(dropped).toEqual({ excluded, action, 'not-a-page': ['/logo.png'] });
});

test('a way out is known by its address or its words, and a page about one is a page', async () => {
  const action = ['/doLogout', '/Account/LogOff', '/abmelden', '/logout-of-all-devices', '/exit', '/bye'];
  const pages = ['/help/how-to-log-out', '/blog/outage', '/docs/node.js'];
  const home = [
    ...action.slice(0, 4),
    { url: '/exit', text: 'Sign out (ada)' },
    { url: '/bye', text: 'ログアウト' },
  ];
  const { paths, asked, dropped } = await discover({
    target: (path) => (path === '/' ? [...home, ...pages] : ['/exit', '/sql/delete']),
    seeds: [seed('/sql/delete', 'sitemap')],
  });
  expect([paths, dropped]).toEqual([['/', '/sql/delete', ...pages], { action }]);
  expect(new Set(asked)).toEqual(new Set(paths));
});

test('a page behind the login of the source is a route if the target lost it', async () => {
  const shared = { '/': ['/kept', '/lost', '/files/'], '/kept': '/login', '/login': [] };
  const { paths, dropped } = await discover({
    source: { ...shared, '/lost': '/login', '/files/': 403 },
    target: shared,
  });
  expect([paths, dropped]).toEqual([['/', '/lost'], { 'needs-login': ['/kept', '/files/'] }]);
});

test('an address that no app serves is a route only if a plan demands it, or it is declared and crashes', async () => {
  const { paths, dropped } = await discover({
    target: { '/': ['/dead', '/members'], '/crash': 500, '/members': '/login', '/login': [] },
    seeds: [seed('/planned', 'artifacts'), seed('/crash'), seed('/stale', 'sitemap')],
  });
  expect(paths).toEqual(['/', '/planned', '/crash']);
  expect(dropped).toEqual({ 'not-found': ['/stale'], 'broken-link': ['/dead'], 'needs-login': ['/members'] });
});

test('a parameter takes a crawled URL that fits, else a sample, and a guess that is not found is dropped', async () => {
  const { routes, dropped } = await discover({
    target: { '/': ['/posts/hello'], '/posts/hello': [], '/users/new': [], '/users/1': [], '/tags/red': [] },
    seeds: ['/posts/[slug]', '/users/new', '/users/:userId', '/tags/:tag', '/c/[category]'].map((path) =>
      seed(path),
    ),
    samples: { ...DEFAULT_DISCOVERY.samples, tag: 'red' },
  });
  expect(Object.fromEntries(routes.map(({ path, pattern, guessed }) => [path, [pattern, guessed]]))).toEqual({
    '/': [undefined, undefined],
    '/users/new': [undefined, undefined],
    '/posts/hello': ['/posts/[slug]', undefined],
    '/users/1': ['/users/:userId', true],
    '/tags/red': ['/tags/:tag', true],
  });
  expect(dropped).toEqual({ 'guess-not-found': ['/c/general'] });
});

test('a listed rename keeps both names out of discovery, and with a parameter renames all that fit', async () => {
  const { routes } = await discover({
    source: { '/': ['/about.html', '/item/1', '/item/2'], '/about.html': [], '/item/1': [], '/item/2': [] },
    target: { '/': ['/about-us', '/p/1', '/p/2'], '/about-us': [], '/p/1': [], '/p/2': [] },
    listed: [{ path: '/about-us', sourcePath: '/about.html' }],
    templates: [{ route: { path: '/p/:id', sourcePath: '/item/:id' }, values: {}, isOpen: true }],
  });
  expect(routes.map(({ path, sourcePath }) => [path, sourcePath])).toEqual([
    ['/about-us', '/about.html'],
    ['/', undefined],
    ['/p/1', '/item/1'],
    ['/p/2', '/item/2'],
  ]);
});

test('a rename of every page hides none that was lost', async () => {
  const { routes, dropped } = await discover({
    source: {
      '/': ['/a.html', '/lost.html', '/b.php', '/c', '/dead'],
      '/c': [],
      '/a.html': [],
      '/lost.html': [],
      '/b.php': [],
    },
    target: { '/': ['/a'], '/a': [], '/c': [] },
    templates: [{ route: { path: '/[...page]', sourcePath: '/[...page].html' }, values: {}, isOpen: true }],
  });
  expect(routes.map(({ path, sourcePath }) => [path, sourcePath])).toEqual([
    ['/', undefined],
    ['/a', '/a.html'],
    ['/lost', '/lost.html'],
    ['/b.php', undefined],
    ['/c', undefined],
  ]);
  expect(dropped).toEqual({ 'broken-link': ['/dead'] });
});

test.each([
  ['http://a.test/shop/', '/', 'http://a.test/shop/'],
  ['http://a.test/shop', '/?x=1', 'http://a.test/shop?x=1'],
  ['http://a.test/shop', '/cart', 'http://a.test/shop/cart'],
  ['http://a.test/shop/Default.aspx', '/Cart.aspx', 'http://a.test/shop/Cart.aspx'],
  ['http://a.test/shop/index.php', '/index.php/cart', 'http://a.test/shop/index.php/cart'],
  ['http://a.test/shop/', '/cart?x=1', 'http://a.test/shop/cart?x=1'],
  ['http://a.test/v1.2/', '/cart', 'http://a.test/v1.2/cart'],
  ['http://a.test/shop/start.html', '/#/a', 'http://a.test/shop/start.html#/a'],
  ['http://a.test/shop/start.html', '/b.html', 'http://a.test/shop/b.html'],
])('under %s, the route %s is %s', (app, route, url) => {
  expect([routeUrl(app, route), appRelative(app, url), isBesideApp(app, url)]).toEqual([url, route, false]);
  expect(isBesideApp(app, 'http://a.test/shopping')).toBe(true);
});

const visitors = ({ routes }) => routes.map(({ path, as = 'nobody' }) => `${path} ${as}`);
const account = { path: '/account', as: 'ada', priority: 'medium' };

test("a user's links are followed as that user, into /admin too, and a stranger's are not", async () => {
  const target = {
    '/': ['/about', '/admin/a'],
    '/about': [],
    '/account': ['/admin/b', '/login'],
    '/admin/a': [],
    '/admin/b': [],
    '/login': [],
  };
  expect(visitors(await discover({ target, listed: [account] }))).toEqual([
    '/account ada',
    '/ nobody',
    '/admin/b ada',
    '/login nobody',
    '/about nobody',
  ]);
  const exclude = [...DEFAULT_DISCOVERY.exclude, '/admin/**'];
  expect((await discover({ target, listed: [account], exclude })).paths).not.toContain('/admin/b');
});

test('a page that turned a stranger away by script is visited again as the user who links to it', async () => {
  const target = { '/': [], '/account': ['/', '/orders'], '/orders': [] };
  const found = await discover({ target, listed: [account], seeds: [seed('/orders')], guarded: ['/orders'] });
  expect(visitors(found)).toEqual(['/account ada', '/ nobody', '/orders nobody', '/orders ada']);
});

test("a page that a baseline has as a stranger's stays one", async () => {
  const target = { '/': [], '/account': ['/about'], '/about': [] };
  const found = await discover({ target, listed: [account], remembered: [seed('/about', 'baseline')] });
  expect(visitors(found)).toContain('/about nobody');
});

test("the rows of a user's long table do not use up the limit", async () => {
  const rows = Array.from({ length: 20 }, (_, index) => `/rows/${index + 1}`);
  const target = (path) => ({ '/': [...rows, '/more'], '/more': ['/deep'] })[path] ?? [];
  const { paths } = await discover({ target, as: 'ada', limit: 7 });
  expect(paths).toEqual(['/', ...rows.slice(0, 3), '/more', '/deep', '/rows/4']);
});

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { alarms, findingsOn, rulesOf, runScenario, runSites, uiv } from '../support/cli.js';
import { json, page, redirect, reply, serveSite } from '../support/site.js';

const LOAD_ONLY = { flags: ['--only', 'load'] };
const links = (...paths) => paths.map((path) => `<p><a href="${path}">${path}</a></p>`).join('');
const named = (title, body = '') => page(body, { title });
const routesOf = ({ pages }) => [...new Set(pages.map(({ route }) => route))];
const droppedOf = ({ routes }) =>
  Object.fromEntries(routes.dropped.map(({ reason, paths }) => [reason, paths]));
const blocked = (report) =>
  alarms(report)
    .filter(({ severity }) => severity === 'block')
    .map(({ rule, occurrences }) => `${occurrences[0]?.route} ${rule}`)
    .sort();

async function serve(files) {
  const site = await serveSite(files);
  onTestFinished(site.close);
  return site;
}

test('two URLs find a lost page that only a closed menu on a narrow window links to', async () => {
  const home = page(`<style>@media (min-width: 768px) { button { display: none } }</style>
    <button aria-label="Open menu">☰</button>
    <script>document.querySelector('button').onclick = ({ target }) =>
      setTimeout(() => target.insertAdjacentHTML('afterend', '<a href="/careers">Careers</a>'), 200)</script>`);
  const source = await serve({ '/': home, '/careers': named('Careers') });
  const target = await serve({ '/': home });
  const { code, report } = await uiv(['run', '--source-url', source.url, '--target-url', target.url]);
  expect([code, report.verdict]).toEqual([1, 'fail']);
  expect(alarms(report).map(({ message }) => message)).toEqual([
    '/careers answers 404; the source shows the page',
  ]);
});

describe('a crawl of two sites', () => {
  const SIMILAR = ['/日本', '/中国', '/Case', '/case', '/a/b', '/a-b'];
  const loads = [];
  const endlessFile = (_request, response) =>
    response.writeHead(200, { 'content-disposition': 'attachment', 'content-type': 'text/html' }).write('x');
  const shared = {
    '/': named(
      'Home',
      links(
        '/manual.pdf',
        '/export',
        '/feed',
        '/logout',
        '/dead',
        '/lost',
        '/old-name',
        '/sent-home',
        '/greeted',
        '/calendar?month=1',
        ...SIMILAR,
      ) +
        '<nav hidden><a href="/hidden">Hidden</a></nav><form><button aria-label="Menu" formaction="/sent">Menu</button></form>',
    ),
    '/export': endlessFile,
    '/feed': json({}),
    '/hidden': named('Hidden'),
    '/greeted': (request, response) =>
      (request.headers.cookie
        ? reply(200, named('Hello'))
        : reply(302, '', { location: '/greeted', 'set-cookie': 'seen=1' }))(request, response),
    '/calendar': (request, response) =>
      reply(200, named('Calendar', links(`?month=${Number(request.url.split('=')[1]) + 1}`)))(
        request,
        response,
      ),
    ...Object.fromEntries(SIMILAR.map((route) => [route, named(route)])),
  };
  const urlset = (path) => `<urlset><url><loc>https://shop.test${path}</loc></url></urlset>`;
  const index = (...paths) =>
    `<sitemapindex>${paths.map((path) => `<sitemap><loc>https://shop.test${path}</loc></sitemap>`).join('')}</sitemapindex>`;
  let run;
  beforeAll(async () => {
    const target = {
      ...shared,
      '/old-name': redirect('/new-name'),
      '/new-name': named('Renamed'),
      '/sent-home': redirect('/'),
      '/added': named('Added'),
      '/sitemap.xml': index('/broken.xml', '/pages.xml'),
      '/broken.xml': '<urlset><url></urlset>',
      '/pages.xml': urlset('/added'),
      '/hidden': (request, response) => {
        if (request.headers['sec-fetch-dest'] === 'document') loads.push(request.url);
        reply(200, named('Hidden'))(request, response);
      },
    };
    const source = {
      ...shared,
      '/lost': named('Lost'),
      '/old-name': named('Renamed'),
      '/sent-home': named('Sent home'),
      '/unlinked': named('Unlinked'),
      '/sitemap.xml': index('/inner.xml'),
      '/inner.xml': index('/sitemap.xml', '/pages.xml'),
      '/pages.xml': urlset('/unlinked'),
    };
    run = await runSites({ source, target, discover: { depth: 2 } }, LOAD_ONLY);
  });

  test('blocks on each page that the target lost, linked or in a nested sitemap, and on no other', () => {
    expect(blocked(run.report)).toEqual([
      '/lost load/status',
      '/sent-home load/other-route',
      '/unlinked load/status',
    ]);
    expect(run.code).toBe(1);
  });

  test('takes a redirect to a new name for a rename, and a page that the source lacks for new', () => {
    expect(rulesOf(findingsOn(run.report, '/old-name'))).toContain('load/redirect');
    expect(routesOf(run.report)).not.toContain('/new-name');
    expect(rulesOf(findingsOn(run.report, '/added'))).toContain('load/new-page');
  });

  test('names a broken sitemap in a warning', () => {
    const warnings = alarms(run.report).filter(({ severity }) => severity === 'warn');
    expect(rulesOf(warnings)).toEqual(['infra/discovery']);
    expect(warnings[0].message).toContain("The target's sitemap /broken.xml could not be read");
  });

  test('passes over downloads, and neither logs out nor sends a form', () => {
    expect(droppedOf(run.report)).toMatchObject({
      'not-a-page': ['/manual.pdf', '/export', '/feed'],
      action: ['/logout'],
      'broken-link': ['/dead'],
    });
    expect(run.sites.target.requests.filter((line) => /logout|\/sent\b(?!-)/.test(line))).toEqual([]);
  });

  test('says where it left an endless calendar', () => {
    expect(run.report.unchecked).toContainEqual(
      expect.objectContaining({ what: '/calendar?month=3', reason: expect.stringContaining('depth of 2') }),
    );
  });

  test('keeps routes apart that look alike, and spells them for people', () => {
    expect(routesOf(run.report)).toEqual(expect.arrayContaining([...SIMILAR, '/greeted']));
    const files = readdirSync(join(run.dir, 'captures/target')).map((name) => name.toLowerCase());
    expect(new Set(files).size).toBe(run.report.pages.length);
  });

  test('loads a page once', () => {
    expect(loads).toEqual(['/hidden']);
  });
});

/** It answers 200 for every path, and reads its address once, so that only a fresh load shows another view. */
const singlePageApp = (views, address) => ({
  '*': page(`<nav>${links(...Object.keys(views), ...(views.dangling ?? []))}</nav><script>
    const here = ${address};
    document.querySelector('h1').textContent = ${JSON.stringify(views)}[here] ?? 'Hier ist nichts';</script>`),
});

test('hash routes are pages, each freshly loaded, and an anchor is none', async () => {
  const views = { '#top': 'Home', '#/a': 'First', '#!/b': 'Second' };
  const address = "location.hash || '#top'";
  const { report } = await runSites(
    {
      source: singlePageApp(views, address),
      target: singlePageApp({ '#top': 'Home', '#/a': 'First' }, address),
    },
    LOAD_ONLY,
  );
  expect(routesOf(report)).toEqual(['/', '/#/a', '/#!/b']);
  expect(blocked(report)).toEqual(['/#!/b load/soft-404']);
});

test.each([
  ['a notice in any language', 'location.pathname'],
  ['its home page', "location.pathname === '/kept' ? '/kept' : '/'"],
])('a lost page blocks though the target answers 200 with %s', async (_, address) => {
  const { report } = await runSites(
    {
      source: {
        '/': named('Home', links('/kept', '/lost', '/dead')),
        '/kept': named('Kept'),
        '/lost': named('Lost'),
      },
      target: singlePageApp({ '/': 'Home', '/kept': 'Kept' }, address),
    },
    LOAD_ONLY,
  );
  expect(blocked(report)).toEqual(['/lost load/soft-404']);
  expect(alarms(report)[0].message).toContain('made-up path');
  expect(droppedOf(report)).toEqual({ 'not-found': ['/dead'] });
});

test('a soft 404 is found in an app that answers only under the folder that its home page leads to', async () => {
  const site = (views) => ({
    '/': redirect('/en/'),
    '*': (request, response) =>
      (request.url.startsWith('/en/')
        ? reply(200, named(views[request.url] ?? 'Hier ist nichts', links('/en/lost')))
        : reply(404))(request, response),
  });
  const { report } = await runSites(
    { source: site({ '/en/': 'Home', '/en/lost': 'Lost' }), target: site({ '/en/': 'Home' }) },
    LOAD_ONLY,
  );
  expect(blocked(report)).toEqual(['/en/lost load/soft-404']);
});

test('a guess is unchecked where the page, or its API, says that there is no such record', async () => {
  const target = {
    '/orders/1': named('Order', "<script>fetch('/api/orders/1')</script>"),
    '/posts/example-page': named('Post not found'),
    '/users/1': named('User'),
  };
  const { code, report } = await runSites(
    { target, routes: ['/orders/:id', '/posts/:slug', '/users/:id', '/tags/:slug'] },
    LOAD_ONLY,
  );
  expect([code, routesOf(report)]).toEqual([0, ['/users/1']]);
  expect(droppedOf(report)['guess-not-found'].sort()).toEqual([
    '/orders/1',
    '/posts/example-page',
    '/tags/example-page',
  ]);
});

test("routes lie under each app's own path, or beside the file that its URL names", async () => {
  const { url, requests } = await serve({
    '/old/start.html': named('Home', links('a', '/blog', 'start.html')),
    '/old/a': named('A'),
    '/new/': named('Home', links('/new/a', '/blog', '/new/')),
    '/new/a': named('A'),
  });
  const { code, report } = await runScenario(
    { source: `${url}/old/start.html`, target: `${url}/new` },
    LOAD_ONLY,
  );
  expect([code, routesOf(report), droppedOf(report)]).toEqual([0, ['/', '/a'], { outside: ['/blog'] }]);
  expect(requests.filter((line) => line.includes('blog'))).toEqual([]);
});

test('an old site is followed through frames, drawings, <base> and its public name, and a new spelling is named', async () => {
  const pages = { framed: named('Framed'), drawn: named('Drawn'), public: named('Public') };
  const under = (base) =>
    Object.fromEntries(Object.entries(pages).map(([name, html]) => [`${base}/${name}`, html]));
  const { url } = await serve({
    '/old/': '<frameset cols="*"><frame src="menu"></frameset>',
    '/old/menu': '<BASE HREF="/old/x/"><A HREF="../framed">Framed</A> <A HREF="../About.html">About</A>',
    '/old/About.html': page(
      '<svg><a xlink:href="drawn"><text y="20">Map</text></a></svg><a href="https://shop.test/public">Public</a>',
      { head: '<link rel="canonical" href="https://shop.test/About.html">' },
    ),
    ...under('/old'),
    // It has no page at /new/.
    '/new': named('Home'),
    '/new/about': named('About'),
    ...under('/new'),
  });
  const { report } = await runScenario({ source: `${url}/old`, target: `${url}/new` }, LOAD_ONLY);
  expect(routesOf(report)).toEqual(['/', '/framed', '/About.html', '/drawn', '/public']);
  expect(alarms(report).map(({ message }) => message)).toEqual([
    '/About.html answers 404; the source shows the page, and the target has /about',
  ]);
});

test('a home page that leads to another site is a warning, since nothing more is found', async () => {
  const real = await serve({ '/': named('Home', links('/a')), '/a': named('A') });
  const { report } = await runSites({ target: { '/': redirect(real.url) } }, LOAD_ONLY);
  expect(alarms(report).map(({ message }) => message)).toEqual([
    expect.stringContaining(`another site, ${real.url}`),
  ]);
});

test('a link to a download is asked for its status, and its body is left alone', async () => {
  const endless = (headers) => (_request, response) => response.writeHead(200, headers).write('x');
  const target = {
    '/': named('Home', links('/manual.pdf', '/gone.pdf', '/export', '/next')),
    '/manual.pdf': endless({ 'content-type': 'application/pdf' }),
    '/export': endless({ 'content-disposition': 'attachment' }),
    '/next': named('Next'),
  };
  const { report } = await runSites({ target }, { flags: ['--only', 'load,links'] });
  expect(routesOf(report)).toEqual(['/', '/next']);
  expect(alarms(report).map(({ rule, details }) => [rule, details.url])).toEqual([
    ['links/broken', '/gone.pdf'],
  ]);
});

test('no route is no pass', async () => {
  const { code, report } = await runSites({ target: { '/': page() }, discover: { from: ['sitemap'] } });
  expect([code, report.verdict, rulesOf(report.findings)]).toEqual([3, 'inconclusive', ['infra/no-routes']]);
});

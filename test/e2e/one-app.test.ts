// Each check on one app, with no reference: what it must find, and what it must leave alone.
import { beforeAll, describe, expect, test } from 'vitest';
import { alarms, findingsOn, pageOf, rulesOf, runSites } from '../support/cli.js';
import { json, page, redirect, reply, serveSite } from '../support/site.js';

const script = (code) => page(`<script>${code}</script>`);
const LONG = 'A line of text that is much too long for the box which it was given';

/** Route: its page, the rules that must warn or block, and words that one of their messages must hold. */
const cases = {
  '/gone': [reply(404, page()), ['load/status'], '/gone answers 404'],
  '/empty-error': [reply(500), ['load/server-error'], '500'],
  '/blank': [
    '<!doctype html><div id="root"></div><script>mount()</script>',
    ['console/uncaught', 'load/blank'],
    'mount is not defined',
  ],
  '/late': [
    `<!doctype html><html lang="en"><title>Late</title><body><script>setTimeout(() => document.body.innerHTML = '<main><h1>Late</h1></main>', 6000)</script>`,
    [],
  ],
  '/soft': [page('<p>Try the search.</p>', { title: 'Page not found' }), ['load/soft-404'], 'Page not found'],
  '/article': [page(`<p>${LONG.repeat(8)}</p>`, { title: '404 Not Found, explained' }), []],
  '/account': [redirect('/sign-in?next=/account'), ['load/login'], '/sign-in'],
  '/moved': [redirect('/'), []],
  '/thrown': [script('null.length'), ['console/uncaught'], 'Uncaught TypeError'],
  '/thrown-later': [
    script("setTimeout(() => { throw new Error('too late') }, 2500)"),
    ['console/uncaught'],
    'too late',
  ],
  '/rejected': [script("Promise.reject(new Error('expired'))"), ['console/unhandled-rejection'], 'expired'],
  '/logged': [
    script("console.error('%cLost %s', 'color: red', 'cart', { id: 7 })"),
    ['console/error'],
    'Lost cart {id: 7}',
  ],
  '/warned': [script("console.warn('careful'); console.warn('mount() is deprecated')"), []],
  '/api-500': [script("fetch('/api/500')"), ['network/5xx'], 'GET /api/500 answered 500'],
  '/api-403': [
    script("fetch('/api/403', { method: 'POST' })"),
    ['network/4xx'],
    'POST /api/403 answered 403',
  ],
  '/api-dropped': [script("fetch('/api/drop').catch(() => {})"), ['network/failed'], '/api/drop'],
  '/api-given-up': [
    script("const c = new AbortController(); fetch('/api/slow', c).catch(() => {}); c.abort()"),
    [],
  ],
  '/missing-image': [
    page('<img alt="Gone" src="/gone.png">', { head: '<link rel="icon" href="/favicon.ico">' }),
    [],
  ],
  '/wide': [
    page('<div><table style="width: 600px"><tr><td>Wide</td></tr></table></div>'),
    ['layout/sideways-scroll'],
    'table is 600px wide',
  ],
  '/wide-word': [page(`<p class="code">${'x'.repeat(200)}</p>`), ['layout/sideways-scroll'], 'p.code'],
  '/wide-in-scroller': [
    page('<div style="overflow-x: auto" tabindex="0"><p style="width: 600px">Wide</p></div>'),
    [],
  ],
  '/off-canvas': [page('<div style="position: fixed; left: 100%; width: 300px">Drawer</div>'), []],
  '/cut': [
    page(`<p style="width: 100px; height: 20px; overflow: hidden">${LONG}</p>`),
    ['layout/cut-off'],
    'A line of text',
  ],
  '/ellipsis': [
    page(
      `<p style="width: 100px; overflow: hidden; white-space: nowrap; text-overflow: ellipsis">${LONG}</p>`,
    ),
    [],
  ],
  '/covered': [
    page(
      '<div style="position: relative; margin-top: 2000px"><button style="padding: 20px">Pay</button><div class="veil" style="position: absolute; inset: 0"></div></div>',
    ),
    ['layout/covered'],
    'div.veil covers button "Pay", which cannot be clicked',
  ],
  '/under-notice': [
    page(
      '<button style="padding: 20px">Pay</button><div style="position: fixed; inset: 0; background: #fff">We use cookies</div>',
    ),
    [],
  ],
  '/overlap': [
    page('<p style="margin: 0">First words</p><p style="margin: -16px 0 0">Second words</p>'),
    ['layout/overlap'],
    'Second words',
  ],
  '/tight-lines': [
    page('<p style="margin: 0; line-height: 0.9">First</p><p style="margin: 0; line-height: 0.9">Second</p>'),
    [],
  ],
  '/no-alt': [page('<img src="/dot.svg" width="20">'), ['a11y/image-alt'], 'dot.svg'],
  '/skipped-level': [page('<h4>Deep</h4>'), ['a11y/heading-order'], 'h4 "Deep"'],
  '/data.json': ['{"plain": true}', []],
};

const files = {
  ...Object.fromEntries(Object.entries(cases).map(([route, [body]]) => [route, body])),
  '/': page('<p id="here">Hello <b>there</b></p>'),
  '/sign-in': page(),
  '/dot.svg': '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle r="1"/></svg>',
  '/api/500': json({}, 500),
  '/api/403': json({}, 403),
  '/api/slow': json({}, 200, 1000),
  '/api/drop': (request) => request.socket.destroy(),
  '/waits': script(
    "setTimeout(() => document.querySelector('main').insertAdjacentHTML('beforeend', '<p class=feed>News</p>'), 4000)",
  ),
};

describe('one app', () => {
  let run;
  beforeAll(async () => {
    const own = [
      { path: '/?met', expect: { title: 'Page', text: 'Hello there', visible: '#here', status: 200 } },
      { path: '/?unmet', expect: { title: 'Shop', text: 'Goodbye', visible: '#gone', status: 201 } },
      { path: '/retired', expect: { status: 404 } },
      { path: '/waits', waitFor: '.feed', expect: { text: 'News' } },
    ];
    run = await runSites({ target: files, routes: [...Object.keys(cases), ...own], viewports: ['375x667'] });
  });

  test.each(Object.entries(cases))('%s', (route, [, rules, words = '']) => {
    const found = alarms(run.report, route);
    expect(rulesOf(found)).toEqual(rules);
    expect(found.map(({ message }) => message).join('\n')).toContain(words);
  });

  test('the run fails, and says which pages would not load', () => {
    expect(run.code).toBe(1);
    expect(run.report.pages.filter(({ status }) => status === 'failed').map(({ route }) => route)).toEqual([
      '/gone',
      '/empty-error',
    ]);
  });

  test('what only informs is in the report, and a favicon never is', () => {
    expect(rulesOf(findingsOn(run.report, '/moved'))).toContain('load/redirect');
    expect(findingsOn(run.report, '/warned').filter(({ rule }) => rule.startsWith('console/'))).toMatchObject(
      [{ rule: 'console/deprecation' }],
    );
    expect(run.report.findings.filter(({ rule }) => rule === 'network/404')).toMatchObject([
      { message: 'Image /gone.png answered 404' },
    ]);
  });

  test('each unmet expectation blocks, and met ones are silent', () => {
    expect(rulesOf(alarms(run.report, '/?unmet'))).toEqual(Array(4).fill('load/expect'));
    for (const route of ['/?met', '/retired', '/waits']) expect(alarms(run.report, route)).toEqual([]);
  });

  test('a page has a score, and a check that needs a source says so', () => {
    expect(pageOf(run.report, '/no-alt').measures.a11yScore).toBe(85);
    expect(run.report.checks.find(({ name }) => name === 'visual')).toMatchObject({
      status: 'skipped',
      reason: expect.stringContaining('source'),
    });
  });
});

test('emulation, mocks and blocking reach the page', async () => {
  const other = await serveSite({ '/ad.js': "console.error('ad failed')" });
  const otherSite = `http://ads.localhost:${other.port}`;
  const shows = `<p id="out"></p><script src="${otherSite}/ad.js"></script><script src="/ads/own.js"></script><script>
    fetch('/api/rates').then((reply) => reply.json()).then(({ eur }) => { out.textContent = [
      matchMedia('(prefers-color-scheme: dark)').matches, navigator.language, new Date().toLocaleString(undefined, { dateStyle: 'short', timeStyle: 'short' }), eur].join(' '); });
  </script>`;
  const target = {
    '/': page(shows),
    '/ads/own.js': "throw new Error('own ad')",
    '/api/rates': json({ eur: 2 }),
  };
  const steered = await runSites({
    target,
    routes: [{ path: '/', expect: { text: 'true en-GB 05/01/2026, 19:00 1.1' } }],
    emulate: { colorScheme: 'dark', locale: 'en-GB', timezone: 'Asia/Tokyo', clock: '2026-01-05T10:00:00Z' },
    network: {
      thirdParty: 'block',
      block: ['**/ads/**'],
      mock: [{ url: '**/api/rates', json: { eur: 1.1 } }],
    },
  });
  expect(alarms(steered.report)).toEqual([]);
  expect(other.requests).toEqual([]);

  const free = await runSites({ target, routes: ['/'] });
  other.close();
  expect(rulesOf(alarms(free.report))).toEqual(['console/third-party', 'console/uncaught']);
});

test('the accessibility settings choose what is reported', async () => {
  const target = {
    '/': page('<h4>Deep</h4><input class="chat"><p style="color: #767676">Grey</p><img src="data:,">'),
  };
  const a11y = {
    level: 'AAA',
    bestPractices: false,
    exclude: ['.chat'],
    skipRules: ['image-alt'],
    minScore: 95,
  };
  const { report } = await runSites({ target, routes: ['/'], checks: { a11y } });
  expect(rulesOf(alarms(report))).toEqual(['a11y/color-contrast-enhanced', 'a11y/score']);
});

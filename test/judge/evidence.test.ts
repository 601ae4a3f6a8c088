import { describe, expect, test, vi } from 'vitest';
import { layout } from '../../src/checks/layout.js';
import * as placeholders from '../../src/checks/load/placeholder.js';
import * as noise from '../../src/compare/noise/noise.js';
import * as pairing from '../../src/compare/pairing/pairing.js';
import { skippedPage } from '../../src/judge/judged-page.js';
import { buildReport } from '../../src/judge/report.js';
import { renderHtml } from '../../src/report/html.js';
import { renderMarkdown } from '../../src/report/markdown.js';
import { renderSummary } from '../../src/report/terminal.js';
import { emptyOutcome } from '../../src/run/run.js';
import { BODY, judge, judgedPage, PLACE, scenarioOf, thrown } from '../support/captures.js';

const h1 = (text) => ['h1', { role: 'heading' }, text];
const button = (text) => ['button', { role: 'button' }, text];
const NAV = ['nav', { role: 'navigation' }, ['a', { role: 'link', url: '/' }, 'Home']];
const PROSE = ['p', 'Each leaf is picked by hand and dried in the shade for a week. '.repeat(8)];
const BANNER = ['div', { classes: 'cookie-bar' }, ['p', 'We use cookies.'], button('Accept all')];
const PASSWORD = ['input', { role: 'textbox' }, ['span']];
const LOGIN = { body: [h1('Anmelden'), PASSWORD, button('Weiter')], page: { hasPasswordField: true } };

const alarms = (findings) =>
  findings.filter(({ severity }) => severity !== 'info').map(({ rule, severity }) => `${rule} ${severity}`);

/** The report of a run in which each route has a page of its own, but for what `given` says. */
async function reportOf(routes, given = () => ({}), { scenario, terms, more = [] } = {}) {
  const pages = await Promise.all(
    routes.map((path) => {
      const { both, route, ...sides } = given(path);
      const own = { body: [h1(`All about ${path}`)], ...both };
      return judgedPage({ ...sides, both: own, scenario, route: { path, ...route } });
    }),
  );
  return buildReport(
    await scenarioOf(scenario),
    { ...emptyOutcome(new Date(0)), pages: [...pages, ...more] },
    { reference: 'source', accepted: [], approveCommand: 'uiv approve', ...terms },
  );
}

const summaryOf = (report) => renderSummary(report, { reportPath: 'r.html', colour: false, columns: 100 });

describe.each([
  [
    'Next',
    'load/error-page',
    [h1('Application error: a client-side exception has occurred (see the browser console).')],
  ],
  [
    'a React boundary',
    'load/error-page',
    [NAV, h1('Orders'), ['p', 'Oops! Something went wrong.'], button('Retry')],
  ],
  ['React Router', 'load/error-page', [h1('Unexpected Application Error!'), ['pre', PROSE[1]]]],
  ['Nuxt', 'load/error-page', [h1('500'), ['p', 'Internal Server Error']]],
  ['Rails', 'load/error-page', [h1("We're sorry, but something went wrong.")]],
  ['Django', 'load/error-page', [h1('Server Error (500)')]],
  [
    "Django's debug page",
    'load/error-page',
    [h1('KeyError at /'), ['th', 'Exception Type:'], PROSE],
    'KeyError at /',
  ],
  ['maintenance', 'load/wall', [h1('We’ll be back soon!'), ['p', 'Sorry for the trouble.']]],
  ['consent', 'load/wall', [NAV, BANNER]],
  [
    'consent with no box',
    'load/wall',
    [h1('Before you continue'), ['p', 'We use cookies.'], button('I agree')],
  ],
  [
    'an alert in any language',
    'load/error-page',
    [NAV, ['div', { role: 'alert' }, ['p', 'Coś poszło nie tak'], button('Ponów')]],
  ],
  [
    'a consent box in any language',
    'load/wall',
    [['div', { id: 'consent-banner' }, ['p', '同意しますか'], button('はい')]],
  ],
  [
    'a dialog about cookies',
    'load/wall',
    [
      [
        'div',
        { role: 'dialog' },
        ['p', 'Ta strona używa plików cookie, aby świadczyć usługi na najwyższym poziomie.'],
        button('Zgoda'),
      ],
    ],
  ],
  ['a login wall', 'load/wall', [h1('Please sign in to continue')]],
  ['a bot check', 'load/wall', [h1('Access denied')]],
  ['a loading message', 'load/still-loading', [NAV, h1('Orders'), ['p', 'Loading orders…']]],
])('%s instead of the page', (_, rule, body, title = 'Shop') => {
  const shown = { body, page: { title } };
  test('warns on both apps or with no reference, and blocks on the target alone', async () => {
    expect(alarms(await judge({ both: shown }))).toEqual([`${rule} warn`]);
    expect(alarms(await judge({ target: shown }))).toEqual([`${rule} block`]);
    expect(alarms(await judge({ target: shown, source: null }))).toEqual([`${rule} warn`]);
  });
});

test.each([
  [
    'an article about an error',
    { body: [h1('Application error: a client-side exception has occurred'), PROSE] },
  ],
  ['a short page about errors', { body: [h1('Internal server error explained'), ['p', 'Read the log.']] }],
  ['an offer of help', { body: [h1('Help'), ['p', 'Something went wrong? Write to us.']] }],
  ['a short page', { body: [['p', 'Hi']] }],
  ['a figure', { body: [h1('500'), ['p', 'customers this year']] }],
  ['a service', { body: [h1('Maintenance'), ['p', 'We look after your bike.']] }],
  ['a place', { body: [h1('Loading dock')] }],
  ['a banner over a short page', { body: [h1('Tea shop'), BANNER] }],
  ['a banner over content', { body: [...BODY, PROSE, ['p', 'We use cookies.'], button('Accept')] }],
  ['an alert under a heading', { body: [h1('Orders'), ['div', { role: 'alert' }, ['p', 'None yet']]] }],
  ['good news', { body: [['div', { role: 'alert', classes: 'alert-success' }, ['p', 'Gespeichert']]] }],
  ['a dialog that is the page', { body: [['div', { role: 'dialog' }, h1('Oat cookie'), button('Kup')]] }],
  ['a bakery', { body: [['div', { classes: 'cookie-list' }, h1('Ciastka'), button('Kup')]] }],
  ['a widget that is loading', { body: [...BODY, ['p', 'Loading…']] }],
])('%s is no alarm', async (_, both) => {
  expect(alarms(await judge({ both }))).toEqual([]);
});

test('a route that is named for an error, or expects its words, is meant to show it', async () => {
  const both = { body: [h1('Something went wrong')] };
  expect(alarms(await judge({ both, route: { path: '/500' } }))).toEqual([]);
  expect(alarms(await judge({ both, route: { expect: { text: ['wrong'], visible: [] } } }))).toEqual([]);
});

test('a redirect to a sign-up form, or to content with a login box, is no login page', async () => {
  const landing = (finalUrl, body) => ({ body, navigation: { finalUrl }, page: { hasPasswordField: true } });
  expect(alarms(await judge({ both: landing('/auth/register', [h1('Welcome'), PASSWORD]) }))).toEqual([]);
  expect(alarms(await judge({ both: landing('/en', [h1('Tea'), PROSE, PASSWORD]) }))).toEqual([]);
  expect(alarms(await judge({ both: landing('/konto', LOGIN.body) }))).toEqual(['load/login block']);
});

describe('a source that shows no page', () => {
  const faulty = { console: [thrown('TypeError: old')] };
  test.each([
    ['404', { navigation: { status: 404 } }],
    ['401', { navigation: { status: 401 } }],
    ['blank', { body: [] }],
    ['a login form', LOGIN],
    ['one page in another language', { body: [h1('Wracamy wkrótce')] }],
  ])('is inconclusive, and the target is not blamed: %s', async (_, source) => {
    const report = await reportOf(['/', '/a'], () => ({ source, target: faulty }), {
      scenario: { gate: 'warn' },
    });
    expect(report.verdict).toBe('inconclusive');
    expect(alarms(report.findings)).toEqual(['infra/no-reference block', 'console/uncaught warn']);
    expect(report.summary.passRatePercent).toBeUndefined();
  });

  test('is inconclusive where it redirects to a login', async () => {
    const report = await reportOf(['/', '/a'], () => ({ source: { navigation: { finalUrl: '/login' } } }));
    expect(alarms(report.findings)).toEqual(['infra/no-reference block']);
    expect(report.unchecked).toMatchObject([{ reason: 'The source does not show the page.' }]);
  });

  test('on some routes it warns there', async () => {
    const source = { body: [h1('Something went wrong')] };
    const report = await reportOf(['/', '/a'], (path) => (path === '/a' ? { source } : {}));
    expect(alarms(report.findings)).toEqual(['load/no-reference warn']);
    expect(summaryOf(report)).toMatch(/visual +pass +1 page, no findings; 1 page not seen/);
  });

  test('a source of one page, to which the target adds another, is compared', async () => {
    const report = await reportOf(['/', '/new'], () => ({ source: { body: [h1('All about /')] } }));
    expect(alarms(report.findings)).toEqual(['content/heading block']);
  });

  test('a guard that the target lost still blocks', async () => {
    const source = { navigation: { finalUrl: '/login' } };
    const report = await reportOf(['/', '/admin'], (path) => (path === '/admin' ? { source } : {}));
    expect(alarms(report.findings)).toEqual(['load/other-route block']);
  });

  test('a shard leaves it to the merged report', async () => {
    const given = () => ({ source: { navigation: { status: 404 } } });
    expect((await reportOf(['/a'], given, { terms: { shard: { index: 1, count: 2 } } })).verdict).toBe(
      'warn',
    );
  });
});

test('a login form is a wall where it is all that a run saw, or stands on several routes', async () => {
  const on =
    (...paths) =>
    (path) =>
      paths.includes(path) ? { both: LOGIN } : {};
  const found = async (routes, given) => alarms((await reportOf(routes, given)).findings);
  expect(await found(['/'], on('/'))).toEqual(['load/wall warn']);
  expect(await found(['/', '/a', '/b'], on('/a', '/b'))).toEqual(['load/wall warn']);
  expect(await found(['/', '/anmelden'], on('/anmelden'))).toEqual([]);
  expect(await found(['/login'], on('/login'))).toEqual([]);
});

test('what was not seen leads every format, and has not passed', async () => {
  const report = await reportOf(['/', '/a'], (path) =>
    path === '/a' ? { both: { stillLoading: 'a progress bar' } } : {},
  );
  const line = 'Not checked: what was still loading (/a)';
  expect(report.summary).toMatchObject({ unseenPages: 1, passRatePercent: 50 });
  expect(summaryOf(report)).toMatch(/visual +pass +1 page, no findings; 1 page still loading/);
  expect(summaryOf(report)).toContain(line);
  expect(renderMarkdown(report).split('\n## ')[0].replaceAll('\\', '')).toContain(line);
  expect(renderHtml(report).split('id="checks"')[0]).toContain(line);
});

test('a `rules` entry makes a wall the page', async () => {
  const scenario = { rules: [{ rule: 'load/wall', ignore: 'Meant' }] };
  const report = await reportOf(['/'], () => ({ both: { body: [BANNER] } }), { scenario });
  expect(report).toMatchObject({ verdict: 'pass', summary: { passRatePercent: 100 }, unchecked: [] });
});

test('the summary says that pixels were skipped', async () => {
  const source = { parts: { screenshot: { status: 'unsupported', reason: 'it is from another system' } } };
  const report = await reportOf(['/'], () => ({ source }));
  expect(report.verdict).toBe('pass');
  expect(summaryOf(report)).toMatch(/visual .*pixels skipped on 1 page/);
});

test('a page that was not reached never passes, and no pages have no pass rate', async () => {
  const more = [skippedPage({ ...PLACE, route: '/a' })];
  const scenario = { gate: { minPassRate: 100 } };
  const [some, none] = await Promise.all(
    [['/'], []].map((routes) => reportOf(routes, undefined, { more, scenario })),
  );
  expect([some.verdict, some.summary.passRatePercent]).toEqual(['inconclusive', 50]);
  expect([none.verdict, none.summary.passRatePercent]).toEqual(['inconclusive', undefined]);
});

test('a check that throws is unchecked there, and the others go on', async () => {
  const spy = vi.spyOn(layout, 'inspect').mockImplementation(() => {
    throw new Error('Out of range');
  });
  const report = await reportOf(['/'], () => ({ target: { console: [thrown('TypeError: x')] } }));
  spy.mockRestore();
  expect(alarms(report.findings)).toEqual(['console/uncaught block', 'layout/not-run warn']);
  expect(report.unchecked).toMatchObject([
    { what: 'layout', reason: expect.stringContaining('Out of range') },
  ]);
});

test.each([
  ['pairOutlines', pairing, []],
  ['hasVariation', noise, []],
  ['placeholderOf', placeholders, ['load']],
])(
  'where %s throws, the comparing checks are unchecked, and the others go on',
  async (name, module, more) => {
    const spy = vi.spyOn(module, name).mockImplementation(() => {
      throw new Error('Out of range');
    });
    const target = { body: [h1('Other')], console: [thrown('TypeError: x')] };
    const report = await reportOf(['/'], () => ({ target })).finally(() => spy.mockRestore());
    const unchecked = [
      ...more,
      'visual',
      'content',
      'forms',
      'requests',
      'state',
      'headers',
      'pointer',
      'keyboard',
      'media',
    ];
    expect(alarms(report.findings).sort()).toEqual(
      ['console/uncaught block', ...unchecked.map((check) => `${check}/not-run warn`)].sort(),
    );
    expect(report.unchecked.map(({ what }) => what).sort()).toEqual(unchecked.sort());
  },
);

test.each([
  ['/settings/auth', '/login', true],
  ['/admin/auth/user/', '/admin/login/?next=/admin/auth/user/', true],
  ['/account/login-history', '/users/sign_in', true],
  ['/settings/sso', 'https://id.example/u/login/identifier', true],
  ['/auth/users', '/auth/login', true],
  ['/authors', '/login', true],
  ['/settings/auth', '/settings/auth/tokens', false],
  ['/login', '/auth/signin', false],
  ['/de/auth', '/de/auth/login', false],
  ['/wp-login.php', '/sso', false],
  ['/login/github', 'https://id.example/oauth/authorize', false],
  ['/auth/logout', '/login', false],
])('%s that leads to %s on both apps is behind a login: %s', async (path, finalUrl, isBehind) => {
  const found = await judge({ both: { navigation: { finalUrl } }, route: { path } });
  expect(alarms(found)).toEqual(isBehind ? ['load/login block'] : []);
});

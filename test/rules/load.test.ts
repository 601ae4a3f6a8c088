import { APP, judge, judgedPage, reportOf, request } from '../support/captures.js';
import { tableOf } from './table.js';

const rule = tableOf(judge);

const heading = (text) => ({ body: [['h1', { role: 'heading' }, text]] });
const expecting = (expect) => ({ expect: { text: [], visible: [], ...expect } });

rule('load/navigation-failed', {
  given: { target: { navigation: { failure: 'net::ERR_CONNECTION_RESET', status: undefined } } },
  severity: 'block',
  says: 'could not be loaded: net::ERR_CONNECTION_RESET',
  nearMiss: { target: { navigation: { status: 304 } } },
});

rule(
  'load/server-error',
  {
    given: { target: { navigation: { status: 500 } } },
    severity: 'block',
    says: 'answers 500',
    nearMiss: { route: expecting({ status: 503 }), both: { navigation: { status: 503 } } },
  },
  {
    'on both apps': { given: { both: { navigation: { status: 500 } } }, says: 'answers 500' },
  },
);

rule('load/status', {
  given: { route: { path: '/tea' }, target: { navigation: { status: 404 } } },
  severity: 'block',
  says: '/tea answers 404; the source shows the page',
  nearMiss: { route: expecting({ status: 410 }), both: { navigation: { status: 410 } } },
});

rule('load/story-lost', {
  given: { route: { path: '/story/Button/Large' }, target: { story: { isMissing: true } } },
  severity: 'block',
  says: '/story/Button/Large is missing',
  nearMiss: { both: { story: {}, body: [['div', { id: 'root' }]] } },
});

rule('load/story-error', {
  given: { target: { story: { failure: 'it threw: no theme given' } } },
  severity: 'block',
  says: 'The story failed: it threw: no theme given',
  nearMiss: { both: { story: {}, ...heading('Page not found') } },
});

rule('load/blank', {
  given: { target: { body: [['div', { id: 'root' }]] } },
  severity: 'block',
  says: 'The page is blank',
  nearMiss: { both: { body: [['canvas', { box: { x: 0, y: 0, width: 300, height: 150 } }]] } },
});

rule('load/soft-404', {
  given: { route: { path: '/tea' }, target: heading('Page not found') },
  severity: 'block',
  says: 'answers 200, but shows "Page not found"',
  nearMiss: { route: { path: '/tea' }, both: heading('Lost and found') },
});

rule('load/login', {
  given: { route: { path: '/orders' }, target: { navigation: { finalUrl: '/login?next=/orders' } } },
  severity: 'block',
  says: 'sent to the login page /login',
  nearMiss: { route: { path: '/login' }, both: { page: { hasPasswordField: true } } },
});

rule('load/other-route', {
  given: { route: { path: '/tea' }, target: { navigation: { finalUrl: '/coffee' } } },
  severity: 'block',
  says: '/tea ends at /coffee, but at /tea on the source',
  nearMiss: { route: { path: '/tea' }, target: { navigation: { finalUrl: '/tea/' } } },
});

rule(
  'load/expect',
  {
    given: { route: expecting({ text: ['Free shipping'] }) },
    severity: 'block',
    says: 'does not show the expected text "Free shipping"',
    nearMiss: { route: expecting({ text: ['Fresh leaves'], title: 'Tea', status: 200 }) },
  },
  {
    'a title': { given: { route: expecting({ title: 'Coffee' }) }, says: 'but "Coffee" is expected' },
    'an element': { given: { route: expecting({ visible: ['#cart'] }) }, says: 'expected element #cart' },
    waitFor: { given: { target: { missingSelector: '#cart' } }, says: 'never shows #cart' },
  },
);

rule('load/no-reference', {
  given: { source: { navigation: { status: 500 } } },
  severity: 'warn',
  says: 'Nothing was compared',
  nearMiss: { source: null },
});

rule('load/new-page', {
  given: { route: { path: '/tea', origin: 'crawl' }, source: { navigation: { status: 404 } } },
  severity: 'info',
  says: '/tea is new',
  nearMiss: { route: { path: '/tea', origin: 'crawl' } },
});

rule('load/redirect', {
  given: { route: { path: '/tea' }, both: { navigation: { finalUrl: '/teas' } } },
  severity: 'info',
  says: '/tea redirects to /teas',
  nearMiss: { route: { path: '/tea' }, both: { navigation: { finalUrl: '/tea/' } } },
});

rule('load/slow', {
  given: { target: { navigation: { loadMs: 2001 } } },
  severity: 'info',
  says: 'more than 2 s',
  nearMiss: { target: { navigation: { loadMs: 2000 } } },
});

const alerting = { dialogs: [{ type: 'alert', message: 'Welcome' }] };
rule('load/dialog', {
  given: { target: alerting },
  severity: 'info',
  says: 'alert "Welcome"',
  nearMiss: { source: alerting },
});

rule(
  'load/limit',
  {
    given: { target: { limits: ['The page never came to rest.'] } },
    severity: 'info',
    says: 'never came to rest',
    nearMiss: { target: { limits: [] } },
  },
  {
    'on the source': {
      given: { source: { limits: ['The page never came to rest.'] } },
      says: 'never came to rest',
    },
  },
);

rule(
  'load/error-page',
  {
    given: { both: heading('Something went wrong') },
    severity: 'warn',
    says: 'Both apps show an error message, "Something went wrong"',
    nearMiss: { both: heading('What went wrong') },
  },
  {
    'on the target alone': {
      given: { target: heading('Something went wrong') },
      severity: 'block',
      says: 'the source shows the page',
    },
  },
);

const frame = (outcome) => ({
  body: [['iframe', { url: '/app' }, ['div', { style: { 'margin-top': '600px' } }]]],
  requests: [request('/app', { type: 'frame', outcome, failure: 'net::ERR_BLOCKED_BY_RESPONSE' })],
});
rule(
  'load/wall',
  {
    given: { both: heading('Down for maintenance') },
    severity: 'warn',
    says: 'a maintenance notice',
    nearMiss: { both: frame('finished') },
  },
  {
    'a refused frame': {
      given: { both: frame('failed') },
      says: 'a frame that did not load, /app',
      also: ['network/failed info existing'],
    },
  },
);

const loading = { stillLoading: 'a progress bar' };
rule(
  'load/still-loading',
  { given: { both: loading }, severity: 'warn', says: 'Both apps were still loading', nearMiss: {} },
  {
    'on the target alone': {
      given: { target: loading },
      severity: 'block',
      says: 'a progress bar; the source finishes',
    },
    'on the source alone': { given: { source: loading }, says: 'The source was' },
    'with no reference': { given: { target: loading, source: null }, says: 'The target was' },
  },
);

rule(
  'load/same-app',
  {
    given: { target: { appUrl: 'http://127.0.0.1:3000/' } },
    severity: 'warn',
    says: 'are the same app',
    nearMiss: { target: { appUrl: `${APP.source}/next/` } },
  },
  {
    'by a redirect': {
      given: { target: { navigation: { finalUrl: `${APP.source}/` } } },
      says: 'The target redirects to the source',
      also: ['load/redirect info new'],
    },
  },
);

const borrowing = (file, type) => ({ target: { requests: [request(`${APP.source}${file}`, { type })] } });
rule(
  'load/source-file',
  {
    given: borrowing('/app.js', 'script'),
    severity: 'warn',
    says: 'script /app.js',
    nearMiss: borrowing('/a.png', 'image'),
  },
  { 'a style sheet': { given: borrowing('/app.css', 'stylesheet'), says: 'style sheet /app.css' } },
);

const masking = (role) => ({
  both: {
    body: [
      ['h1', 'Tea'],
      ['div', { role, masked: true }, 'Leaves'],
    ],
  },
});
rule('load/masked', {
  given: masking('main'),
  severity: 'warn',
  says: 'Masks hide all',
  nearMiss: masking('timer'),
});

const onThreeRoutes = tableOf(async (third) => {
  const pages = await Promise.all([
    judgedPage(),
    judgedPage({ route: { path: '/shop' } }),
    judgedPage({ both: third, route: { path: '/cart' } }),
  ]);
  return (await reportOf({ outcome: { pages } })).findings;
});
onThreeRoutes('load/same-page', {
  given: {},
  severity: 'warn',
  says: 'Every route shows the same page',
  nearMiss: heading('Cart'),
});

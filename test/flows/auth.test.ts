import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { alarms, rulesOf, runSites, uiv } from '../support/cli.js';
import { json, page, redirect, reply, serveSite } from '../support/site.js';

const PASSWORD = 'c0rrect horse&battery';
const TOKEN = 'tok4f9a7c21e8b3';
const API_KEY = 'key77d1c0ffee42';
const BASIC = `Basic ${btoa('staff:st4ging-pass')}`;

const USERS_LINKS = ['orders', 'profile', 'invoices', 'logout']
  .map((name) => `<p><a href="/${name}">${name}</a></p>`)
  .join('');

const login = page(
  `<form onsubmit="signIn(event)"><label>Name <input name="user"></label>
<label>Password <input type="password" name="password"></label><button>Sign in</button></form><p role="alert"></p>
<script>async function signIn(event) {
  event.preventDefault();
  const answer = await fetch('/api/login?' + new URLSearchParams(new FormData(event.target)));
  if (!answer.ok) return (document.querySelector('[role=alert]').textContent = 'Wrong password');
  sessionStorage.token = localStorage.token = (await answer.json()).token;
  setTimeout(() => (location = '/'), 1000);
}</script>`,
  { title: 'Sign in' },
);

const guardedByScript = (store) =>
  page(`<script>if (${store}.token !== '${TOKEN}') location.replace('/login')</script>`, {
    title: 'Private',
  });

const guarded = (isAllowed, body, refusal) => (request, response) =>
  (isAllowed(request.headers) ? reply(200, page(body, { title: 'Private' })) : refusal)(request, response);

function app(otherSite) {
  const signedIn = ({ cookie = '' }) => cookie.includes(`sid=${TOKEN}`);
  return {
    '/': page('<a href="/logout">Sign out</a>'),
    '/login': login,
    '/logout': reply(200, page('Bye'), { 'set-cookie': 'sid=; Max-Age=0' }),
    '/api/login': (request, response) =>
      (new URL(request.url, 'http://localhost').searchParams.get('password') === PASSWORD
        ? reply(200, JSON.stringify({ token: TOKEN }), { 'set-cookie': `sid=${TOKEN}; Path=/; HttpOnly` })
        : json({}, 401))(request, response),
    '/session': guardedByScript('sessionStorage'),
    '/local': guardedByScript('localStorage'),
    '/cookie': guarded(
      signedIn,
      `${USERS_LINKS}<script>console.error('token ${TOKEN}')</script>`,
      redirect('/login'),
    ),
    '/orders': guarded(signedIn, '', reply(401)),
    '/profile': guarded(signedIn, '', reply(500)),
    '/invoices': (request, response) =>
      (signedIn(request.headers) ? reply(404) : redirect('/'))(request, response),
    '/header': guarded(
      (headers) => headers['x-api-key'] === API_KEY,
      `<script src="${otherSite}/widget.js"></script>`,
      reply(401),
    ),
    '/basic': guarded(({ authorization }) => authorization === BASIC, '', reply(401)),
    '/given': guarded(({ cookie }) => cookie === 'plan=pro', '', reply(403)),
  };
}

const steps = (password) => [
  { goto: '/login' },
  { fill: { label: 'Name' }, with: 'ada' },
  { fill: { label: 'Password' }, with: password },
  { click: { button: 'Sign in' } },
];

let run, other;
const headersElsewhere = [];
const pageAs = (route, as) =>
  run.report.pages.find((one) => one.route === route && one.as === as && !one.flow);

beforeAll(async () => {
  other = await serveSite({
    '/widget.js': (request, response) => {
      headersElsewhere.push(request.headers);
      response.end();
    },
  });
  const stores = ['/session', '/local', '/cookie'];
  run = await runSites(
    {
      source: app(other.url),
      target: app(other.url),
      auth: {
        ada: steps('${PASSWORD}'),
        mistyped: steps('not-the-password'),
        robot: { headers: { 'X-Api-Key': '${API_KEY}' } },
        staff: { basic: 'staff:st4ging-pass' },
        pro: { cookies: { plan: 'pro' } },
      },
      routes: [
        ...stores.flatMap((path) => [{ path, as: 'ada', expect: { title: 'Private' } }, path]),
        { path: '/orders', as: 'mistyped' },
        { path: '/header', as: 'robot' },
        { path: '/basic', as: 'staff' },
        { path: '/given', as: 'pro' },
      ],
      flows: {
        'sign out': { as: 'ada', steps: [{ click: { link: 'Sign out' } }] },
        again: { as: 'ada', steps: [{ goto: '/session' }, { snapshot: 'private' }] },
        locked: { as: 'mistyped', covers: ['REQ-1'], steps: [{ goto: '/orders' }] },
      },
    },
    { env: { PASSWORD, API_KEY }, flags: ['--skip', 'a11y,layout'] },
  );
}, 240_000);

afterAll(() => other.close());

test.each(['/session', '/local', '/cookie'])(
  '%s is checked with `as`, and reported as a login page without',
  (route) => {
    expect(pageAs(route, 'ada')).toMatchObject({
      status: 'checked',
      title: 'Private',
      measures: { visual: { changedPixels: 0 } },
    });
    expect(pageAs(route, 'ada').worst ?? 'info').toBe('info');
    const { occurrences } = alarms(run.report).find(({ rule }) => rule === 'load/login');
    expect(occurrences.filter((place) => place.route === route).map(({ as }) => as)).toEqual([undefined]);
  },
);

test("a user's links are asked for with that user's session, and none signs out", () => {
  const links = run.report.findings.filter(({ rule }) => rule.startsWith('links/'));
  expect(links.map(({ message }) => message)).toEqual([
    'Link "invoices" to /invoices is broken: it answers 404',
  ]);
  // The flow that signs out.
  expect(run.sites.target.requests.filter((line) => line === 'GET /logout')).toHaveLength(1);
});

test('headers, basic authentication and cookies each make a user', () => {
  expect([pageAs('/header', 'robot'), pageAs('/basic', 'staff'), pageAs('/given', 'pro')]).toMatchObject(
    Array.from({ length: 3 }, () => ({ status: 'checked', title: 'Private' })),
  );
  expect(headersElsewhere.length).toBeGreaterThan(0);
  expect(JSON.stringify(headersElsewhere)).not.toContain(API_KEY);
});

test('a user logs in once on each app, and again after a flow has signed out', () => {
  for (const { requests } of Object.values(run.sites))
    expect(requests.filter((line) => line.includes('password=c0rrect'))).toHaveLength(2);
  expect(run.report.pages.find(({ flow }) => flow === 'again')).toMatchObject({ title: 'Private' });
});

test('a wrong password blocks once, and what needed it is listed as unchecked', () => {
  expect(rulesOf(alarms(run.report))).toEqual(['flow/login-failed', 'load/login']);
  expect(alarms(run.report)[0].message).toContain('still asks for a password, and says "Wrong password"');
  expect(pageAs('/orders', 'mistyped').status).toBe('skipped');
  const places = run.report.unchecked
    .filter(({ reason }) => reason === 'The login of "mistyped" failed.')
    .flatMap((gap) => gap.places);
  expect(places.map(({ flow, route }) => flow ?? route)).toEqual(['/orders', 'locked']);
  expect(run.report.requirements).toMatchObject([{ id: 'REQ-1', status: 'skipped' }]);
});

test('no secret is in any file or output', () => {
  const files = readdirSync(run.dir, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const all = [
    run.stdout,
    run.stderr,
    ...files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1')),
  ].join();
  expect(all).toContain('token [redacted]');
  for (const secret of ['c0rrect', TOKEN, API_KEY, 'st4ging', BASIC.slice(6), 'not-the-password'])
    expect(all.includes(secret), secret).toBe(false);
});

test('`uiv report` judges logins as the run did', async () => {
  const { report } = await uiv(['report', '.uiv'], { cwd: run.cwd });
  expect(report).toEqual(run.report);
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { captureFile } from '../../src/store/file-name.js';
import { alarms, pageOf, runSites } from '../support/cli.js';
import { page, redirect, reply } from '../support/site.js';

const TOKEN = 'db9f2c41aa07e65b3318c0de';

const login = page(`<label>Name <input></label><button onclick="signIn()">Sign in</button><script>
function signIn() {
  document.cookie = 'sid=1; path=/';
  const open = indexedDB.open('auth', 3);
  open.onupgradeneeded = () => {
    const store = open.result.createObjectStore('users', { keyPath: 'id' });
    store.createIndex('by-name', 'name');
    store.put({ id: 1, name: 'Ada', token: '${TOKEN}', since: new Date(0), key: new Uint8Array([7]), roles: new Set(['admin']) });
  };
  open.onsuccess = () => (location = '/admin/?welcome=1');
}</script>`);

const fromDatabase = page(`<p id="who"></p><script>
const open = indexedDB.open('auth', 3);
open.onsuccess = () => {
  const found = open.result.transaction('users').objectStore('users').index('by-name').get('Ada');
  found.onsuccess = () => {
    const { since, key, roles, token } = found.result;
    who.textContent = [since.getTime(), key[0], roles.has('admin'), sessionStorage.tenant, token].join(' ');
  };
};</script>`);

const guarded = (body) => (request, response) =>
  (request.headers.cookie?.includes('sid=1') ? reply(200, body) : redirect('/admin/login'))(
    request,
    response,
  );

const LINKS = { '/admin/me': 'Profile', '/admin/logout': 'Leave', '/admin/row?id=1': 'Delete' };

let run;
beforeAll(async () => {
  const links = Object.entries(LINKS).map(([path, text]) => `<p><a href="${path}">${text}</a></p>`);
  run = await runSites(
    {
      target: {
        '/admin/login': login,
        '/admin/': guarded(page(links.join(''), { title: 'Admin' })),
        '/admin/me': guarded(fromDatabase),
      },
      as: 'ada',
      auth: {
        ada: {
          sessionStorage: { tenant: 'acme' },
          steps: [{ goto: '/admin/login' }, { fill: { label: 'Name' }, with: 'Ada' }, { click: 'button' }],
        },
      },
    },
    { flags: ['--only', 'links,console'] },
  );
});

test("the crawl starts where the login ended, follows links as the user, and checks the form as a stranger's", () => {
  const pages = run.report.pages.filter(({ flow }) => !flow).map(({ route, as }) => [route, as]);
  expect(pages).toEqual([
    ['/admin/', 'ada'],
    ['/admin/login', undefined],
    ['/admin/me', 'ada'],
  ]);
  expect(alarms(run.report)).toEqual([]);
});

test('it neither signs out nor deletes', () => {
  expect(run.sites.target.requests.filter((line) => /logout|row/.test(line))).toEqual([]);
});

test('IndexedDB and seeded values reach later visits, and the token in them is kept secret', () => {
  const file = captureFile('target', pageOf(run.report, '/admin/me'));
  expect(readFileSync(join(run.dir, file), 'utf8')).toContain('0 7 true acme [redacted]');
});

test("where the target's login ends the source's session, both apps use the target's", async () => {
  let logins = 0;
  const app = {
    '/login': page('<a href="/enter">Enter</a>'),
    '/enter': (request, response) =>
      reply(302, '', { location: '/', 'set-cookie': `sid=${++logins}` })(request, response),
    '/': (request, response) =>
      (request.headers.cookie === `sid=${logins}` ? reply(200, page()) : redirect('/login'))(
        request,
        response,
      ),
  };
  const auth = { ada: [{ goto: '/login' }, { click: { link: 'Enter' } }] };
  const { report } = await runSites(
    { source: app, target: app, auth, as: 'ada', routes: ['/'] },
    { flags: ['--only', 'load'] },
  );
  expect(logins).toBe(2);
  expect(alarms(report)).toEqual([]);
  expect(pageOf(report, '/').status).toBe('checked');
});

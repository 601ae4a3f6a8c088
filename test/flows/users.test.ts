import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { givenSession } from '../../src/capture/session.js';
import { isActionFor } from '../../src/routes/address.js';
import { cwd, load, refusal, TARGET } from '../scenario/project.js';

const ADA = 'auth: { ada: { cookies: { sid: abc } } }\n';

describe('the default user', () => {
  test('is given to all that names none, but not to what signs in or out', async () => {
    const scenario = await load(`${TARGET}as: ada
auth: { ada: { cookies: { sid: a } }, bob: { cookies: { sid: b } } }
discover: true
routes: [/a, { path: /b, as: bob }, { path: /c, as: anonymous }, /login, /logout, /items/:id]
flows: { buy: [goto: /a], enter: [goto: /login], door: { template: login } }
api: { requests: [GET /api/me, POST /api/logout] }`);
    const users = (items) => items.map(({ as }) => as);
    expect(users(scenario.routes)).toEqual(['ada', 'bob', undefined, undefined, undefined]);
    expect(users(scenario.flows)).toEqual(['ada', undefined, undefined]);
    expect(users(scenario.api.requests)).toEqual(['ada', undefined]);
    expect(users([scenario.discover, scenario.api, scenario.routeTemplates[0].route])).toEqual([
      'ada',
      'ada',
      'ada',
    ]);
  });

  test.each([
    ['discover: { as: ada }\nroutes: /a', 'ada'],
    ['', 'ada'],
    ['as: anonymous', undefined],
    ['flows: { buy: [goto: /] }', undefined],
  ])('with one user and %j is %s', async (more, user) => {
    expect((await load(`${TARGET}${ADA}${more}`)).discover.as).toBe(user);
  });

  test('must be one of `auth`', async () => {
    expect(await refusal(load(`${TARGET}${ADA}as: adda`))).toMatch(/3:5: as: .* not a user.*`ada`/);
  });
});

describe('storageState', () => {
  const cookie = (name, domain, more = {}) => ({ name, value: 'v', domain, path: '/', expires: -1, ...more });
  const stored = (origin, value) => ({ origin, localStorage: [{ name: 'token', value }] });
  const withState = (state, more = '') => {
    writeFileSync(
      join(cwd, 'state.json'),
      typeof state === 'string' ? state : `\ufeff${JSON.stringify(state)}`,
    );
    return load(`${TARGET}auth: { ada: { storageState: state.json${more} } }`);
  };

  test("moves the app's own cookies and storage to each app, and leaves other sites' cookies", async () => {
    const { auth } = await withState(
      {
        cookies: [
          cookie('sso', 'login.example.org'),
          cookie('sid', 'localhost', { secure: true, sameSite: 'None' }),
          cookie('old', 'localhost', { expires: 1000 }),
        ],
        origins: [stored('https://login.example.org', 'theirs'), stored('http://localhost:5173', 'ours')],
      },
      ', localStorage: { tour: 007 }',
    );
    const { cookies, storage } = givenSession(auth[0], 'http://127.0.0.1:4000/');
    expect(cookies.filter(({ domain }) => domain === '127.0.0.1')).toEqual([
      { name: 'sid', value: 'v', domain: '127.0.0.1', path: '/', httpOnly: false, secure: false },
    ]);
    expect(cookies[0]).toMatchObject({ name: 'sso', domain: 'login.example.org' });
    expect(storage.local).toEqual({ token: 'ours', tour: '007' });
  });

  test.each([
    ['{"cookies": [', /is not valid JSON/],
    [{ name: 'app' }, /no `cookies` and no `origins`/],
    [{ cookies: [{ name: 'sid' }] }, /needs a name, a value and a domain/],
    [{ cookies: [cookie('sid', 'localhost', { expires: 1000 })], origins: [] }, /expired/],
    [{ cookies: [], origins: [] }, /holds no login/],
  ])('refuses %j', async (state, message) => {
    expect(await refusal(withState(state))).toMatch(message);
  });
});

test.each([
  ['/items/3', 'Delete', true],
  ['/items/3/remove-item', '', true],
  ['/post.php?post=3&action=trash', '', true],
  ['/approve?id=3&_wpnonce=abc', 'Approve', true],
  ['/orders/3/change/', 'Order object (3)', false],
  ['/help/accounts', 'How to delete your account', false],
  ['/checkout', 'Checkout', false],
])("a user's link to %s, called %j, is an action: %s", (path, text, isAction) => {
  expect(isActionFor('ada', path, text)).toBe(isAction);
  expect(isActionFor(undefined, path, text)).toBe(false);
});

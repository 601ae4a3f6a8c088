import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { sessionHeaders } from '../../src/capture/session.js';
import { findFormJobs } from '../../src/jobs/flows/find-forms.js';
import { whyUnfit } from '../../src/jobs/flows/from-template.js';
import { isAction } from '../../src/routes/address.js';
import { loadScenario } from '../../src/scenario/load.js';
import { redactingFolder } from '../../src/store/redacting-folder.js';
import { openRunFolder } from '../../src/store/run-folder.js';
import { createSecrets } from '../../src/store/secrets.js';
import { secretsInEnvironment } from '../../src/text/secret-names.js';
import { project } from '../support/no-browser.js';

const SECRET = 'p@ss "wörd" &/1';

it.each([
  SECRET,
  encodeURIComponent(SECRET),
  new URLSearchParams({ a: SECRET }).toString().slice(2),
  JSON.stringify(SECRET).slice(1, -1),
  Buffer.from(SECRET).toString('base64'),
])('redacts the spelling %s', (spelling) => {
  expect(createSecrets([SECRET]).inText(`a ${spelling} b`)).toBe('a [redacted] b');
});

it('redacts a secret that was cut to length', () => {
  expect(createSecrets([SECRET]).inText(`got ${SECRET.slice(0, 9)}…`)).toBe('got [redacted]…');
});

it("leaves uiv's own words and longer words alone where a password is a common one", () => {
  expect(
    createSecrets(['block']).inData({ severity: 'block', message: 'blocked: /block, password=block' }),
  ).toEqual({
    severity: 'block',
    message: 'blocked: /block, password=[redacted]',
  });
});

it("takes a session's tokens for secrets, and not its settings", () => {
  const secrets = createSecrets();
  for (const value of ['dark', 'Bearer abc123def456', '{"theme":"midnight","jwt":"eyJhb.x9Yz.k3"}'])
    secrets.addTokensIn(value);
  expect(secrets.inText('dark midnight abc123def456 eyJhb.x9Yz.k3')).toBe(
    'dark midnight [redacted] [redacted]',
  );
});

it('redacts a secret in another case', () => {
  expect(createSecrets(['Sk-Live-77']).inText('sk-live-77.app.test')).toBe('[redacted].app.test');
});

it.each([
  ['/a?access_token=abc&page=2', '/a?access_token=[redacted]&page=2'],
  ['/a#id_token=x.y.z&state=1', '/a#id_token=[redacted]&state=1'],
  ['/a?b=1&amp;apiKey=k', '/a?b=1&amp;apiKey=[redacted]'],
  [
    '/a?X-Amz-Signature=0f&user%5Bpassword%5D=p',
    '/a?X-Amz-Signature=[redacted]&user%5Bpassword%5D=[redacted]',
  ],
  ['/in?next=%2Fa%3Ftoken%3Dabc%26b%3D1', '/in?next=%2Fa%3Ftoken%3D[redacted]%26b%3D1'],
  ['/in?next=/a?token=abc', '/in?next=/a?token=[redacted]'],
  ['at f (/a.js?token=abc:3:14)', 'at f (/a.js?token=[redacted]:3:14)'],
  ['/map?key=AIza9SyD4kq', '/map?key=[redacted]'],
  ...['/a?key=price&session=morning&token_type=bearer&token=', '/a?token=[redacted-2]'].map((same) => [
    same,
    same,
  ]),
])('redacts %s by the names of its parameters', (text, clean) => {
  const secrets = createSecrets();
  expect([secrets.inText(text), secrets.inData({ url: clean }).url]).toEqual([clean, clean]);
});

it('keeps the name of a route whose id the app later stores', () => {
  const secrets = createSecrets();
  const route = secrets.routeName('/projects/a1b2c3d4e5');
  secrets.addTokensIn('{"lastProject":"a1b2c3d4e5"}');
  expect(secrets.inData({ route })).toEqual({ route: '/projects/a1b2c3d4e5' });
});

it("finds an environment's keys and passwords, and not its settings", () => {
  const env = {
    SECRET_KEY_BASE: 'k1',
    PGPASSWORD: 'k2',
    REDIS_URL: 'redis://:k%403@localhost',
    JDBC: 'jdbc:sqlserver://localhost;user=sa;password=k4',
    PWD: '/home/me',
    TOKEN_URL: 'http://localhost/token',
    USE_TOKEN: 'true',
  };
  expect(secretsInEnvironment(env)).toEqual(['k1', 'k2', 'k%403', 'k@3', 'k4']);
});

it("knows the secrets of the scenario's routes where a registry replaces them", async () => {
  const cwd = project({
    'uiv.yaml': { target: 'http://localhost:1', routes: ['/share/${SHARE_TOKEN}'] },
    'routes.yaml': { version: 1, static: ['/share/Zq81-Lm55'] },
  });
  const options = { cwd, env: { SHARE_TOKEN: 'Zq81-Lm55' }, flags: { routes: 'routes.yaml' } };
  expect((await loadScenario('uiv.yaml', options)).secrets).toEqual(['Zq81-Lm55']);
});

it('redacts logs, and what was written before a token was known', async () => {
  const [secrets, dir] = [createSecrets(), project()];
  const folder = redactingFolder(await openRunFolder(dir), secrets);
  writeFileSync(folder.claim('logs/target.log'), 'GET /?t=abc123def456\n');
  await folder.write('captures/a.json', '{"url":"/?t=abc123def456"}');
  secrets.add('abc123def456');
  await folder.close();
  for (const name of ['logs/target.log', 'captures/a.json'])
    expect(readFileSync(join(dir, name), 'utf8')).toContain('t=[redacted]');
});

it("gives a plain request the user's headers on the app's origin alone, and the cookies of its path", () => {
  const cookies = ['/', '/admin'].map((path, index) => ({
    name: `c${index}`,
    value: '1',
    domain: 'app.test',
    path,
  }));
  const session = { cookies, headers: { authorization: 'x' } };
  expect(sessionHeaders(session, 'http://app.test/', 'http://app.test/administer')).toEqual({
    authorization: 'x',
    cookie: 'c0=1',
  });
  expect(sessionHeaders(session, 'http://app.test/', 'http://other.test/')).toEqual({});
});

it('looks for no form to submit on an app that is not on this machine', async () => {
  const scenario = await loadScenario(undefined, { flags: { targetUrl: 'http://localhost:1' } });
  // It has no browser, so any visit would throw.
  const run = { scenario, browsers: new Map(), apps: { target: { info: { url: 'https://shop.invalid/' } } } };
  expect(await findFormJobs(run, [{ path: '/' }])).toMatchObject([
    { skip: expect.stringContaining('not on this machine') },
  ]);
});

it.each([
  ['/users/sign_out', '', true],
  ['/account/doLogout', '', true],
  ['/exit', '→ Log out', true],
  ['/konto/ende', 'Abmelden', true],
  ['/catalog-offers', 'Blog outline', false],
  ['/help/12', 'How to sign out', false],
])('tells whether the link to %s, "%s", would end a session', (url, text, ends) => {
  expect(isAction(url, text)).toBe(ends);
});

it('lets a template log in to an app that is not on this machine, but not sign up', () => {
  const run = { apps: { target: { info: { url: 'https://shop.invalid/' } } } };
  const fields = ['email', 'password'].map((type) => ({ type, name: type, label: '', autocomplete: '' }));
  const refusal = (name, kind, button) =>
    whyUnfit(
      run,
      { name, path: '/', values: { password: 'open-sesame' } },
      { forms: [{ method: 'POST', action: 'https://shop.invalid/', hints: '', fields, button }] },
      [{ action: 'submit', form: { kinds: [kind] } }],
    );
  expect(refusal('login', 'login', 'Sign in')).toBeUndefined();
  expect(refusal('form', 'signup', 'Sign up')).toContain('not on this machine');
});

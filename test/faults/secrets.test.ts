// Secrets in routes, links, calls and an app's environment, through a run, a baseline and `uiv report`.
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { alarms, project, rulesOf, uiv } from '../support/cli.js';

const SECRETS = {
  PREVIEW: 'Pre+View/77=x',
  SHARE_TOKEN: 'Share-Zq81Lm',
  DB_PASS: 'swordfish',
  INHERITED_API_KEY: 'Inh3rited-Key',
};
const [IN_PAGE, IN_ENV] = ['Page7Token9Xy', 'sk_Live_51Hx9'];

const APP = `
const { env } = process;
console.log('key', env.STRIPE_KEY, 'db', env.DATABASE_URL, env.INHERITED_API_KEY);
require('node:http').createServer(({ url }, response) => {
  console.log(url);
  const { pathname, searchParams } = new URL(url, 'http://app');
  const pages = {
    '/': '<a href="/feed?access_token=${IN_PAGE}">Feed</a> <a href="/gone">Gone</a>' +
      '<script>fetch("/feed?access_token=${IN_PAGE}")</script>',
    '/feed': searchParams.get('access_token') === '${IN_PAGE}' && 'News',
    '/preview': searchParams.get('secret') === 'expired' ? 'Expired' : 'Price: ' + (env.PRICE ?? 10),
    ['/share/' + env.SHARE_TOKEN]: 'Shared',
    '/old': 'An old page',
    '/gone': 'Sorry.',
  };
  const title = pathname === '/gone' ? 'Page not found' : 'Shop';
  response.writeHead(pages[pathname] ? 200 : 403, { 'content-type': 'text/html' });
  response.end('<!doctype html><html lang="en"><title>' + title + '</title><h1>' + title + '</h1><p>' + pages[pathname]);
}).listen(env.PORT, '127.0.0.1');`;

const scenario = (...more) => ({
  target: {
    start: 'node app.cjs',
    env: { STRIPE_KEY: IN_ENV, DATABASE_URL: 'postgres://shop:${DB_PASS}@localhost/shop' },
  },
  baseline: 'baselines',
  viewports: '400x300',
  routes: ['/', '/preview?secret=${PREVIEW}', '/preview?secret=expired', '/share/${SHARE_TOKEN}', ...more],
  discover: { from: ['crawl'] },
  flows: { look: [{ goto: '/preview?secret=${PREVIEW}' }, { snapshot: 'draft' }] },
  checks: { a11y: false },
});

const FORMS = [...Object.values(SECRETS), IN_PAGE, IN_ENV].flatMap((secret) =>
  [secret, encodeURIComponent(secret), secret.replace(/[\W_]+/g, '-')].map((form) => form.toLowerCase()),
);

function leaksIn(cwd, { stdout, stderr }) {
  const files = readdirSync(cwd, { recursive: true, encoding: 'utf8' })
    .filter((name) => !['app.cjs', 'uiv.yaml'].includes(name) && statSync(join(cwd, name)).isFile())
    .map((name) => [name, `${name} ${readFileSync(join(cwd, name), 'utf8')}`]);
  return [...files, ['the terminal', stdout + stderr]].flatMap(([name, text]) =>
    FORMS.filter((form) => text.toLowerCase().includes(form)).map((form) => `${form} in ${name}`),
  );
}

test('no file, name or message holds a secret, and approve and report work without them', async () => {
  const cwd = project({ 'app.cjs': APP, 'uiv.yaml': scenario('/old') });
  const command = async (args, env = {}) => {
    const summary = { GITHUB_ACTIONS: 'true', GITHUB_STEP_SUMMARY: join(cwd, 'summary.md') };
    const result = await uiv(args, { cwd, env: { ...SECRETS, ...summary, ...env } });
    expect(leaksIn(cwd, result)).toEqual([]);
    return result;
  };
  const entries = () => readdirSync(join(cwd, 'baselines/approved')).join();

  const { report } = await command(['run']);
  // The feed answers its own token alone, so it was asked for with it.
  expect(report.pages.filter(({ flow }) => !flow).map(({ route }) => route)).toEqual([
    '/',
    '/preview?secret=[redacted]',
    '/preview?secret=[redacted-2]',
    '/share/[redacted]',
    '/old',
    '/feed?access_token=[redacted]',
  ]);
  expect((await command(['approve'])).code).toBe(0);
  expect(entries()).toContain('old_');

  // The secret is changed too, which makes no other page of it.
  const changed = scenario();
  writeFileSync(
    join(cwd, 'uiv.yaml'),
    JSON.stringify({ ...changed, discover: { from: ['crawl'], exclude: ['/old'] } }),
  );
  const failed = await command(['run'], { PRICE: '12', SHARE_TOKEN: 'Rotated-55aa' });
  expect([failed.code, rulesOf(alarms(failed.report))]).toEqual([1, ['content/text']]);
  const again = await command(['report']);
  expect([again.code, again.report.summary]).toEqual([1, failed.report.summary]);

  // /gone, a link to a page that says "not found", does not make the run a partial one.
  expect((await command(['approve'])).code).toBe(0);
  expect(entries()).not.toContain('old_');
});

import { expect, test } from 'vitest';
import { brief, judge, judgedPage, reportOf } from '../support/captures.js';
import { tableOf } from './table.js';

const rule = tableOf(judge);

const sending = (before, after, more) => ({
  source: { headers: { values: before } },
  target: { headers: { values: after }, ...more },
});
const header = (name, before, after, more) =>
  sending({ [name]: before }, after ? { [name]: after } : {}, more);
const policy = (before, after) => header('content-security-policy', before, after);
const SECURE = { appUrl: 'https://shop.test/' };

rule(
  'headers/security',
  {
    given: sending({ 'x-frame-options': 'DENY', 'x-content-type-options': 'nosniff' }, {}),
    severity: 'warn',
    says: 'The security headers x-content-type-options and x-frame-options are lost',
    nearMiss: sending({ 'x-frame-options': 'DENY' }, { 'content-security-policy': "frame-ancestors 'none'" }),
  },
  {
    'a new source': {
      given: policy("default-src 'self'", "default-src 'self'; script-src 'self' 'unsafe-eval'"),
      says: "script-src now allows 'unsafe-eval'",
    },
    'a lost directive': {
      given: policy("script-src 'self'; base-uri 'none'", "script-src 'self'"),
      says: 'base-uri is lost',
    },
    'a nonce that no longer turns inline scripts off': {
      given: policy("script-src 'nonce-' 'unsafe-inline'", "script-src 'unsafe-inline'"),
      says: "script-src now allows 'unsafe-inline'",
    },
    'a policy that only reports': {
      given: sending(
        { 'content-security-policy': "default-src 'self'" },
        { 'content-security-policy-report-only': "default-src 'self'" },
      ),
      says: 'is lost; the policy now only reports',
    },
    framing: {
      given: header('x-frame-options', 'DENY', 'SAMEORIGIN'),
      says: "'self' may now put the page in a frame",
    },
    referrer: { given: header('referrer-policy', 'no-referrer', 'origin'), says: '"no-referrer" → "origin"' },
    permissions: {
      given: header('permissions-policy', 'camera=(), usb=()', 'camera=(self), usb=()'),
      says: 'allows more use of camera',
    },
    HSTS: {
      given: header('strict-transport-security', 'max-age=31536000', 'max-age=60', SECURE),
      says: 'strict-transport-security is weaker',
    },
    "on uiv's own server": {
      given: { ...header('x-frame-options', 'DENY'), target: { headers: { server: 'static' } } },
      severity: 'info',
      says: "only the target runs on uiv's own static server",
    },
  },
);

test.each([
  [
    'another order and case',
    policy("img-src 'self' data:; default-src 'none'", "Default-Src 'none';img-src data: 'self'"),
  ],
  ['a stricter policy', policy('img-src https: *.cdn.test', 'img-src https://a.test img.cdn.test')],
  ['a directive that default-src covers', policy("default-src 'self'; img-src 'self'", "default-src 'self'")],
  ['other hashes', policy("script-src 'sha256-abc'", "script-src 'sha256-def'")],
  ['another local port', policy('connect-src ws://localhost:3000', 'connect-src ws://localhost:3001')],
  ['a second policy that still forbids it', policy("img-src 'self'", "img-src *, img-src 'self'")],
  ["a browser's default", header('referrer-policy', 'strict-origin-when-cross-origin')],
  ['HSTS over plain HTTP', header('strict-transport-security', 'max-age=31536000')],
  ['a new header', sending({}, { 'x-frame-options': 'DENY', 'cache-control': 'no-store' })],
])('%s is no finding', async (_, given) => {
  expect(await judge(given)).toEqual([]);
});

rule(
  'headers/caching',
  {
    given: header('cache-control', 'private, no-store', 'public, max-age=600'),
    severity: 'warn',
    says: 'so shared caches may now store the page',
    nearMiss: header('cache-control', 'public, max-age=600', 'max-age=543'),
  },
  {
    'no longer revalidated': { given: header('cache-control', 'no-cache'), says: 'may now show an old copy' },
    'no longer cached': {
      given: header('cache-control', 's-maxage=60', 'no-store'),
      says: 'no longer cached',
    },
    vary: {
      given: header('vary', 'Accept-Encoding, Cookie', 'Accept-Encoding'),
      says: 'no longer names cookie',
    },
  },
);

rule('headers/robots', {
  given: header('x-robots-tag', 'none', 'nofollow'),
  severity: 'warn',
  says: 'x-robots-tag no longer says noindex',
  nearMiss: header('x-robots-tag', 'nofollow', undefined, { page: { meta: { robots: 'nofollow' } } }),
});

const redirecting = (before, after) => {
  const side = (own) => ({
    headers: { redirects: [{ from: '/old?plan=a', to: '/?plan=a', status: 301, ...own }] },
  });
  return { source: side(before), target: side(after) };
};

rule(
  'headers/redirect-status',
  {
    given: redirecting({}, { status: 302 }),
    severity: 'warn',
    says: 'The redirect from /old to / has another status: 301 (permanent) → 302 (temporary)',
    nearMiss: redirecting({}, {}),
  },
  {
    'both permanent': { given: redirecting({}, { status: 308 }), severity: 'info', says: '308 (permanent)' },
    'left to the page': {
      given: { source: redirecting().source },
      says: 'no longer redirects /old with 301',
    },
    'behind a link': {
      given: {
        source: { links: [{ url: '/a', status: 200, redirectsTo: '/a/', redirectStatus: 301 }] },
        target: { links: [{ url: '/a', status: 200, redirectsTo: '/a/', redirectStatus: 307 }] },
      },
      says: 'from /a to /a/',
    },
  },
);

rule('headers/redirect-query', {
  given: redirecting({}, { to: '/' }),
  severity: 'warn',
  says: 'now drops "plan" from the query',
  nearMiss: redirecting({ to: '/?state=1' }, { to: '/?state=2&plan=a' }),
});

test('what a baseline never recorded is unchecked, in one note', async () => {
  const page = await judgedPage({
    source: { approved: 'abc', parts: { headers: undefined, metadata: undefined, fragments: undefined } },
    target: { fragments: ['/#gone'] },
  });
  expect(page.facts.map(brief)).toEqual(['load/limit info new']);
  expect(page.facts[0].message).toContain('`uiv approve`');
  expect(page.unchecked.map(({ what }) => what)).toEqual(['link fragments', 'sharing tags', 'headers']);
  expect(page.checks).toContain('content');
  expect(page.checks).not.toContain('headers');
});

test('a check that a baseline has nothing for does not pass, and says how to add it', async () => {
  const report = await reportOf({
    source: { approved: 'abc', parts: { headers: undefined, controls: undefined } },
  });
  const lacking = report.checks.filter(({ name }) => name === 'headers' || name === 'explore');
  expect(lacking).toMatchObject(
    Array(2).fill({ status: 'skipped', reason: expect.stringContaining('`uiv approve`'), gaps: undefined }),
  );
  expect(report.verdict).toBe('pass');
});

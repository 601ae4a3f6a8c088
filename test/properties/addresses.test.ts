import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stablePath } from '../../src/url/identity.js';
import { appRelative, pageIdentity, routeUrl } from '../../src/url/url.js';
import { addressKey, cleanRoute, isAction, pageKey, respellings } from '../../src/routes/address.js';

fc.configureGlobal({ seed: 9, numRuns: 1000 });

const word = fc
  .string({ unit: fc.constantFrom(...'abZ7-_é日 '.split('')), maxLength: 5 })
  .map((text) => `w${text}x`);
const address = fc.record({
  segments: fc.array(word, { maxLength: 3 }),
  query: fc.array(
    fc.tuple(word, word).map((pair) => pair.join('=')),
    { maxLength: 3 },
  ),
  view: fc.option(word, { nil: undefined }),
});
const style = fc.record({
  ending: fc.constantFrom('', '/', '.html', '/index.html'),
  escape: fc.constantFrom(String, encodeURI, (text) =>
    encodeURI(text).replace(/%../g, (hex) => hex.toLowerCase()),
  ),
  session: fc.constantFrom('', ';jsessionid=A1'),
  tracking: fc.subarray(['utm_source=mail', 'gclid=1']),
  reversed: fc.boolean(),
  anchor: fc.constantFrom('', '#', '#top'),
});
const PLAIN = { ending: '', escape: String, session: '', tracking: [], reversed: false, anchor: '' };

function spell({ segments, query, view }, { ending, escape, session, tracking, reversed, anchor } = PLAIN) {
  const path =
    segments.length > 0 ? `/${segments.join('/')}${ending}` : ending.startsWith('/') ? ending : '/';
  const pairs = [...(reversed ? query.toReversed() : query), ...tracking];
  return escape(
    `${path}${session}${pairs.length > 0 ? '?' : ''}${pairs.join('&')}${view ? `#/${view}` : anchor}`,
  );
}

const app = fc.constantFrom(
  'http://localhost:3000',
  'http://[::1]:81/',
  'https://shop.test/base/',
  'http://shop.test/old/home.php',
);
const PIECES = [
  '/',
  '//',
  '?',
  '&',
  '=',
  '#',
  '#/',
  '#!',
  '%',
  '%2F',
  '%C3%A9',
  '%E6',
  '..',
  '.html',
  '\\',
  '@',
  ':',
  'é',
  'a',
  '\ud800',
];
const anyRoute = fc.string({ unit: fc.constantFrom(...PIECES) }).map((text) => `/${text}`);

test('every spelling of an address has one key', () => {
  fc.assert(
    fc.property(address, style, (one, how) => {
      for (const keyOf of [addressKey, pageKey, pageIdentity])
        expect(keyOf(spell(one, how))).toBe(keyOf(spell(one)));
    }),
  );
});

test('addresses that differ in a segment, a value or a view have different keys', () => {
  const changes = (one, extra) => [
    { ...one, segments: [...one.segments, extra] },
    { ...one, query: [...one.query, `${extra}=1`] },
    { ...one, view: `${one.view ?? ''}${extra}` },
  ];
  fc.assert(
    fc.property(address, word, style, (one, extra, how) => {
      for (const other of changes(one, extra))
        expect(addressKey(spell(other, how))).not.toBe(addressKey(spell(one)));
    }),
  );
});

test('a route comes back from its URL as the same address', () => {
  fc.assert(
    fc.property(app, address, style, (appUrl, one, how) => {
      const route = spell(one, how);
      expect(addressKey(appRelative(appUrl, routeUrl(appUrl, route)))).toBe(addressKey(route));
    }),
  );
});

test('cleaning a route keeps its address, and a clean one stays as it is', () => {
  fc.assert(
    fc.property(
      fc.oneof(
        anyRoute,
        fc.tuple(address, style).map((parts) => spell(...parts)),
      ),
      (route) => {
        const clean = cleanRoute(route);
        expect([cleanRoute(clean), addressKey(clean)]).toEqual([clean, addressKey(route)]);
      },
    ),
  );
});

test("no route leaves its app's origin, or makes a reader of addresses throw", () => {
  fc.assert(
    fc.property(app, anyRoute, (appUrl, route) => {
      expect(new URL(routeUrl(appUrl, route)).origin).toBe(new URL(appUrl).origin);
      for (const read of [pageKey, pageIdentity, stablePath, isAction, respellings]) read(route);
    }),
  );
});

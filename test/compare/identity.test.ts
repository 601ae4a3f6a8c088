import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { errorIdentity, stablePath } from '../../src/url/identity.js';
import { judge, logged, request, thrown } from '../support/captures.js';

describe('files', () => {
  test.each([
    ['/static/js/main.3f2a1b9c.js', '/static/js/main.90de77aa.js'],
    ['/static/js/2.3f2a1b9c.chunk.js', '/static/js/2.abcdefab.chunk.js'],
    ['/3f2a1b9c8d7e6f5a4b3c.png', '/90de77aa90de77aa90de.png'],
    ['/assets/index-BxK3_9aQ.js', '/assets/index-DiwrgTda.js'],
    ['/assets/index-D-8f_aQz.css', '/assets/index-C_xq-kLm.css'],
    ['/_nuxt/DiwrgTda.js', '/_nuxt/BxK3_9aQ.js'],
    [
      '/_next/static/chunks/app/page-3f2a1b9c8d7e6f5a.js',
      '/_next/static/chunks/app/page-90de77aa90de77aa.js',
    ],
    [
      '/_next/static/Xk-3f_aQzBxK3_9aQlmno/_ssgManifest.js',
      '/_next/static/development1234567890/_ssgManifest.js',
    ],
    ['/main-5INURTSO.js', '/main-QWERTYUP.js'],
    ['/static/admin/css/base.523eb49842a7.css', '/static/admin/css/base.css'],
    [`/assets/application-${'3f2a1b9c'.repeat(8)}.js`, '/assets/application-90de77aa.js'],
    ['/api/carts/0b9f6c1e-7d0a-4c55-9d3e-2a1f0c9b8e77', '/api/carts/11111111-2222-4333-8444-555555555555'],
    ['/orders/ORD-1048576?x=1', '/orders/ORD-2097152'],
    ['/api/items/01ARZ3NDEKTSV4RRFFQ69G5FAV', '/api/items/01BX5ZZKBKACTAV9WEVGEMMVRZ'],
    ['/reports/sales-2026-01-05.pdf', '/reports/sales-2026-02-11.pdf'],
    ['/@fs/home/shop/packages/ui/data.json', '/@fs/cache/tree/packages/ui/data.json'],
  ])('%s is %s', (a, b) => expect(stablePath(a)).toBe(stablePath(b)));

  test.each([
    '/app.checkout-v2.js',
    '/api/v1/base64Encode',
    '/js/ga4Tracker.js',
    '/js/html2canvas.min.js',
    '/js/jquery-3.7.1.min.js',
    '/app-checkout.js',
    '/app-MainMenu.js',
    '/fonts/Inter-SemiBold.woff2',
    '/img/hero-summer-2024.png',
    '/img/hero-1920x1080.png',
    '/img/IMG_1234.jpg',
    '/polyfills-es2015.js',
    '/oauth2/callback',
    '/products/7',
    'data:image/png;base64,iVBORw0KGgoAAAANSUhEUg',
    '/img/10442.jpg',
    '/src/MyButton.tsx',
    '/caf%C3%A9123.png',
  ])('%s has no hash', (path) => expect(stablePath(path)).toBe(path));

  test("all but a few of Vite's hashes are known", () => {
    const hashOf = (seed) => createHash('sha256').update(String(seed)).digest('base64url').slice(0, 8);
    const missed = [...Array(2000).keys()].filter(
      (seed) => stablePath(`/index-${hashOf(seed)}.js`) !== '/index.js',
    );
    expect(missed.length).toBeLessThan(40);
  });
});

describe('errors', () => {
  const identities = (...texts) => new Set(texts.map((text) => errorIdentity(text, '/cart'))).size;

  test.each([
    ['Order 10442 failed after 120 ms', 'Order 98 failed after 3.5 ms'],
    ['At 2026-01-05T10:00:00.123Z', 'At 2026-02-11T23:59:01.000Z'],
    ['At Mon Jan 05 2026 10:00:00', 'At Wed Feb 11 2026 23:59:01'],
    ['No session cus_NffrFeUfNV2Hib', 'No session cus_9s6XKzkNRiz8i3'],
    ['No cookie session3000', 'No cookie session3001'],
    ['Trace x7kq2p9z', 'Trace 3f2a1b9c'],
    ['Cannot import /assets/Cart-DiwrgTda.js', 'Cannot import /assets/Cart-BxK3_9aQ.js'],
    ['TypeError: t.map is not a function', 'TypeError: Kt.map is not a function'],
    ['TypeError: (0 , r.Z) is not a function', 'TypeError: (0 , n.Ay) is not a function'],
    [
      "ReferenceError: Cannot access 'n' before initialization",
      "ReferenceError: Cannot access '$e' before initialization",
    ],
    [
      'TypeError: can\'t access property "id", e is undefined',
      'TypeError: can\'t access property "id", t is undefined',
    ],
    ['Missing at /cart', 'Missing at /'],
  ])('%s is %s', (a, b) => expect(identities(a, b)).toBe(1));

  test.each([
    ['Request failed: /api/v1/avatar', 'Request failed: /api/v1/checkout'],
    ['Request failed: /api/v1/cart', 'Request failed: /api/v2/cart'],
    ['ReferenceError: ga4Tracker is not defined', 'ReferenceError: base64Encode is not defined'],
    ['ReferenceError: ga is not defined', 'ReferenceError: $ is not defined'],
    ['ReferenceError: i18nProvider is not defined', 'ReferenceError: h264Decoder is not defined'],
    ['TypeError: t.at is not a function', 'TypeError: t.on is not a function'],
    ['Failed with status code 404', 'Failed with status code 500'],
    ['Socket closed with code 1006', 'Socket closed with code 4001'],
    ['NG04002', 'NG05104'],
    ['Minified React error #418', 'Minified React error #423'],
    [`${'word '.repeat(80)}avatar`, `${'word '.repeat(80)}checkout`],
  ])('%s is not %s', (a, b) => expect(identities(a, b)).toBe(2));

  const from = (url, line = 1, count = 1) => thrown('TypeError: no length', { url, line, count });
  const news = async (source, target) =>
    (await judge({ source, target }))
      .filter(({ change }) => change === 'new')
      .map(({ details }) => details.location ?? details.url);

  test.each([
    ['a second file', [from('/ads.js')], [from('/checkout.js'), from('/ads.js', 9)], ['/checkout.js:1']],
    ['a second place in a file', [from('/a.js', 5)], [from('/a.js', 2), from('/a.js', 5)], ['/a.js:2']],
    ['two new files', [], [from('/a.js'), from('/b.js')], ['/a.js:1', '/b.js:1']],
    ['a second file beside a loop', [from('/a.js', 1, 3)], [from('/a.js', 1, 3), from('/b.js')], ['/b.js:1']],
    ['a renamed bundle', [from('/main.3f2a1b9c.js')], [from('/assets/index-DiwrgTda.js')], []],
    ['an inline script that moved', [from('/', 30)], [from('/app.js')], []],
    ['a split bundle', [from('/main.js', 1, 2)], [from('/main.js'), from('/chunk.js')], []],
    ['more throws from one place', [from('/a.js')], [from('/a.js', 1, 4)], []],
  ])('%s', async (_, source, target, expected) =>
    expect(await news({ console: source }, { console: target })).toEqual(expected),
  );

  test('an id of no known shape is learned from the second visit', async () => {
    const visits = (first, second) => ({
      console: [logged(`No job ${first}`)],
      secondVisit: { console: [logged(`No job ${second}`)] },
    });
    expect(await news(visits('kazoq', 'a1b'.padEnd(5, 'x')), visits('17', '18'))).toEqual([]);
    expect(await news({ console: [logged('No job 16')] }, visits('17', '18'))).toEqual([]);
    expect(await news({ console: [logged('No job undefined')] }, visits('17', '18'))).toHaveLength(1);
  });

  test('a 500 of another file is new', async () => {
    const failing = (url) => ({ requests: [request(url, { type: 'script', status: 500 })] });
    expect(await news(failing('/app.analytics-v1.js'), failing('/app.checkout-v2.js'))).toHaveLength(1);
    expect(await news(failing('/app-DiwrgTda.js'), failing('/app-BxK3_9aQ.js'))).toEqual([]);
  });
});

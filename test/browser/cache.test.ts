import { expect, test } from 'vitest';
import { isSafeToCache } from '../../src/browser/cache.js';

const LONG = { 'cache-control': 'public, max-age=31536000' };
const SCRIPT = { ...LONG, 'content-type': 'text/javascript' };
const DATA = { ...LONG, 'content-type': 'application/json' };

test.each([
  ['/assets/index-BxKqf-aQ.js', SCRIPT, true],
  ['/static/js/main.4f2a91c0.chunk.js', SCRIPT, true],
  ['/_next/static/chunks/polyfills.js', SCRIPT, true],
  ['/deps/react.js?v=1a2b3c4d', SCRIPT, true],
  ['https://cdn.example/widget.js', SCRIPT, true],
  ['/app-settings.js', SCRIPT, false],
  ['/app.js', { ...SCRIPT, 'cache-control': 'max-age=60, immutable' }, false],
  ['/app.js', { ...SCRIPT, 'cache-control': 'max-age=0' }, true],
  ['/app.js', { ...SCRIPT, 'cache-control': 'max-age=0, stale-while-revalidate=60' }, false],
  ['/app.js', { ...SCRIPT, 'cache-control': 'no-cache, max-age=60' }, true],
  ['/app.js', { 'last-modified': 'Mon, 05 Jan 2015 10:00:00 GMT' }, false],
  ['/app.js', { expires: 'Fri, 01 Jan 2100 00:00:00 GMT' }, false],
  ['/app.js', { expires: '0' }, true],
  ['/app.js', {}, true],
  ['/api/order-4f2a91c0.json', DATA, false],
  ['https://api.example/me', DATA, false],
])('%s with %j is safe to keep: %s', (path, headers, isSafe) => {
  const pageUrl = 'http://localhost:3000/';
  expect(isSafeToCache({ url: new URL(path, pageUrl).href, status: 200, headers }, pageUrl)).toBe(isSafe);
});

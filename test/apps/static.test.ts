import { get as httpGet } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { begin, folder, freePort, get, textAt } from './harness.js';

async function serve(files, settings = {}) {
  const inSite = Object.entries(files).map(([name, text]) => [`site/${name}`, text]);
  const dir = folder({ 'outside.txt': 'private', ...Object.fromEntries(inSite) });
  return (await begin({ target: { static: join(dir, 'site'), ...settings } }).apps).target.info.url;
}

test('serves clean URLs and folder indexes on loopback, under the spelling that keeps relative links right', async () => {
  const url = await serve({
    'index.html': 'home',
    'about.html': 'about',
    'docs/index.html': 'docs',
    '価格 & 100%.html': 'prices',
  });
  expect(new URL(url).hostname).toBe('127.0.0.1');
  const paths = ['', 'about', 'about.html?x=1', 'docs/', encodeURIComponent('価格 & 100%')];
  expect(await Promise.all(paths.map((path) => textAt(url + path)))).toEqual([
    'home',
    'about',
    'about',
    'docs',
    'prices',
  ]);
  expect(await get(`${url}docs?page=2`)).toMatchObject({
    status: 301,
    headers: { location: '/docs/?page=2' },
  });
  expect((await get(`${url}/docs`)).headers.location).toBe('/docs/');
  expect((await get(`${url}about/`)).headers.location).toBe('/about');
  expect((await get(url, { method: 'POST' })).status).toBe(405);
});

test('gives types, and UTF-8 unless the file declares another charset', async () => {
  const types = {
    'a.html': 'text/html; charset=utf-8',
    'old.html': 'text/html; charset=iso-8859-1',
    'a.css': 'text/css; charset=utf-8',
    'a.mjs': 'text/javascript; charset=utf-8',
    'a.svg': 'image/svg+xml',
    'a.wasm': 'application/wasm',
    'a.ico': 'image/x-icon',
  };
  const files = Object.fromEntries(Object.keys(types).map((name) => [name, '']));
  const url = await serve({ ...files, 'old.html': '<meta charset="ISO-8859-1">' });
  for (const [name, type] of Object.entries(types))
    expect((await get(url + name)).headers['content-type']).toBe(type);
});

test("answers a missing page with the site's 404.html and status 404", async () => {
  const { status, body } = await get(`${await serve({ '404.html': 'lost' })}nope`);
  expect([status, String(body)]).toEqual([404, 'lost']);
});

test('with `spa`, pages fall back to the index and assets do not', async () => {
  const url = await serve({ 'index.html': 'shell' }, { spa: true });
  expect(await textAt(`${url}users/1`)).toBe('shell');
  expect(await textAt(`${url}users/a.b`, { headers: { accept: 'text/html' } })).toBe('shell');
  expect((await get(`${url}missing.js`)).status).toBe(404);
});

test('serves nothing above the folder, and no hidden file', async () => {
  const { port } = new URL(await serve({ '.env': 'private', '.well-known/a.txt': '' }));
  const statusOf = (path) =>
    new Promise((resolve) =>
      httpGet({ host: '127.0.0.1', port, path }, (response) => resolve(response.resume().statusCode)),
    );
  const paths = [
    '/../outside.txt',
    '/..%2foutside.txt',
    '/%2e%2e/outside.txt',
    '/..%5coutside.txt',
    '/.env',
    '/%00',
  ];
  for (const path of paths) expect(await statusOf(path), path).toBe(404);
  expect(await statusOf('/%zz')).toBe(400);
  expect(await statusOf('/.well-known/a.txt')).toBe(200);
});

test('serves a range, and the whole file for one that it cannot', async () => {
  const url = `${await serve({ 'a.txt': '0123456789' })}a.txt`;
  expect(await textAt(url, { headers: { range: 'bytes=2-4' } })).toBe('234');
  expect(await textAt(url, { headers: { range: 'bytes=5-2' } })).toBe('0123456789');
});

test('serves under the path of `url`', async () => {
  const base = `http://localhost:${await freePort()}`;
  expect(await textAt(await serve({ 'index.html': 'home' }, { url: `${base}/docs` }))).toBe('home');
  expect((await get(base)).status).toBe(404);
});

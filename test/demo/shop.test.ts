import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';

const children = [];
const origins = {};

async function start(folder, env = {}) {
  const child = spawn(process.execPath, ['server.mjs'], {
    cwd: new URL(`../../scenarios/demo/${folder}/`, import.meta.url),
    env: { ...process.env, PORT: '0', DEMO_VARIANT: '', ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  children.push(child);
  const [output] = await Promise.race([once(child.stdout, 'data'), once(child, 'exit')]);
  const origin = /http:\S+/.exec(String(output))?.[0];
  if (!origin) throw new Error(`${folder} did not start: ${output}`);
  return origin;
}

/** A client that keeps its cookies and follows no redirect. */
function visitor(app) {
  const cookies = new Map();
  return async (path, init = {}) => {
    const headers = { cookie: [...cookies].map((pair) => pair.join('=')).join('; ') };
    const response = await fetch(origins[app] + path, { redirect: 'manual', headers, ...init });
    for (const line of response.headers.getSetCookie()) cookies.set(...line.split(';')[0].split('='));
    return {
      status: response.status,
      location: response.headers.get('location'),
      body: await response.text(),
    };
  };
}

const post = (value) => ({ method: 'POST', body: JSON.stringify(value) });
const login = (password) => ({
  method: 'POST',
  body: new URLSearchParams({ email: 'shopper@example.test', password }),
});
const ADDRESS = {
  email: 'shopper@example.test',
  street: '1 Harbour Lane',
  city: 'Northport',
  postcode: '10115',
};

beforeAll(async () => {
  [origins.legacy, origins.modern, origins.broken] = await Promise.all([
    start('legacy'),
    start('modern'),
    start('modern', { DEMO_VARIANT: 'broken' }),
  ]);
});

afterAll(() => children.forEach((child) => child.kill()));

describe.each(['legacy', 'modern'])('the %s shop', (app) => {
  test('serves every page of its sitemap, and all that those refer to', async () => {
    const visit = visitor(app);
    const paths = new Set(
      [...(await visit('/sitemap.xml')).body.matchAll(/<loc>http:\/\/[^/]+(.*?)<\/loc>/g)].map(
        ([, path]) => path,
      ),
    );
    expect(paths.size).toBe(14);
    for (const path of paths) {
      const { status, body } = await visit(path);
      expect(status, path).toBe(200);
      for (const [, linked] of body.matchAll(/(?:href|src)="(\/[^"]*)"/g)) paths.add(linked);
    }
  });

  test.each(['/nowhere', '/products/99', '/products?page=3', '/api/products/99', '/server.mjs'])(
    'answers 404 for %s',
    async (path) => {
      expect((await visitor(app)(path)).status).toBe(404);
    },
  );

  test('searches the catalogue, and keeps the search words as text', async () => {
    const visit = visitor(app);
    const { items } = JSON.parse((await visit('/api/products?q=PENDANT')).body);
    expect(items.map((item) => item.name)).toEqual(['Orbit', 'Tide']);
    expect((await visit('/products?q=<b>glow')).body).toMatch(/(&#60;|\\u003c)b(&#62;|>)glow/);
  });

  test('keeps a cart for each visitor, and empties it with the order', async () => {
    const visit = visitor(app);
    await visit('/api/cart', post({ productId: 1, quantity: 2 }));
    await visit('/api/cart', post({ productId: 4, quantity: 1 }));
    await visit('/api/cart/4', { method: 'DELETE' });
    expect((await visit('/checkout')).status).toBe(200);
    expect((await visitor(app)('/checkout')).location).toBe('/cart');

    const order = JSON.parse((await visit('/api/orders', post(ADDRESS))).body);
    expect(order).toEqual({ number: expect.stringMatching(/^\d{6}$/), totalCents: 17_800 });
    expect((await visit('/checkout/done')).body).toContain(order.number);
    expect((await visit('/api/orders', post(ADDRESS))).status).toBe(409);
  });

  test.each(['{', 'null', '{"productId":1,"quantity":0}'])('refuses the body %s', async (body) => {
    for (const path of ['/api/cart', '/api/orders']) {
      expect((await visitor(app)(path, { method: 'POST', body })).status, path).toBe(400);
    }
  });

  test('shows the account only between login and logout', async () => {
    const visit = visitor(app);
    expect((await visit('/login', login('wrong'))).location).toBe('/login?failed');
    expect((await visit('/account')).location).toBe('/login');
    await visit('/login', login('lamplight'));
    expect((await visit('/account')).body).toContain('shopper@example.test');
    await visit('/logout');
    expect((await visit('/api/account')).status).toBe(401);
  });
});

test('the port redirects the renamed page', async () => {
  expect(await visitor('modern')('/about.html')).toMatchObject({ status: 301, location: '/about-us' });
});

test.each([
  ['/styles/catalogue.css', '#4a2545'],
  ['/styles/article.css', 'min-width: 560px'],
  ['/pages/cart.js', 'window.tracker'],
  ['/products/1', '9800'],
  ['/api/products/2/stock', 'service is down'],
  ['/warranty', 'Page not found'],
])('only in the broken variant does %s hold "%s"', async (path, text) => {
  expect((await visitor('broken')(path)).body).toContain(text);
  expect((await visitor('modern')(path)).body).not.toContain(text);
});

test.each([
  ['/pages/products.js', "'Search')"],
  ['/pages/about.js', 'alt:'],
])('only in the broken variant does %s lack "%s"', async (path, text) => {
  expect((await visitor('broken')(path)).body).not.toContain(text);
  expect((await visitor('modern')(path)).body).toContain(text);
});

import { expect, test } from 'vitest';
import { chooseRoutes } from '../../src/model/perf/perf-routes.js';
import { formatRegistry } from '../../src/routes/registry.js';
import { load, refusal, TARGET } from '../scenario/project.js';
import { KB } from './support.js';

const perfOf = async (text, flags) => (await load(TARGET + text, { flags })).checks.perf;

test.each([
  ['', {}, false],
  ['', { perf: true }, true],
  ['', { only: 'perf' }, true],
  ['budgets: { js: 1mb }', {}, true],
  ['routes: [{ path: /, budgets: { js: 1mb } }]', {}, true],
  ['checks: { perf: { runs: 5 } }', {}, true],
  ['checks: { perf: false }\nbudgets: { js: 1mb }', {}, false],
  ['checks: { perf: false }', { perf: true }, true],
  ['budgets: { js: 1mb }', { skip: 'perf' }, false],
  ['budgets: { js: 1mb }', { only: 'a11y' }, false],
])('with %j and the flags %j, perf is on: %s', async (text, flags, isOn) => {
  const { checks } = await load(TARGET + text, { flags });
  expect([checks.enabled.includes('perf'), checks.perf !== undefined]).toEqual([isOn, isOn]);
});

test('the default is three runs, and one of Lighthouse', async () => {
  expect(await perfOf('checks: { perf: true }')).toEqual({
    runs: 3,
    routes: [],
    budgets: {},
    lighthouse: { runs: 1 },
  });
  expect((await perfOf('checks: { perf: { lighthouse: false } }')).lighthouse).toBeUndefined();
});

test.each([
  ['js: 500kb', { max: 500 * KB }],
  ['js: 500 KB', { max: 500 * KB }],
  ['js: 500KiB', { max: 500 * KB }],
  ['js: 1.5 MB', { max: 1.5 * KB * KB }],
  ['js: 900 bytes', { max: 900 }],
  ['js: 900', { max: 900 }],
  ['js: 0', { max: 0 }],
  ['lcp: 2.5s', { max: 2500 }],
  ['lcp: 2500', { max: 2500 }],
  ['lcp: { max: 800 ms, regress: 10% }', { max: 800, regress: 10 }],
  ['lcp: { regress: 10 }', { regress: 10 }],
  ['lcp: { max: false }', { max: false }],
  ['cls: .05', { max: 0.05 }],
  ['requests: false', { max: false, regress: false }],
])('reads the budget %s', async (text, budget) => {
  expect(Object.values((await perfOf(`budgets: { ${text} }`)).budgets)).toEqual([budget]);
});

test.each([
  ['budgets: { js: 2s }', 'is not a size such as 500kb'],
  ['budgets: { lcp: 20% }', 'is not a duration'],
  ['budgets: { lcp: 2.5 }', 'For seconds, add an s'],
  ['budgets: { cls: -1 }', 'is not a number'],
  ['budgets: { lpc: 1s }', '`lcp`'],
  ['budgets: { js: { regress: 5kb } }', 'is not a percentage'],
  ['checks: { perf: { runs: 0 } }', 'from 1 to 50'],
  ['routes: [/pricing]\nchecks: { perf: { routes: [/pricng] } }', '/pricing'],
])('refuses %j', async (text, words) => {
  expect(await refusal(load(TARGET + text))).toContain(words);
});

test('--perf and --skip perf are refused by name', async () => {
  expect(await refusal(load(TARGET, { flags: { perf: true, skip: 'perf' } }))).toContain(
    '--perf needs the perf check',
  );
});

test("a route's budgets survive the registry", async () => {
  const { routes } = await load(
    `${TARGET}routes: [{ path: /, budgets: { js: 1mb, lcp: { max: 2s, regress: false }, cls: false } }]`,
  );
  const registry = await formatRegistry(routes, { total: 1, origins: {}, dropped: [] }, []);
  await load(registry, {}, 'registry.yaml').catch(() => undefined);
  expect((await load(`${TARGET}routes: registry.yaml`)).routes[0].budgets).toEqual(routes[0].budgets);
});

const route = (path, more) => ({ path, priority: 'medium', ...more });
const chosen = (routes, globs = []) =>
  chooseRoutes(routes, globs).map((one) => [one.route.path, one.chosenAs]);

const MANY = [
  route('/'),
  route('/blog/first'),
  route('/blog/second'),
  route('/blog/third', { priority: 'high' }),
  route('/users/ann', { pattern: '/users/:name' }),
  route('/users/bob', { pattern: '/users/:name', priority: 'critical' }),
  route('/orders/1/items'),
  route('/orders/2/items'),
  route('/gone', { expect: { status: 404 } }),
];

test('of many routes it takes the critical ones and one of each template, and of few, all', () => {
  expect(chosen(MANY)).toEqual([
    ['/', 'the only route of its kind'],
    ['/blog/third', 'one of 3 routes like /blog/*'],
    ['/users/bob', 'a critical route'],
    ['/orders/1/items', 'one of 2 routes like /orders/*/items'],
  ]);
  expect(chosen(MANY.slice(0, 5))).toHaveLength(5);
  const flat = [...Array.from({ length: 200 }, (_, index) => route(`/${'a'.repeat(index + 1)}`)), route('/')];
  expect(chosen(flat)).toHaveLength(10);
  expect(chosen(flat).at(-1)[0]).toBe('/');
});

test('named routes are taken by path, glob or pattern, beside those with budgets', () => {
  const routes = [...MANY, route('/editor', { budgets: {} })];
  expect(chosen(routes, ['/blog/first/', '/orders/2/**', '/users/:name']).map(([path]) => path)).toEqual([
    '/blog/first',
    '/users/ann',
    '/users/bob',
    '/orders/2/items',
    '/editor',
  ]);
});

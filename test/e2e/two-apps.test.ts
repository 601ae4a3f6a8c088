import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { alarms, findingsOn, pageOf, rulesOf, runSites } from '../support/cli.js';
import { page, redirect, reply } from '../support/site.js';

const error = (text) =>
  `<script>console.error('${text} at ' + location.href + ' after ' + performance.now().toFixed(1))</script>`;
/** Each visit's error has a number of its own. */
const counting = (name, attempt) => (request, response) =>
  reply(200, page(`<script>console.error('${name} ${attempt++} failed')</script>`))(request, response);
const block = (colour, height, name = 'block') =>
  `<div class="${name}" style="height: ${height}px; background: ${colour}"></div>`;
const lines = Array.from(
  { length: 40 },
  (_, index) => `<p>Line ${index} of a long page that moves as a whole</p>`,
).join('');
const SIMILAR_ROUTES = ['/日本', '/中国', '/Case', '/case', '/a/b', '/a-b'];

/** Route: the source's page and the target's. */
const pairs = {
  '/': [page(), page()],
  '/old-error': [page(error('Old')), page(error('Old'))],
  '/new-error': [page(), page(error('New'))],
  '/fixed-error': [page(error('Fixed')), page()],
  '/counted-error': [counting('Poll', 10), counting('Poll', 50)],
  '/new-counted-error': [page(), counting('Upload', 10)],
  '/second-field': [
    page('<input class="a"><input aria-label="B">'),
    page('<div><input class="x1"><input class="x2"></div>'),
  ],
  '/lost-script': [page(), page('<script src="/gone.js"></script>')],
  '/both-broken': [reply(500, page()), reply(500, page())],
  '/only-new': [reply(404), page()],
  '/sent-home': [page(), redirect('/')],
  '/repainted': [page(block('#fff', 300)), page(block('#06c', 300))],
  '/faint': [page(block('#808080', 300)), page(block('#888888', 300))],
  '/pushed-down': [page(lines), page(`<div style="height: 40px"></div>${lines}`)],
  '/masked': [page(block('#c00', 300, 'ad')), page(block('#06c', 300, 'ad'))],
  '/relaxed': [page(block('#fff', 42)), page(block('#093', 42))],
  ...Object.fromEntries(
    SIMILAR_ROUTES.map((route) => [route, [page('', { title: route }), page('', { title: route })]]),
  ),
};
const side = (index) =>
  Object.fromEntries(Object.entries(pairs).map(([route, pages]) => [route, pages[index]]));

let run;
beforeAll(async () => {
  const own = { '/masked': { visual: { mask: ['.ad'] } }, '/relaxed': { visual: { threshold: 'relaxed' } } };
  const routes = [
    ...Object.keys(pairs).map((path) => ({ path, ...own[path] })),
    { path: '/about-us', source: '/about.html' },
  ];
  run = await runSites({
    source: { ...side(0), '/about.html': page() },
    target: { ...side(1), '/about-us': page() },
    routes,
  });
});

const changes = (route, check) =>
  findingsOn(run.report, route)
    .filter(({ rule }) => rule.startsWith(check))
    .map(({ change, severity }) => `${change} ${severity}`);
const visualOf = (route) => pageOf(run.report, route).measures.visual;

test('a fault is new, existing or fixed', () => {
  expect(changes('/new-error', 'console')).toEqual(['new block']);
  expect(changes('/old-error', 'console')).toEqual(['existing info']);
  expect(changes('/counted-error', 'console')).toEqual(['existing info']);
  expect(changes('/new-counted-error', 'console')).toEqual(['new block']);
  expect(changes('/fixed-error', 'console')).toEqual(['fixed info']);
  expect(changes('/second-field', 'a11y/label')).toEqual(['new block', 'existing info']);
  expect(changes('/lost-script', 'network/404')).toEqual(['new warn']);
});

test('the same error page on both apps is no pass', () => {
  expect(alarms(run.report, '/both-broken')).toMatchObject([
    { rule: 'load/server-error', severity: 'block' },
  ]);
  expect(run.report.unchecked.flatMap(({ places }) => places.map(({ route }) => route))).toContain(
    '/both-broken',
  );
});

test('a page that the source lacks, or that ends elsewhere, is said to', () => {
  expect(rulesOf(alarms(run.report, '/only-new'))).toEqual(['load/no-reference']);
  expect(rulesOf(alarms(run.report, '/sent-home'))).toEqual(['load/other-route']);
});

test('a changed share over the threshold blocks, with a picture of the difference', () => {
  expect(alarms(run.report, '/repainted').map(({ severity }) => severity)).toContain('block');
  expect(visualOf('/repainted')).toMatchObject({
    changedPixels: 784 * 300,
    changedPercent: 49,
    thresholdPercent: 5,
  });
  expect(existsSync(join(run.dir, pageOf(run.report, '/repainted').screenshots.diff.path))).toBe(true);
});

test('the tolerance, a mask and a route’s own threshold each apply', () => {
  expect(visualOf('/faint').changedPixels).toBe(0);
  expect(visualOf('/masked').changedPixels).toBe(0);
  expect(alarms(run.report, '/masked')).toEqual([]);
  expect(visualOf('/relaxed').changedPercent).toBeGreaterThan(5);
  expect(alarms(run.report, '/relaxed').map(({ severity }) => severity)).not.toContain('block');
});

test('content that only moved down is left out of the gated share', () => {
  expect(visualOf('/pushed-down').changedPercent).toBe(0);
  expect(visualOf('/pushed-down').rawPercent).toBeGreaterThan(3);
});

test('equal and renamed pages are clean, and routes that look alike keep their own files and spelling', () => {
  for (const route of ['/', '/about-us', ...SIMILAR_ROUTES]) expect(alarms(run.report, route)).toEqual([]);
  const files = SIMILAR_ROUTES.map((route) =>
    pageOf(run.report, route).screenshots.target.path.toLowerCase(),
  );
  expect(new Set(files).size).toBe(SIMILAR_ROUTES.length);
  expect(SIMILAR_ROUTES.map((route) => pageOf(run.report, route).title)).toEqual(SIMILAR_ROUTES);
});

test('with `gate.only: all` an existing fault blocks too', async () => {
  const site = { '/': pairs['/old-error'][0] };
  const { code, report } = await runSites({
    source: site,
    target: site,
    routes: ['/'],
    gate: { only: 'all' },
  });
  expect(code).toBe(1);
  expect(alarms(report)).toMatchObject([{ rule: 'console/error', change: 'existing' }]);
});

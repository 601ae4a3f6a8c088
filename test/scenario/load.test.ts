import { join } from 'node:path';
import { CORE_SCHEMA, load as parseYaml, mergeTag } from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { defaultWorkers } from '../../src/scenario/sections/limits.js';
import { cwd, editorAccepts, load, TARGET } from './project.js';

const app = { spa: false, install: false, env: {}, reuse: false, remote: false, insecure: false };

it('gives the smallest scenario every default', async () => {
  expect(await load(TARGET)).toMatchObject({
    name: 'uiv',
    file: join(cwd, 'uiv.yaml'),
    target: { ...app, url: 'http://localhost:3000/' },
    routes: [],
    routeFilter: [],
    viewports: [
      { width: 1280, height: 720 },
      { width: 375, height: 667 },
    ],
    browsers: [{ name: 'chromium' }],
    headless: true,
    emulate: {},
    network: { thirdParty: 'allow', block: [], mock: [] },
    checks: {
      enabled: [
        'load',
        'console',
        'network',
        'layout',
        'a11y',
        'visual',
        'content',
        'links',
        'forms',
        'requests',
        'state',
        'headers',
        'pointer',
        'keyboard',
        'media',
      ],
      visual: { thresholdPercent: 5, tolerance: 10, fullPage: true, mask: [] },
      a11y: { level: 'AA', bestPractices: true, skipRules: [], exclude: [] },
      content: { text: 'exact' },
      requests: { match: 'relaxed', include: [], exclude: [] },
    },
    gate: { failOn: 'block', only: 'new', allowInconclusive: false },
    timeouts: { startMs: 60_000, navigationMs: 30_000, stepMs: 10_000, jobMs: 120_000 },
    workers: defaultWorkers(),
    retries: 1,
    report: { dir: join(cwd, '.uiv'), formats: ['html', 'markdown', 'json', 'junit'] },
  });
});

it('takes two workers for each core, up to eight', () => {
  expect([1, 2, 4, 64].map((cores) => defaultWorkers(cores))).toEqual([2, 4, 8, 8]);
});

const TOUR = `version: 1
name: Café, CRA to Next
source: { static: ../dist, spa: true, port: 3000 }
target:
  dir: ../app
  framework: next
  install: true
  build: pnpm build
  start: pnpm start --port {port}
  env: { API_MODE: fixtures, VERSION: 1.10, DEBUG: true, EMPTY: "" }
  ready: /api/health
routes:
  - /
  - { path: "/products/:id", source: "/item.php/:id", params: { id: [1, 007] }, priority: critical }
  - { path: /gone, expect: { status: 404, title: Gone, text: [Sorry], visible: [main] } }
  - { path: /news, waitFor: .feed, visual: { threshold: relaxed, mask: [.ticker] } }
viewports: [desktop, 375x667]
browsers: [{ name: chromium, executablePath: ../bin/chrome }]
emulate: { colorScheme: dark, locale: en-GB, timezone: UTC, clock: "2026-01-05T10:00:00Z" }
network:
  thirdParty: block
  block: ["**/ads/**"]
  mock:
    - { url: "**/api/rates", json: { eur: 1.1, id: "7", none: null } }
    - { url: /ping, method: POST, status: 201, headers: { X-Count: 2 }, body: pong }
checks:
  console: false
  visual: { threshold: 2.5%, tolerance: 0, fullPage: false, mask: [.avatar] }
  a11y: { level: AAA, bestPractices: false, minScore: 80, skipRules: [region], exclude: [.chat] }
gate: { failOn: warn, only: all }
timeouts: { start: 2.5s, navigation: 500, step: 750ms, job: 2m, run: 1h }
workers: 3
retries: 0
report: { dir: out, formats: [json] }
`;

it('reads every key, with paths from the folder of the file', async () => {
  expect(editorAccepts(parseYaml(TOUR))).toBe(true);
  expect(await load(TOUR, {}, 'scenarios/tour.yaml')).toMatchObject({
    name: 'Café, CRA to Next',
    file: join(cwd, 'scenarios/tour.yaml'),
    source: { ...app, static: join(cwd, 'dist'), spa: true, port: 3000 },
    target: {
      ...app,
      dir: join(cwd, 'app'),
      framework: 'next',
      install: true,
      build: 'pnpm build',
      start: 'pnpm start --port {port}',
      env: { API_MODE: 'fixtures', VERSION: '1.10', DEBUG: 'true', EMPTY: '' },
      ready: '/api/health',
    },
    routes: [
      { path: '/', priority: 'medium' },
      { path: '/products/1', sourcePath: '/item.php/1', priority: 'critical' },
      { path: '/products/007', sourcePath: '/item.php/007', priority: 'critical' },
      {
        path: '/gone',
        priority: 'medium',
        expect: { status: 404, title: 'Gone', text: ['Sorry'], visible: ['main'] },
      },
      {
        path: '/news',
        priority: 'medium',
        waitFor: '.feed',
        visual: { thresholdPercent: 10, mask: ['.ticker'] },
      },
    ],
    routeFilter: [],
    viewports: [
      { width: 1920, height: 1080 },
      { width: 375, height: 667 },
    ],
    browsers: [{ name: 'chromium', executablePath: join(cwd, 'bin/chrome') }],
    headless: true,
    emulate: { colorScheme: 'dark', locale: 'en-GB', timezone: 'UTC', clockMs: Date.UTC(2026, 0, 5, 10) },
    network: {
      thirdParty: 'block',
      block: ['**/ads/**'],
      mock: [
        {
          url: '**/api/rates',
          status: 200,
          headers: { 'content-type': 'application/json' },
          body: '{"eur":1.1,"id":"7","none":null}',
        },
        { url: '/ping', method: 'POST', status: 201, headers: { 'x-count': '2' }, body: 'pong' },
      ],
    },
    checks: {
      enabled: [
        'load',
        'network',
        'layout',
        'a11y',
        'visual',
        'content',
        'links',
        'forms',
        'requests',
        'state',
        'headers',
        'pointer',
        'keyboard',
        'media',
        'explore',
      ],
      visual: { thresholdPercent: 2.5, tolerance: 0, fullPage: false, mask: ['.avatar'] },
      a11y: { level: 'AAA', bestPractices: false, minScore: 80, skipRules: ['region'], exclude: ['.chat'] },
    },
    gate: { failOn: 'warn', only: 'all', allowInconclusive: false },
    timeouts: { startMs: 2500, navigationMs: 500, stepMs: 750, jobMs: 120_000, runMs: 3_600_000 },
    workers: 3,
    retries: 0,
    report: { dir: join(cwd, 'scenarios/out'), formats: ['json'] },
  });
});

describe('however the file is saved', () => {
  const text = `name: Café 日本\n${TARGET}routes:\n  - /a\n  - path: /b\n    expect:\n      text: |\n        one\n        two\n`;
  it.each([
    ['a byte order mark', `\ufeff${text}`],
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['CR', text.replaceAll('\n', '\r')],
    ['UTF-16 LE', Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['UTF-16 BE', Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
    ['no last newline', text.trimEnd()],
    ['document markers', `%YAML 1.2\n---\n${text}...\n`],
    ['a closing ---', `---\n${text}---\n`],
    ['JSON', JSON.stringify(parseYaml(text))],
    ['JSON indented with tabs', JSON.stringify(parseYaml(text), null, '\t')],
  ])('%s gives the same scenario', async (_, content) => {
    expect(await load(content)).toEqual(await load(text));
  });
});

describe('loose spellings, which editors accept too', () => {
  it.each([
    ['target: localhost:3000', 'target: { url: "http://localhost:3000/" }'],
    ['target: " HTTP://LocalHost:3000 "', TARGET],
    ['target: "[::1]:3000"', 'target: http://[::1]:3000'],
    ['target: shop.test/base', 'target: http://shop.test/base'],
    ['target: { url: example.com, remote: true }', 'target: { url: "https://example.com", remote: true }'],
    [
      'target: { dir: .\\app, framework: Next, port: "3000", ready: up }',
      'target: { dir: app, framework: next, port: 3000, ready: /up }',
    ],
    [
      'viewports: [Desktop, 1280 x 720, 375×667, Mobile Small]',
      'viewports: [1920x1080, 1280x720, 375x667, 320x568]',
    ],
    ['viewports: { width: 800, height: 600 }', 'viewports: [800x600]'],
    ['viewports: [laptop, 1366X768, tablet, mobile]', 'viewports: [1366x768, 768x1024, 375x812]'],
    ['routes: about', 'routes: [{ path: /about }]'],
    ['routes: [./a, "#/b", 404, " /c "]', 'routes: [/a, "/#/b", /404, /c]'],
    [
      'routes: { path: /a, expect: 404, visual: Loose, priority: HIGH }',
      'routes: [{ path: /a, expect: { status: 404 }, visual: { threshold: 20 }, priority: high }]',
    ],
    [
      'routes: { path: /a, expect: { text: 1.10, visible: h1 } }',
      'routes: [{ path: /a, expect: { text: ["1.10"], visible: [h1] } }]',
    ],
    ['browsers: [Chromium, chromium]', 'browsers: chromium'],
    [
      'checks: { visual: 2.5 %, a11y: aaa, layout: FALSE }',
      'checks: { visual: { threshold: 2.5 }, a11y: { level: AAA }, layout: { enabled: false } }',
    ],
    ['checks: { visual: 2.5E+00 }\nworkers: 1e1', 'checks: { visual: 2.5 }\nworkers: 10'],
    ['checks: { visual: 1 }', 'checks: { visual: strict }'],
    ['checks: { visual: true, load: true }', ''],
    [
      'timeouts: { start: 2 MIN, job: 30 seconds, step: .5s }',
      'timeouts: { start: 120000, job: 30000, step: 500 }',
    ],
    [
      'emulate: { locale: en_gb, timezone: europe/berlin, clock: 2026-01-05 11:00+01:00 }',
      'emulate: { locale: en-GB, timezone: Europe/Berlin, clock: "2026-01-05T10:00:00Z" }',
    ],
    ['emulate: { clock: 2026-01-05 }', 'emulate: { clock: "2026-01-05T00:00:00Z" }'],
    ['gate: Warn', 'gate: { failOn: warn }'],
    ['report: out', 'report: { dir: out }'],
    ['report: [HTML, html]', 'report: { formats: html }'],
    [
      'x-a: &a { dir: app, port: 1 }\nsource: *a\ntarget: { port: 2, <<: *a }',
      'source: { dir: app, port: 1 }\ntarget: { dir: app, port: 2 }',
    ],
    [
      'x-a: [&a { job: 1s }, &b { job: 2s, step: 2s }]\ntimeouts: { <<: [*a, *b] }',
      'timeouts: { job: 1s, step: 2s }',
    ],
  ])('%s', async (loose, plain) => {
    const whole = (text: string) => (text.includes('target:') ? text : TARGET + text);
    expect(await load(whole(loose))).toEqual(await load(whole(plain)));
    expect(editorAccepts(parseYaml(whole(loose), { schema: CORE_SCHEMA.withTags(mergeTag) }))).toBe(true);
  });
});

describe('where an app runs', () => {
  const here = join(cwd, 'scenarios');
  it.each([
    ['{ url: localhost:3000 }', undefined, undefined],
    ['{ url: localhost:3000, port: 3000 }', undefined, undefined],
    ['{ url: localhost:3000, start: serve }', here, undefined],
    ['{ url: localhost:3000, dir: ../app }', join(cwd, 'app'), undefined],
    ['{ port: 3000 }', here, undefined],
    ['{ framework: vite }', here, undefined],
    ['{ install: true }', here, undefined],
    ['{ static: ../dist, port: 3000 }', undefined, join(cwd, 'dist')],
    ['{ static: later, build: make }', here, join(here, 'later')],
    ['{ static: ../app/later, build: make, dir: ../app }', join(cwd, 'app'), join(cwd, 'app/later')],
  ])('%s', async (text, dir, served) => {
    const { target } = await load(`target: ${text}`, {}, 'scenarios/app.yaml');
    expect([target.dir, target.static]).toEqual([dir, served]);
  });
});

describe('routes', () => {
  const routesOf = async (text: string) => (await load(`${TARGET}routes: ${text}`)).routes;

  it('has one for each combination of parameters', async () => {
    const routes = await routesOf(
      '{ path: "/[[lang]]/$kind/[...slug]", params: { lang: ["", de], kind: a, slug: [x/y, z] } }',
    );
    expect(routes.map(({ path }) => path)).toEqual(['/a/x/y', '/a/z', '/de/a/x/y', '/de/a/z']);
  });

  it('makes one of a repeated page, with the settings of each entry', async () => {
    expect(
      await routesOf('[/é, a, { path: /%C3%A9, priority: low }, /a, { path: /a, waitFor: h1 }]'),
    ).toEqual([
      { path: '/é', priority: 'low' },
      { path: '/a', priority: 'medium', waitFor: 'h1' },
    ]);
  });

  it('keeps apart those that differ in case, last slash, query or fragment', async () => {
    expect(await routesOf('[/a, /A, /a/, /a?b, "/a#/b"]')).toHaveLength(5);
  });
});

describe('environment variables', () => {
  it('fill in text, and defaults where they are unset or empty', async () => {
    const text = 'target: http://${HOST}:${PORT:-3000}/${BASE:-${OTHER:-shop}}\nname: $${KEPT} $5';
    const { target, name } = await load(text, { env: { HOST: 'a.test', PORT: '' } });
    expect([target.url, name]).toEqual(['http://a.test:3000/shop', '${KEPT} $5']);
  });

  it('are numbers and booleans where the key wants one', async () => {
    const text =
      'target: { port: "${N}", install: "${ON}", env: { A: "${N}" } }\nchecks: { visual: "${OFF}", layout: "${ZERO}" }';
    const { target, checks } = await load(text, { env: { N: '42', ON: 'true', OFF: 'False', ZERO: '0' } });
    expect(target).toMatchObject({ port: 42, install: true, env: { A: '42' } });
    expect(checks.enabled.slice(0, 5)).toEqual(['load', 'console', 'network', 'a11y', 'content']);
    expect(editorAccepts(parseYaml(text))).toBe(true);
  });

  it('never add structure, and are not expanded twice', async () => {
    const value = 'x\nworkers: 63 # [a, *b] ${OTHER} $&';
    const scenario = await load(`${TARGET}name: \${V}`, { env: { V: value } });
    expect([scenario.name, scenario.workers]).toEqual([value, defaultWorkers()]);
  });
});

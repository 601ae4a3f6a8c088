import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { init } from '../../src/init/init.js';
import { loadScenario } from '../../src/scenario/load.js';
import { urlMatcher } from '../../src/url/url-glob.js';
import { project } from '../support/no-browser.js';

/** The scenario as it was written, once it has proved valid. */
async function convert(from, content, { files = {}, ...options } = {}) {
  const dir = project({ [from]: content, ...files });
  const said = (await init(dir, { from, ...options })).join('\n');
  await loadScenario('uiv.yaml', { cwd: dir, env: {} });
  return { said, ...load(readFileSync(join(dir, 'uiv.yaml'), 'utf8')) };
}

const LOCAL = 'http://localhost:3000';

test('backstop.json gives two apps, routes with masks, and flows', async () => {
  const scenario = await convert('backstop.json', {
    viewports: [{ label: 'phone', width: 320, height: 480 }, { width: 'wide' }],
    scenarioDefaults: { hideSelectors: ['.ad'] },
    scenarios: [
      { url: `${LOCAL}/`, referenceUrl: 'https://example.org/index.php', readySelector: 'main', delay: 500 },
      { url: `${LOCAL}/`, removeSelectors: ['.clock'], clickSelector: '' },
      { url: `${LOCAL}/:odd/[1]`, misMatchThreshold: 2, selectors: ['viewport'], hideSelectors: [] },
      {
        label: 'Menu',
        url: `${LOCAL}/`,
        keyPressSelectors: [{ selector: '#q', keyPress: 'tea' }],
        clickSelector: '#go',
        postInteractionWait: '.hit',
      },
      { url: 'https://elsewhere.example/' },
    ],
    onReadyScript: 'ready.js',
  });
  expect(scenario).toMatchObject({
    source: { url: 'https://example.org', remote: true },
    target: LOCAL,
    viewports: ['320x480'],
    checks: { visual: { threshold: '0.1%' } },
    routes: [
      { path: '/', source: '/index.php', waitFor: 'main', visual: { mask: ['.ad', '.clock'] } },
      { path: '/%3Aodd/%5B1%5D', visual: { threshold: '2%', fullPage: false } },
    ],
  });
  expect(scenario.flows.Menu.steps).toEqual([
    { goto: '/' },
    { fill: '#q', with: 'tea' },
    { click: '#go' },
    { waitFor: '.hit' },
    { snapshot: 'end' },
  ]);
  for (const left of [
    'viewports[1]',
    'scenarios[].delay',
    'onReadyScript',
    'elsewhere.example/" is on another site',
  ])
    expect(scenario.said).toContain(left);
});

test('a backstop.json of local files gives a static folder and a baseline', async () => {
  expect(await convert('backstop.json', { scenarios: [{ url: 'index.html?a=1' }] })).toMatchObject({
    target: { static: '.' },
    baseline: './baselines',
    routes: ['/index.html?a=1'],
  });
});

test('.pa11yci gives the level, the ignored rules, and its actions as flows', async () => {
  const actions = [
    'set field #to to a to b',
    'check field #ok',
    'click element .go',
    'wait for path to be /done',
    'wait for element .spin to be hidden',
    'wait for .a to emit load',
  ];
  const scenario = await convert('.pa11yci', {
    defaults: {
      standard: 'WCAG2AAA',
      hideElements: '.ad, .map',
      headers: { 'X-Preview': '1' },
      ignore: [
        'notice',
        'region',
        'WCAG2AA.Principle1.Guideline1_4.1_4_3.G18.Fail',
        'WCAG2AA.Principle3.Guideline3_2.3_2_2.H32.2',
      ],
    },
    urls: [
      'localhost:3000/a',
      { url: `${LOCAL}/b`, ignore: ['label'] },
      { url: `${LOCAL}/c`, actions, viewport: { width: 320, height: 480 } },
      `${LOCAL}/**`,
    ],
  });
  expect(scenario).toMatchObject({
    routes: ['/a', '/b'],
    viewports: ['1280x1024'],
    as: 'visitor',
    checks: { a11y: { level: 'AAA', skipRules: ['region', 'color-contrast'], exclude: ['.ad, .map'] } },
    rules: [{ rule: 'a11y/label', route: '/b' }],
  });
  expect(scenario.flows['/c']).toEqual({
    viewports: '320x480',
    steps: [
      { goto: '/c' },
      { fill: '#to', with: 'a to b' },
      { check: '#ok' },
      { click: '.go' },
      { expect: { url: '/done' } },
      { expect: { hidden: '.spin' } },
      { snapshot: 'end' },
    ],
  });
  for (const left of ['H32.2', 'to emit load', 'is a glob']) expect(scenario.said).toContain(left);
});

test('lighthouserc gives budgets, for all routes and for some, and scores', async () => {
  const rc = `ci:
  collect:
    url: [${LOCAL}/, ${LOCAL}/blog/a]
    startServerCommand: npm start
    numberOfRuns: 5
    settings: { preset: desktop, budgetPath: budget.json, blockedUrlPatterns: ['*ads.example*'] }
  assert:
    assertions:
      categories:performance: [warn, { minScore: 0.85 }]
      largest-contentful-paint: [error, { maxNumericValue: 2000 }]
      resource-summary:script:size: [error, { maxNumericValue: 204800 }]
      color-contrast: off
      speed-index: [error, { minScore: 0.8 }]`;
  const budget = [
    {
      path: '/blog',
      resourceCounts: [
        { resourceType: 'total', budget: 20 },
        { resourceType: 'font', budget: 1 },
      ],
    },
  ];
  const scenario = await convert('lighthouserc.yml', rc, { files: { 'budget.json': budget } });
  expect(scenario).toMatchObject({
    target: { url: LOCAL, start: 'npm start' },
    routes: ['/', { path: '/blog/a', budgets: { requests: 20 } }],
    viewports: ['1350x940'],
    budgets: { lcp: '2000ms', js: '200kb' },
    checks: { perf: { runs: 5, lighthouse: { minScore: 85 } }, a11y: { skipRules: ['color-contrast'] } },
    rules: [{ rule: 'perf/lighthouse-score', severity: 'warn' }],
  });
  expect(urlMatcher(scenario.network.block, LOCAL)('https://cdn.ads.example/a/b.js?c')).toBe(true);
  for (const left of ['assertions.speed-index', 'resourceCounts.font']) expect(scenario.said).toContain(left);
});

test('settings that name no app get the detected one', async () => {
  const budgets = [{ resourceSizes: [{ resourceType: 'script', budget: 1 }] }];
  expect(await convert('budgets.json', budgets, { files: { 'index.html': '<h1>Hi</h1>' } })).toMatchObject({
    target: { static: '.' },
    budgets: { js: '1kb' },
  });
});

test('a recording gives a flow, and lists the steps that it leaves out', async () => {
  const key = (type, key) => ({ type, key });
  const { flows, said } = await convert('a.json', {
    title: 'Buy',
    steps: [
      { type: 'navigate', url: 'chrome://new-tab-page/' },
      { type: 'navigate', url: `${LOCAL}/shop` },
      {
        type: 'click',
        selectors: [['aria/Open', 'aria/[role="generic"]'], ['div > span'], ['xpath//html/body/button/span']],
      },
      { type: 'change', value: 'Ada', selectors: [['aria/Name'], ['#\\:r4\\:']] },
      { type: 'doubleClick', selectors: [['my-app', "[data-testid='row']"]] },
      key('keyDown', 'Shift'),
      key('keyDown', 'Tab'),
      key('keyUp', 'Tab'),
      key('keyUp', 'Shift'),
      key('keyUp', 'a'),
      { ...key('keyDown', 'Enter'), assertedEvents: [{ type: 'navigation', url: `${LOCAL}/orders/17?new` }] },
      { type: 'waitForElement', selectors: ['.spinner'], visible: false },
      { type: 'click', button: 'secondary', selectors: ['p'] },
      { type: 'click', selectors: ['main > canvas'], offsetX: 40.2, offsetY: 20 },
      { type: 'waitForElement', selectors: ['li'], operator: '==', count: 3 },
      { type: 'waitForElement', selectors: ['#ok'], properties: { checked: true } },
    ],
  });
  expect(flows.Buy).toEqual([
    { goto: '/shop' },
    { click: { button: 'Open' } },
    { fill: { label: 'Name' }, with: 'Ada' },
    { dblclick: { testid: 'row' } },
    { press: 'Shift+Tab' },
    { press: 'Enter' },
    { expect: { url: '/orders/*' } },
    { expect: { hidden: '.spinner' } },
    { click: 'main > canvas', at: { x: 40, y: 20 } },
    { expect: { count: 3, of: 'li' } },
    { expect: { checked: true, of: '#ok' } },
    { snapshot: 'end' },
  ]);
  expect(said).toContain('steps[12] (click): it presses the secondary button');
});

test('a JavaScript file runs only with --yes', async () => {
  const script = `require('fs').writeFileSync(__dirname + '/ran', ''); module.exports = { urls: ['${LOCAL}/a'] };`;
  const dir = project({ 'pa11y.cjs': script });
  await expect(init(dir, { from: 'pa11y.cjs' })).rejects.toThrow(/is JavaScript/);
  expect(existsSync(join(dir, 'ran'))).toBe(false);
  expect((await convert('pa11y.cjs', script, { yes: true })).routes).toEqual(['/a']);
});

test('broken JSON is refused at its line, and nothing is written', async () => {
  const dir = project({ '.pa11yci': '{\n"urls": [],\n// none yet\n}' });
  await expect(init(dir, { from: '.pa11yci' })).rejects.toThrow('.pa11yci:3 is not valid JSON');
  expect(existsSync(join(dir, 'uiv.yaml'))).toBe(false);
});

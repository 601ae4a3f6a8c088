import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { renderHtml } from '../../src/report/html.js';
import { writeReports } from '../../src/report/write.js';
import { openRunFolder } from '../../src/store/run-folder.js';
import { alarms, runScenario } from '../support/cli.js';
import { launchChromium } from '../../scripts/launch-chromium.mjs';
import {
  AWKWARD_TEXT,
  UNSAFE_CHARACTER,
  desktop,
  mobile,
  finding,
  fullReport,
  page,
  report,
  reportOf,
  settings,
} from './reports.js';

const dir = mkdtempSync(join(tmpdir(), 'uiv-html-'));
const folderUrl = `${pathToFileURL(dir).href}/`;
let folder;
let browser;
let tab;
let requests;

beforeAll(async () => {
  folder = await openRunFolder(dir);
  const png = await sharp({ create: { width: 1280, height: 1600, channels: 3, background: '#36c' } })
    .png()
    .toBuffer();
  for (const side of ['source', 'target', 'diff']) await folder.write(`screenshots/${side}/pricing.png`, png);
  browser = await launchChromium();
  tab = await browser.newPage();
  tab.on('request', (request) => requests.push(request.url()));
});

afterAll(async () => {
  await browser?.close();
  await folder?.close();
  rmSync(dir, { recursive: true, force: true });
});

async function open(value, { width = 1280, scheme = 'light', script = true, hash = '' } = {}) {
  await writeReports(value, settings({ formats: ['html'] }), folder);
  requests = [];
  await tab.setViewport({ width, height: 720 });
  await tab.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: scheme }]);
  await tab.setJavaScriptEnabled(script);
  await tab.goto('about:blank');
  await tab.goto(`${folderUrl}report.html${hash}`);
}

const texts = (selector) => tab.$$eval(selector, (all) => all.map((one) => one.textContent.trim()));
const outside = (urls) => urls.filter((url) => !url.startsWith(folderUrl) && !/^(data|about):/.test(url));
const scrollsSideways = () => tab.evaluate('document.documentElement.scrollWidth > innerWidth');

const shown = (selector, read = 'id') =>
  tab.$$eval(
    selector,
    (all, key) => all.filter((one) => one.checkVisibility()).map((one) => one.getAttribute(key)),
    read,
  );
const boxOf = (selector) => tab.$eval(selector, (one) => one.getBoundingClientRect().toJSON());
const styleOf = (selector, name) => tab.$eval(selector, (one, key) => getComputedStyle(one)[key], name);

const isOnScreen = (selector) => boxOf(selector).then(({ top }) => top >= 0 && top < 720);

const searchFor = (words) =>
  tab.$eval(
    '[name=search]',
    (field, value) => {
      field.value = value;
      field.dispatchEvent(new Event('input', { bubbles: true }));
    },
    words,
  );

async function choose(name, label) {
  const options = await tab.$$eval(`[name=${name}] option`, (all) => all.map((one) => [one.text, one.value]));
  await tab.select(`select[name=${name}]`, new Map(options).get(label));
}

describe('report.html', () => {
  it('shows the verdict, what to do, the evidence and what went unchecked, with no script', async () => {
    await open(report(), { script: false });
    expect(await texts('h1')).toEqual(['Shop, CRA to Next Failed']);
    expect((await texts('.steps a'))[0]).toBe('Fix the script errors');
    expect(await texts('.finding h4')).toEqual(report().findings.map(({ message }) => message));
    expect(await texts('.page .name bdi')).toEqual(['/pricing', '/製品', '/about', '/']);
    expect(await texts('.change')).toEqual(['margin-top 16px → 40px']);
    expect(await shown('button, select, input')).toEqual([]);
    expect(await shown('.viewer figure', 'data-side')).toEqual(['source', 'target', 'diff']);
    const [main] = await texts('main');
    for (const text of [
      'Turned off by --skip',
      'at renderCart',
      'Set by h1 in /site.css:12',
      'uiv approve --finding f3',
      'down from 96',
      'time limit',
      '<0.01% changed',
      'No pixels differ',
      'logs/target.log',
    ]) {
      expect(main).toContain(text);
    }
  });

  it('outlines the element where it stands in the picture, at any width', async () => {
    for (const width of [1280, 375]) {
      await open(report(), { width });
      const [crop, image, mark] = await Promise.all(
        ['.crop', 'img', '.mark'].map((part) => boxOf(`#finding-f2 [data-side=target] ${part}`)),
      );
      const scale = image.width / 1280;
      const inPicture = [mark.x - image.x, mark.y - image.y, mark.width, mark.height, image.height];
      expect(inPicture.map((pixels) => Math.round(pixels / scale))).toEqual([40, 200, 300, 48, 1600]);
      expect([
        mark.x > crop.x,
        mark.y > crop.y,
        mark.right < crop.right,
        mark.bottom < crop.bottom,
      ]).not.toContain(false);
    }
  });

  it('compares a page in four views, by keyboard and by pointer', async () => {
    await open(report());
    const panel = (side) => `.page[open] [data-side=${side}] .shot`;
    const view = async (name) => {
      await tab.focus(`button[data-view=${name}]`);
      await tab.keyboard.press('Enter');
      expect(await shown('[aria-pressed=true]', 'data-view')).toEqual([name]);
      const boxes = await Promise.all(['source', 'target', 'diff'].map((side) => boxOf(panel(side))));
      return boxes.filter(({ width }) => width > 0).map(({ x }) => Math.round(x));
    };
    expect(new Set(await view('three')).size).toBe(3);
    expect(new Set(await view('side')).size).toBe(2);

    const [left, ...others] = await view('overlay');
    expect(others).toEqual([left]);
    await tab.focus('[type=range]');
    await tab.keyboard.press('ArrowLeft');
    expect(await styleOf(panel('source'), 'opacity')).toBe('0.49');

    expect(await view('slider')).toEqual([left, left]);
    await tab.$eval('.page[open] .stage', (stage) => stage.scrollIntoView());
    const { x, y, width } = await boxOf(panel('source'));
    await tab.mouse.click(x + width / 4, y + 50);
    expect(await styleOf(panel('source'), 'clipPath')).toBe('inset(0px 75% 0px 0px)');
    expect(await styleOf(panel('source'), 'opacity')).toBe('1');

    expect(await shown('.page .mark')).toHaveLength(2);
    await tab.click('.controls [type=checkbox]');
    expect(await shown('.page .mark')).toEqual([]);
    expect(requests).toContain(`${folderUrl}screenshots/diff/pricing.png`);
    expect(outside(requests)).toEqual([]);
  });

  it.each([
    [{ status: 'Warnings' }, ['finding-f3', 'page-2']],
    [{ status: 'Passed' }, ['page-1']],
    [{ status: 'Already there' }, ['finding-f4', 'page-2']],
    [{ check: 'Script errors' }, ['finding-f1', 'page-2', 'page-3']],
    [{ viewport: '375x667' }, ['finding-f1', 'page-3', 'page-4']],
    [{ route: '/about' }, ['page-4']],
    [{ route: '/pricing', viewport: '375x667' }, []],
  ])('filters by %j', async (filter, ids) => {
    await open(report());
    for (const [name, label] of Object.entries(filter)) await choose(name, label);
    expect(await shown('.item')).toEqual(ids);
    expect(await shown('.no-match')).toHaveLength(2 - new Set(ids.map((id) => id[0])).size);
  });

  it('searches from the keyboard, and lifts a filter that hides the target of a link', async () => {
    await open(report());
    await tab.keyboard.type('/RENDERCART typeerror');
    expect(await shown('.item')).toEqual(['finding-f1']);
    expect(await texts('output')).toEqual(['1 of 4 findings, 0 of 4 pages']);
    await tab.click('#finding-f1 .chips li:last-child a');
    expect(await shown('.page[open]')).toEqual(['page-2', 'page-3']);
    await tab.click('.checks [data-check=a11y]');
    expect(await shown('.finding')).toEqual(['finding-f2']);
    await tab.click('#filters button');
    expect(await shown('.item')).toHaveLength(8);
  });

  it('names a CSS rule and its file once on a card', async () => {
    const details = { cssRule: '.Hero', location: '/styles/site.css:3' };
    await open(
      report({ findings: [finding({ message: 'h1: red → blue (.Hero, site.css:3); 9%', details })] }),
    );
    expect(await texts('.finding h4, .origin')).toEqual([
      'h1: red → blue; 9%',
      'Set by .Hero in /styles/site.css:3',
    ]);
  });

  it('counts pages and requests in the bar, as the pass rate does', async () => {
    const request = { method: 'GET', route: '/a', kind: 'listed', status: 'checked' };
    const sent = [request, { ...request, worst: 'block' }, { ...request, status: 'unchecked' }];
    await open(report({ pages: [page()], requests: sent }));
    expect((await texts('.tally p'))[0]).toContain('over 1 page and 2 requests');
    expect(await texts('.legend span')).toEqual(['1 failed', '2 clean']);
  });

  it('lists the most frequent errors, and the links that it did not follow, as text', async () => {
    const top = [
      { message: 'Uncaught <b>', count: 9 },
      { message: 'Other', count: 2 },
    ];
    const pages = [page({ measures: { externalLinks: ['javascript:go()'] } })];
    await open(report({ pages, checks: report().checks.map((check) => ({ ...check, top })) }));
    expect(await texts('#errors td')).toEqual(['Uncaught <b>', '9', 'Other', '2']);
    expect(await texts('.page .elements li')).toEqual(['javascript:go()']);
    expect(await texts('.page .elements a')).toEqual([]);
  });

  it('sets the keys in advice as code, and the markup in it as text', () => {
    const unchecked = [{ what: 'api', reason: 'Set `api.<as>` & <b>', places: [] }];
    expect(renderHtml(report({ unchecked }))).toContain('Set <code>api.&lt;as&gt;</code> &amp; &lt;b&gt;');
  });

  it('opens the finding that its address names', async () => {
    await open(report(), { hash: '#finding-f4' });
    expect(await shown('.finding[open]')).toContain('finding-f4');
  });

  it('gives each finding a link, which opens it through any filter and lifts only that', async () => {
    await open(report(), { hash: '?check=console&route=%2Fpricing' });
    expect(await shown('.finding')).toEqual(['finding-f1']);
    expect(await shown('.permalink', 'href')).toEqual(['#finding-f1']);
    await tab.evaluate('location.hash = "#finding-f4"');
    await tab.waitForSelector('#finding-f4[open]', { visible: true });
    expect(await isOnScreen('#finding-f4')).toBe(true);
    expect(new URL(tab.url()).search).toBe('?route=%2Fpricing');
  });

  it('keeps filters, theme and view in its address', async () => {
    await open(report());
    await tab.click('#theme');
    await tab.click('button[data-view=overlay]');
    await choose('route', '/pricing');
    await tab.type('[name=search]', 'margin');
    const state = async () => [
      await shown('.item'),
      await styleOf('body', 'backgroundColor'),
      await shown('.viewer', 'data-view'),
    ];
    const before = await state();
    expect([before[0], before[2]]).toEqual([['finding-f3', 'page-2'], ['overlay']]);
    const address = tab.url();
    await tab.goto('about:blank');
    await tab.goto(address);
    expect(await state()).toEqual(before);
  });

  it('keeps the element of a crop in sight and outlined, in every view', async () => {
    const low = { x: 900, y: 1400, width: 200, height: 40 };
    const elements = [{ name: 'button', source: low, target: low }];
    await open(
      report({ findings: [finding({ occurrences: [{ ...desktop('/pricing'), count: 1, elements }] })] }),
    );
    await tab.click('.crop');
    for (const view of ['side', 'overlay', 'slider', 'three']) {
      await tab.keyboard.press('v');
      expect(await shown('.page[open] .viewer', 'data-view')).toEqual([view]);
      const [stage, mark] = [
        await boxOf('.page[open] .stage'),
        await boxOf('[data-side=target] .mark.focus'),
      ];
      expect([mark.top > stage.top, mark.bottom < Math.min(stage.bottom, 720)]).toEqual([true, true]);
    }
  });

  it("shows the crops of the chosen viewport, and a phone's on a phone", async () => {
    const small = { path: 'screenshots/target/pricing.png', width: 375, height: 900 };
    const pages = [page(), page({ ...mobile('/pricing'), screenshots: { source: small, target: small } })];
    const elements = [{ name: 'button', target: { x: 10, y: 10, width: 80, height: 40 } }];
    const occurrences = [desktop, mobile].map((at) => ({ ...at('/pricing'), count: 1, elements }));
    const both = report({ pages, findings: [finding({ occurrences })] });
    await open(both);
    expect(await shown('.crop', 'href')).toEqual(['#page-1', '#page-1']);
    await choose('viewport', '375x667');
    expect(await shown('.crop', 'href')).toEqual(['#page-2', '#page-2']);
    await tab.click('.crops:not([hidden]) .crop');
    expect(await shown('.page')).toEqual(['page-2']);
    await open(both, { width: 390 });
    expect(await shown('.crop', 'href')).toEqual(['#page-2', '#page-2']);
  });

  it('searches no command or control, and opens the fold that holds a match', async () => {
    await open(report());
    for (const hidden of ['copy', 'approve', 'intended', 'developers']) {
      await searchFor(hidden);
      expect(await shown('.item')).toEqual([]);
    }
    await searchFor('rendercart');
    expect(await shown('#finding-f1 pre')).toHaveLength(1);
  });

  it('neither jumps nor hides the focus under the filters', async () => {
    await open(report());
    await tab.evaluate('scrollTo(0, document.querySelector("#finding-f3").getBoundingClientRect().top)');
    const before = await tab.evaluate('scrollY');
    await tab.keyboard.press('/');
    for (let menu = 0; menu < 4; menu++) await tab.keyboard.press('Tab');
    expect(await tab.evaluate('[scrollY, document.activeElement.name]')).toEqual([before, 'route']);
    await tab.focus('#finding-f4 summary');
    await tab.keyboard.down('Shift');
    for (let stop = 0; stop < 12; stop++) {
      await tab.keyboard.press('Tab');
      await tab.evaluate('new Promise(requestAnimationFrame)');
      expect((await boxOf(':focus')).top).toBeGreaterThanOrEqual((await boxOf('#filters')).bottom);
    }
    await tab.keyboard.up('Shift');
  });

  it('gives each picture the width of a phone, and keeps the filters in reach there', async () => {
    await open(report(), { width: 390 });
    for (const view of ['three', 'side', 'slider']) {
      await tab.click(`button[data-view=${view}]`);
      expect((await boxOf('.page[open] .shot')).width).toBeGreaterThan(280);
    }
    expect(await isOnScreen('#filters')).toBe(true);
    await tab.click('#filters .menus');
    expect(await shown('#filters select')).toHaveLength(4);
    expect(await scrollsSideways()).toBe(false);
  });

  it('makes one command of the selected findings', async () => {
    const findings = ['a1', 'b2', 'c3'].map((id) =>
      finding({ id, approve: `uiv approve shop.yaml --finding ${id} --reason "..."` }),
    );
    await open(report({ findings }));
    expect(await shown('#decisions')).toEqual([]);
    await tab.keyboard.type("jxjjxaIt's $5");
    expect(await texts('#decisions code')).toEqual([
      `uiv approve shop.yaml --finding a1 --finding c3 --reason 'It'\\''s $5'`,
    ]);
  });

  it('names a baseline, and keeps accepted findings apart with their reason', async () => {
    const [, withCrops] = report().findings;
    const findings = [{ ...withCrops, severity: 'info', ignored: 'Tracked in SHOP-412' }];
    await open(report({ reference: 'baseline', findings }));
    expect(await texts('.group h3')).toEqual(['Accepted 1']);
    expect((await texts('.finding summary'))[0]).toContain('Tracked in SHOP-412');
    expect(await texts('.crops strong')).toEqual(['Baseline', 'Target']);
  });

  it.each([
    ['light', 1280],
    ['dark', 320],
  ])('is accessible and fits the window when %s and %i wide', async (scheme, width) => {
    await open(fullReport(), { scheme, width });
    await tab.$$eval('details', (all) => all.forEach((details) => (details.open = true)));
    await tab.evaluate(axe.source);
    const violations = await tab.evaluate(
      'axe.run().then(({ violations }) => violations.map(({ id, nodes }) => [id, nodes[0].html]))',
    );
    expect(violations).toEqual([]);
    expect(await scrollsSideways()).toBe(false);
    const isDark = async () => Number(/\d+/.exec(await styleOf('body', 'backgroundColor'))) < 128;
    expect(await isDark()).toBe(scheme === 'dark');
    await tab.click('#theme');
    expect(await isDark()).toBe(scheme !== 'dark');
  });

  it("passes uiv's own checks", async () => {
    await writeReports(fullReport(), settings({ formats: ['html'] }), folder);
    await folder.write('logs/target.log', '');
    const { report: own } = await runScenario({
      target: { static: dir },
      routes: ['/report.html'],
      viewports: ['1280x720', '375x667'],
    });
    expect(alarms(own)).toEqual([]);
    expect(own.summary.pages.checked).toBe(2);
  });

  it('shows page text as text', async () => {
    await open(reportOf(`${AWKWARD_TEXT}${'x'.repeat(200)}`), { width: 375 });
    await tab.$$eval('details', (all) => all.forEach((details) => (details.open = true)));
    expect((await texts('.finding h4'))[0]).toContain('<script>document.title="ran"</script>');
    expect(await tab.$$('main script, [onmouseover], img[src=x], .swatch')).toEqual([]);
    expect(await tab.$$('script')).toHaveLength(1);
    const addresses = await tab.$$eval('[href], [src]', (all) => all.map((one) => one.href ?? one.src));
    expect(outside([...addresses, ...requests])).toEqual([]);
    expect(readFileSync(join(dir, 'report.html'), 'utf8')).not.toMatch(UNSAFE_CHARACTER);
    expect(await scrollsSideways()).toBe(false);
  });

  it("stays light with 1,000 pages, and loads a page's pictures only once it is opened", async () => {
    const pages = Array.from({ length: 1000 }, (_, index) => {
      const picture = { path: `${index}.png`, width: 375, height: 2000 };
      return page({
        ...mobile(`/p${index}`),
        title: `<i>R&D-${index}`,
        screenshots: { source: picture, target: picture },
      });
    });
    const occurrences = pages.map(({ route }) => ({
      ...mobile(route),
      count: 1,
      elements: [{ name: 'the logo' }, { name: `image of ${route}` }],
    }));
    await open(report({ pages, findings: [finding({ occurrences })] }));
    expect(requests.filter((url) => url.endsWith('.png')).length).toBeLessThan(3);
    expect(await tab.evaluate('document.all.length')).toBeLessThan(12_000);
    const [text] = await texts('.finding');
    expect(text.match(/the logo/g)).toHaveLength(1);
    expect(text).toMatch(/960 more in report.json.*991 more in report.json/s);

    await searchFor('<i>r&d-998');
    expect(await shown('.item')).toEqual(['page-999']);
    await searchFor('/p999');
    expect(await shown('.item')).toEqual(['finding-f0', 'page-1000']);
    await Promise.all([tab.waitForRequest(`${folderUrl}999.png`), tab.click('#page-1000 summary')]);
    expect((await texts('#page-1000 .facts bdi'))[0]).toBe('<i>R&D-999');
    expect(await tab.$$('#page-1000 .controls')).toHaveLength(1);
  });

  it('keeps the folded rows of a long report readable with no script', async () => {
    const pages = Array.from({ length: 301 }, (_, index) => page({ route: `/p${index}` }));
    await open(report({ pages, findings: [] }), { script: false });
    expect(await texts('#page-301 .facts bdi')).toEqual(['Pricing']);
  });

  it('has a card for every finding, however many', () => {
    const findings = Array.from({ length: 1600 }, (_, index) => finding({ id: `f${index}` }));
    expect(renderHtml(report({ findings })).match(/class="item finding/g)).toHaveLength(1600);
  });
});

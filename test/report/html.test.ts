import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import puppeteer from 'puppeteer-core';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { findBrowser } from '../../src/browser/find.js';
import { renderHtml } from '../../src/report/html.js';
import { writeReports } from '../../src/report/write.js';
import { openRunFolder } from '../../src/store/run-folder.js';
import {
  AWKWARD_TEXT,
  UNSAFE_CHARACTER,
  desktop,
  finding,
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
  const png = await sharp({ create: { width: 64, height: 80, channels: 3, background: '#36c' } })
    .png()
    .toBuffer();
  for (const side of ['source', 'target', 'diff']) await folder.write(`screenshots/${side}/pricing.png`, png);
  const found = await findBrowser({ name: 'chromium' }, { headless: true });
  if (!found) throw new Error('These tests need Chromium: run `uiv doctor --install`.');
  browser = await puppeteer.launch({
    executablePath: found.executablePath,
    headless: found.headlessShell ? 'shell' : true,
    args: [
      '--disable-component-update',
      '--disable-quic',
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ],
  });
  tab = await browser.newPage();
  tab.on('request', (request) => requests.push(request.url()));
});

afterAll(async () => {
  await browser?.close();
  await folder?.close();
  rmSync(dir, { recursive: true, force: true });
});

async function open(value, { width = 1280, scheme = 'light' } = {}) {
  await writeReports(value, settings({ formats: ['html'] }), folder);
  requests = [];
  await tab.setViewport({ width, height: 720 });
  await tab.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: scheme }]);
  await tab.goto(`${folderUrl}report.html`);
}

const texts = (selector) => tab.$$eval(selector, (all) => all.map((one) => one.textContent.trim()));
const outside = (urls) => urls.filter((url) => !url.startsWith(folderUrl) && url !== 'data:,');
const scrollsSideways = () => tab.evaluate('document.documentElement.scrollWidth > innerWidth');

describe('report.html', () => {
  it('shows the verdict, the evidence, what went unchecked, and the worst pages first', async () => {
    await open(report());
    expect(await texts('h1')).toEqual(['Shop, CRA to Next Failed']);
    expect(await texts('.finding h3')).toEqual(report().findings.map(({ message }) => message));
    expect(await texts('.finding pre')).toEqual([
      report().findings[0].details.stack,
      '<button class="cart">',
    ]);
    expect(await texts('.page summary strong')).toEqual(['/pricing', '/製品', '/about', '/']);
    const [body] = await texts('body');
    for (const text of [
      'Turned off by --skip',
      'aria-label',
      'time limit',
      '<0.01% changed',
      'No pixel differs',
      'logs/target.log',
    ]) {
      expect(body).toContain(text);
    }
  });

  it('loads its pictures from the run folder, and nothing from elsewhere', async () => {
    await open(report());
    await tab.$eval('.page', (first) => first.scrollIntoView());
    const pictures = await tab.$$eval('.page:first-of-type img', (images) =>
      Promise.all(
        images.map((image) => image.decode().then(() => [image.alt.split(':')[0], image.naturalWidth])),
      ),
    );
    expect(pictures).toEqual([
      ['Source', 64],
      ['Target', 64],
      ['Difference', 64],
    ]);
    expect(requests).toContain(`${folderUrl}screenshots/diff/pricing.png`);
    expect(outside(requests)).toEqual([]);
  });

  it("loads a closed page's picture only once a finding's link opens it", async () => {
    const pages = Array.from({ length: 20 }, (_, index) =>
      page({ ...desktop(`/${index}`), screenshots: {} }),
    );
    const last = page({ screenshots: { diff: { path: 'late.png', width: 64, height: 80 } } });
    await open(report({ pages: [...pages, last], findings: [finding()] }));
    expect(requests).not.toContain(`${folderUrl}late.png`);
    await Promise.all([tab.waitForRequest(`${folderUrl}late.png`), tab.click('.finding .chips a')]);
    expect(await tab.$eval('.page:last-of-type', (details) => details.open)).toBe(true);
  });

  it.each([
    ['light', 1280],
    ['dark', 320],
  ])('is accessible and fits the window when %s and %i wide', async (scheme, width) => {
    await open(report(), { scheme, width });
    await tab.$$eval('details', (all) => all.forEach((details) => (details.open = true)));
    await tab.evaluate(axe.source);
    const violations = await tab.evaluate(
      'axe.run().then(({ violations }) => violations.map(({ id, nodes }) => [id, nodes[0].html]))',
    );
    expect(violations).toEqual([]);
    expect(await scrollsSideways()).toBe(false);
    const red = await tab.evaluate('Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/))');
    expect(red < 128).toBe(scheme === 'dark');
  });

  it('shows page text as text', async () => {
    await open(reportOf(`${AWKWARD_TEXT}${'x'.repeat(200)}`), { width: 375 });
    expect((await texts('.finding h3'))[0]).toContain('<script>document.title="ran"</script>');
    expect(await tab.$$('script, [onmouseover], img[src=x]')).toEqual([]);
    const addresses = await tab.$$eval('[href], [src]', (all) => all.map((one) => one.href ?? one.src));
    expect(outside([...addresses, ...requests])).toEqual([]);
    expect(readFileSync(join(dir, 'report.html'), 'utf8')).not.toMatch(UNSAFE_CHARACTER);
    expect(await scrollsSideways()).toBe(false);
  });

  it('counts the places and elements that it leaves out of a widespread finding', async () => {
    const occurrences = Array.from({ length: 1000 }, (_, index) => ({
      ...desktop(`/${index}`),
      count: 1,
      elements: [{ name: 'the logo' }, { name: `image ${index}` }],
    }));
    const html = renderHtml(report({ findings: [finding({ occurrences })] }));
    expect(html.match(/the logo/g)).toHaveLength(1);
    expect(html).toContain('800 more in report.json');
    expect(html).toContain('991 more in report.json');
  });
});

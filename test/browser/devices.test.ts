import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { beforeAll, describe, expect, test } from 'vitest';
import { alarms, rulesOf, runSites } from '../support/cli.js';
import { page } from '../support/site.js';

const TELLS = `<script>document.title = [innerWidth, innerHeight, devicePixelRatio, /iPhone|Android/.exec(navigator.userAgent), 'ontouchstart' in window].join(' ')</script>`;
const SOUND = page(
  `<p>Read <a href="/">the terms</a>, H<sub><small>2</small></sub>O.</p><label><input type="checkbox"> Agree</label> <button>Go</button>${TELLS}`,
);
const FAULTY = page(
  `<div class="banner" style="width:600px">Wide</div><button aria-label="Close" style="width:30px;height:30px"></button>
<p class="legal" style="font-size:10px">Small print</p>${[1, 2, 3, 4].map((row) => `<div style="position:fixed;right:0;bottom:${row * 40}px">Bar ${row}</div>`).join('')}`,
).replace(/<meta name="viewport".*?>/, '');

describe('a phone of each engine', () => {
  let run;
  beforeAll(async () => {
    run = await runSites({
      target: { '/': SOUND, '/faulty': FAULTY },
      routes: ['/', '/faulty'],
      devices: ['iphone-se', 'Pixel-7'],
      checks: { a11y: false },
    });
  });

  test('the page sees the device, and the report says what stood in for it', () => {
    const seen = run.report.pages.filter(({ route, device }) => route === '/' && device);
    expect(seen.map(({ browser, title, screenshots }) => [browser, title, screenshots.target.width])).toEqual(
      [
        ['webkit', expect.stringMatching(/^375 667 2 iPhone/), 375],
        ['chromium', '412 915 2.625 Android true', 412],
      ],
    );
    const markdown = readFileSync(join(run.dir, 'report.md'), 'utf8');
    expect(markdown).toContain('| Route | iphone-se | pixel-7 |');
    expect(markdown).toContain('| /faulty | ❌ Blocking | ❌ Blocking |');
    expect(markdown).toContain('WebKitGTK at iPhone SE size');
  });

  test('each of the five faults is one finding, on both devices, and a sound page has none', () => {
    expect(alarms(run.report, '/')).toEqual([]);
    const found = alarms(run.report, '/faulty');
    expect(rulesOf(found)).toEqual(
      ['fixed-elements', 'overflow', 'small-text', 'touch-target', 'viewport-meta'].map(
        (name) => `mobile/${name}`,
      ),
    );
    for (const { occurrences } of found)
      expect(occurrences.map(({ device }) => device)).toEqual(['iphone-se', 'pixel-7']);
    expect(found.map(({ message }) => message).join('\n')).toMatch(
      /^(?=[^]*"Close" is 30x30px)(?=[^]*p.legal .* 10px)(?=[^]*div.banner)/,
    );
  });
});

test('a device keeps its pixel ratio from page to page, and in pictures of one pixel for each CSS pixel', async () => {
  const dense = (height) =>
    page(`<div style="height:${height}px">Dense</div>${TELLS}`, {
      head: '<style>@media (-webkit-min-device-pixel-ratio: 2) { html { background: #0f0 } }</style>',
    });
  const target = { '/tall': dense(1501), '/short': dense(100), '/taller': dense(2002) };
  const { report, dir } = await runSites({
    target,
    routes: Object.keys(target),
    devices: ['iphone-se', 'pixel-7', 'galaxy-s23'],
    workers: 1,
    checks: { a11y: false },
  });
  const pages = report.pages.filter(({ device }) => device);
  expect(pages).toHaveLength(9);
  for (const { device, title, screenshots } of pages) {
    const { path, width, height } = screenshots.target;
    const { data, info } = await sharp(join(dir, path)).raw().toBuffer({ resolveWithObject: true });
    const inMargin = (4 * info.width + 4) * info.channels;
    const ratio = { 'iphone-se': '2', 'pixel-7': '2.625', 'galaxy-s23': '3' }[device];
    expect([
      device,
      title.split(' ')[2],
      info.width,
      info.height,
      data.toString('hex', inMargin, inMargin + 3),
    ]).toEqual([device, ratio, width, height, '00ff00']);
  }
});

// Each shortcut must give the result of the long way, and leave doubtful cases to it.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import sharp from 'sharp';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { withUsedRules } from '../../src/capture/used-rules.js';
import { pixelAt, readRaster, withFileOf } from '../../src/compare/pixels/raster.js';
import { changedRegions } from '../../src/compare/pixels/regions.js';
import { plainContrasts } from '../../src/in-page/plain-contrast.js';
import { unlessConfirmed } from '../../src/jobs/pipeline/recheck.js';
import { createGrowingPool } from '../../src/util/pool.js';
import { outlineOf } from '../compare/outlines.js';

describe('a shortened style sheet', () => {
  const names = new Set(['.card', '.sm:flex', '[open']);
  const shortened = (css) => withUsedRules(css, names).replace(/\s+/g, ' ').trim();

  test.each([
    ['.card{color:red} .nav{color:blue}', '.card{color:red}'],
    ['.nav, .card{color:red}', '.nav, .card{color:red}'],
    ['.card .nav{color:red} p:not(.nav){color:blue}', 'p:not(.nav){color:blue}'],
    ['.sm\\:flex{display:flex} [open]{top:0} [hidden]{top:1px}', '.sm\\:flex{display:flex} [open]{top:0}'],
    ['p{color:red} p{color:blue} p{color:red}', 'p{color:blue} p{color:red}'],
    ['p{top:0} @media print{p{top:0} .nav{top:0}}', 'p{top:0} @media print{p{top:0} }'],
    ['.nav{content:"}"} .card{background:url(a;b{.png)}', '.card{background:url(a;b{.png)}'],
    ['@font-face{src:url(a)} @keyframes k{to{top:0}}', '@font-face{src:url(a)} @keyframes k{to{top:0}}'],
  ])('%s', (css, kept) => expect(shortened(css)).toBe(kept));

  test('keeps each rule at its line and column', () => {
    expect(withUsedRules('.nav {\n  top: 0\n} .card{top:0}', names)).toBe('      \n        \n  .card{top:0}');
  });
});

describe('a picture in strips', () => {
  const pngOf = (bytes, width) =>
    sharp(bytes, { raw: { width, height: bytes.length / width / 4, channels: 4 } })
      .png()
      .toBuffer();

  test('gives back every pixel, and hands odiff the same ones', async () => {
    const rows = fc.array(fc.constantFrom(0xff0000ff, 0xffff0000, 0xffffffff), {
      minLength: 1,
      maxLength: 6,
    });
    const property = fc.asyncProperty(
      fc.integer({ min: 1, max: 200 }),
      rows,
      fc.nat(),
      async (width, colours, odd) => {
        const pixels = Uint32Array.from(colours.flatMap((colour) => Array(width).fill(colour)));
        pixels[odd % pixels.length] = 0xff123456;
        const bytes = Buffer.from(pixels.buffer);
        const raster = await readRaster(await pngOf(bytes, width));
        expect(pixels.map((_, at) => pixelAt(raster, at % width, Math.floor(at / width)))).toEqual(pixels);
        expect(await withFileOf(raster, (file) => sharp(readFileSync(file)).raw().toBuffer())).toEqual(bytes);
      },
    );
    await fc.assert(property, { numRuns: 20, seed: 1 });
  });

  test('has as many changed pixels outside the ignored areas as a plain count gives', async () => {
    const [width, height] = [170, 24];
    const box = fc.record({
      x: fc.nat(width),
      y: fc.nat(height),
      width: fc.nat(width),
      height: fc.nat(height),
    });
    const boxes = fc.array(box, { maxLength: 3 });
    const covers = (all, at) =>
      all.some(({ x, y, width: across, height: down }) => {
        const [left, top] = [(at % width) - x, Math.floor(at / width) - y];
        return left >= 0 && left < across && top >= 0 && top < down;
      });
    const places = [...Array(width * height).keys()];
    async function rasterWith(all) {
      const pixels = Uint32Array.from(places, (at) => (covers(all, at) ? 0xff000000 : 0xffffffff));
      return readRaster(await pngOf(Buffer.from(pixels.buffer), width));
    }
    const property = fc.asyncProperty(boxes, boxes, boxes, async (one, other, ignore) => {
      const regions = changedRegions(await rasterWith(one), await rasterWith(other), 0, ignore);
      expect(regions.reduce((sum, { pixels }) => sum + pixels, 0)).toBe(
        places.filter((at) => covers(one, at) !== covers(other, at) && !covers(ignore, at)).length,
      );
    });
    await fc.assert(property, { numRuns: 40, seed: 1 });
  });

  test('is searched beside an ignored area that covers whole strips', async () => {
    const [black, white] = await Promise.all(
      [0xff000000, 0xffffffff].map(async (colour) =>
        readRaster(await pngOf(Buffer.from(new Uint32Array(200 * 8).fill(colour).buffer), 200)),
      ),
    );
    const regions = changedRegions(black, white, 0, [{ x: 0, y: 0, width: 168, height: 8 }]);
    expect(regions).toEqual([{ box: { x: 168, y: 0, width: 32, height: 8 }, pixels: 256 }]);
  });
});

describe('the contrast that spares axe a text', () => {
  const contrastIn = (outer, own = {}) => {
    const outline = outlineOf(['div', { style: outer }, ['p', { style: own }, 'Words']]);
    return plainContrasts(outline).get(outline.nodes.findIndex(({ tag }) => tag === 'p'));
  };

  test('is that of plain colours', () => {
    expect(contrastIn({})).toBeCloseTo(21);
    expect(contrastIn({ 'background-color': 'rgb(0, 0, 0)' })).toBeCloseTo(1);
    expect(contrastIn({}, { color: 'rgb(118, 118, 118)' })).toBeCloseTo(4.54, 1);
  });

  test.each([{ opacity: '0.5' }, { filter: 'invert(1)' }, { 'background-image': 'url(a.png)' }])(
    'is unknown under %o',
    (style) => expect(contrastIn(style)).toBe(0),
  );

  test('is unknown over another element’s colour', () => {
    const box = { x: 0, y: 0, width: 50, height: 50 };
    const outline = outlineOf(['p', 'Words'], ['div', { style: { 'background-color': 'rgb(0, 0, 0)' } }]);
    outline.nodes.at(-1).box = box;
    expect([...plainContrasts(outline).values()]).toEqual([0]);
  });
});

describe('a second visit', () => {
  const finding = (cause, rule = 'visual/colour') => ({ rule, cause });
  const STEADY = { aspects: [], words: {}, regions: [] };

  /** Whether each of these pages, with its findings, is visited again. */
  async function visitsOf(noise, ...pages) {
    const visited = [];
    const recheck = unlessConfirmed(new Map(), (pair) => {
      visited.push(pair.at);
      const capture = { noise, parts: {} };
      return Promise.resolve({ target: capture, reference: capture });
    });
    await Promise.all(pages.map((findings, at) => recheck({ at }, () => findings)));
    return pages.map((_, at) => visited.includes(at));
  }

  test('is spared a page whose changes a steady page has confirmed', async () => {
    const [a, b] = [finding('a'), finding('b')];
    expect(await visitsOf(STEADY, [a], [a], [a, b], [b])).toEqual([true, false, true, false]);
  });

  test('is made where the confirming page varied', async () => {
    const varying = { ...STEADY, aspects: ['3 color'] };
    expect(await visitsOf(varying, [finding('a')], [finding('a')])).toEqual([true, true]);
  });
});

describe('the pool of workers', () => {
  afterEach(() => void vi.useRealTimers());

  test.each([
    ['stays at the cores while they are busy', 0.05, 2],
    ['grows to its limit while they are idle', 0.9, 5],
    ['grows where the system does not tell', NaN, 5],
  ])('%s', async (_, idleShare, expected) => {
    vi.useFakeTimers();
    const pool = createGrowingPool(5, new AbortController().signal, 2, () => idleShare);
    let started = 0;
    for (let job = 0; job < 9; job++) void pool.add(() => new Promise(() => started++));
    await vi.advanceTimersByTimeAsync(10_000);
    expect(started).toBe(expected);
  });
});

// Pages on which a full-page screenshot is known to lie.
import { join } from 'node:path';
import sharp from 'sharp';
import { beforeAll, expect, test } from 'vitest';
import { blinkingGif } from '../corpus/site.mjs';
import { alarms, findingsOn, pageOf, runSites } from '../support/cli.js';
import { page, reply } from '../support/site.js';

const style = (css) => ({ head: `<style>body { margin: 0 } ${css}</style>` });
const tall = '<div style="height: 3000px"></div>';
const bands = (last) =>
  page(
    Array.from(
      { length: 40 },
      (_, at) =>
        `<div class="band" id="band-${at}" style="background: ${at === 38 ? last : `hsl(${at * 9} 70% 50%)`}"></div>`,
    ).join(''),
    style('.band { height: 1000px }'),
  );
const canvasAt = (top, colour) =>
  page(
    `<div style="height: ${top}px"></div><canvas width="200" height="100"></canvas>
    <script>const pen = document.querySelector('canvas').getContext('2d'); pen.fillStyle = '${colour}'; pen.fillRect(0, 0, 200, 100);</script>`,
  );
const RESTLESS = Array.from({ length: 10 }, (_, visit) => `/restless?visit=${visit}`);

const shared = {
  '/resize': page(
    `<div id="sign"></div>${tall}<script>onresize = () => (sign.style.background = '#f00');</script>`,
    style('#sign { height: 100px; background: #00f }'),
  ),
  '/portrait': page(
    `<div id="sign"></div>${tall}`,
    style(
      '#sign { height: 100px; background: #00f; transition: background 5s } @media (orientation: portrait) { #sign { background: #f00 } }',
    ),
  ),
  '/pinned': page(
    `<div class="bar"></div><div style="height: 900px"></div><div class="sticks"></div>${tall}`,
    style(
      '.bar { position: fixed; top: 0; right: 0; width: 100px; height: 40px; background: #f00 } .sticks { position: sticky; top: 40px; height: 30px; background: #00f }',
    ),
  ),
  '/restless': page(
    `<img src="/media" alt="Sale" width="200" height="100"><div><template shadowrootmode="open">
    <style>div { width: 80px; height: 80px; background: teal; animation: slide 0.8s linear infinite } @keyframes slide { to { translate: 200px } }</style>
    <div></div></template></div>`,
  ),
  '/media': reply(200, blinkingGif, { 'content-type': 'image/gif' }),
  '/huge': page('<div style="height: 90000px"></div>'),
};

let run;
beforeAll(async () => {
  run = await runSites({
    source: { ...shared, '/bands': bands('#00f'), '/canvas': canvasAt(39_000, 'green') },
    target: { ...shared, '/bands': bands('#f00'), '/canvas': canvasAt(39_000, 'red') },
    routes: ['/resize', '/portrait', '/pinned', '/bands', '/canvas', '/huge', ...RESTLESS],
  });
});

/** How many rows of the target's picture have a colour in their last column. */
async function rowsOf(route, [red, green, blue]) {
  const file = join(run.dir, pageOf(run.report, route).screenshots.target.path);
  const { data, info } = await sharp(file).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  return Array.from({ length: info.height }, (_, row) => 3 * ((row + 1) * info.width - 1)).filter(
    (at) => data[at] === red && data[at + 1] === green && data[at + 2] === blue,
  ).length;
}

test.each(['/resize', '/portrait'])('%s is pictured as it was at the viewport’s size', async (route) => {
  expect(await rowsOf(route, [0, 0, 255])).toBe(100);
  expect(await rowsOf(route, [255, 0, 0])).toBe(0);
});

test('a fixed header and a sticky heading each appear once', async () => {
  expect(await rowsOf('/pinned', [255, 0, 0])).toBe(40);
  expect(await rowsOf('/pinned', [0, 0, 255])).toBe(30);
});

test('a change near the end of 40,000px is found, in a style and in pixels alone', () => {
  expect(alarms(run.report, '/bands').map(({ message }) => message)).toEqual([
    expect.stringContaining('background-color #0000ff → #ff0000'),
  ]);
  expect(alarms(run.report, '/canvas')).toMatchObject([{ rule: 'visual/image' }]);
});

test('a page taller than a picture can be says so', () => {
  expect(findingsOn(run.report, '/huge').map(({ message }) => message)).toContainEqual(
    expect.stringContaining('first 65000px'),
  );
});

test('a GIF with no extension and an animation in a shadow root give no finding in ten visits', () => {
  for (const route of RESTLESS) {
    expect(pageOf(run.report, route).status).toBe('checked');
    // A busy machine may note that the page was slow.
    expect(findingsOn(run.report, route).filter(({ rule }) => rule !== 'load/slow')).toEqual([]);
  }
});

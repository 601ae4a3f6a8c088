// Writes docs/report.png: the HTML report of the demo's broken migration, filtered to its changes of looks.
// Given the folder of such a run, it takes that one's report.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import sharp from 'sharp';
import { loadScenario, run } from '../dist/index.js';
import { launchChromium } from './launch-chromium.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const WIDTH_PX = 1200;

async function pictureOf(file) {
  const browser = await launchChromium();
  try {
    const tab = await browser.newPage();
    await tab.setViewport({ width: WIDTH_PX, height: 2000 });
    await tab.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: 'light' }]);
    await tab.goto(pathToFileURL(file).href);
    await tab.select('select[name=check]', 'visual');
    const height = await tab.$eval('.finding[data-checks=visual]', async (card) => {
      await Promise.all(
        [...card.querySelectorAll('.crops:not([hidden]) img')].map((image) => image.decode()),
      );
      return Math.ceil(card.getBoundingClientRect().bottom) + 8;
    });
    return sharp(await tab.screenshot()).extract({ left: 0, top: 0, width: WIDTH_PX, height });
  } finally {
    await browser.close();
  }
}

async function writePicture(dir) {
  const picture = await pictureOf(resolve(dir, 'report.html'));
  await picture.png({ palette: true }).toFile(join(root, 'docs/report.png'));
}

async function runAndWritePicture() {
  const out = mkdtempSync(join(tmpdir(), 'uiv-picture-'));
  try {
    const scenario = await loadScenario('scenarios/migration-broken.yaml', { cwd: root, flags: { out } });
    const { verdict } = await run(scenario, { progress: true });
    if (verdict !== 'fail') throw new Error(`The broken migration must fail, but its verdict is ${verdict}.`);
    await writePicture(out);
  } finally {
    rmSync(out, { recursive: true, force: true });
  }
}

await (process.argv[2] ? writePicture(process.argv[2]) : runAndWritePicture());

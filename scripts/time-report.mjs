// Times the HTML report of a stored run, as it is and grown to 1,000 pages and findings: node scripts/time-report.mjs [RUN_FOLDER]
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { renderHtml } from '../dist/report/html.js';
import { launchChromium } from './launch-chromium.mjs';

const PAGES = 1000;
const RUNS = 3;

/** Each copy of the pages has findings of its own, which is the heaviest case. */
function grown(report) {
  const copies = Array.from(
    { length: Math.ceil(PAGES / Math.min(report.pages.length, report.findings.length || PAGES)) },
    (_, index) => index,
  );
  const moved = (place, copy) => ({ ...place, route: `/copy-${copy}${place.route}` });
  return {
    ...report,
    pages: copies.flatMap((copy) => report.pages.map((page) => moved(page, copy))).slice(0, PAGES),
    findings: report.findings.flatMap((finding) =>
      copies.map((copy) => ({
        ...finding,
        id: `${finding.id}-${copy}`,
        occurrences: finding.occurrences.map((place) => moved(place, copy)),
      })),
    ),
  };
}

/** Runs in the page. Each time ends at the frame that shows the result. */
async function timesInPage() {
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  await painted();
  const openMs = performance.now();
  const search = document.querySelector('[name=search]');
  search.value = 'copy-7/';
  search.dispatchEvent(new Event('input', { bubbles: true }));
  await painted();
  return { openMs, searchMs: performance.now() - openMs };
}

async function medianTimes(browser, file) {
  const runs = [];
  while (runs.length < RUNS) {
    const tab = await browser.newPage();
    await tab.setViewport({ width: 1280, height: 720 });
    await tab.goto(pathToFileURL(file).href);
    runs.push(await tab.evaluate(timesInPage));
    await tab.close();
  }
  const median = (key) => Math.round(runs.map((run) => run[key]).sort((a, b) => a - b)[RUNS >> 1]);
  return `usable after ${median('openMs')} ms, a search takes ${median('searchMs')} ms`;
}

const from = process.argv[2] ?? '.uiv';
const stored = JSON.parse(readFileSync(join(from, 'report.json'), 'utf8'));
if (stored.pages.length === 0) throw new Error(`The run in ${from} has no pages.`);
const browser = await launchChromium();
const dir = mkdtempSync(join(tmpdir(), 'uiv-time-'));
try {
  cpSync(join(from, 'screenshots'), join(dir, 'screenshots'), { recursive: true });
  for (const report of [stored, grown(stored)]) {
    const file = join(dir, 'report.html');
    writeFileSync(file, renderHtml(report));
    const times = await medianTimes(browser, file);
    console.log(`${report.pages.length} pages, ${report.findings.length} findings: ${times}`);
  }
} finally {
  await browser.close();
  rmSync(dir, { recursive: true, force: true });
}

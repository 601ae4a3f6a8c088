// Times exploring: what it adds on equal pages, and one action on both apps beside a Playwright test's load, click and screenshot.
// Usage: npm run build && node bench/explore.mjs [--pages 24] [--turns 3] [--no-peers] [SCENARIO]
// SCENARIO names two running apps by URL, and routes that need no login. Without one, the actions are those of a page of widgets.
import { readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { load } from 'js-yaml';
import { uiv } from '../scripts/steps.mjs';
import { installPeers, sharedBrowser, timed } from './peers.mjs';
import { shop, widgets } from './sites.mjs';
import { ARGS, inFolder, VERSIONS } from './tools.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    pages: { type: 'string', default: '24' },
    turns: { type: 'string', default: '3' },
    'no-peers': { type: 'boolean' },
  },
});
const { executablePath, machine } = await sharedBrowser();
const WORKERS = 2;
const PLAYWRIGHT_TESTS = 20;

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

const runUiv = (scenario, flags) =>
  inFolder(tmpdir(), { 'uiv.yaml': { workers: WORKERS, ...scenario } }, async (cwd) => {
    const env = { UIV_CHROMIUM: executablePath };
    const { seconds } = await timed(process.execPath, [uiv, 'run', ...flags], { cwd, env, codes: [0, 1] });
    return { seconds, report: JSON.parse(readFileSync(join(cwd, '.uiv/report.json'), 'utf8')) };
  });

/** Runs with and without exploring take turns, since a shared machine's speed drifts. */
async function costOfExploring(scenario) {
  const turns = [];
  for (let turn = 0; turn < Number(values.turns); turn++)
    turns.push([await runUiv(scenario, ['--skip', 'explore']), await runUiv(scenario, [])]);
  const [without, withIt] = [0, 1].map((side) => median(turns.map((turn) => turn[side].seconds)));
  return { without, added: withIt - without, explore: turns[0][1].report.explore };
}

const playwrightSpec = (apps, routes) => `
import { test } from '@playwright/test';
const routes = ${JSON.stringify(routes)};
for (let index = 0; index < Number(process.env.TESTS); index++)
  for (const app of ${JSON.stringify(apps)})
    test(app + ' ' + index, async ({ page }) => {
      await page.goto(app + routes[index % routes.length]);
      await page.getByRole('button').first().click();
      await page.screenshot({ fullPage: true });
    });`;

/** For one test on each app. Playwright's own start is taken out, as uiv's is. */
async function playwrightSeconds({ source, target, routes }) {
  const { dir, bin } = await installPeers('playwright', VERSIONS.playwright);
  const config = {
    workers: WORKERS,
    fullyParallel: true,
    use: { launchOptions: { executablePath, args: ARGS } },
  };
  const files = {
    'playwright.config.mjs': `export default ${JSON.stringify(config)};`,
    'click.spec.mjs': playwrightSpec([source, target], routes),
  };
  return inFolder(dir, files, async (cwd) => {
    const time = async (tests) =>
      (await timed(bin('playwright'), ['test'], { cwd, env: { TESTS: String(tests) } })).seconds;
    return ((await time(PLAYWRIGHT_TESTS + 1)) - (await time(1))) / PLAYWRIGHT_TESTS;
  });
}

const withSite = async (opening, work) => {
  const { close, ...scenario } = await opening;
  return work(scenario).finally(close);
};

async function timeActions(scenario) {
  const { added, explore } = await costOfExploring({ viewports: ['1280x720'], ...scenario });
  if (!explore?.actions) throw new Error('uiv found no control to operate.');
  const own = added / explore.actions;
  console.log(
    `An action on both apps: ${own.toFixed(2)} s (${explore.actions} actions, repeats included in the time)`,
  );
  if (values['no-peers']) return;
  const peer = await playwrightSeconds(scenario);
  console.log(
    `Playwright's load, click and screenshot on both: ${peer.toFixed(2)} s; uiv takes ${(own / peer).toFixed(2)} of that`,
  );
}

console.log(machine);
await withSite(shop(Number(values.pages)), async (scenario) => {
  const { without, added, explore } = await costOfExploring(scenario);
  const share = Math.round((100 * added) / without);
  console.log(
    `${values.pages} equal shop pages: ${without.toFixed(1)} s, and exploring adds ${share}% (${explore.tried} of ${explore.controls} controls tried)`,
  );
});
const [file] = positionals;
await (file
  ? timeActions(load(readFileSync(file, 'utf8')))
  : withSite(widgets(Math.ceil(Number(values.pages) / 4)), timeActions));

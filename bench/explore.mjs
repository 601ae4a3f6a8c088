// Times exploring: what it adds on equal pages, and one action on both apps beside a Playwright test's load, click and screenshot.
// Usage: npm run build && node bench/explore.mjs [--pages 24] [--turns 3] [--no-peers] [shop] [mui] [tailwind] [widgets]
import { readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { uiv } from '../scripts/steps.mjs';
import { installPeers, median, sharedBrowser, timed } from './peers.mjs';
import { shop, upgrade, widgets } from './sites.mjs';
import { ARGS, inFolder, scenarioOf, VERSIONS } from './tools.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    pages: { type: 'string', default: '24' },
    turns: { type: 'string', default: '3' },
    'no-peers': { type: 'boolean' },
  },
});
const { executablePath, machine } = await sharedBrowser();
const PLAYWRIGHT_WORKERS = 2;
const PLAYWRIGHT_TESTS = 20;

const runUiv = (site, flags) =>
  inFolder(tmpdir(), { 'uiv.yaml': scenarioOf(site) }, async (cwd) => {
    const env = { UIV_CHROMIUM: executablePath };
    const { seconds } = await timed(process.execPath, [uiv, 'run', ...flags], { cwd, env, codes: [0, 1] });
    return { seconds, report: JSON.parse(readFileSync(join(cwd, '.uiv/report.json'), 'utf8')) };
  });

/** Runs with and without exploring take turns, since a shared machine's speed drifts. */
async function costOfExploring(site) {
  const turns = [];
  for (let turn = 0; turn < Number(values.turns); turn++)
    turns.push([await runUiv(site, ['--skip', 'explore']), await runUiv(site, [])]);
  const [without, withIt] = [0, 1].map((side) => median(turns.map((turn) => turn[side].seconds)));
  return { without, added: withIt - without, explore: turns[0][1].report.explore };
}

const playwrightSpec = ({ source, target, routes, localStorage = {} }) => `
import { test } from '@playwright/test';
const routes = ${JSON.stringify(routes)};
for (let index = 0; index < Number(process.env.TESTS); index++)
  for (const app of ${JSON.stringify([source, target])})
    test(app + ' ' + index, async ({ page }) => {
      await page.addInitScript((values) => Object.assign(localStorage, values), ${JSON.stringify(localStorage)});
      await page.goto(app + routes[index % routes.length]);
      await page.getByRole('button').first().click();
      await page.screenshot({ fullPage: true });
    });`;

/** For one test on each app. Playwright's own start is taken out, as uiv's is. */
async function playwrightSeconds(site) {
  const { dir, bin } = await installPeers('playwright', VERSIONS.playwright);
  const config = {
    workers: PLAYWRIGHT_WORKERS,
    fullyParallel: true,
    use: { launchOptions: { executablePath, args: ARGS } },
  };
  const files = {
    'playwright.config.mjs': `export default ${JSON.stringify(config)};`,
    'click.spec.mjs': playwrightSpec(site),
  };
  return inFolder(dir, files, async (cwd) => {
    const time = async (tests) =>
      (await timed(bin('playwright'), ['test'], { cwd, env: { TESTS: String(tests) } })).seconds;
    return ((await time(PLAYWRIGHT_TESTS + 1)) - (await time(1))) / PLAYWRIGHT_TESTS;
  });
}

async function timeShare(name, site) {
  const { without, added, explore } = await costOfExploring(site);
  const share = Math.round((100 * added) / without);
  console.log(
    `${name}: ${without.toFixed(1)} s for ${site.routes.length} equal pages, and exploring adds ${share}% (${explore.tried} of ${explore.controls} controls tried)`,
  );
}

async function timeActions(name, site) {
  const { added, explore } = await costOfExploring({ ...site, viewports: [{ width: 1280, height: 720 }] });
  if (!explore?.actions) throw new Error('uiv found no control to operate.');
  const own = added / explore.actions;
  console.log(
    `${name}: ${own.toFixed(2)} s for an action on both apps (${explore.actions} actions in ${added.toFixed(1)} s, with their loads and repeats)`,
  );
  if (values['no-peers']) return;
  const peer = await playwrightSeconds(site);
  console.log(
    `${name}: ${peer.toFixed(2)} s for Playwright's load, click and screenshot on both; uiv takes ${(own / peer).toFixed(2)} of that`,
  );
}

const WORKLOADS = {
  shop: [() => shop(Number(values.pages)), timeShare],
  mui: [() => upgrade('mui'), timeActions],
  tailwind: [() => upgrade('tailwind'), timeActions],
  widgets: [widgets, timeActions],
};
const names = positionals.length > 0 ? positionals : ['shop', 'mui'];
const unknown = names.find((name) => !Object.hasOwn(WORKLOADS, name));
if (unknown)
  throw new Error(`There is no workload ${unknown}. Name any of ${Object.keys(WORKLOADS).join(', ')}.`);

console.log(machine);
for (const name of names) {
  const [open, time] = WORKLOADS[name];
  const site = await open();
  await time(name, site).finally(site.close);
}

// Times uiv beside Playwright Test with axe, on apps that differ and on equal ones. Exits 1 where a ratio is under its bar.
// Usage: npm run bench -- [--workers 2,3,4] [--backstop] [--no-peers] [tailwind mui manual long shop start-up]
import { parseArgs } from 'node:util';
import { root, uiv } from '../scripts/steps.mjs';
import { median, sharedBrowser, timed } from './peers.mjs';
import { docs, longPages, shop, upgrade } from './sites.mjs';
import { NOT_AT_REST, timeBackstop, timePlaywright, timeUiv } from './tools.mjs';

const PAGES = 24;
const START_UP_RUNS = 9;

/** A bar is how many times as fast as Playwright uiv must be. */
const AT_REST = { name: 'at rest', skip: NOT_AT_REST, bar: 2 };
const ALL_CHECKS = { name: 'all default checks', bar: 1 / 1.5 };
const WORKLOADS = {
  tailwind: { title: 'Tailwind 3 to 4', open: () => upgrade('tailwind'), runs: [AT_REST, ALL_CHECKS] },
  mui: { title: 'MUI 4 to 5', open: () => upgrade('mui'), runs: [AT_REST, ALL_CHECKS] },
  manual: {
    title: 'The PostgreSQL manual with another font and link colour',
    open: () => docs(PAGES, { changed: true }),
    runs: [AT_REST],
  },
  long: { title: 'Long pages on Bootstrap 4 and 5', open: longPages, runs: [AT_REST] },
  shop: { title: 'Equal shop pages', open: () => shop(PAGES), runs: [{ ...ALL_CHECKS, bar: 4 }] },
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    workers: { type: 'string', default: '2,3,4' },
    backstop: { type: 'boolean' },
    'no-peers': { type: 'boolean' },
  },
});
const { executablePath, machine } = await sharedBrowser();

const print = (name, seconds, note = '') =>
  console.log(`  ${name.padEnd(40)}${seconds.toFixed(2).padStart(7)} s  ${note}`);

async function timeRuns(site, runs) {
  const results = [];
  for (const { skip } of runs) results.push(await timeUiv(site, executablePath, { skip }));
  return results;
}

async function timePeers(site) {
  const tries = [];
  for (const workers of values.workers.split(',').map(Number)) {
    const { seconds } = await timePlaywright(site, executablePath, workers);
    print(`Playwright Test + axe, ${workers} workers`, seconds);
    tries.push({ workers, seconds });
  }
  const [best] = tries.sort((a, b) => a.seconds - b.seconds);
  if (values.backstop && !site.differs) {
    const { seconds } = await timeBackstop(site, executablePath, best.workers);
    print(`BackstopJS + pa11y-ci, ${best.workers} workers`, seconds);
  }
  return best.seconds;
}

/** A shared machine's speed drifts, so uiv's time is the mean of a run before the peer's and one after. */
async function compareOn(site, runs) {
  const before = await timeRuns(site, runs);
  const peer = values['no-peers'] ? undefined : await timePeers(site);
  const after = peer ? await timeRuns(site, runs) : before;
  for (const [index, { name, bar }] of runs.entries()) {
    const own = (before[index].seconds + after[index].seconds) / 2;
    const ratio = peer ? `${(peer / own).toFixed(2)}× as fast (bar ${bar.toFixed(2)}×), ` : '';
    print(`uiv, ${name}`, own, `${ratio}${after[index].alarms} warnings or worse`);
    if (peer / own < bar) process.exitCode = 1;
  }
}

async function medianSeconds(args) {
  const times = [];
  for (let run = 0; run < START_UP_RUNS; run++)
    times.push((await timed(process.execPath, args, { cwd: root })).seconds);
  return median(times);
}

const isWanted = (name) => positionals.length === 0 || positionals.includes(name);

console.log(machine);
if (isWanted('start-up')) {
  console.log('Start-up, over `node -e 0`');
  const bare = await medianSeconds(['-e', '0']);
  print('uiv --help', (await medianSeconds([uiv, '--help'])) - bare);
  print('uiv validate', (await medianSeconds([uiv, 'validate', 'scenarios/migration.yaml'])) - bare);
}
for (const [name, { title, open, runs }] of Object.entries(WORKLOADS)) {
  if (!isWanted(name)) continue;
  console.log(title);
  const site = await open();
  await compareOn(site, runs).finally(site.close);
}

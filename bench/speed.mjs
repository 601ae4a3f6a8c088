// Times uiv beside Playwright Test with axe, and BackstopJS with pa11y-ci: 24 pages, 2 viewports, 2 apps, one browser.
// Usage: npm run bench -- [--workers 2,3,4] [--no-peers] [shop] [docs]
import { parseArgs } from 'node:util';
import { root, uiv } from '../scripts/steps.mjs';
import { sharedBrowser, timed } from './peers.mjs';
import { docs, shop } from './sites.mjs';
import { timeBackstop, timePlaywright, timeUiv } from './tools.mjs';

const PAGES = 24;
const START_UP_RUNS = 9;
const TURNS = 3;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { workers: { type: 'string', default: '2,3,4' }, 'no-peers': { type: 'boolean' } },
});
const workerCounts = values.workers.split(',').map(Number);
const { executablePath, machine } = await sharedBrowser();

const print = (name, seconds, note = '') =>
  console.log(`  ${name.padEnd(44)}${seconds.toFixed(2).padStart(7)} s  ${note}`);
const ratio = (seconds, own) => `${(seconds / own).toFixed(2)}× uiv's ${own.toFixed(1)} s`;
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

async function withSite(opening, work) {
  const site = await opening;
  return work(site).finally(site.close);
}

/** A shared machine's speed drifts, so each peer is held against the runs of uiv just before and after it. */
async function compareTools(site) {
  let before = await timeUiv(site, executablePath);
  print('uiv', before.seconds, `${before.alarms} warnings or worse`);
  if (values['no-peers']) return;
  async function compare(name, timePeer, workers) {
    const { seconds } = await timePeer(site, executablePath, workers);
    const after = await timeUiv(site, executablePath);
    const own = (before.seconds + after.seconds) / 2;
    before = after;
    print(`${name}, ${workers} workers`, seconds, ratio(seconds, own));
    return { workers, times: seconds / own };
  }
  const tries = [];
  for (const workers of workerCounts)
    tries.push(await compare('Playwright Test + axe', timePlaywright, workers));
  const [{ workers }] = tries.sort((a, b) => a.times - b.times);
  await compare('BackstopJS + pa11y-ci', timeBackstop, workers);
}

async function compareChanged() {
  const timeShop = (changed) => withSite(shop(PAGES, { changed }), (site) => timeUiv(site, executablePath));
  const turns = [];
  for (let turn = 0; turn < TURNS; turn++) turns.push([await timeShop(false), await timeShop(true)]);
  const [equal, changed] = [0, 1].map((side) => median(turns.map((turn) => turn[side].seconds)));
  print('uiv, 3 pages changed', changed, `${ratio(changed, equal)}, ${turns[0][1].alarms} warnings or worse`);
}

async function medianSeconds(args) {
  const times = [];
  for (let run = 0; run < START_UP_RUNS; run++)
    times.push((await timed(process.execPath, args, { cwd: root })).seconds);
  return median(times);
}

const isWanted = (name) => positionals.length === 0 || positionals.includes(name);

console.log(machine);
console.log('Start-up, over `node -e 0`');
const bare = await medianSeconds(['-e', '0']);
print('uiv --help', (await medianSeconds([uiv, '--help'])) - bare);
print('uiv validate', (await medianSeconds([uiv, 'validate', 'scenarios/migration.yaml'])) - bare);

if (isWanted('shop')) {
  console.log('Shop');
  await withSite(shop(PAGES), compareTools);
  await compareChanged();
}
if (isWanted('docs')) {
  console.log('PostgreSQL manual');
  await withSite(docs(PAGES), compareTools);
}

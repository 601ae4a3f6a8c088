// Times uiv beside Playwright Test with axe, and BackstopJS with pa11y-ci: 24 pages, 2 viewports, 2 apps, one browser.
// Usage: npm run bench -- [--workers 2,3,4] [--no-peers] [shop] [docs]
import { parseArgs } from 'node:util';
import { root, uiv } from '../scripts/steps.mjs';
import { sharedBrowser, timed } from './peers.mjs';
import { docs, shop } from './sites.mjs';
import { timeBackstop, timePlaywright, timeUiv } from './tools.mjs';

const PAGES = 24;
const START_UP_RUNS = 9;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { workers: { type: 'string', default: '2,3,4' }, 'no-peers': { type: 'boolean' } },
});
const workerCounts = values.workers.split(',').map(Number);
const { executablePath, machine } = await sharedBrowser();

const print = (name, seconds, note = '') =>
  console.log(`  ${name.padEnd(44)}${seconds.toFixed(2).padStart(7)} s  ${note}`);
const ratio = (seconds, own) => `${(seconds / own.seconds).toFixed(2)}× uiv's time`;

async function withSite(opening, work) {
  const site = await opening;
  return work(site).finally(site.close);
}

async function compareTools(site) {
  const own = await timeUiv(site, executablePath);
  print('uiv', own.seconds, `${own.alarms} warnings or worse`);
  if (values['no-peers']) return own;
  const tries = [];
  for (const workers of workerCounts) {
    const { seconds } = await timePlaywright(site, executablePath, workers);
    print(`Playwright Test + axe, ${workers} workers`, seconds, ratio(seconds, own));
    tries.push({ workers, seconds });
  }
  const [{ workers }] = tries.sort((a, b) => a.seconds - b.seconds);
  const { seconds } = await timeBackstop(site, executablePath, workers);
  print(`BackstopJS + pa11y-ci, ${workers} workers`, seconds, ratio(seconds, own));
  return own;
}

async function medianSeconds(args) {
  const times = [];
  for (let run = 0; run < START_UP_RUNS; run++)
    times.push((await timed(process.execPath, args, { cwd: root })).seconds);
  return times.sort((a, b) => a - b)[START_UP_RUNS >> 1];
}

const isWanted = (name) => positionals.length === 0 || positionals.includes(name);

console.log(machine);
console.log('Start-up, over `node -e 0`');
const bare = await medianSeconds(['-e', '0']);
print('uiv --help', (await medianSeconds([uiv, '--help'])) - bare);
print('uiv validate', (await medianSeconds([uiv, 'validate', 'scenarios/migration.yaml'])) - bare);

if (isWanted('shop')) {
  console.log('Shop');
  const own = await withSite(shop(PAGES), compareTools);
  const changed = await withSite(shop(PAGES, { changed: true }), (site) => timeUiv(site, executablePath));
  print(
    'uiv, 3 pages changed',
    changed.seconds,
    `${ratio(changed.seconds, own)}, ${changed.alarms} warnings or worse`,
  );
}
if (isWanted('docs')) {
  console.log('PostgreSQL manual');
  await withSite(docs(PAGES), compareTools);
}

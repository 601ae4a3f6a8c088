// How time and memory grow with ten times the work, at one viewport. Usage: node bench/scale.mjs [rows] [css] [routes]
// With the argument `crawl`, it finds and checks the whole PostgreSQL manual instead.
import { sharedBrowser } from './peers.mjs';
import { docs, longPages, shop } from './sites.mjs';
import { timeUiv } from './tools.mjs';

const MAX_GROWTH = 11;
const MAX_NODE_MB = 500;

/** Each gives its apps at a scale of 1 or 10. */
const WORKLOADS = {
  rows: (scale) => longPages({ pages: 1, rows: 200 * scale, megabytes: 0.4 }),
  css: (scale) => longPages({ pages: 1, megabytes: 1.4 * scale }),
  routes: (scale) => shop(100 * scale),
};

const { executablePath, machine } = await sharedBrowser();
const nodeArgs = ['--import', import.meta.resolve('./watch-memory.mjs')];

async function measure(site, discover) {
  const { seconds, output, alarms } = await timeUiv(
    { ...site, viewports: [{ width: 1280, height: 720 }] },
    executablePath,
    {
      nodeArgs,
      discover,
    },
  ).finally(site.close);
  const [, nodeKb, browserKb, quarters] = /peak kB: (\d+) (\d+) (\S+)/.exec(output);
  return {
    routes: site.routes.length,
    alarms,
    seconds: Number(seconds.toFixed(1)),
    'Node MB': Math.round(nodeKb / 1024),
    'at 1/4, 1/2, 3/4': quarters
      .split(',')
      .map((kb) => Math.round(kb / 1024))
      .join(', '),
    'browser MB': Math.round(browserKb / 1024),
  };
}

/** A shared machine's speed drifts over minutes, so the small run is taken on both sides of the large one. */
async function measureGrowth(open) {
  const before = await measure(await open(1));
  const large = await measure(await open(10));
  const after = await measure(await open(1));
  const growthOf = (key) => Number((large[key] / ((before[key] + after[key]) / 2)).toFixed(2));
  const growth = Object.fromEntries(['seconds', 'Node MB', 'browser MB'].map((key) => [key, growthOf(key)]));
  console.table({ before, large, after, growth });
  if (growth.seconds > MAX_GROWTH || large['Node MB'] > MAX_NODE_MB) process.exitCode = 1;
}

const wanted = process.argv.slice(2);
console.log(machine);
if (wanted.includes('crawl')) console.table([await measure(await docs(), { limit: 2000, depth: 20 })]);
for (const [name, open] of Object.entries(WORKLOADS)) {
  if (wanted.length > 0 && !wanted.includes(name)) continue;
  console.log(`Ten times the ${name}`);
  await measureGrowth(open);
}

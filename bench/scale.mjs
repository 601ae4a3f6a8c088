// How time and memory grow from 100 to 1,000 routes, on two apps at one viewport.
// With the argument `crawl`, it finds and checks the whole PostgreSQL manual instead.
import { sharedBrowser } from './peers.mjs';
import { docs, shop } from './sites.mjs';
import { timeUiv } from './tools.mjs';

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
  const [, nodeKb, browserKb] = /peak kB: (\d+) (\d+)/.exec(output);
  return {
    routes: site.routes.length,
    alarms,
    seconds: Number(seconds.toFixed(1)),
    'Node MB': Math.round(nodeKb / 1024),
    'browser MB': Math.round(browserKb / 1024),
  };
}

console.log(machine);
if (process.argv[2] === 'crawl') {
  console.table([await measure(await docs(), { limit: 2000, depth: 20 })]);
} else {
  // A shared machine's speed drifts over minutes, so the small run is taken on both sides of the large one.
  const before = await measure(await shop(100));
  const large = await measure(await shop(1000));
  const after = await measure(await shop(100));
  const growthOf = (key) => Number((large[key] / ((before[key] + after[key]) / 2)).toFixed(2));
  const growth = Object.fromEntries(['seconds', 'Node MB', 'browser MB'].map((key) => [key, growthOf(key)]));
  console.table({ before, large, after, growth });
}

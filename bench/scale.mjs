// How time and memory grow from 100 to 1,000 routes, on two apps at one viewport.
// With the argument `crawl`, it finds and checks the whole PostgreSQL manual instead.
import { sharedBrowser } from './peers.mjs';
import { docs, shop } from './sites.mjs';
import { timeUiv } from './tools.mjs';

const { executablePath, machine } = await sharedBrowser();
const nodeArgs = ['--import', import.meta.resolve('./watch-memory.mjs')];

async function measure(site, discover) {
  const { seconds, output, alarms } = await timeUiv(site, executablePath, {
    viewports: ['1280x720'],
    nodeArgs,
    discover,
  }).finally(site.close);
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
  const [small, large] = [await measure(await shop(100)), await measure(await shop(1000))];
  const growth = Object.fromEntries(
    ['seconds', 'Node MB', 'browser MB'].map((key) => [key, Number((large[key] / small[key]).toFixed(2))]),
  );
  console.table({ small, large, growth });
}

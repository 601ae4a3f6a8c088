// How time and memory grow from 100 to 1,000 routes, on two apps at one viewport.
import { sharedBrowser } from './peers.mjs';
import { shop } from './sites.mjs';
import { timeUiv } from './tools.mjs';

const { executablePath, machine } = await sharedBrowser();
const nodeArgs = ['--import', import.meta.resolve('./watch-memory.mjs')];

async function measure(routes) {
  const site = await shop(routes);
  const { seconds, output } = await timeUiv(site, executablePath, {
    viewports: ['1280x720'],
    nodeArgs,
  }).finally(site.close);
  const [, nodeKb, browserKb] = /peak kB: (\d+) (\d+)/.exec(output);
  return {
    seconds: Number(seconds.toFixed(1)),
    'Node MB': Math.round(nodeKb / 1024),
    'browser MB': Math.round(browserKb / 1024),
  };
}

console.log(machine);
const [small, large] = [await measure(100), await measure(1000)];
const growth = Object.fromEntries(
  Object.keys(small).map((key) => [key, Number((large[key] / small[key]).toFixed(2))]),
);
console.table({ '100 routes': small, '1,000 routes': large, growth });

// Times what the pointer, keyboard, media and headers checks add to a run, on equal apps and on differing ones.
// Usage: node bench/states.mjs [--pages 24] [--turns 3] [--explore] [SCENARIO ...]. Scenarios take the place of all the built-in apps.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { uiv } from '../scripts/steps.mjs';
import { sharedBrowser, timed } from './peers.mjs';
import { shop, upgrade } from './sites.mjs';
import { scenarioOf } from './tools.mjs';

const CHECKS = ['pointer', 'keyboard', 'media', 'headers'];
const MOST_ADDED = { equal: 0.05, differing: 0.5 };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    pages: { type: 'string', default: '24' },
    turns: { type: 'string', default: '3' },
    explore: { type: 'boolean' },
  },
});
const { executablePath, machine } = await sharedBrowser();
const folder = mkdtempSync(join(tmpdir(), 'uiv-bench-states-'));

/** Exploring has a cost of its own, and is on in both runs or in neither. */
async function secondsOf(file, hasStates) {
  const out = join(folder, 'out');
  const { seconds } = await timed(process.execPath, [uiv, 'run', file, '--out', out], {
    env: {
      UIV_CHROMIUM: executablePath,
      UIV_SKIP: [...(values.explore ? [] : ['explore']), ...(hasStates ? [] : CHECKS)].join(),
    },
    codes: [0, 1],
  });
  const { checks } = JSON.parse(readFileSync(join(out, 'report.json'), 'utf8'));
  const ran = checks.filter(({ name, pages }) => CHECKS.includes(name) && pages > 0).map(({ name }) => name);
  if (ran.length !== (hasStates ? CHECKS.length : 0))
    throw new Error(`${file} ran ${ran.join(', ') || 'none'} of ${CHECKS.join(', ')}.`);
  return seconds;
}

/** A shared machine's speed drifts, so each run with the checks is held against those without, just before and after it. */
async function measure(name, kind, file) {
  const turns = [];
  let before = await secondsOf(file, false);
  for (let turn = 0; turn < Number(values.turns); turn++) {
    const [own, after] = [await secondsOf(file, true), await secondsOf(file, false)];
    turns.push({ own, ratio: (2 * own) / (before + after) });
    before = after;
  }
  const { own, ratio } = turns.sort((a, b) => a.ratio - b.ratio)[turns.length >> 1];
  const most = 1 + MOST_ADDED[kind];
  if (ratio > most) process.exitCode = 1;
  const all = turns.map((turn) => turn.ratio.toFixed(2)).join(', ');
  console.log(
    `  ${name.padEnd(36)}${own.toFixed(1).padStart(6)} s  ${ratio.toFixed(2)}×, at most ${most}× (${all})`,
  );
}

async function measureSite(name, kind, site) {
  const file = join(folder, 'uiv.yaml');
  writeFileSync(file, JSON.stringify(scenarioOf(site)));
  await measure(`${kind}: ${name}`, kind, file).finally(site.close);
}

async function measureAll(pages) {
  await measureSite(`the shop, ${pages} pages`, 'equal', await shop(pages));
  for (const name of ['tailwind', 'mui'])
    await measureSite(`the ${name} upgrade`, 'differing', await upgrade(name));
}

console.log(`${machine}\nWith ${CHECKS.join(', ')}, against without:`);
try {
  if (positionals.length === 0) await measureAll(Number(values.pages));
  for (const file of positionals) await measure(`differing: ${basename(file)}`, 'differing', resolve(file));
} finally {
  rmSync(folder, { recursive: true, force: true });
}

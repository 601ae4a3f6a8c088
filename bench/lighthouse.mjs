// Times uiv's `perf` check beside `lhci collect`, on the same URLs, runs and browser. Build first.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { root, uiv } from '../scripts/steps.mjs';
import { installPeers, sharedBrowser, timed } from './peers.mjs';

const LHCI = '0.15.1';
const ROUTES = ['/', '/products', '/products/1'];
const RUNS = 3;
/** That of Lighthouse's desktop preset. */
const VIEWPORT = '1350x940';

/** `goal` is how many times faster than Lighthouse CI it must be. */
const SETTINGS = [
  { name: `uiv, ${RUNS} Lighthouse runs`, lighthouseRuns: RUNS, goal: 1.5 },
  { name: 'uiv, 1 Lighthouse run (default)', lighthouseRuns: 1, goal: 1.5 },
  { name: 'uiv, no Lighthouse', lighthouseRuns: 0, goal: 5 },
];

const lhci = (await installPeers('lhci', { '@lhci/cli': LHCI })).bin('lhci');
const { executablePath, machine } = await sharedBrowser();
const cwd = mkdtempSync(join(tmpdir(), 'uiv-bench-run-'));
const write = (name, value) => writeFileSync(join(cwd, name), JSON.stringify(value));
const read = (...path) => JSON.parse(readFileSync(join(cwd, ...path), 'utf8'));

async function timeLhci(url) {
  const settings = {
    preset: 'desktop',
    onlyCategories: ['performance'],
    enableErrorReporting: false,
    chromeFlags: process.getuid?.() === 0 ? '--no-sandbox' : '',
  };
  const collect = {
    url: ROUTES.map((route) => url + route),
    numberOfRuns: RUNS,
    chromePath: executablePath,
    settings,
  };
  write('lighthouserc.json', { ci: { collect } });
  const { seconds } = await timed(lhci, ['collect'], { cwd });
  const scores = readdirSync(join(cwd, '.lighthouseci'))
    .filter((name) => /^lhr-.*\.json$/.test(name))
    .flatMap((name) => read('.lighthouseci', name).categories.performance.score ?? [])
    .map((share) => Math.round(100 * share));
  if (scores.length !== ROUTES.length * RUNS) throw new Error(`Lighthouse CI gave ${scores.length} scores.`);
  return { seconds, scores };
}

async function timeUiv(url, lighthouseRuns) {
  const perf = { runs: RUNS, lighthouse: lighthouseRuns > 0 && { runs: lighthouseRuns } };
  write('uiv.yaml', { target: url, routes: ROUTES, viewports: VIEWPORT, checks: { perf } });
  const env = { UIV_CHROMIUM: executablePath };
  // A broken budget exits 1, and is as much work.
  const { seconds } = await timed(process.execPath, [uiv, 'run', '--only', 'perf'], {
    cwd,
    env,
    codes: [0, 1],
  });
  const measured = read('.uiv', 'report.json').perf.filter(({ target }) => target?.runs >= RUNS);
  const scores = measured.flatMap(({ target }) => target.lighthouse?.scores ?? []);
  if (measured.length !== ROUTES.length || scores.length !== ROUTES.length * lighthouseRuns)
    throw new Error(`uiv measured ${measured.length} routes, and gave ${scores.length} scores.`);
  return { seconds, scores };
}

function print(name, { seconds, scores }, note = '') {
  const range = scores.length > 0 ? `scores ${Math.min(...scores)}–${Math.max(...scores)}` : '';
  console.log(`${name.padEnd(34)}${seconds.toFixed(1).padStart(6)} s   ${range.padEnd(17)}${note}`);
}

const shop = spawn(process.execPath, [join(root, 'scenarios/demo/modern/server.mjs')], {
  env: { ...process.env, PORT: '0' },
  stdio: ['ignore', 'pipe', 'inherit'],
});
try {
  const [url] = /http:\S+/.exec(String(await once(shop.stdout, 'data')));
  console.log(`${ROUTES.length} pages of the demo shop × ${RUNS} runs, on ${machine}\n`);
  const peer = await timeLhci(url);
  print(`lhci collect ${LHCI}`, peer);
  for (const { name, lighthouseRuns, goal } of SETTINGS) {
    const result = await timeUiv(url, lighthouseRuns);
    const ratio = peer.seconds / result.seconds;
    print(
      name,
      result,
      `${ratio.toFixed(2)}× as fast, ${ratio >= goal ? 'meets' : 'MISSES'} the goal of ${goal}×`,
    );
    if (ratio < goal) process.exitCode = 1;
  }
} finally {
  shop.kill();
  rmSync(cwd, { recursive: true, force: true });
}

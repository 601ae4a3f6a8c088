// What `--against` costs once its checkout is cached, beside the same run with a source that is built already.
// Usage: node bench/against.mjs [pages] [rounds]
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { uiv } from '../scripts/steps.mjs';
import { sharedBrowser, timed } from './peers.mjs';

const MAX_RATIO = 1.2;
const [pageCount = 6, rounds = 3] = process.argv.slice(2).map(Number);
const { executablePath, machine } = await sharedBrowser();
const dir = mkdtempSync(join(tmpdir(), 'uiv-bench-against-'));
const [app, built] = [join(dir, 'app'), join(dir, 'built')];

const pages = Array.from({ length: pageCount }, (_, index) => `${index || 'index'}.html`);
const pageOf = (name) =>
  `<!doctype html><html lang="en"><title>${name}</title><link rel="stylesheet" href="/site.css"><main><h1>${name}</h1>${'<p>A line of text.</p>'.repeat(30)}</main></html>`;
const scenarioWith = (source) => ({ source, target: { static: 'dist' } });

function write(files) {
  for (const [name, content] of Object.entries(files))
    writeFileSync(join(app, name), typeof content === 'string' ? content : JSON.stringify(content));
}

/** A Vite site, committed, built and copied aside, and then given an uncommitted edit. */
async function createApp() {
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.test', ...args], {
      cwd: app,
    });
  const build = () => timed('npm', ['run', 'build'], { cwd: app });
  mkdirSync(app);
  write({
    ...Object.fromEntries(pages.map((name) => [name, pageOf(name)])),
    '.gitignore': 'node_modules\ndist\n',
    'package.json': { type: 'module', scripts: { build: 'vite build' }, devDependencies: { vite: '8' } },
    'vite.config.js': `export default { build: { rollupOptions: { input: ${JSON.stringify(pages)} } } };`,
    'site.css': 'h1 { color: #4f46e5 }',
    'against.yaml': scenarioWith({ git: 'main', build: 'npm run build' }),
    'built.yaml': scenarioWith({ static: built }),
  });
  await timed('npm', ['install', '--no-audit', '--no-fund'], { cwd: app });
  git('init', '--quiet', '--initial-branch', 'main');
  git('add', '--all');
  git('commit', '--quiet', '--message', 'First');
  await build();
  cpSync(join(app, 'dist'), built, { recursive: true });
  write({ 'site.css': 'h1 { color: #b91c1c }' });
  await build();
}

async function timeRun(scenario, { prepares = false } = {}) {
  const env = { UIV_CHROMIUM: executablePath, UIV_CACHE_DIR: join(dir, 'cache') };
  const { seconds, output } = await timed(process.execPath, [uiv, 'run', scenario], {
    cwd: app,
    env,
    codes: [0, 1],
  });
  const { summary, findings } = JSON.parse(readFileSync(join(app, '.uiv/report.json'), 'utf8'));
  if (summary.pages.checked !== 2 * pageCount || !findings.some(({ message }) => message.includes('#b91c1c')))
    throw new Error(`${scenario} missed a page or the edit:\n${output}`);
  if (/source: (Installing|Building)/.test(output) !== prepares)
    throw new Error(`${scenario} ${prepares ? 'did not prepare' : 'prepared'} the source:\n${output}`);
  return Number(seconds.toFixed(1));
}

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

try {
  await createApp();
  const first = await timeRun('against.yaml', { prepares: true });
  const times = { cached: [], built: [] };
  for (let round = 0; round < rounds; round++) {
    times.cached.push(await timeRun('against.yaml'));
    times.built.push(await timeRun('built.yaml'));
  }
  const [cached, alreadyBuilt] = [median(times.cached), median(times.built)];
  const ratio = Number((cached / alreadyBuilt).toFixed(2));
  console.log(machine);
  console.table([{ pages: pageCount, first, cached, 'already built': alreadyBuilt, ratio }]);
  if (ratio > MAX_RATIO) process.exitCode = 1;
} finally {
  rmSync(dir, { recursive: true, force: true });
}

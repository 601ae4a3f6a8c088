// What a second `--against` run costs: with all pages changed, beside a source that is built already; and with one of
// 200 static pages edited, beside a run that visits them all. Usage: node bench/against.mjs [checkout] [pages]
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { uiv } from '../scripts/steps.mjs';
import { median, sharedBrowser, timed } from './peers.mjs';

const MAX_CHECKOUT_RATIO = 1.2;
const MIN_PAGES_RATIO = 5;
const [VITE_PAGES, STATIC_PAGES, ROUNDS] = [6, 200, 3];

const { executablePath, machine } = await sharedBrowser();
const dir = mkdtempSync(join(tmpdir(), 'uiv-bench-against-'));

const namesOf = (count) => Array.from({ length: count }, (_, index) => `${index || 'index'}.html`);
const pageOf = (name, more = '') =>
  `<!doctype html><html lang="en"><title>${name}</title><link rel="stylesheet" href="/site.css"><main><h1>${name}</h1>${`<p>A line of ${name}.</p>`.repeat(30)}${more}</main></html>`;

function write(app, files) {
  mkdirSync(app, { recursive: true });
  for (const [name, content] of Object.entries(files))
    writeFileSync(join(app, name), typeof content === 'string' ? content : JSON.stringify(content));
}

function commitAll(cwd) {
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.test', ...args], { cwd });
  git('init', '--quiet', '--initial-branch', 'main');
  git('add', '--all');
  git('commit', '--quiet', '--message', 'First');
}

/** The run must check every page at both viewports, and name the edit. */
async function timeRun(cwd, args, { pages, edit }) {
  const env = { UIV_CHROMIUM: executablePath, UIV_CACHE_DIR: join(dir, 'cache') };
  const { seconds, output } = await timed(process.execPath, [uiv, 'run', ...args], {
    cwd,
    env,
    codes: [0, 1],
  });
  const { summary, findings } = JSON.parse(readFileSync(join(cwd, '.uiv/report.json'), 'utf8'));
  if (summary.pages.checked !== 2 * pages || !findings.some(({ message }) => message.includes(edit)))
    throw new Error(`uiv run ${args.join(' ')} missed a page or the edit:\n${output}`);
  return { seconds: Number(seconds.toFixed(1)), output, cachedPages: summary.cachedPages };
}

/** A Vite site, committed, built and copied aside, and then given an uncommitted edit. */
async function createViteApp(app, built) {
  const pages = namesOf(VITE_PAGES);
  const scenarioWith = (source) => ({ source, target: { static: 'dist' } });
  const build = () => timed('npm', ['run', 'build'], { cwd: app });
  write(app, {
    ...Object.fromEntries(pages.map((name) => [name, pageOf(name)])),
    '.gitignore': 'node_modules\ndist\n',
    'package.json': { type: 'module', scripts: { build: 'vite build' }, devDependencies: { vite: '8' } },
    'vite.config.js': `export default { build: { rollupOptions: { input: ${JSON.stringify(pages)} } } };`,
    'site.css': 'h1 { color: #4f46e5 }',
    'against.yaml': scenarioWith({ git: 'main', build: 'npm run build' }),
    'built.yaml': scenarioWith({ static: built }),
  });
  await timed('npm', ['install', '--no-audit', '--no-fund'], { cwd: app });
  commitAll(app);
  await build();
  cpSync(join(app, 'dist'), built, { recursive: true });
  write(app, { 'site.css': 'h1 { color: #b91c1c }' });
  await build();
}

async function timeCheckout() {
  const app = join(dir, 'vite');
  await createViteApp(app, join(dir, 'built'));
  async function time(scenario, prepares = false) {
    const { seconds, output } = await timeRun(app, [scenario], { pages: VITE_PAGES, edit: '#b91c1c' });
    if (/source: (Installing|Building)/.test(output) !== prepares)
      throw new Error(`${scenario} ${prepares ? 'did not prepare' : 'prepared'} the source:\n${output}`);
    return seconds;
  }
  const first = await time('against.yaml', true);
  const times = { cached: [], built: [] };
  for (let round = 0; round < ROUNDS; round++) {
    times.cached.push(await time('against.yaml'));
    times.built.push(await time('built.yaml'));
  }
  const [cached, built] = [median(times.cached), median(times.built)];
  const ratio = Number((cached / built).toFixed(2));
  console.table([{ pages: VITE_PAGES, first, cached, 'already built': built, ratio }]);
  return ratio <= MAX_CHECKOUT_RATIO;
}

/** No scenario: uiv detects the folder, and finds its pages. */
async function timePages() {
  const app = join(dir, 'static');
  const names = namesOf(STATIC_PAGES);
  const linkTo = (index) => `<p><a href="/${names[(index + 1) % STATIC_PAGES]}">Next</a></p>`;
  write(app, {
    ...Object.fromEntries(names.map((name, index) => [name, pageOf(name, linkTo(index))])),
    'site.css': 'h1 { color: #4f46e5 }',
  });
  commitAll(app);
  function timeWith(edit) {
    write(app, { [names[100]]: pageOf(names[100], `${linkTo(100)}<p>${edit}</p>`) });
    return timeRun(app, ['--against', 'main'], { pages: STATIC_PAGES, edit });
  }
  const full = await timeWith('One edit');
  const second = await timeWith('Another edit');
  const ratio = Number((full.seconds / second.seconds).toFixed(1));
  console.table([
    {
      pages: STATIC_PAGES,
      full: full.seconds,
      second: second.seconds,
      'not visited': second.cachedPages,
      ratio,
    },
  ]);
  return ratio >= MIN_PAGES_RATIO;
}

console.log(machine);
try {
  const wanted = process.argv.slice(2);
  for (const [name, time] of Object.entries({ checkout: timeCheckout, pages: timePages }))
    if ((wanted.length === 0 || wanted.includes(name)) && !(await time())) process.exitCode = 1;
} finally {
  rmSync(dir, { recursive: true, force: true });
}

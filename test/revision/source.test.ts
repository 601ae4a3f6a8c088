import { existsSync, readdirSync, readFileSync, realpathSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { startApps } from '../../src/apps/start.js';
import { sharedDatabase } from '../../src/revision/local-files.js';
import { checkOutSource, withRevision } from '../../src/revision/source.js';
import { loadScenario } from '../../src/scenario/load.js';
import { pausableTimer } from '../../src/util/deadline.js';
import { createLifetime } from '../../src/util/lifetime.js';
import { textAt } from '../apps/harness.js';
import { project, startUiv, uiv } from '../support/no-browser.js';
import { commit, git, repository, stateOf, write } from './repository.js';

let cache;
beforeEach(() => void vi.stubEnv('UIV_CACHE_DIR', (cache = realpathSync(project()))));
afterEach(() => void vi.unstubAllEnvs().useRealTimers());

const load = (cwd, generated, flags = { against: 'main' }) =>
  loadScenario(undefined, { cwd, generated: { name: 'app', ...generated }, flags });
const read = (...path) => readFileSync(join(...path), 'utf8');

async function checkOut(dir, generated = { target: { dir: '.' } }, against = 'main') {
  const lifetime = createLifetime();
  onTestFinished(() => lifetime.end());
  const scenario = await withRevision(await load(dir, generated, { against }));
  return { ...(await checkOutSource(scenario, lifetime, () => {})), scenario, lifetime };
}

describe('the settings of a revision', () => {
  const target = {
    url: 'http://localhost:5173/shop/',
    start: 'serve',
    build: 'make',
    reuse: true,
    ready: 'http://localhost:5173/up',
    env: { PORT: '5173', A: 'target', B: 'target' },
  };

  test("are the target's, less its address, under its own", async () => {
    const dir = project();
    const { source } = await load(dir, { target, source: { git: 'v1', build: 'old', env: { B: 'own' } } });
    expect(source).toMatchObject({ git: { name: 'main' }, dir, start: 'serve', build: 'old', reuse: false });
    expect(source).toMatchObject({ url: undefined, basePath: '/shop/', ready: 'http://localhost:{port}/up' });
    expect(source.env).toEqual({ A: 'target', B: 'own' });
  });

  test('--against replaces another source and a baseline', async () => {
    for (const reference of [
      { source: 'http://localhost:1' },
      { source: { start: 'other' } },
      { baseline: 'b' },
    ]) {
      const { source, baseline } = await load(project(), { target, ...reference });
      expect([source.start, source.url, baseline]).toEqual(['serve', undefined, undefined]);
    }
  });

  test('a target that is only a URL leaves the start to the source, or to the keys that --url replaced', async () => {
    const own = await load(project(), { target: 'http://localhost:1', source: { start: 'old' } });
    const replaced = await load(project(), { target }, { against: 'main', targetUrl: 'http://localhost:2' });
    expect([own.source.start, replaced.source.start, replaced.target.start]).toEqual([
      'old',
      'serve',
      undefined,
    ]);
  });

  test.each([
    [{ target: 'http://localhost:1' }, { against: 'main' }, 'the target is only a URL'],
    [{ target: { git: 'main' } }, {}, 'is for `source` alone'],
    [{ target, source: { git: 'main', reuse: true } }, {}, 'cannot be used with `git`'],
    [{ target, source: { git: 'main' }, baseline: 'b' }, {}, 'cannot be used with `source`'],
    [{ target }, { against: 'main', sourceUrl: 'http://localhost:1' }, 'both name a source'],
  ])('case %#: is refused', async (scenario, flags, words) => {
    await expect(load(project(), scenario, flags)).rejects.toThrow(words);
  });
});

describe('the commit', () => {
  test('is the merge base, and what main did later is no change', async () => {
    const dir = repository({ 'a.txt': 'first' });
    const base = git(dir, 'rev-parse', 'HEAD');
    commit(dir, { 'later.txt': '' });
    git(dir, 'switch', '--create', 'feature', base);
    write(dir, { 'a.txt': 'edited', 'new.txt': '' });
    const { scenario, settings } = await checkOut(dir);
    expect(scenario.revision).toMatchObject({
      commit: base,
      changed: [join(dir, 'a.txt'), join(dir, 'new.txt')],
    });
    expect([read(settings.dir, 'a.txt'), existsSync(join(settings.dir, 'later.txt'))]).toEqual([
      'first',
      false,
    ]);
    expect(git(settings.dir, 'rev-parse', 'HEAD')).toBe(base);
  });

  test.each(['nope', '--output=made', '$(touch made)', 'main; touch made', '^main'])(
    'the name %j is no option and no command',
    async (name) => {
      const dir = repository({});
      await expect(checkOut(dir, undefined, name)).rejects.toThrow('is not a commit, branch or tag');
      expect(readdirSync(dir)).toEqual(['.git']);
    },
  );

  test('in a shallow clone, the command that the error gives is the fix', async () => {
    const origin = repository({ 'a.txt': 'first' });
    git(origin, 'switch', '--create', 'feature');
    commit(origin, { 'a.txt': 'second' });
    const dir = join(project(), 'clone');
    git(origin, 'clone', '--depth', '1', pathToFileURL(origin).href, dir);
    const { fix } = await checkOut(dir).catch((error) => error);
    git(dir, ...fix.split('\n').at(-1).split(' ').slice(1));
    expect(read((await checkOut(dir)).settings.dir, 'a.txt')).toBe('first');
  });

  test('with no difference the run is skipped, also where a file was only touched', async () => {
    const cwd = repository({ 'index.html': '<h1>Hi</h1>' });
    const before = stateOf(cwd);
    utimesSync(join(cwd, 'index.html'), 1, 1);
    const { code, stdout } = await uiv(['run', '--against', 'main', '--brief'], { cwd });
    expect([code, stdout]).toEqual([0, expect.stringMatching(/^SKIPPED[^]*No file differs from main at/)]);
    expect(stateOf(cwd)).toEqual(before);
  });
});

describe('the checkout', () => {
  test('runs no hook, and has each submodule at its own commit', async () => {
    const library = repository({ 'theme.css': 'old' });
    const dir = repository({});
    git(dir, 'submodule', 'add', library, 'theme');
    commit(dir);
    commit(join(dir, 'theme'), { 'theme.css': 'new' });
    for (const hook of ['post-checkout', 'post-index-change', 'reference-transaction'])
      writeFileSync(join(dir, '.git/hooks', hook), `#!/bin/sh\ntouch "${dir}/ran"`, { mode: 0o755 });
    const before = stateOf(dir);
    const { settings, scenario } = await checkOut(dir);
    expect([read(settings.dir, 'theme/theme.css'), scenario.revision.changed]).toEqual([
      'old',
      [join(dir, 'theme')],
    ]);
    expect(stateOf(dir)).toEqual(before);
  });

  test('has the ignored settings and database for the length of a run', async () => {
    const dir = repository({ '.gitignore': '.env*\n*.sqlite3\ndist', 'web/a.txt': '' });
    write(dir, {
      '.env': 'DATABASE_URL="postgres://db/shop"',
      'web/db.sqlite3': 'rows',
      'web/dist/a.js': '',
    });
    const { settings, info, lifetime } = await checkOut(dir, { target: { dir: 'web' } });
    const present = () =>
      ['../.env', 'db.sqlite3', 'dist'].filter((name) => existsSync(join(settings.dir, name)));
    expect([present(), info.sharedDatabase]).toEqual([['../.env', 'db.sqlite3'], 'DATABASE_URL']);
    await lifetime.end();
    expect([present(), read(dir, 'web/db.sqlite3')]).toEqual([[], 'rows']);
  });

  test('keeps a file that the commit has, though git ignores it now', async () => {
    const dir = repository({ '.env': 'A=old' });
    git(dir, 'rm', '--cached', '.env');
    write(dir, { '.gitignore': '.env', '.env': 'A=new' });
    const { settings, lifetime } = await checkOut(dir);
    await lifetime.end();
    expect(read(settings.dir, '.env')).toBe('A=old');
  });

  test.each([
    [{ DB_HOST: 'localhost' }, {}, 'DB_HOST'],
    [{ STORE: 'mongodb+srv://cluster/shop' }, {}, 'STORE'],
    [{ DATABASE_URL: 'sqlite:////srv/shop.db' }, {}, 'DATABASE_URL'],
    [{ DATABASE_URL: 'file:./dev.db' }, {}, undefined],
    [{ DATABASE_URL: 'postgres://db/shop_{port}' }, {}, undefined],
    [{ DATABASE_URL: 'postgres://db/old' }, { DATABASE_URL: 'postgres://db/new' }, undefined],
  ])('%j beside %j shares %s', (source, target, name) => {
    expect(sharedDatabase(source, { ...source, ...target })).toBe(name);
  });

  test("shares the target's Python packages until their list changes", async () => {
    const dir = repository({ '.gitignore': '.venv', 'manage.py': '', 'requirements.txt': 'django==4.2' });
    write(dir, { '.venv/pyvenv.cfg': '' });
    const shared = await checkOut(dir);
    expect(realpathSync(join(shared.settings.dir, '.venv'))).toBe(join(dir, '.venv'));
    await shared.lifetime.end();
    write(dir, { 'requirements.txt': 'django==5.2' });
    const { settings } = await checkOut(dir);
    expect([existsSync(join(settings.dir, '.venv')), settings.env.VIRTUAL_ENV]).toEqual([false, '']);
    expect(readdirSync(join(dir, '.venv'))).toEqual(['pyvenv.cfg']);
  });

  test('installs the packages above an app that has none of its own, unless told not to', async () => {
    const dir = repository({ '.gitignore': 'node_modules', 'package.json': {}, 'site/index.html': '' });
    write(dir, { 'node_modules/vite/index.js': '' });
    const { settings } = await checkOut(dir, { target: { dir: 'site' } });
    expect(settings).toMatchObject({ install: true, packageDir: join(settings.dir, '..') });
    const source = { git: 'main', install: false };
    expect((await checkOut(dir, { source, target: { dir: 'site' } })).settings.install).toBe(false);
  });

  test('says how to get a folder that no commit has', async () => {
    const dir = repository({ '.gitignore': 'dist' });
    write(dir, { 'dist/index.html': '' });
    await expect(checkOut(dir, { target: { static: 'dist' } })).rejects.toMatchObject({
      rule: 'infra/start',
      message: expect.stringContaining('main has no folder dist'),
      fix: expect.stringContaining('`target.build`'),
    });
  });
});

describe('the cache', () => {
  test('gives two runs a checkout each, and removes the oldest that no run holds', async () => {
    vi.stubEnv('UIV_CACHE_LIMIT', '1');
    const dir = repository({});
    const [held, ended] = [await checkOut(dir), await checkOut(dir)];
    expect(held.settings.dir).not.toBe(ended.settings.dir);
    await ended.lifetime.end();
    commit(dir);
    const latest = await checkOut(dir);
    expect([held, ended, latest].map(({ settings }) => existsSync(settings.dir))).toEqual([
      true,
      false,
      true,
    ]);
  });

  test('may not lie in the repository', async () => {
    const dir = repository({});
    vi.stubEnv('UIV_CACHE_DIR', join(dir, 'cache'));
    await expect(checkOut(dir)).rejects.toThrow('UIV_CACHE_DIR is inside the repository');
  });

  test("installs and builds once, with the revision's own workspace packages", async () => {
    const dir = repository({
      '.gitignore': 'node_modules\nout\n.env',
      // As husky does.
      'package.json': { workspaces: ['web', 'ui'], scripts: { prepare: 'git config core.hooksPath mine' } },
      'ui/package.json': { name: 'ui', version: '1.0.0' },
      'ui/index.js': "module.exports = 'old'",
      'web/package.json': { name: 'web', dependencies: { ui: '1.0.0' } },
      'web/build.js':
        "fs = require('fs'); fs.mkdirSync('out', { recursive: true }); fs.writeFileSync('out/index.html', require('ui'))",
    });
    write(dir, { 'ui/index.js': "module.exports = 'new'" });
    const before = stateOf(dir);
    // As in a hook.
    vi.stubEnv('GIT_DIR', join(dir, '.git')).stubEnv('npm_config_offline', 'true');
    async function run() {
      const source = { git: 'main', dir: 'web', static: 'web/out', build: 'node build.js' };
      const { settings, steps, scenario, lifetime } = await checkOut(dir, {
        target: { static: '.' },
        source,
      });
      const said = [];
      const apps = await startApps(
        { source: settings, target: scenario.target },
        {
          lifetime,
          sourceSteps: steps,
          startTimeoutMs: 60_000,
          logFile: (side) => ({ path: join(cache, `${side}.log`), name: side }),
          onProgress: (_, message) => said.push(...(/^(Installing|Building)/.exec(message)?.slice(1) ?? [])),
        },
      );
      return [await textAt(apps.source.info.url).finally(() => lifetime.end()), ...said];
    }
    expect(await run()).toEqual(['old', 'Installing', 'Building']);
    expect(await run()).toEqual(['old']);
    write(dir, { '.env': 'TITLE=other' });
    expect(await run()).toEqual(['old', 'Building']);
    expect(stateOf(dir)).toEqual(before);
  });

  test('a build that is killed or fails is not kept, and the repository stays as it was', async () => {
    const cwd = repository({
      'build.js': `const { BUILD } = process.env; if (BUILD === 'hang') setInterval(() => {}, 1000); else process.exit(Number(BUILD))`,
      'ok.json': '{}',
      'uiv.yaml': {
        source: { git: 'main', build: 'node build.js' },
        target: { static: '.' },
        api: { requests: '/ok.json' },
        discover: false,
      },
    });
    write(cwd, { 'new.txt': '' });
    const before = stateOf(cwd);
    const { child, output, done } = startUiv(['run'], { cwd, env: { BUILD: 'hang' } });
    await vi.waitUntil(() => output.stderr.includes('Building'), { timeout: 30_000 });
    child.kill('SIGKILL');
    await done;
    const failed = await uiv(['run'], { cwd, env: { BUILD: '1' } });
    expect([failed.code, failed.report.findings[0].message]).toEqual([
      3,
      expect.stringContaining('could not be built'),
    ]);
    const { code, report } = await uiv(['run'], { cwd, env: { BUILD: '0' } });
    expect([code, report.apps[0].revision]).toEqual([
      0,
      { name: 'main', commit: git(cwd, 'rev-parse', 'main') },
    ]);
    expect(stateOf(cwd)).toEqual(before);
  });
});

test("a run's clock stands still while either app installs", async () => {
  vi.useFakeTimers();
  const onTimeout = vi.fn<() => void>();
  const { pausedFor } = pausableTimer(100, onTimeout);
  await vi.advanceTimersByTimeAsync(40);
  for (const ms of [500, 1000]) void pausedFor(() => new Promise((resolve) => setTimeout(resolve, ms)));
  await vi.advanceTimersByTimeAsync(1059);
  expect(onTimeout).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1);
  expect(onTimeout).toHaveBeenCalledOnce();
});

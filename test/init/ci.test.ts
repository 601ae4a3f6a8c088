import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { init } from '../../src/init/init.js';
import { loadScenario } from '../../src/scenario/load.js';
import { repository } from '../revision/repository.js';

const PAGE = { 'index.html': '' };
const vite = (manifest = {}) => ({
  ...PAGE,
  'package.json': { scripts: { dev: 'vite' }, devDependencies: { vite: '8' }, ...manifest },
});
const FILES = { github: '.github/workflows/uiv.yml', gitlab: '.gitlab-ci.yml' };

async function pipeline(files, options = {}, folder = '.') {
  const { ci = 'github' } = options;
  const root = repository(files);
  const said = (await init(join(root, folder), { against: 'main', ...options, ci })).join('\n');
  const text = readFileSync(join(root, FILES[ci]), 'utf8');
  return { root, said, text, yaml: load(text) };
}

test('--against writes the source and a gate on warnings, and one cached job', async () => {
  const { root, yaml } = await pipeline(vite());
  expect(await loadScenario('uiv.yaml', { cwd: root })).toMatchObject({
    source: { git: { name: 'main' }, start: 'npm run dev' },
    gate: { failOn: 'warn' },
  });
  expect(Object.keys(yaml.jobs)).toEqual(['uiv']);
  const steps = yaml.jobs.uiv.steps.map(({ uses, run }) => uses ?? run);
  expect(steps).toContain('npx --no-install uiv run --against "origin/$BASE" --out .uiv');
  expect(steps.filter((step) => step.startsWith('actions/cache/'))).toHaveLength(2);
});

test.each([true, false])(
  'plain init offers the default branch, and the answer %s decides',
  async (answer) => {
    const cwd = repository(vite());
    const questions = [];
    await init(cwd, { confirm: async (question) => questions.push(question) > 0 && answer });
    expect(questions).toEqual([expect.stringContaining('the branch main?')]);
    expect((await loadScenario('uiv.yaml', { cwd })).source?.git.name).toBe(answer ? 'main' : undefined);
  },
);

test('a revision that is not there is noted', async () => {
  expect((await pipeline(vite(), { against: 'trunk' })).said).toContain('"trunk" is not a commit');
});

test.each([
  [
    vite({ devEngines: { packageManager: { name: 'pnpm', version: '^11.1.0' } } }),
    ['npm install --global "pnpm@^11.1.0"', 'pnpm exec uiv run'],
  ],
  [{ ...vite(), 'yarn.lock': '', '.yarnrc.yml': '' }, ['yarn install --immutable', 'yarn run -B uiv run']],
  [{ ...vite(), 'package-lock.json': '', '.nvmrc': 'v24.1.0\r\n' }, ['npm ci', 'node-version: 24']],
  [
    { 'manage.py': 'django', 'uv.lock': '', 'site/settings.py': 'django.db.backends.sqlite3' },
    ['setup-python', 'pipx install uv', 'uv sync', 'manage.py migrate', 'vars.UIV_PACKAGE', 'run: uiv run'],
  ],
  [{ Gemfile: 'gem "rails"', '.ruby-version': '3.4.1' }, ["ruby-version: '3.4.1'", 'bundle install']],
  [{ 'pom.xml': 'org.springframework.boot' }, ['setup-java']],
  [{ artisan: '', 'composer.json': {}, '.env.example': '' }, ['composer install', 'key:generate']],
])("case %#: the job sets up the project's own tools", async (files, words) => {
  const { text } = await pipeline(files);
  for (const word of words) expect(text).toContain(word);
});

test("a workspace's member gets its workflow at the root, and installs there", async () => {
  const files = { 'package.json': {}, 'pnpm-workspace.yaml': 'packages: [apps/*]', 'pnpm-lock.yaml': '' };
  for (const [name, content] of Object.entries(vite())) files[`apps/web/${name}`] = content;
  const { yaml, text } = await pipeline(files, { shards: 4 }, 'apps/web');
  expect(yaml.defaults.run['working-directory']).toBe('apps/web');
  expect(yaml.jobs.shard.strategy.matrix.shard).toEqual([1, 2, 3, 4]);
  expect(text).toContain('(cd ../.. && pnpm install --frozen-lockfile)');
  expect(text).toContain('apps/web/.uiv/report.md');
});

test("GitLab's jobs run in merge request pipelines", async () => {
  const { yaml } = await pipeline(vite(), { ci: 'gitlab' });
  expect([yaml.uiv.extends, yaml['.uiv-app'].extends]).toEqual(['.uiv-app', '.uiv']);
  expect(yaml['.uiv'].rules[0]).toEqual({ if: '$CI_PIPELINE_SOURCE == "merge_request_event"' });
});

test.each(['github', 'gitlab'])("with a baseline, %s's pipeline pins the browser", async (ci) => {
  const files = { ...PAGE, 'uiv.yaml': { target: { static: '.' }, baseline: 'baselines' } };
  const { text } = await pipeline(files, { ci, against: undefined });
  expect(text).toMatch(/install chrome-headless-shell@\d+(\.\d+){3} --format '\{\{path\}\}'/);
  expect(text).toContain('UIV_CHROMIUM=');
});

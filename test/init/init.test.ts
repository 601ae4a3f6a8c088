import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { init } from '../../src/init/init.js';
import { loadScenario } from '../../src/scenario/load.js';
import { filesIn } from '../gate/support.js';
import { project, uiv } from '../support/no-browser.js';

const VITE = {
  'package.json':
    '{\n\t"scripts": {\n\t\t"dev": "vite"\n\t},\n\t"devDependencies": {\n\t\t"vite": "8"\n\t}\n}\n',
  'index.html': '<h1>Hi</h1>',
  'pnpm-lock.yaml': '',
};
const read = (dir, name) => readFileSync(join(dir, name), 'utf8');

async function initialised(files, options = {}) {
  const dir = project(files);
  const said = (await init(dir, options)).join('\n');
  return { dir, said, scenario: await loadScenario('uiv.yaml', { cwd: dir, env: {} }) };
}

test('init writes a scenario for the detected app and a script, and a second time changes nothing', async () => {
  const { code, cwd } = await uiv(['init'], { cwd: project(VITE) });
  expect(code).toBe(0);
  expect((await loadScenario('uiv.yaml', { cwd })).target).toMatchObject({
    framework: 'vite',
    start: 'pnpm run dev',
  });
  expect(read(cwd, 'uiv.yaml')).toContain(`name: ${basename(cwd)}`);
  expect(read(cwd, 'package.json')).toBe(
    VITE['package.json'].replace('"vite"\n', '"vite",\n\t\t"uiv": "uiv run"\n'),
  );
  const before = filesIn(cwd);
  expect((await uiv(['init'], { cwd })).stdout).toContain('was left unchanged');
  expect(filesIn(cwd)).toEqual(before);
});

test("the scenario's commented suggestions are valid once switched on", async () => {
  const { dir } = await initialised({ 'index.html': '<h1>Hi</h1>' });
  const cwd = project({ 'uiv.yaml': read(dir, 'uiv.yaml').replace(/^# (?=\w+: )/gm, '') });
  expect(await loadScenario('uiv.yaml', { cwd })).toMatchObject({
    target: { static: cwd },
    baseline: join(cwd, 'baselines'),
    rules: [{ rule: 'console/*' }],
  });
});

test('a folder with no app gets a scenario to fill in', async () => {
  expect((await initialised({})).said).toContain('No command that starts a web app was found');
});

test.each([
  ['github', '.github/workflows/uiv.yml'],
  ['gitlab', '.gitlab-ci.yml'],
])('--ci %s writes jobs whose uiv commands and flags all exist', async (ci, file) => {
  const { dir, said } = await initialised(VITE, { ci });
  const text = read(dir, file);
  expect(load(text)).toBeTypeOf('object');
  expect(text).toContain('pnpm install --frozen-lockfile');
  expect(said).toContain('add uiv-cli');
  const calls = [...text.matchAll(/pnpm exec uiv (\w+)(.*)/g)];
  expect(new Set(calls.map(([, command]) => command))).toEqual(
    new Set(['doctor', 'routes', 'run', 'report']),
  );
  for (const [command, flags] of new Map(calls.map(([, name, rest]) => [name, rest.match(/--[\w-]+/g)]))) {
    const { stdout } = await uiv([command, '--help']);
    for (const word of [`uiv ${command}`, ...flags]) expect(stdout).toContain(`${word} `);
  }
});

test("--ci gitlab leaves the project's own pipeline alone", async () => {
  const { dir, said } = await initialised({ ...VITE, '.gitlab-ci.yml': 'build: {}' }, { ci: 'gitlab' });
  expect([read(dir, '.gitlab-ci.yml'), said]).toEqual([
    'build: {}',
    expect.stringContaining('include: .gitlab/uiv.yml'),
  ]);
  expect(read(dir, '.gitlab/uiv.yml')).toContain('uiv-shard:');
});

const MIGRATE_CONFIG = `
source_dir: ../old
output_dir: ../new
strategy: big-bang
verification:
  dev_command: npm run dev -- --port \${PORT}
  source_port: 4000
  target_port: 4001
  threshold: 2
  routes: [/, about, /docs/a, "/users/:id"]
  route_thresholds: { /about: strict, "/docs/*": 0.5, "/blog/*": 3 }
  mask_selectors: ["#clock"]
  accessibility:
    wcag_level: AAA
    fail_on_serious: false
    fail_on_regression: true
    score_threshold: 80
    exclude_rules: [region]
    exclude_selectors: [.chat]
    include_best_practices: false
  performance_budget:
    { lcp_max_ms: 2000, cls_max: 0.2, inp_max_ms: 150, fcp_max_ms: 1500, ttfb_max_ms: 600, page_load_max_ms: 4000,
      js_bundle_max_kb: 300, css_bundle_max_kb: 100, total_transfer_max_kb: 1500, request_count_max: 60,
      lcp_regression_pct: 10, cls_regression_pct: 40, load_time_regression_pct: 15, js_size_regression_pct: 5,
      request_count_regression_pct: 30, tti_max_ms: 5000 }
`;

test.each([
  [true, []],
  [false, ['serious', 'critical']],
])('--from with fail_on_regression off and fail_on_serious %s lowers %j', async (serious, lowered) => {
  const accessibility = { fail_on_regression: false, fail_on_serious: serious };
  const config = { source_dir: 'old', output_dir: 'new', verification: { accessibility } };
  const files = { '.migrate-config.yaml': config, 'old/a': '', 'new/a': '' };
  const { said, scenario } = await initialised(files, { from: '.migrate-config.yaml' });
  expect(scenario.rules).toMatchObject(lowered.map((match) => ({ rule: 'a11y/*', match, severity: 'warn' })));
  expect(said).not.toContain('fail_on_regression');
});

test('--from converts a .migrate-config.yaml, and lists what it could not', async () => {
  const files = { 'plan/.migrate-config.yaml': MIGRATE_CONFIG, 'old/a': '', 'new/a': '' };
  const { dir, said, scenario } = await initialised(files, { from: 'plan/.migrate-config.yaml' });
  expect(scenario).toMatchObject({
    source: { dir: join(dir, 'old'), port: 4000, start: 'npm run dev -- --port ${PORT}' },
    target: { dir: join(dir, 'new'), port: 4001 },
    routes: [
      { path: '/' },
      { path: '/about', visual: { thresholdPercent: 1 } },
      { path: '/docs/a', visual: { thresholdPercent: 0.5 } },
    ],
    checks: {
      visual: { thresholdPercent: 2, mask: ['#clock'] },
      a11y: { level: 'AAA', minScore: 80, skipRules: ['region'], exclude: ['.chat'], bestPractices: false },
    },
    rules: [{ rule: 'a11y/*', match: 'serious', severity: 'warn' }],
  });
  expect(scenario.checks.perf.budgets).toEqual({
    lcp: { max: 2000, regress: 10 },
    cls: { max: 0.2, regress: 40 },
    inp: { max: 150 },
    fcp: { max: 1500 },
    ttfb: { max: 600 },
    load: { max: 4000, regress: 15 },
    js: { max: 300 * 1024, regress: 5 },
    css: { max: 100 * 1024 },
    transfer: { max: 1500 * 1024 },
    requests: { max: 60, regress: 30 },
  });
  expect(said).toContain('If it is a fraction, write 50%');
  expect(said.match(/^ {2}.*/gm).map((line) => line.trim())).toEqual([
    'verification.routes: "/users/:id" needs `params`',
    'verification.route_thresholds: /blog/* matches no listed route',
    'strategy: cannot be converted',
    'verification.performance_budget.tti_max_ms: cannot be converted',
  ]);
});

test('routes that are named only for their thresholds leave discovery on', async () => {
  const files = { 'old.yaml': 'source_dir: .\noutput_dir: .\nverification: { route_thresholds: { /a: 1 } }' };
  expect((await initialised(files, { from: 'old.yaml' })).scenario.discover).toBeDefined();
});

const BLOCK = `frontend:
  has_frontend: true
  frontend_url: http://localhost:5173
  dev_command: npm run dev

  critical_paths:
    - /
    - /cart
    - A visitor can pay
`;

test.each([
  ['front matter', `---\ntitle: Plan\n${BLOCK}---\n# Plan`],
  ['a code block, with CRLF', `# Plan\n\n\`\`\`yaml\n${BLOCK}\`\`\`\nMore`.replaceAll('\n', '\r\n')],
  ['a list item', `- Setup\n\n${BLOCK.replace(/^(?=.)/gm, '    ')}\nMore`],
])('--from reads a frontend block in %s', async (_, text) => {
  const { said, scenario } = await initialised({ 'PLAN.md': text }, { from: 'PLAN.md' });
  expect(scenario).toMatchObject({
    target: { url: 'http://localhost:5173/', start: 'npm run dev' },
    routes: [{ path: '/', priority: 'critical' }, { path: '/cart' }],
  });
  expect(said).toContain('"A visitor can pay" is not a path');
});

test.each([
  [{ 'a.md': BLOCK.replace(/.*dev_command.*\n/, '') }, ['--from', 'a.md'], 2, 'has no `dev_command`'],
  [{ 'a.md': '# Nothing' }, ['--from', 'a.md'], 2, 'has no `frontend:` block'],
  [{ 'a.md': 'frontend:\n  has_frontend: false' }, ['--from', 'a.md'], 0, 'has no front end'],
  [{ 'a.yaml': 'source_dir: .' }, ['--from', 'a.yaml'], 2, 'has no `output_dir`'],
  [{ 'a.yaml': 'a: [' }, ['--from', 'a.yaml'], 2, 'is not valid YAML'],
  [{ 'a.md': BLOCK, 'uiv.yaml': 'mine' }, ['--from', 'a.md'], 2, 'does not overwrite'],
  [{}, ['--from', 'a.md'], 2, 'does not exist'],
  [{}, ['--ci', 'jenkins'], 2, 'is not github or gitlab'],
])('case %#: init says why it writes nothing', async (files, args, exitCode, words) => {
  const cwd = project({ ...files, 'package.json': '{}' });
  const before = filesIn(cwd);
  const { code, stdout, stderr } = await uiv(['init', ...args], { cwd });
  expect([code, stdout + stderr]).toEqual([exitCode, expect.stringContaining(words)]);
  expect(filesIn(cwd)).toEqual(before);
});

test('among several apps, init takes the first and says how to choose another', async () => {
  const inFolder = (name) => Object.entries(VITE).map(([file, text]) => [`apps/${name}/${file}`, text]);
  const { dir, said, scenario } = await initialised({
    'package.json': '{ "workspaces": ["apps/*"] }',
    ...Object.fromEntries([...inFolder('docs'), ...inFolder('web')]),
  });
  expect(said).toMatch(
    /several apps.*apps\/web[^]*It checks apps\/docs\. For another app, change `target\.dir`/,
  );
  expect(scenario.target.dir).toBe(join(dir, 'apps/docs'));
});

import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { addressEnvironment, toolEnvironment } from '../../src/apps/process/environment.js';
import { likelyFix } from '../../src/apps/failure.js';
import { findCommands } from '../../src/apps/detect/find-command.js';
import { announcedPorts } from '../../src/apps/follow.js';
import { detectFramework, PYTHON } from '../../src/apps/detect/frameworks.js';
import { planLaunch } from '../../src/apps/plan.js';
import { findPackageManager, installSteps } from '../../src/apps/detect/package-manager.js';
import { readProject } from '../../src/apps/detect/project.js';
import { FRAMEWORK_NAMES } from '../../src/model/scenario/scenario.js';
import { folder } from './harness.js';

const manifest = (names, scripts = {}) => ({
  'package.json': { dependencies: Object.fromEntries(names.split(' ').map((name) => [name, '*'])), scripts },
});

function inspect(files, start) {
  const project = readProject(folder(files));
  const framework = detectFramework(project);
  const launch = planLaunch(project, start ?? findCommands(project, framework)[0].command, framework);
  const env = addressEnvironment(project, { env: {} }, framework, 4567);
  return { ...launch, framework, command: launch.commandFor(4567), env };
}

const FLAGS = '--port 4567 --host 127.0.0.1';
const VITE_FLAGS = '--port 4567 --strictPort --host 127.0.0.1';
const NEXT_FLAGS = '--port 4567 --hostname localhost';
const ASSETS = manifest('vite', { dev: 'vite' });

const PROJECTS = {
  next: [manifest('next express'), `next dev ${NEXT_FLAGS}`],
  vite: [manifest('vite react'), `vite ${VITE_FLAGS}`],
  cra: [manifest('react-scripts'), 'react-scripts start'],
  nuxt: [manifest('nuxt vite'), `nuxt dev ${FLAGS}`],
  angular: [{ ...manifest('express'), 'angular.json': {} }, `ng serve ${FLAGS}`],
  remix: [manifest('@remix-run/dev vite'), `remix vite:dev ${VITE_FLAGS}`],
  gatsby: [manifest('gatsby'), `gatsby develop ${FLAGS}`],
  astro: [manifest('astro vite'), `astro dev ${FLAGS}`],
  sveltekit: [manifest('@sveltejs/kit vite'), `vite dev ${VITE_FLAGS}`],
  express: [{ ...manifest('express'), 'app.js': '' }, 'node app.js'],
  django: [{ ...ASSETS, 'manage.py': 'import django' }, `${PYTHON} manage.py runserver 127.0.0.1:4567`],
  flask: [
    { 'requirements.txt': 'Flask==3.0\n', 'main.py': '' },
    `${PYTHON} -m flask --app main.py run ${FLAGS}`,
  ],
  spring: [{ 'pom.xml': '<groupId>org.springframework.boot</groupId>' }, 'mvn spring-boot:run'],
  rails: [{ ...ASSETS, Gemfile: 'gem "rails"' }, 'bundle exec rails server --port 4567 --binding 127.0.0.1'],
  laravel: [{ ...ASSETS, artisan: '' }, 'php artisan serve --port=4567 --host=127.0.0.1'],
  go: [
    { 'go.mod': 'module shop', 'cmd/migrate/main.go': '', 'cmd/server/main.go': '' },
    'go run ./cmd/server',
  ],
};

describe('frameworks', () => {
  test.each(FRAMEWORK_NAMES)('%s is detected, and given a port and a loopback host', (framework) => {
    const [files, command] = PROJECTS[framework];
    expect(inspect(files)).toMatchObject({ framework, command, env: { PORT: '4567', HOST: '127.0.0.1' } });
  });

  test('Spring takes its address from the environment', () => {
    expect(inspect(PROJECTS.spring[0]).env).toMatchObject({
      SERVER_PORT: '4567',
      SERVER_ADDRESS: '127.0.0.1',
    });
  });

  test.each([
    ['export default { server: { hmr: { port: 1 }, port: 5174 } }', 5174],
    ['export default { server: {\n// port: 1\n}, preview: { port: 2 } }', undefined],
  ])('%j fixes the port %s, which is then opened as localhost', (config, ownPort) => {
    expect(inspect({ 'vite.config.js': config })).toMatchObject({
      ownPort,
      portIsFixed: false,
      setsHost: !ownPort,
    });
  });

  test('a library is none of them', () => {
    const project = readProject(folder(manifest('lodash', { test: 'vitest' })));
    expect([detectFramework(project), findCommands(project)]).toEqual([undefined, []]);
  });
});

test("Astro's dev server is kept from detaching", () => {
  const env = toolEnvironment(readProject(folder(manifest('astro'))), { env: {} }, 4567);
  expect(env.ASTRO_DEV_BACKGROUND).toBe('0');
});

describe('the choice of command', () => {
  test('goes by script, Procfile, Makefile, README and framework', () => {
    const dir = folder({
      ...manifest('vite', { serve: 'a', start: 'b' }),
      Procfile: 'worker: jobs\r\nweb: gunicorn -b :$PORT app\r\n',
      Makefile: 'dev := 1\nrun: build\n\t./app\n',
      'README.md': 'Run `npm install`, `npm start`.\n```\nnode server.js; rm x\nnode server.js # go\n```',
    });
    expect(
      findCommands(readProject(dir), 'vite').map(({ command, needsConsent }) => [command, needsConsent]),
    ).toEqual([
      ['npm run start', undefined],
      ['gunicorn -b :{port} app', undefined],
      ['make run', undefined],
      ['node server.js', true],
      ['vite', undefined],
    ]);
  });

  test("asks nothing when the README gives the framework's own command", () => {
    const dir = folder({ 'manage.py': 'django', 'README.md': '`python manage.py runserver`' });
    expect(findCommands(readProject(dir), 'django').map(({ origin }) => origin)).toEqual([
      'the defaults for django',
    ]);
  });
});

describe('scripts', () => {
  test.each([
    ['vite', 'vite', { command: `npm run dev -- ${VITE_FLAGS}`, devServer: true, setsHost: true }],
    ['vite', 'tsc && cross-env A="b c" vite --open', { command: `npm run dev -- ${VITE_FLAGS}` }],
    ['vite', 'vite build && vite preview', { command: `npm run dev -- ${VITE_FLAGS}`, devServer: false }],
    ['vite', 'vite --port 4000', { ownPort: 4000, portIsFixed: false }],
    ['vite', 'vite | tee log', { command: 'npm run dev', portBy: 'environment' }],
    ['vite', 'node server.js', { command: 'npm run dev', portBy: 'environment' }],
    ['vite', 'concurrently "vite" "api --port 4000"', { command: 'npm run dev', portBy: 'none' }],
    ['next', 'dotenv -e .env -- next dev --turbo', { command: `npm run dev -- ${NEXT_FLAGS}` }],
    ['next', 'next start', { devServer: false }],
    ['next', 'run-p dev:*', { command: 'npm run dev', portBy: 'environment', setsHost: false }],
    ['react-scripts', 'PORT=4000 react-scripts start', { ownPort: 4000, portIsFixed: true }],
    [
      '@angular/cli',
      'ng serve --port=4300 -o',
      { command: 'npm run dev -- --host 127.0.0.1 --no-open', portIsFixed: true },
    ],
  ])('in a %s project: %s', (dependency, dev, expected) => {
    expect(inspect(manifest(dependency, { dev }))).toMatchObject(expected);
  });

  test.each([
    ['pnpm dev', `pnpm dev ${VITE_FLAGS}`],
    ['npm run dev -- --mode test', `npm run dev -- --mode test ${VITE_FLAGS}`],
    ['npx vite', `npx vite ${VITE_FLAGS}`],
    ['npm run dev -- --port {port}', 'npm run dev -- --port 4567'],
    ['npm start', 'npm start'],
  ])('`start: %s` runs as %s', (start, command) => {
    expect(inspect(manifest('vite', { dev: 'vite', start: 'npm run dev' }), start).command).toBe(command);
  });
});

describe('package managers', () => {
  test.each([
    ['pnpm-lock.yaml', 'pnpm install'],
    ['yarn.lock', 'yarn install'],
    ['bun.lock', 'bun install'],
    ['bun.lockb', 'bun install'],
    ['package-lock.json', 'npm install --no-audit --no-fund --no-save'],
    ['no-lockfile', 'npm install --no-audit --no-fund'],
  ])('%s means %s', (lockfile, command) => {
    const dir = folder({ 'package.json': {}, [lockfile]: '' });
    expect(installSteps(readProject(dir), {})).toEqual([{ command, dir }]);
  });

  test.each([
    ['pnpm', { 'pnpm-lock.yaml': '', 'pnpm-workspace.yaml': 'packages:\n  - apps/*\n' }],
    ['yarn', { 'yarn.lock': '', 'package.json': { workspaces: ['./apps/*'] } }],
  ])("a member of a %s workspace uses the root's lockfile, and another folder does not", (name, files) => {
    const root = folder({ ...files, 'apps/web/package.json': {}, 'demo/package.json': {} });
    expect(findPackageManager(readProject(join(root, 'apps/web')))).toMatchObject({ name, root });
    expect(findPackageManager(readProject(join(root, 'demo')))).toMatchObject({
      name: 'npm',
      root: join(root, 'demo'),
    });
  });

  test.each([
    [{ 'pyproject.toml': '[project]', 'uv.lock': '' }, ['uv sync --frozen']],
    [{ 'pyproject.toml': '[tool.poetry]', '.venv/a': '' }, ['poetry install --no-interaction --no-root']],
    [{ Gemfile: '', 'composer.json': {} }, ['bundle install', 'composer install --no-interaction']],
  ])('%j is installed with %j', (files, commands) => {
    expect(installSteps(readProject(folder(files)), {}).map(({ command }) => command)).toEqual(commands);
  });

  test("a Maven module's siblings are installed from the parent", () => {
    const dir = folder({ 'pom.xml': '<module>web</module>', 'web/pom.xml': '' });
    expect(installSteps(readProject(join(dir, 'web')), {})).toEqual([
      { command: 'mvn --batch-mode -DskipTests --projects "web" --also-make install', dir },
    ]);
  });

  test('pip installs into a virtual environment, and Go downloads its modules', () => {
    const steps = installSteps(readProject(folder({ 'requirements.txt': '', 'go.mod': '' })), {});
    expect(steps.map(({ command }) => command)).toEqual([
      `${PYTHON} -m venv .venv`,
      `${PYTHON} -m pip install -r requirements.txt`,
      'go mod download',
    ]);
  });
});

describe('reading output', () => {
  test.each([
    ['Error: listen EADDRINUSE: address already in use :::8080', 'Port 8080 is in use'],
    ['Error: Port 5173 is already in use', 'Port 5173 is in use'],
    ['sh: 1: pnpm: not found', 'Install pnpm'],
    ['Error: Found another Vite dev process for this project (PID 17).', 'already runs in that folder'],
    ["'vite' is not recognized as an internal or external command", 'The program "vite" is missing'],
    ["ModuleNotFoundError: No module named 'flask'", 'The module "flask" is missing'],
    ["KeyError: 'SECRET_KEY'", 'the variable SECRET_KEY'],
    ['Error: Missing required environment variable: API_TOKEN', 'the variable API_TOKEN'],
    ['====\n Missing environment variables:\n    DATABASE_URL: undefined\n====', 'the variable DATABASE_URL'],
    ["Invalid environment variables: [\n  {\n    path: [ 'AUTH_SECRET' ],", 'the variable AUTH_SECRET'],
    ['defined in .env.example but are not present in the environment:\n  TOKEN', 'the variable TOKEN'],
    [
      'Error: Please define the MONGODB_URI environment variable inside .env.local',
      'the variable MONGODB_URI',
    ],
    ['./run.sh: line 3: DB_HOST: unbound variable', 'the variable DB_HOST'],
    ['1 validation error for Settings\ndatabase_url\n  Field required', 'the variable DATABASE_URL'],
    ["Error: Could not find a production build in the '.next' directory", 'target.build'],
  ])('%j', (output, fix) => {
    expect(likelyFix('target', output)).toContain(fix);
  });

  test('finds the ports that a server announces', () => {
    const output =
      'Port 3000 is in use\nready in 312 ms\nLocal: http://localhost:5173/\nListening on 8080\nstarted at 10:42:01';
    expect(announcedPorts(output)).toEqual([5173, 8080]);
  });
});

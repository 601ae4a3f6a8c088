// What a fresh machine needs before uiv can run: toolchains, uiv itself, and the app's dependencies.
import { join } from 'node:path';
import { JAVA_BUILD_FILES } from '../apps/detect/frameworks.js';
import {
  backendInstallSteps,
  findPackageManager,
  hasNodePackages,
  type PackageManager,
  pythonRoot,
} from '../apps/detect/package-manager.js';
import { readText } from '../util/project-files.js';
import { foldersUpFrom, type Project, readProject } from '../apps/detect/project.js';
import { findFiles } from '../apps/detect/sources.js';
import { shellWord } from '../store/commands.js';
import { pathFrom } from '../util/path.js';

const DEFAULT_NODE = 22;
const OLDEST_NODE = 20;

/** The version that the nearest of these files gives, as far as the repository's root. */
function pinnedVersion(dir: string, root: string, files: string[]): string | undefined {
  return foldersUpFrom(dir)
    .filter((folder) => folder.length >= root.length)
    .flatMap((folder) => files.map((file) => /\d+(\.\d+){0,2}/.exec(readText(join(folder, file)))?.[0]))
    .find(Boolean);
}

export function nodeVersion(dir: string, root: string): number {
  const major = Number.parseInt(pinnedVersion(dir, root, ['.nvmrc', '.node-version']) ?? '');
  return major >= OLDEST_NODE ? major : DEFAULT_NODE;
}

export interface Toolchain {
  /** On GitHub. The runner has PHP and Composer already. */
  action?: string;
  inputs?: Record<string, string>;
  /** Debian's packages, for GitLab. */
  apt: string;
}

export function toolchainsOf(app: Project, root: string): Toolchain[] {
  const version = (file: string): string | undefined => pinnedVersion(app.dir, root, [file]);
  const isPython =
    app.has('manage.py') || app.has('app.py') || backendInstallSteps(app, {}).some((step) => step.isPython);
  const toolchains: (Toolchain | false)[] = [
    isPython && {
      action: 'actions/setup-python@v6',
      inputs: { 'python-version': version('.python-version') ?? '3.13' },
      apt: 'python3-venv python3-dev pipx',
    },
    JAVA_BUILD_FILES.some((file) => app.has(file)) && {
      action: 'actions/setup-java@v5',
      inputs: { distribution: 'temurin', 'java-version': version('.java-version') ?? '21' },
      apt: 'default-jdk-headless maven',
    },
    app.has('Gemfile') && {
      action: 'ruby/setup-ruby@v1',
      inputs: { 'ruby-version': version('.ruby-version') ?? '3.3' },
      apt: 'ruby-full bundler',
    },
    app.has('composer.json') && { apt: 'composer php-cli php-curl php-mbstring php-sqlite3 php-xml' },
    app.has('go.mod') && {
      action: 'actions/setup-go@v6',
      inputs: { 'go-version-file': pathFrom(root, join(app.dir, 'go.mod')) },
      apt: 'golang-go',
    },
  ];
  return toolchains.filter((toolchain) => toolchain !== false);
}

/** Each command of a pipeline starts in the scenario's folder. */
const runIn = (dir: string, from: string, command: string): string =>
  dir === from ? command : `(cd ${shellWord(pathFrom(from, dir))} && ${command})`;

const isYarnBerry = ({ root, version = '1' }: PackageManager): boolean =>
  /^\D*[2-9]/.test(version) || ['.yarnrc.yml', '.pnp.cjs'].some((file) => readProject(root).has(file));

function pnpmVersion({ root, version }: PackageManager): string {
  if (version && /^[\w .^~<>=|*-]+$/.test(version)) return version;
  const format = /^lockfileVersion: '?(\d+)/.exec(readText(join(root, 'pnpm-lock.yaml')))?.[1];
  return { 5: '7', 6: '8' }[format ?? ''] ?? '10';
}

function nodeInstall(project: Project, from: string): string[] {
  if (!hasNodePackages(project)) return [];
  const manager = findPackageManager(project);
  const { name, root, hasLockfile } = manager;
  // Corepack refuses the range that `devEngines` has.
  const getManager = {
    npm: [],
    pnpm: [`npm install --global ${shellWord(`pnpm@${pnpmVersion(manager)}`)}`],
    yarn: ['corepack enable'],
    bun: ['npm install --global bun'],
  }[name];
  const locked = name === 'yarn' && isYarnBerry(manager) ? '--immutable' : '--frozen-lockfile';
  const install = !hasLockfile ? `${name} install` : name === 'npm' ? 'npm ci' : `${name} install ${locked}`;
  return [...getManager, runIn(root, from, install)];
}

/** npx refuses a project whose `devEngines` names another manager. None may fetch: the npm package uiv is another project. */
function runnerOf(manager: PackageManager): string {
  if (manager.name === 'yarn') return isYarnBerry(manager) ? 'yarn run -B uiv' : 'yarn --silent exec -- uiv';
  return { npm: 'npx --no-install uiv', pnpm: 'pnpm exec uiv', bun: 'bunx --no-install uiv' }[manager.name];
}

/** A new machine has no database. One in a file can be made, and the source is given a copy of it. */
function sqliteCommands(app: Project): string[] {
  if (app.has('manage.py')) {
    const settings = app.read(...findFiles(app.dir, ['**/settings.py', '**/settings/*.py'], 3));
    return settings.includes('backends.sqlite3') ? ['python3 manage.py migrate'] : [];
  }
  if (/adapter: sqlite3/.test(app.read('config/database.yml'))) return ['bundle exec rails db:prepare'];
  if (!app.has('artisan') || !app.has('.env.example')) return [];
  const usesSqlite = /^DB_CONNECTION=sqlite/m.test(app.read('.env.example'));
  return [
    'cp .env.example .env',
    'php artisan key:generate',
    ...(usesSqlite ? ['php artisan migrate --force'] : []),
  ];
}

function backendInstall(app: Project, from: string): string[] {
  // As on a new machine, whatever virtual environment this one has.
  const steps = backendInstallSteps(app, { VIRTUAL_ENV: '.venv' });
  const python = steps.find((step) => step.isPython)?.command.split(' ')[0];
  const venv = pathFrom(from, join(pythonRoot(app.dir), '.venv'));
  return [
    ...(python && /^(uv|poetry|pipenv)$/.test(python)
      ? ['export PATH="$PATH:$HOME/.local/bin"', `pipx install ${python}`]
      : []),
    ...(python ? [`python3 -m venv ${shellWord(venv)}`, `. ${shellWord(`${venv}/bin/activate`)}`] : []),
    // The command is for Linux, wherever this runs.
    ...steps.map(({ command, dir }) =>
      runIn(dir, from, command.replace(/^python /, 'python3 ').replaceAll('\\', '/')),
    ),
    ...sqliteCommands(app).map((command) => runIn(app.dir, from, command)),
  ];
}

export interface CiSetup {
  /** The command that runs uiv. */
  uiv: string;
  installUiv: string[];
  installApp: string[];
  /** The project has no package.json that could bring uiv, so a variable of the pipeline says where it is. */
  needsPackage: boolean;
}

/** `project` is the scenario's folder, and `app` the target's. */
export function ciSetup(project: Project, app: Project): CiSetup {
  const needsPackage = !hasNodePackages(project);
  const installUiv = needsPackage
    ? [
        'npm install --global --install-links --allow-git=root "${UIV_PACKAGE:?Set it to the git URL or the tarball of uiv}"',
      ]
    : nodeInstall(project, project.dir);
  const installApp = [...nodeInstall(app, project.dir), ...backendInstall(app, project.dir)];
  return {
    uiv: needsPackage ? 'uiv' : runnerOf(findPackageManager(project)),
    installUiv,
    installApp: installApp.filter((line) => !installUiv.includes(line)),
    needsPackage,
  };
}

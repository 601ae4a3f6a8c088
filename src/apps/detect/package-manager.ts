import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import picomatch from 'picomatch';
import { pathFrom } from '../../util/path.js';
import type { Step } from '../options.js';
import { PYTHON, wrapperOr } from './frameworks.js';
import { type PackageJson, readManifest, readText } from '../../util/project-files.js';
import { foldersUpFrom, type Project, readProject } from './project.js';

export type PackageManagerName = 'npm' | 'pnpm' | 'yarn' | 'bun';

export interface PackageManager {
  name: PackageManagerName;
  /** Where it installs: the app's folder, or the root of its workspace. */
  root: string;
  hasLockfile: boolean;
  /** The version or range that package.json asks for. */
  version?: string;
}

const LOCKFILES: [file: string, manager: PackageManagerName][] = [
  ['pnpm-lock.yaml', 'pnpm'],
  ['yarn.lock', 'yarn'],
  ['bun.lock', 'bun'],
  ['bun.lockb', 'bun'],
  ['package-lock.json', 'npm'],
  ['npm-shrinkwrap.json', 'npm'],
];

function isWorkspaceOf(root: string, dir: string): boolean {
  try {
    const pnpmFile = readText(join(root, 'pnpm-workspace.yaml'));
    const declared = pnpmFile ? (load(pnpmFile) as { packages?: string[] }) : readManifest(root).workspaces;
    const globs = (Array.isArray(declared) ? declared : declared?.packages) ?? [];
    const path = pathFrom(root, dir);
    const matches = (glob: string): boolean => picomatch.isMatch(path, glob.replace(/^!|\/$/g, ''));
    const matching = globs.filter(matches);
    return matching.length > 0 && !matching.some((glob) => glob.startsWith('!'));
  } catch {
    return false; // A broken file above the app need not be the app's concern.
  }
}

/** The Nx workspace that a folder is a project of. */
export const nxRoot = (dir: string): string | undefined =>
  existsSync(join(dir, 'project.json'))
    ? foldersUpFrom(dir).find((folder) => existsSync(join(folder, 'nx.json')))
    : undefined;

export const hasNodePackages = (project: Project): boolean =>
  project.has('package.json') || nxRoot(project.dir) !== undefined;

/** From `packageManager`, or from `devEngines`, which `pnpm init` writes in its place. */
function declaredManager({ packageManager, devEngines }: PackageJson): Partial<PackageManager> {
  const [engine] = [devEngines?.packageManager ?? []].flat();
  const text = packageManager ?? `${engine?.name}@${engine?.version ?? ''}`;
  const [, name, version] = /^(npm|pnpm|yarn|bun)@([^+]*)/.exec(text) ?? [];
  return { name: name as PackageManagerName | undefined, version: version || undefined };
}

export function findPackageManager({ dir }: Project): PackageManager {
  const lockedBy = (folder: string): PackageManagerName[] =>
    LOCKFILES.filter(([file]) => existsSync(join(folder, file))).map(([, name]) => name);
  const parents = lockedBy(dir).length > 0 ? [] : foldersUpFrom(dir).slice(1);
  const root = parents.find((parent) => isWorkspaceOf(parent, dir)) ?? nxRoot(dir) ?? dir;
  const locked = lockedBy(root);
  const { name: declared, version } = declaredManager(readManifest(root));
  const unlocked = existsSync(join(root, 'pnpm-workspace.yaml')) ? 'pnpm' : 'npm';
  const name = locked.find((manager) => manager === declared) ?? locked[0] ?? declared ?? unlocked;
  return { name, root, hasLockfile: locked.length > 0, version: name === declared ? version : undefined };
}

export const VIRTUAL_ENVIRONMENTS = ['.venv', 'venv'];

/** The folder and the two above it, as far as they are in its repository. */
function foldersOfProject(dir: string): string[] {
  const folders = foldersUpFrom(dir).slice(0, 3);
  const top = folders.findIndex((folder) => existsSync(join(folder, '.git')));
  return top < 0 ? folders : folders.slice(0, top + 1);
}

/** Where an app's Python packages are listed and installed: often above manage.py, or at the root of a uv workspace. */
export function pythonRoot(dir: string): string {
  const holding = (...names: string[]): string | undefined =>
    foldersOfProject(dir).find((folder) => names.some((name) => existsSync(join(folder, name))));
  const isPython = ['manage.py', 'app.py', 'wsgi.py', 'main.py', 'pyproject.toml'].some((file) =>
    existsSync(join(dir, file)),
  );
  const hasOwn = ['requirements.txt', ...VIRTUAL_ENVIRONMENTS].some((name) => existsSync(join(dir, name)));
  if (!isPython || hasOwn) return dir;
  return holding('uv.lock', 'poetry.lock') ?? holding('requirements.txt', 'pyproject.toml', 'Pipfile') ?? dir;
}

/** The folder of the pom.xml that lists this one among its modules. */
export function mavenRoot(dir: string): string | undefined {
  if (!existsSync(join(dir, 'pom.xml'))) return undefined;
  return foldersOfProject(dir)
    .slice(1)
    .findLast((folder) => readText(join(folder, 'pom.xml')).includes('<module>'));
}

function pythonCommands(project: Project, env: NodeJS.ProcessEnv): string[] {
  const pyproject = project.read('pyproject.toml');
  if (project.has('uv.lock'))
    return [`uv sync --frozen${/^\[tool\.uv\.workspace/m.test(pyproject) ? ' --all-packages' : ''}`];
  const usesPoetry = project.has('poetry.lock') || /^\[tool\.poetry[\].]/m.test(pyproject);
  const install =
    // Poetry fails on a project that is no package, as most sites are not.
    (usesPoetry && `poetry install --no-interaction${project.has('src') ? '' : ' --no-root'}`) ||
    (project.has('requirements.txt') && `${PYTHON} -m pip install -r requirements.txt`) ||
    (project.has('Pipfile') && `pipenv ${project.has('Pipfile.lock') ? 'sync' : 'install'}`) ||
    (/^\[(project|build-system)\]/m.test(pyproject) && `${PYTHON} -m pip install -e .`);
  if (!install) return [];
  // The system's Python refuses packages on most systems. Poetry and Pipenv use a .venv that they find.
  const hasEnvironment = env.VIRTUAL_ENV || VIRTUAL_ENVIRONMENTS.some((folder) => project.has(folder));
  return hasEnvironment ? [install] : [`${PYTHON} -m venv .venv`, install];
}

/** The steps for all but JavaScript. */
export function backendInstallSteps(project: Project, env: NodeJS.ProcessEnv): Step[] {
  const { dir } = project;
  const [python, maven] = [pythonRoot(dir), mavenRoot(dir)];
  const steps = pythonCommands(readProject(python), env).map((command): Step => ({
    command,
    dir: python,
    isPython: true,
  }));
  if (project.has('Gemfile')) steps.push({ command: 'bundle install', dir });
  if (project.has('composer.json')) steps.push({ command: 'composer install --no-interaction', dir });
  if (project.has('go.mod')) steps.push({ command: 'go mod download', dir });
  if (maven !== undefined) {
    // `spring-boot:run` in one module takes the others from the local repository.
    const module = pathFrom(maven, dir);
    const mvn = wrapperOr('mvn', readProject(maven));
    steps.push({
      command: `${mvn} --batch-mode -DskipTests --projects "${module}" --also-make install`,
      dir: maven,
    });
  }
  return steps;
}

/** One app may need several: a Django site with a package.json for its assets, say. */
export function installSteps(project: Project, env: NodeJS.ProcessEnv): Step[] {
  const others = backendInstallSteps(project, env);
  const { name, root, hasLockfile } = findPackageManager(project);
  if (!hasNodePackages(project)) return others;
  // Unlike `npm ci`, --no-save keeps what is installed, and it too leaves the lockfile as it is.
  const flags = name === 'npm' ? ` --no-audit --no-fund${hasLockfile ? ' --no-save' : ''}` : '';
  return [{ command: `${name} install${flags}`, dir: root }, ...others];
}

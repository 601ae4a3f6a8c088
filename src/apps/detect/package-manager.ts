import { existsSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { load } from 'js-yaml';
import picomatch from 'picomatch';
import { PYTHON } from './frameworks.js';
import { foldersUpFrom, type Project, readManifest, readText } from './project.js';

export type PackageManagerName = 'npm' | 'pnpm' | 'yarn' | 'bun';

export interface PackageManager {
  name: PackageManagerName;
  /** Where it installs: the app's folder, or the root of its workspace. */
  root: string;
  hasLockfile: boolean;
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
    const path = relative(root, dir).replaceAll(sep, '/');
    const matches = (glob: string): boolean => picomatch.isMatch(path, glob.replace(/^!|\/$/g, ''));
    const matching = globs.filter(matches);
    return matching.length > 0 && !matching.some((glob) => glob.startsWith('!'));
  } catch {
    return false; // A broken file above the app need not be the app's concern.
  }
}

export function findPackageManager({ dir }: Project): PackageManager {
  const lockedBy = (folder: string): PackageManagerName[] =>
    LOCKFILES.filter(([file]) => existsSync(join(folder, file))).map(([, name]) => name);
  const parents = lockedBy(dir).length > 0 ? [] : foldersUpFrom(dir).slice(1);
  const root = parents.find((parent) => isWorkspaceOf(parent, dir)) ?? dir;
  const locked = lockedBy(root);
  const field = /^(npm|pnpm|yarn|bun)@/.exec(readManifest(root).packageManager ?? '');
  const declared = field?.[1] as PackageManagerName | undefined;
  const unlocked = existsSync(join(root, 'pnpm-workspace.yaml')) ? 'pnpm' : 'npm';
  const name = locked.find((manager) => manager === declared) ?? locked[0] ?? declared ?? unlocked;
  return { name, root, hasLockfile: locked.length > 0 };
}

export interface InstallStep {
  command: string;
  dir: string;
}

/** One app may need several: a Django site with a package.json for its assets, say. */
export function installSteps(project: Project, env: NodeJS.ProcessEnv): InstallStep[] {
  const steps: InstallStep[] = [];
  const add = (command: string, dir = project.dir): void => void steps.push({ command, dir });
  if (project.has('package.json')) {
    const { name, root, hasLockfile } = findPackageManager(project);
    // Unlike `npm ci`, --no-save keeps what is installed, and it too leaves the lockfile as it is.
    add(
      `${name} install${name === 'npm' ? ` --no-audit --no-fund${hasLockfile ? ' --no-save' : ''}` : ''}`,
      root,
    );
  }
  if (
    project.has('requirements.txt') ||
    /^\[(project|build-system)\]/m.test(project.read('pyproject.toml'))
  ) {
    // The system's Python refuses packages on most systems, and should not get them on the others.
    if (!env.VIRTUAL_ENV && !project.has('.venv') && !project.has('venv')) add(`${PYTHON} -m venv .venv`);
    add(`${PYTHON} -m pip install ${project.has('requirements.txt') ? '-r requirements.txt' : '-e .'}`);
  }
  if (project.has('go.mod')) add('go mod download');
  return steps;
}

// Turns a git revision into an app that uiv starts like any other.
import { existsSync } from 'node:fs';
import { symlink } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import picomatch from 'picomatch';
import {
  hasNodePackages,
  mavenRoot,
  pythonRoot,
  VIRTUAL_ENVIRONMENTS,
} from '../apps/detect/package-manager.js';
import { readText } from '../util/project-files.js';
import { foldersUpFrom, readProject } from '../apps/detect/project.js';
import { appFailure } from '../apps/failure.js';
import type { StepCache } from '../apps/options.js';
import type { AppSettings, RevisionInfo, Scenario } from '../model/index.js';
import { InputError, messageOf, UivError } from '../util/error.js';
import { gitComplaint } from '../util/git.js';
import { sha256 } from '../util/hash.js';
import type { Lifetime } from '../util/lifetime.js';
import { pathFrom, pathInside } from '../util/path.js';
import {
  type CacheEntry,
  cacheDir,
  cacheLimit,
  claimEntry,
  type EntryState,
  removeTree,
  unhiddenCacheDir,
} from './cache.js';
import { checkOut } from './checkout.js';
import {
  copyLocalFiles,
  findLocalFiles,
  isSettingsFile,
  sharedDatabase,
  variablesIn,
} from './local-files.js';
import { changedFiles, mergeBase, realPath, repositoryRoot } from './repository.js';

type Revision = NonNullable<Scenario['revision']>;

/** From the root, with forward slashes. Undefined for a path outside it. */
const pathIn = (root: string, path: string): string | undefined => pathInside(root, realPath(path));

/** Asks git which commit the source is, and what differs from it. It throws an InputError, and starts nothing. */
export async function withRevision(scenario: Scenario): Promise<Scenario> {
  const { source } = scenario;
  if (!source?.git) return scenario;
  const { name, setting } = source.git;
  const folders = [source.dir, source.static].filter((folder) => folder !== undefined);
  const root = await repositoryRoot(folders[0] ?? process.cwd(), setting);
  const outside = folders.find((folder) => pathIn(root, folder) === undefined);
  if (outside) {
    throw new InputError(
      `${setting}: ${outside} is outside the repository ${root}, so no revision has it.`,
      'Name a folder in the repository as `source.static`.',
    );
  }
  if (process.env['UIV_CACHE_DIR'] && pathIn(root, cacheDir()) !== undefined) {
    throw new InputError(
      "UIV_CACHE_DIR is inside the repository, where the source would load the working tree's packages.",
      `Set it to a folder outside ${root}.`,
    );
  }
  cacheLimit();
  const commit = await mergeBase(root, name, setting);
  return { ...scenario, revision: { name, commit, root, changed: await changedFiles(root, commit) } };
}

const hashOf = (...parts: unknown[]): string => sha256(JSON.stringify(parts)).slice(0, 16);

const listsPythonPackages = picomatch(
  ['**/{requirements*.txt,requirements/*,constraints*.txt,pyproject.toml,uv.lock,poetry.lock,Pipfile*}'],
  { dot: true },
);
const INSTALLS_OWN_CODE =
  /^\s*(-e|--editable|\.{1,2}(\/|\[|$))|file:|^\[(build-system|tool\.uv\.(workspace|sources))\]|editable/m;

/** The target's packages serve where their lists are unchanged, and none of them is the working tree's own code. */
function canSharePython({ root, changed }: Revision, dir: string): boolean {
  const project = readProject(pythonRoot(dir));
  return (
    !changed.some((file) => listsPythonPackages(pathFrom(root, file))) &&
    !project.has('setup.py') &&
    !INSTALLS_OWN_CODE.test(project.read('requirements.txt', 'pyproject.toml', 'Pipfile'))
  );
}

/** For an app with no package.json of its own: the nearest folder above it whose packages the target can load. */
function packageDirAbove(root: string, dir: string): string | undefined {
  if (hasNodePackages(readProject(dir))) return undefined;
  return foldersUpFrom(dir).find(
    (folder) =>
      folder.startsWith(root) &&
      ['package.json', 'node_modules'].every((name) => existsSync(join(folder, name))),
  );
}

/** Variables through which a tool would load the working tree's code. */
const SEARCH_PATHS = ['NODE_PATH', 'PYTHONPATH', 'BUNDLE_GEMFILE', 'GOWORK', 'INIT_CWD', 'PROJECT_CWD'];
/** With one of these set, the source's packages would be installed over the target's. */
const OWN_PYTHON = { VIRTUAL_ENV: '', CONDA_PREFIX: '', UV_PROJECT_ENVIRONMENT: '.venv' };
/** Bundlers build these into the app. */
const BUILT_IN_VARIABLE = /^(NODE_ENV$|(VITE|NEXT_PUBLIC|NUXT|REACT_APP|GATSBY|PUBLIC|NG_APP|VUE_APP)_)/;

/** A cache entry that holds a revision's files, and what has been done there. */
interface Checkout {
  entry: CacheEntry;
  state: EntryState;
  /** The app's folder in the working tree. */
  workingDir: string;
  sharesPython: boolean;
}

async function openCheckout(
  source: AppSettings,
  revision: Revision,
  lifetime: Lifetime,
  say: (status: string) => void,
): Promise<Checkout> {
  const { commit, root } = revision;
  const workingDir = realPath(source.dir ?? source.static ?? root);
  // Express 5 answers 404 for `sendFile` with a path that has a hidden folder in it.
  const project = readProject(workingDir);
  const usesExpress = ['express', '@nestjs/platform-express'].some((one) => project.dependsOn(one));
  const cache = realPath(usesExpress ? await unhiddenCacheDir() : cacheDir());
  const entry = await claimEntry(cache, commit, lifetime);
  const { tree } = entry;

  const sharesPython = !source.install && canSharePython(revision, workingDir);
  const venvs = VIRTUAL_ENVIRONMENTS.map((folder) => join(pythonRoot(workingDir), folder));
  const sharedVenvs = sharesPython ? venvs.filter(existsSync) : [];
  const key = hashOf(commit, root, tree, process.arch, process.versions.modules, sharesPython, sharedVenvs);
  const cached = await entry.read();
  if (cached?.key === key && existsSync(join(tree, '.git'))) {
    say(`Using the cached checkout in ${tree}`);
    return { entry, state: cached, workingDir, sharesPython };
  }
  say(`Checking out to ${tree}`);
  await entry.write(undefined);
  await removeTree(tree);
  await checkOut(root, commit, tree, lifetime.signal);
  for (const venv of sharedVenvs) {
    const link = join(tree, relative(root, venv));
    if (existsSync(dirname(link)) && !existsSync(link)) await symlink(venv, link, 'junction');
  }
  return { entry, state: { key, installed: [], copied: [] }, workingDir, sharesPython };
}

/** The copies last for one run, since they hold secrets and a CI system uploads the cache. */
async function lendLocalFiles({ entry, state }: Checkout, root: string, lifetime: Lifetime): Promise<void> {
  const removeCopies = async (): Promise<void> => {
    for (const file of state.copied) await removeTree(join(entry.tree, file));
  };
  // A run that was killed has left its own.
  await removeCopies();
  state.copied = await findLocalFiles(root, entry.tree);
  await entry.write(state);
  lifetime.defer(removeCopies);
  await copyLocalFiles(root, entry.tree, state.copied);
}

/** The source's `env`, and what keeps its tools away from the target's code and packages. */
function isolatedEnvironment({ env }: AppSettings, root: string, checkout: Checkout): Record<string, string> {
  const { tree } = checkout.entry;
  const valueOf = (name: string): string => env[name] ?? process.env[name] ?? '';
  const isolated: Record<string, string> = { ...(!checkout.sharesPython && OWN_PYTHON), ...env };
  for (const name of SEARCH_PATHS.filter((one) => valueOf(one).includes(root)))
    isolated[name] = valueOf(name).replaceAll(root, () => tree);
  // Both apps would install their modules to ~/.m2, under the same names.
  if (mavenRoot(checkout.workingDir) !== undefined)
    isolated['MAVEN_OPTS'] = `${valueOf('MAVEN_OPTS')} -Dmaven.repo.local=${join(tree, '.git', 'm2')}`;
  return isolated;
}

function settingsIn(checkout: Checkout, source: AppSettings, root: string): AppSettings {
  const inTree = (path?: string): string | undefined =>
    path && join(checkout.entry.tree, pathIn(root, path) ?? '');
  const isServedAsCommitted =
    source.static !== undefined &&
    source.build === undefined &&
    !existsSync(join(source.static, 'node_modules'));
  return {
    ...source,
    dir: inTree(source.dir),
    static: inTree(source.static),
    install: !source.git?.skipsInstall && !isServedAsCommitted,
    packageDir: inTree(packageDirAbove(root, checkout.workingDir)),
    env: isolatedEnvironment(source, root, checkout),
  };
}

/** Runs each install once for an entry, and a build whenever what goes into it has changed. */
function stepCache({ entry, state, sharesPython }: Checkout): StepCache {
  const inputs = [
    state.copied.filter((file) => isSettingsFile(file)).map((file) => readText(join(entry.tree, file))),
    Object.entries(process.env)
      .filter(([name]) => BUILT_IN_VARIABLE.test(name))
      .map(String)
      .sort(),
  ];
  return async (step, run) => {
    if (step.isBuild) {
      const built = hashOf(step, inputs);
      if (state.built === built) return;
      await entry.write(Object.assign(state, { built: undefined }));
      await run();
      state.built = built;
    } else {
      // An install may leave a lockfile, which changes the flags of the next.
      const installed = hashOf(step.dir, step.command.replace(/ --\S+/g, ''));
      if ((step.isPython && sharesPython) || state.installed.includes(installed)) return;
      // Half an install can look whole to a package manager.
      await entry.write(undefined);
      await run();
      state.installed.push(installed);
    }
    await entry.write(state);
  };
}

function requireFolders({ dir, static: served, build }: AppSettings, { name }: Revision, tree: string): void {
  const missing = [dir, build === undefined ? served : undefined].find((one) => one && !existsSync(one));
  if (missing === undefined) return;
  throw new UivError(
    `${name} has no folder ${relative(tree, missing)}`,
    missing === dir
      ? 'If the app was elsewhere then, set `source.dir`. If it is new, there is nothing to compare it with yet.'
      : 'If a command builds that folder, set it as `target.build`, or as `source.build` for the source alone.',
  );
}

export interface CheckedOutSource {
  /** The source's settings, with its folders in the checkout. */
  settings: AppSettings;
  steps: StepCache;
  /** Where its pages are kept from run to run. */
  pageCacheDir: string;
  info: RevisionInfo;
}

/** Gives the source's checkout, which the run holds until it ends. Rejects with an `infra/start` error. */
export async function checkOutSource(
  { source, target, revision }: Scenario,
  lifetime: Lifetime,
  say: (status: string) => void,
): Promise<CheckedOutSource | undefined> {
  if (!source || !revision) return undefined;
  const { name, commit, root } = revision;
  try {
    const checkout = await openCheckout(source, revision, lifetime, say);
    await lendLocalFiles(checkout, root, lifetime);
    const settings = settingsIn(checkout, source, root);
    requireFolders(settings, revision, checkout.entry.tree);
    const fromFiles = variablesIn(root, checkout.state.copied, pathIn(root, checkout.workingDir) ?? '');
    const database = sharedDatabase({ ...fromFiles, ...source.env }, { ...fromFiles, ...target.env });
    if (database) say(`Both apps share the database that ${database} names`);
    return {
      settings,
      steps: stepCache(checkout),
      pageCacheDir: checkout.entry.pages,
      info: { name, commit, sharedDatabase: database },
    };
  } catch (error) {
    lifetime.signal.throwIfAborted();
    if (error instanceof UivError) throw appFailure('source', `cannot start: ${messageOf(error)}`, error.fix);
    const fix = `Check that ${cacheDir()} is writable and has room, or set UIV_CACHE_DIR to another folder.`;
    throw appFailure('source', `cannot be checked out from ${name}`, fix, gitComplaint(error));
  }
}

// Reads the user's repository: where a branch left a revision, and what has changed since.
import { existsSync, realpathSync } from 'node:fs';
import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { foldersUpFrom } from '../apps/detect/project.js';
import { quote } from '../text/text.js';
import { logDropped } from '../util/debug.js';
import { InputError } from '../util/error.js';
import { git, gitComplaint, gitList } from '../util/git.js';

/** A folder may not exist yet, such as one that a build makes. */
const nearestFolder = (dir: string): string => foldersUpFrom(dir).find(existsSync) ?? dir;

/** The path with no links in it, as git gives paths. */
export function realPath(dir: string): string {
  const existing = nearestFolder(dir);
  return join(realpathSync.native(existing), relative(existing, dir));
}

/** `setting` is the flag or key that needs the repository. */
export async function repositoryRoot(dir: string, setting: string): Promise<string> {
  try {
    return realPath(resolve(await git(nearestFolder(dir), ['rev-parse', '--show-toplevel'])));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT')
      throw new InputError(`${setting} needs git, which is not on the PATH.`, 'Install git.');
    throw new InputError(
      `${setting} needs git, and ${dir} to be in a repository.`,
      `git says: ${gitComplaint(error)}`,
    );
  }
}

const ask = (root: string, ...args: string[]): Promise<string | undefined> =>
  git(root, args).catch(logDropped(`git ${args[0]}`));

const commitOf = (root: string, name: string): Promise<string | undefined> =>
  ask(root, 'rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`).then((commit) =>
    /^[\da-f]+$/.test(commit ?? '') ? commit : undefined,
  );

/** The command that would bring a revision into the clone, if it can be written safely. */
function fetchCommand(name: string, remotes: string[], isShallow: boolean): string | undefined {
  const remote = remotes.find((one) => name.startsWith(`${one}/`)) ?? remotes[0];
  if (remote === undefined) return undefined;
  const fetch = `git fetch ${isShallow ? '--unshallow ' : ''}${remote}`;
  const branch = name.startsWith(`${remote}/`) ? name.slice(remote.length + 1) : name;
  if (/^(HEAD\b|[\da-f]{7,}$)|[~^@]/.test(branch)) return isShallow ? fetch : undefined;
  if (!/^\w[\w./-]*$/.test(branch)) return undefined;
  return /^v?\d+\.\d/.test(branch)
    ? `${fetch} tag ${branch}`
    : `${fetch} +refs/heads/${branch}:refs/remotes/${remote}/${branch}`;
}

/** The commit at which HEAD left a revision. As for `git switch`, a remote's branch serves where there is no local one. */
export async function mergeBase(root: string, name: string, setting: string): Promise<string> {
  const [local, remoteList = ''] = await Promise.all([commitOf(root, name), ask(root, 'remote')]);
  const remotes = remoteList
    .split('\n')
    .filter(Boolean)
    .sort((a, b) => Number(b === 'origin') - Number(a === 'origin'));
  let commit = local;
  for (const remote of remotes) commit ??= await commitOf(root, `refs/remotes/${remote}/${name}`);
  const base = commit && (await ask(root, 'merge-base', commit, 'HEAD'));
  if (base) return base;

  if (!(await commitOf(root, 'HEAD')))
    throw new InputError(`${setting}: this branch has no commit yet.`, 'Make one with `git commit`.');
  const isShallow = (await ask(root, 'rev-parse', '--is-shallow-repository')) === 'true';
  const fetch = fetchCommand(name, remotes, isShallow);
  if (!commit) {
    throw new InputError(
      `${setting}: ${quote(name)} is not a commit, branch or tag in this repository.`,
      `List the branches with \`git branch --all\`${fetch ? `, or fetch it with:\n${fetch}` : '.'}`,
    );
  }
  const fault = `${setting}: ${quote(name)} is not a commit that shares history with HEAD`;
  throw isShallow
    ? new InputError(`${fault} in this shallow clone.`, 'Fetch the history with:\ngit fetch --unshallow')
    : new InputError(
        `${fault}.`,
        'Name the branch that this one started from. `git branch --all` lists them.',
      );
}

/** Absolute paths of the files that differ from a commit, uncommitted and new ones too. */
export async function changedFiles(root: string, commit: string): Promise<string[]> {
  // `git diff` rewrites the index when a file's time has changed, so it gets a copy.
  const scratch = await mkdtemp(join(tmpdir(), 'uiv-index-'));
  try {
    const index = join(scratch, 'index');
    const own = resolve(root, await git(root, ['rev-parse', '--git-path', 'index']));
    if (existsSync(own)) await cp(own, index, { preserveTimestamps: true });
    const diff = ['diff', '--name-only', '--no-renames', '--ignore-submodules=none', '-z', commit, '--'];
    const lists = await Promise.all([
      gitList(root, diff, { index }),
      gitList(root, ['ls-files', '--others', '--exclude-standard', '-z']),
    ]);
    return lists.flat().map((file) => join(root, file));
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** The branch that others are merged into, if the folder is in a repository that has one. */
export async function defaultBranch(dir: string): Promise<string | undefined> {
  const remote = await ask(dir, 'symbolic-ref', '--short', 'refs/remotes/origin/HEAD');
  if (remote) return remote.replace(/^origin\//, '');
  for (const name of ['main', 'master']) if (await commitOf(dir, `refs/heads/${name}`)) return name;
  return undefined;
}

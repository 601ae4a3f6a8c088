// Writes a commit's files into a folder, and leaves no trace of that in the repository.
import { existsSync } from 'node:fs';
import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { logAndReturn } from '../util/debug.js';
import { UivError } from '../util/error.js';
import { git, gitList } from '../util/git.js';

interface Origin {
  /** The user's working tree. That of a submodule may be missing. */
  root: string;
  gitDir: string;
}

const gitDirOf = (root: string): Promise<string> => git(root, ['rev-parse', '--absolute-git-dir']);

/**
 * The folder becomes a repository of its own that borrows the user's objects. Builds ask git for the commit and its
 * tags, and an install script that sets up hooks must find some other repository than the user's.
 */
async function writeCommit(origin: Origin, commit: string, dir: string, signal: AbortSignal): Promise<void> {
  const inOrigin = (args: string[], index?: string): Promise<string> =>
    git(dir, [`--git-dir=${origin.gitDir}`, `--work-tree=${dir}`, ...args], { index, signal });
  await mkdir(dir, { recursive: true });
  const format = commit.length > 40 ? ['--object-format=sha256'] : [];
  await git(dir, ['init', '--quiet', '--template=', ...format], { signal });

  const own = join(dir, '.git');
  const shared = resolve(dir, await inOrigin(['rev-parse', '--git-common-dir']));
  await mkdir(join(own, 'objects/info'), { recursive: true });
  await writeFile(join(own, 'objects/info/alternates'), `${join(shared, 'objects')}\n`);
  if (existsSync(join(shared, 'shallow'))) await copyFile(join(shared, 'shallow'), join(own, 'shallow'));
  const tags = await inOrigin(['for-each-ref', '--format=update %(refname) %(objectname)', 'refs/tags']);
  const input = `${[`update HEAD ${commit}`, tags].filter(Boolean).join('\n')}\n`;
  await git(dir, ['update-ref', '--no-deref', '--stdin'], { input, signal });

  // Run in the user's repository, so that its filters, LFS store, line ends and partial clone all apply.
  await inOrigin(
    ['-c', 'core.sparseCheckout=false', 'read-tree', '--reset', '-u', commit],
    join(own, 'index'),
  );

  for (const entry of await gitList(dir, ['ls-files', '--stage', '-z'], { signal })) {
    const [, pinned, path] = /^160000 (\w+) \d\t(.+)$/s.exec(entry) ?? [];
    if (pinned && path) await writeSubmodule(origin, { path, commit: pinned }, dir, signal);
  }
}

async function writeSubmodule(
  parent: Origin,
  { path, commit }: { path: string; commit: string },
  dir: string,
  signal: AbortSignal,
): Promise<void> {
  const root = join(parent.root, path);
  const gitDir = existsSync(join(root, '.git'))
    ? await gitDirOf(root)
    : join(parent.gitDir, 'modules', await submoduleName(dir, path));
  // The target does without a submodule that was never initialised, and so does the source.
  if (!existsSync(gitDir) && existsSync(root)) return;
  await git(dir, [`--git-dir=${gitDir}`, `--work-tree=${dir}`, 'cat-file', '-e', commit]).catch(() => {
    throw new UivError(
      `its submodule ${path} is at ${commit.slice(0, 7)}, which this clone does not have`,
      existsSync(root)
        ? `Run \`git fetch origin ${commit}\` in ${root}.`
        : 'Check out that revision once, and run `git submodule update --init --recursive` there.',
    );
  });
  await writeCommit({ root, gitDir }, commit, join(dir, path), signal);
}

/** Git keeps a submodule's objects under its name, also once it is removed or moved. */
async function submoduleName(dir: string, path: string): Promise<string> {
  const query = ['config', '--file', '.gitmodules', '-z', '--get-regexp', String.raw`^submodule\..*\.path$`];
  const entries = await gitList(dir, query).catch(logAndReturn<string[]>('reading .gitmodules', []));
  const suffix = `.path\n${path}`;
  return entries.find((entry) => entry.endsWith(suffix))?.slice('submodule.'.length, -suffix.length) ?? path;
}

export const checkOut = async (
  root: string,
  commit: string,
  dir: string,
  signal: AbortSignal,
): Promise<void> => writeCommit({ root, gitDir: await gitDirOf(root) }, commit, dir, signal);

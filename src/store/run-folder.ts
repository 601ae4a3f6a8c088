import { existsSync, mkdirSync, readdirSync, rmdirSync, unlinkSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { logDropped } from '../util/debug.js';
import { InputError, messageOf, UivError } from '../util/error.js';
import { codeOf, isInside, kindOf, parentsOf } from './folder-entries.js';
import { lockFolder } from './folder-lock.js';
import { gitIgnorer, isEditedIgnoreFile } from './git-ignore.js';
import { MANIFEST, type Manifest, readManifest, record, startManifest } from './manifest.js';

export interface RunFolder {
  /** Absolute. */
  dir: string;
  /**
   * Claims a file for this run (forward-slash relative name), makes its parent folder, and returns the
   * absolute path, for those who write it themselves.
   */
  claim(name: string): string;
  write(name: string, data: string | Uint8Array): Promise<void>;
  /** The files that this run has written so far. */
  names(): string[];
  /** Lets the next run in. The files stay. */
  close(): Promise<void>;
}

// The names that are known before a run starts, so that a clash costs the user no wait.
const NEEDED_FILES = ['report.json', 'report.html', 'report.md', 'logs/source.log', 'logs/target.log'];
const NEEDED_FOLDERS = [
  'logs',
  'captures',
  'screenshots',
  'screenshots/source',
  'screenshots/target',
  'screenshots/diff',
];

const MOVE_FIX = 'Move or rename it, or name another folder with --out.';

const REASONS: Record<string, string> = {
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'a file would be larger than the system allows',
  EBUSY: 'another program holds one of its files',
  EEXIST: 'a file has that name',
  ENOTDIR: 'part of that path is a file',
};

/** The system refused a write. Before a run that is bad input; during one, it ends the run. */
export class WriteError extends InputError {}

function explain(dir: string, error: unknown): UivError {
  if (error instanceof UivError) return error;
  return new WriteError(
    `Cannot write to the run folder ${dir}: ${REASONS[codeOf(error) ?? ''] ?? messageOf(error)}.`,
    `${/^E(NOSPC|DQUOT|FBIG)$/.test(codeOf(error) ?? '') ? 'Free some space, or name another folder' : 'Name a folder that you can write to,'} with --out or report.dir.`,
  );
}

function requireFolderOrNothing(dir: string, name: string): void {
  if (['absent', 'folder'].includes(kindOf(dir, name))) return;
  throw new InputError(`uiv needs a folder at ${join(dir, name)}, but that is a file or a link.`, MOVE_FIX);
}

function requireOwnOrNothing(dir: string, name: string, own: Set<string>): void {
  const kind = kindOf(dir, name);
  if (kind === 'absent' || (kind === 'file' && own.has(name))) return;
  throw new InputError(
    `uiv needs the name ${join(dir, name)}, but it is taken by something that uiv did not write.`,
    MOVE_FIX,
  );
}

function clear(dir: string, { files, folders, released }: Manifest, kept: Set<string>): void {
  for (const name of files) {
    if (kept.has(name)) continue;
    if (kindOf(dir, name) === 'file' && !isEditedIgnoreFile(dir, name, [...files, ...released]))
      unlinkSync(join(dir, name));
  }
  for (const name of [...folders].sort((a, b) => b.length - a.length)) {
    const path = join(dir, name);
    if (kindOf(dir, name) === 'folder' && readdirSync(path).length === 0) rmdirSync(path);
  }
}

function beginRun(dir: string, unlock: () => Promise<void>, kept: Set<string>): RunFolder {
  const claimed = new Set(kept);
  const ignore = gitIgnorer(dir);
  let closed = false;
  startManifest(dir);
  ignore(MANIFEST);
  for (const folder of new Set([...kept].flatMap(parentsOf))) record(dir, { folder });
  for (const name of kept) {
    record(dir, { file: name });
    ignore(name);
  }

  function claimNew(name: string): void {
    for (const parent of parentsOf(name)) {
      requireFolderOrNothing(dir, parent);
      if (existsSync(join(dir, parent))) continue;
      record(dir, { folder: parent });
      mkdirSync(join(dir, parent));
    }
    requireOwnOrNothing(dir, name, claimed);
    record(dir, { file: name });
    ignore(name);
    claimed.add(name);
  }

  function claim(name: string): string {
    if (!isInside(name)) throw new Error(`${JSON.stringify(name)} is not a name inside the run folder`);
    if (closed) throw new Error(`${name} was claimed after the run folder was closed`);
    try {
      if (claimed.has(name)) requireOwnOrNothing(dir, name, claimed);
      else claimNew(name);
    } catch (error) {
      throw explain(dir, error);
    }
    return join(dir, name);
  }

  return {
    dir,
    claim,
    names: () => [...claimed].filter((name) => existsSync(join(dir, name))).sort(),
    async write(name, data) {
      const path = claim(name);
      await writeFile(path, data).catch(async (error: unknown) => {
        // Half a file would be taken for a whole one.
        await rm(path, { force: true }).catch(logDropped('removing a partial file'));
        throw explain(dir, error);
      });
    },
    async close() {
      if (closed) return;
      closed = true;
      try {
        // Otherwise the next run would delete a file that the user gives such a name.
        for (const name of claimed) if (!existsSync(join(dir, name))) record(dir, { released: name });
      } catch (error) {
        // The folder is gone or the disk is full. Neither should replace the run's own outcome.
        logDropped('closing the run folder')(error);
      }
      await unlock();
    },
  };
}

/**
 * Takes a folder for one run, and clears what the previous run wrote there, but for `keep`: those files
 * become this run's. A refusal changes nothing.
 */
export async function openRunFolder(
  path: string,
  alsoNeeded: string[] = [],
  keep: string[] = [],
): Promise<RunFolder> {
  const dir = resolve(path);
  let unlock: (() => Promise<void>) | undefined;
  try {
    mkdirSync(dir, { recursive: true });
    unlock = await lockFolder(dir);
    const previous = readManifest(dir);
    const kept = new Set(keep);
    // A CI artifact may have lost the manifest, with every other hidden file.
    for (const name of kept) previous.files.add(name);
    for (const name of NEEDED_FOLDERS) requireFolderOrNothing(dir, name);
    for (const name of [...NEEDED_FILES, ...alsoNeeded]) requireOwnOrNothing(dir, name, previous.files);
    clear(dir, previous, kept);
    return beginRun(dir, unlock, kept);
  } catch (error) {
    await unlock?.();
    throw explain(dir, error);
  }
}

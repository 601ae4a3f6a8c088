// The cache of checkouts. A run holds its entry alone, since dev servers and builds write there.
import { lstat, mkdir, readdir, readFile, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { tryLock } from '../store/folder-lock.js';
import { quote } from '../text/text.js';
import { logDropped } from '../util/debug.js';
import { InputError, UivError } from '../util/error.js';
import type { Lifetime } from '../util/lifetime.js';

const DEFAULT_LIMIT = 5;
const ENTRY_NAME = /^[\da-f]{12}-\d+$/;
const STATE_FILE = 'state.json';

/** What has been done in a checkout. An entry without it is incomplete, and is made anew. */
export interface EntryState {
  /** What the checkout and its dependencies are only good for. */
  key: string;
  /** A hash for each install command that has succeeded. */
  installed: string[];
  /** The hash of the last build that succeeded. */
  built?: string;
  /** The files that were copied from the working tree. */
  copied: string[];
}

export interface CacheEntry {
  /** Where the commit's files are. */
  tree: string;
  /** For the captures of its pages. */
  pages: string;
  read(): Promise<EntryState | undefined>;
  /** With no state, the entry counts as incomplete. */
  write(state: EntryState | undefined): Promise<void>;
}

function userCacheDir(): string {
  const { LOCALAPPDATA, XDG_CACHE_HOME } = process.env;
  if (process.platform === 'win32') return LOCALAPPDATA || join(homedir(), 'AppData', 'Local');
  return XDG_CACHE_HOME || join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
}

export const cacheDir = (): string => resolve(process.env['UIV_CACHE_DIR'] || join(userCacheDir(), 'uiv'));

/** For a server that refuses to send any file below a hidden folder, such as ~/.cache. */
export async function unhiddenCacheDir(): Promise<string> {
  const [usual, user] = [cacheDir(), process.getuid?.()];
  if (process.env['UIV_CACHE_DIR'] || user === undefined || !usual.includes('/.')) return usual;
  const dir = `/var/tmp/uiv-${user}`;
  await mkdir(dir, { recursive: true, mode: 0o700 });
  if ((await lstat(dir)).uid !== user)
    throw new UivError(`${dir} belongs to another user`, 'Set UIV_CACHE_DIR to a folder of your own.');
  return dir;
}

export function cacheLimit(): number {
  const text = process.env['UIV_CACHE_LIMIT']?.trim();
  if (!text) return DEFAULT_LIMIT;
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InputError(
    `UIV_CACHE_LIMIT: ${quote(text)} is not a number of checkouts.`,
    'Set it to 1 or more, or unset it.',
  );
}

export const removeTree = (path: string): Promise<void> =>
  rm(path, { recursive: true, force: true, maxRetries: 3 });

/** Removes the entries that were used longest ago, except those that a run holds. */
async function prune(dir: string): Promise<void> {
  const names = (await readdir(dir)).filter((name) => ENTRY_NAME.test(name));
  const entries = await Promise.all(
    names.map(async (name) => ({ name, usedMs: (await stat(join(dir, name))).mtimeMs })),
  );
  for (const { name } of entries.sort((a, b) => b.usedMs - a.usedMs).slice(cacheLimit())) {
    const release = await tryLock(join(dir, name));
    if (!release) continue;
    // The state goes first, so that half an entry is never taken for a whole one.
    await rm(join(dir, name, STATE_FILE), { force: true })
      .then(() => removeTree(join(dir, name)))
      .finally(release);
  }
}

/** Holds an entry for a commit until the run ends. Where another run holds it, this one gets a second. */
export async function claimEntry(cache: string, commit: string, lifetime: Lifetime): Promise<CacheEntry> {
  const dir = join(cache, 'checkouts');
  await mkdir(dir, { recursive: true, mode: 0o700 });
  for (let copy = 1; ; copy++) {
    const entry = join(dir, `${commit.slice(0, 12)}-${copy}`);
    const release = await tryLock(entry);
    if (!release) continue;
    lifetime.defer(release);
    await mkdir(entry, { recursive: true });
    await utimes(entry, new Date(), new Date());
    await prune(dir).catch(logDropped('pruning the cache of checkouts'));
    const stateFile = join(entry, STATE_FILE);
    return {
      tree: join(entry, 'tree'),
      pages: join(entry, 'pages'),
      read: () =>
        readFile(stateFile, 'utf8')
          .then((text) => JSON.parse(text) as EntryState)
          .catch(logDropped(`reading ${stateFile}`)),
      write: (state) =>
        state ? writeFile(stateFile, JSON.stringify(state)) : rm(stateFile, { force: true }),
    };
  }
}

// A baseline folder: `approved/` holds a capture and a screenshot for each page, and nothing lists them,
// so two branches that approve different pages merge without a conflict.
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { type Place, valueOf } from '../model/index.js';
import { InputError, messageOf } from '../util/error.js';
import { BASELINE_FILE, readEntry } from './baseline-entry.js';
import { fileNameOf } from './file-name.js';
import { codeOf } from './folder-entries.js';
import { damaged } from './json-file.js';
import { requireWholePicture } from './picture-file.js';
import type { Secrets } from './secrets.js';

export const APPROVED = 'approved';
/** Where an approval builds the next `approved/`, and moves the old one while it swaps the two. */
export const STAGING_DIR = '.approving';

const ENTRY_NAME = /_[\da-f]{12}\.json$/;
const SCREENSHOT = {
  noun: 'baseline screenshot',
  fix: 'Restore it from git. Or delete it and the .json file beside it, run uiv, and approve again.',
};

export interface Baseline {
  /** Holds the entries. */
  dir: string;
  /** By file name with no extension, in that order. Empty before the first approval. */
  places: Map<string, Place>;
  /** The names of the entries of format 1. */
  legacy: Set<string>;
}

/** A route's secret may stand in clear in a baseline, until the page is approved again. */
export function approvedPlace(baseline: Baseline | undefined, place: Place, secrets: Secrets): Place {
  const path = secrets.routePath(place.route);
  const isInClear =
    path !== place.route && [...(baseline?.places.values() ?? [])].some(({ route }) => route === path);
  return isInClear && !baseline?.places.has(fileNameOf(place)) ? { ...place, route: path } : place;
}

/** An approval that was killed between its two renames has left the old baseline aside, and whole. */
export function entriesDir(baselineDir: string): string {
  const [usual, aside] = [join(baselineDir, APPROVED), join(baselineDir, STAGING_DIR, 'old')];
  return !existsSync(usual) && existsSync(aside) ? aside : usual;
}

/** Checks every entry, so that a damaged one stops a run before it starts anything. */
export async function readBaseline(baselineDir: string): Promise<Baseline> {
  const dir = entriesDir(baselineDir);
  const files = await readdir(dir).catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT') return [];
    throw new InputError(`The baseline ${dir} cannot be read (${messageOf(error)}).`);
  });
  const places = new Map<string, Place>();
  const legacy = new Set<string>();
  for (const file of files.filter((name) => ENTRY_NAME.test(name)).sort()) {
    const { capture, format } = await readEntry(join(dir, file));
    const name = fileNameOf(capture.place);
    if (file !== `${name}.json`)
      throw damaged(join(dir, file), BASELINE_FILE, 'it contains a different page');
    if (valueOf(capture.parts.screenshot)) await requireWholePicture(join(dir, `${name}.png`), SCREENSHOT);
    places.set(name, capture.place);
    if (format === 1) legacy.add(name);
  }
  return { dir, places, legacy };
}

// What uiv wrote in a run folder: a header, then one JSON object a line. A line is appended before its
// file exists, so the list is whole even when the run is killed.
import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../util/error.js';
import { parseJson } from '../util/json.js';
import { isInside, kindOf } from './folder-entries.js';

export const MANIFEST = '.uiv-manifest';
const FORMAT = 1;

export interface Manifest {
  files: Set<string>;
  folders: Set<string>;
  /** Claimed, and not there when the run ended. */
  released: Set<string>;
}

/** `released` takes back a `file` that was claimed and never written. */
export type ManifestEntry = { file: string } | { folder: string } | { released: string };

/** A kill can tear the last line. Its file was not yet written. */
const parseLine = (line: string): Record<string, unknown> =>
  Object(parseJson(line)) as Record<string, unknown>;

const isName = (value: unknown): value is string => typeof value === 'string' && isInside(value);

export function readManifest(dir: string): Manifest {
  const manifest: Manifest = { files: new Set(), folders: new Set(), released: new Set() };
  const path = join(dir, MANIFEST);
  const kind = kindOf(dir, MANIFEST);
  const text = kind === 'file' ? readFileSync(path, 'utf8') : undefined;
  if (kind === 'absent' || text === '') return manifest;

  const [header, ...entries] = (text ?? '').split('\n').map(parseLine);
  if (typeof header?.uivManifest !== 'number') {
    throw new InputError(
      `${path} is not a manifest that uiv wrote, so uiv cannot tell its own files from yours.`,
      "Remove it together with the last run's files, or name another folder with --out.",
    );
  }
  if (header.uivManifest > FORMAT) {
    throw new InputError(
      `A newer uiv wrote the run folder ${dir} (format ${header.uivManifest}; this one reads ${FORMAT}).`,
      'Update uiv, or name another folder with --out.',
    );
  }
  for (const { file, folder, released } of entries) {
    if (isName(file)) manifest.files.add(file);
    if (isName(folder)) manifest.folders.add(folder);
    if (isName(released) && manifest.files.delete(released)) manifest.released.add(released);
  }
  return manifest;
}

export function startManifest(dir: string): void {
  rmSync(join(dir, MANIFEST), { force: true });
  writeFileSync(join(dir, MANIFEST), `${JSON.stringify({ uivManifest: FORMAT })}\n`, { flag: 'wx' });
}

export function record(dir: string, entry: ManifestEntry): void {
  appendFileSync(join(dir, MANIFEST), `${JSON.stringify(entry)}\n`);
}

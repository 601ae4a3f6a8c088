// uiv's files are ignored one by one, never by `*`, which would also hide what the user keeps beside them.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { kindOf, parentsOf } from './folder-entries.js';
import { MANIFEST, record } from './manifest.js';

const IGNORE_FILE = '.gitignore';
const HEADER = '# Written by uiv, which lists its own files here.';

const patternOf = (ignoreFile: string, name: string): string =>
  `/${name.slice(ignoreFile.length - IGNORE_FILE.length).replace(/[*?[]/g, '\\$&')}`;

/** Returns a function that lists a file in the outermost .gitignore above it that is not the user's. */
export function gitIgnorer(dir: string): (name: string) => void {
  const own = new Set<string>();
  return (name) => {
    const ignoreFile = ['', ...parentsOf(name)]
      .map((parent) => posix.join(parent, IGNORE_FILE))
      .find((file) => own.has(file) || kindOf(dir, file) === 'absent');
    if (ignoreFile === undefined) return;
    if (!own.has(ignoreFile)) {
      record(dir, { file: ignoreFile });
      writeFileSync(join(dir, ignoreFile), `${HEADER}\n/${IGNORE_FILE}\n`, { flag: 'wx' });
      own.add(ignoreFile);
    }
    appendFileSync(join(dir, ignoreFile), `${patternOf(ignoreFile, name)}\n`);
  };
}

/** A .gitignore that uiv began becomes the user's once it has a line that uiv did not write. */
export function isEditedIgnoreFile(dir: string, name: string, claimed: Iterable<string>): boolean {
  if (posix.basename(name) !== IGNORE_FILE) return false;
  const written = new Set(['', HEADER, ...[MANIFEST, ...claimed].map((file) => patternOf(name, file))]);
  return readFileSync(join(dir, name), 'utf8')
    .split(/\r?\n/)
    .some((line) => !written.has(line));
}

// Lets git merge the accepted file by itself: it has one entry a line, and a union keeps those of both branches.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../util/project-files.js';
import { InputError, messageOf } from '../util/error.js';

const FILE = '.gitattributes';
const LINE = '*.accepted.yaml merge=union';

/** Returns what it did, if anything. */
export function addMergeRule(dir: string): string[] {
  const old = readText(join(dir, FILE));
  if (/^\s*[^#\s]*\.accepted\.yaml\s.*\bmerge\b/m.test(old)) return [];
  try {
    appendFileSync(join(dir, FILE), `${old === '' || old.endsWith('\n') ? '' : '\n'}${LINE}\n`);
  } catch (error) {
    throw new InputError(`Cannot write ${FILE} (${messageOf(error)}).`);
  }
  return [`Added a line to ${FILE}, so that branches which accept different findings merge.`];
}

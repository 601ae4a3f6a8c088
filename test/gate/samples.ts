// Copies of the folders format-N/, for a test to change.
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { project, ROOT } from '../support/no-browser.js';

export const FORMAT_BROKEN = 'What a release stored must still open. Its samples are never made anew.';

export function sample(format = 1) {
  const cwd = project();
  cpSync(join(ROOT, `test/gate/format-${format}`), cwd, { recursive: true });
  return cwd;
}

export const approvedFile = (cwd, pattern) => {
  const dir = join(cwd, 'baselines/approved');
  return join(
    dir,
    readdirSync(dir).find((name) => pattern.test(name)),
  );
};
export const edit = (file, from, to) => writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));

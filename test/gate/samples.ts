// Copies of format-1/, for a test to change.
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { project, ROOT } from '../support/no-browser.js';

export const FORMAT_BROKEN =
  'Stored files of format 1 must still open. Only while it is unreleased, renew them: npm run generate:samples';

export function sample() {
  const cwd = project();
  cpSync(join(ROOT, 'test/gate/format-1'), cwd, { recursive: true });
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

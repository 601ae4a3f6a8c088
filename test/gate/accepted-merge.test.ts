import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { init } from '../../src/init/init.js';
import { readAccepted } from '../../src/store/accepted.js';
import { acceptFindings } from '../../src/stored-run/accept.js';
import { project } from '../support/no-browser.js';

// Neighbours in the file, and alike but for their ids and values: the hardest case for a merge.
const run = {
  acceptable: ['a1', 'a2', 'a3', 'a4'].map((id) => ({
    id,
    rule: 'visual/colour',
    message: `h1: "red", {blue} → #${id}`,
    covers: [`one\n${id}`, 'b', 'c', 'd', 'e'],
    scope: { routes: ['/a', '/b', '/c', '/d'] },
  })),
};

test.each([
  ['no accepted file yet', []],
  ['an earlier entry', ['a1']],
])('two branches that accept different findings merge, with %s', async (_, earlier) => {
  const cwd = project({ 'index.html': '<h1>Shop</h1>', '.gitattributes': '*.png binary' });
  const file = join(cwd, 'uiv.accepted.yaml');
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.test', ...args], {
      cwd,
      stdio: 'pipe',
    });
  async function commit(ids, reason) {
    if (ids.length > 0) await acceptFindings(run, ids, reason, file);
    git('add', '.');
    git('commit', '-m', reason);
  }
  git('init', '-b', 'main');
  await init(cwd, {});
  await init(cwd, {});
  expect(readFileSync(join(cwd, '.gitattributes'), 'utf8')).toBe(
    '*.png binary\n*.accepted.yaml merge=union\n',
  );
  await commit(earlier, 'Old');
  git('switch', '-c', 'side');
  await commit(['a2', 'a4'], 'Side');
  git('switch', 'main');
  await commit(['a3', 'a4'], 'Main');
  git('merge', '--no-edit', 'side');

  const reasons = { a1: 'Old', a2: 'Side', a3: 'Main', a4: 'Main; Side' };
  expect((await readAccepted(file)).toSorted((a, b) => a.id.localeCompare(b.id))).toEqual(
    run.acceptable.slice(1 - earlier.length).map((one) => ({ ...one, reason: reasons[one.id] })),
  );
});

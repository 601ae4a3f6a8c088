import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { project, ROOT } from '../support/cli.js';
import { page } from '../support/site.js';

const read = (name) => readFileSync(join(ROOT, name), 'utf8');

test("the library example of the docs runs by the package's name, prints nothing of its own, and lets Node end", async () => {
  const cwd = project({
    'check.mjs': /```js\n([^]*?)```/.exec(read('docs/library.md'))[1],
    'uiv.yaml': { target: { static: 'site' }, routes: ['/'], viewports: ['400x300'] },
    'site/index.html': page('<script>console.error("Boom")</script>'),
  });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/uiv-cli'), 'junction');
  const { stdout, stderr } = await promisify(execFile)(process.execPath, ['check.mjs'], { cwd });
  expect([stdout, stderr]).toEqual([expect.stringMatching(/^fail\n.*Boom/), '']);
});

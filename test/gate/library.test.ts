import { execFile, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { project, ROOT, uiv } from '../support/cli.js';
import { page } from '../support/site.js';

const read = (name) => readFileSync(join(ROOT, name), 'utf8');

test("the library example of the docs runs by the package's name, prints nothing of its own, and lets Node end", async () => {
  const cwd = project({
    'check.mjs': /```js\n([^]*?)```/.exec(read('docs/cli.md'))[1],
    'uiv.yaml': { target: { static: 'site' }, routes: ['/'], viewports: ['400x300'] },
    'site/index.html': page('<script>console.error("Boom")</script>'),
  });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/uiv-cli'), 'junction');
  const { stdout, stderr } = await promisify(execFile)(process.execPath, ['check.mjs'], { cwd });
  expect([stdout, stderr]).toEqual([expect.stringMatching(/^fail\n.*Boom/), '']);
});

test('the page of rules is current', () => {
  const { status, stderr } = spawnSync(
    process.execPath,
    [join(ROOT, 'scripts/generate-rules-page.mjs'), '--check'],
    { encoding: 'utf8' },
  );
  expect(status, stderr).toBe(0);
});

test('the page on the command line names every command, and the flags of all but run', async () => {
  const commands = [...(await uiv(['--help'])).stdout.matchAll(/^ {2}(?!help|uiv)([a-z]+) [[<]/gm)].map(
    ([, name]) => name,
  );
  expect(commands).toContain('approve');
  const text = read('docs/cli.md');
  for (const command of commands) {
    expect(text).toContain(`uiv ${command}`);
    const help = command === 'run' ? '' : (await uiv([command, '--help'])).stdout;
    for (const [, flag] of help.matchAll(/^ {2}(--[\w-]+)/gm)) expect(text, command).toContain(flag);
  }
});

import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, uiv } from '../support/no-browser.js';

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
  const text = readFileSync(join(ROOT, 'docs/cli.md'), 'utf8');
  for (const command of commands) {
    expect(text).toContain(`uiv ${command}`);
    const help = command === 'run' ? '' : (await uiv([command, '--help'])).stdout;
    for (const [, flag] of help.matchAll(/^ {2}(--[\w-]+)/gm)) expect(text, command).toContain(flag);
  }
});

import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { askToInstall, confirm } from '../../src/cli/consent.js';

function terminal(typed, { isTTY = true, env = {} } = {}) {
  const input = Object.assign(new PassThrough(), { isTTY });
  const output = Object.assign(new PassThrough(), { isTTY: true });
  if (typed === null) input.end();
  else input.write(typed);
  return { input, output, env, shown: () => String(output.read() ?? '') };
}

test.each([
  ['1\r', 'install'],
  [' Install \r', 'install'],
  ['2\r', 'all'],
  ['3\r', 'skip'],
  ['4\r', 'cancel'],
  ['\x03', 'cancel'],
  ['\x04', 'cancel'],
  [null, 'cancel'],
])('the answer %j means %s', async (typed, answer) => {
  expect(await askToInstall('chromium', terminal(typed))).toBe(answer);
});

test('Enter alone and an unknown answer ask again', async () => {
  const attended = terminal('\rwhat\r3\r');
  expect(await askToInstall('chromium', attended)).toBe('skip');
  expect(attended.shown().match(/Choose 1, 2, 3 or 4/g)).toHaveLength(3);
});

test.each([
  ['y\r', true],
  ['YES\r', true],
  ['n\r', false],
  ['\r', false],
  ['\x03', false],
  [null, false],
])('confirming with %j gives %s', async (typed, answer) => {
  expect(await confirm('Go on?', terminal(typed))).toBe(answer);
});

test.each([
  ['with piped input', { isTTY: false }],
  ['in CI', { env: { CI: 'true' } }],
])('nothing is asked %s', async (_, options) => {
  const unattended = terminal('y\r', options);
  expect(await askToInstall('chromium', unattended)).toBe('no-terminal');
  expect(await confirm('Go on?', unattended)).toBe(false);
  expect(unattended.shown()).toBe('');
});

test('CI=false is not CI', async () => {
  expect(await confirm('Go on?', terminal('y\r', { env: { CI: 'false' } }))).toBe(true);
});

import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { curlFor } from '../../src/api/curl.js';

/** Runs the command in a real shell, where `curl` is a function that prints its arguments and its input. */
async function asTheShellReadsIt(command) {
  const script = `curl() { printf '%s\\0' "$@"; cat; }; { ${command}; } </dev/null`;
  const words = (await promisify(execFile)('sh', ['-c', script])).stdout.split('\0');
  return { words: words.slice(0, -1), input: words.at(-1) };
}

const pieces = [
  "'",
  '"',
  '$HOME',
  '$(echo x)',
  '`echo x`',
  '\\',
  '\\n',
  '\n',
  '  ',
  '\x1b',
  '%s',
  '@',
  'é',
  '!',
  ';',
  '7',
];
const text = fc
  .array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 8 })
  .map((some) => some.join(''));

test('any header and body reach curl unchanged, in one line of printable text', async () => {
  await fc.assert(
    fc.asyncProperty(text, text, async (note, body) => {
      const [url, value] = ["http://localhost/it's?a[b]=$c", note.replaceAll('\n', 'n')];
      const command = curlFor({ method: 'POST', url, headers: { 'x-note': value }, body, insecure: false });
      expect(command).toMatch(/^[ -~]+$/);
      const { words, input } = await asTheShellReadsIt(command);
      expect(words.slice(0, -2)).toEqual(['-i', '-g', '-X', 'POST', url, '-H', `x-note: ${value}`]);
      expect(words.at(-2) === '--data-raw' ? words.at(-1) : input).toBe(body);
    }),
    { numRuns: 60 },
  );
});

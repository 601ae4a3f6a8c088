// `npm test`: sets up, runs vitest with the arguments given, and ends with `N passed, N failed`.
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { node, root, setUp } from './steps.mjs';

async function runVitest(args) {
  const dir = mkdtempSync(join(tmpdir(), 'uiv-test-'));
  process.on('exit', () => rmSync(dir, { recursive: true, force: true }));
  const countsFile = join(dir, 'counts.json');
  const reporters = ['--reporter=./scripts/count-reporter.mjs'];
  if (!args.some((arg) => arg.startsWith('--reporter'))) reporters.push('--reporter=default');
  const code = await node([join(root, 'node_modules/vitest/vitest.mjs'), 'run', ...reporters, ...args], {
    env: { ...process.env, UIV_TEST_COUNTS: countsFile },
  });
  const counts = existsSync(countsFile)
    ? JSON.parse(readFileSync(countsFile, 'utf8'))
    : { passed: 0, failed: 0 };
  // Vitest itself may fail: a crash, a bad flag, a filter that matches nothing.
  return code === 0 ? counts : { ...counts, failed: Math.max(counts.failed, 1) };
}

const failure = await setUp();
// Without a browser, the tests that need none still have something to say.
const canTest = !failure || failure.step === 'browser';
const counts = canTest ? await runVitest(process.argv.slice(2)) : { passed: 0, failed: 0 };
const failed = counts.failed + (failure ? 1 : 0);
console.log(`${counts.passed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;

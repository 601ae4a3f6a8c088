// Runs before each file that needs no browser. Every engine's variable names a stand-in that leaves a mark, so a
// test that starts a browser fails, also from a child process and where it expects the run to fail.
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach } from 'vitest';

const dir = mkdtempSync(join(tmpdir(), 'uiv-no-browser-'));
const standIn = join(dir, 'browser');
const mark = `${standIn}.started`;
writeFileSync(standIn, '#!/bin/sh\n: > "$0.started"\nexit 1\n', { mode: 0o755 });
for (const engine of ['CHROMIUM', 'FIREFOX', 'WEBKIT']) process.env[`UIV_${engine}`] = standIn;

function requireNoStart() {
  if (!existsSync(mark)) return;
  rmSync(mark);
  throw new Error(
    'A test of the unit group tried to start a browser. Move it to a file that imports test/support/cli.js.',
  );
}

afterEach(requireNoStart);
afterAll(() => {
  try {
    requireNoStart();
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
});

import { existsSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { findBrowser } from '../../src/browser/find.js';
import { doctorCommand } from '../../src/cli/doctor.js';
import { examineNode } from '../../src/cli/doctor-tools.js';

async function doctor(options = {}) {
  const written = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    vi.spyOn(process[stream], 'write').mockImplementation((text) => Boolean((written[stream] += text)));
  }
  const code = await doctorCommand(options);
  return { code, ...written };
}

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

test('with everything there, each part is tried and --install does nothing', async () => {
  const { code, stdout, stderr } = await doctor({ install: ['Chromium'] });
  for (const name of ['Node', 'Chromium', 'odiff', 'sharp', 'axe-core']) {
    expect(stdout).toMatch(new RegExp(`^ok +${name} +\\d+\\.\\d+`, 'm'));
  }
  expect(stdout).toMatch(/Package managers +npm/);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
});

test('an unknown browser is refused before anything is tried', async () => {
  expect(await doctor({ install: ['chromium,netscape'] })).toEqual({
    code: 2,
    stdout: '',
    stderr: '--install: unknown browser "netscape". Valid values: chromium, firefox, webkit.\n',
  });
});

test('a variable that points at nothing is named, and nothing is installed over it', async () => {
  vi.stubEnv('UIV_CHROMIUM', '/no/such/browser');
  const { code, stdout, stderr } = await doctor({ install: true });
  expect(stdout).toContain('UIV_CHROMIUM names /no/such/browser, which does not exist.');
  expect(stdout).toContain('uiv cannot run: fix Chromium.');
  expect({ code, stderr }).toEqual({ code: 3, stderr: '' });
});

test('Node versions are compared as numbers', async () => {
  expect(await examineNode('20.9.0')).toMatchObject({
    status: 'broken',
    fix: 'Install Node 20.19 or newer.',
  });
  expect(await examineNode('20.19.0')).toMatchObject({ status: 'ok' });
  expect(await examineNode('100.0.0')).toMatchObject({ status: 'ok' });
});

describe.runIf(process.platform === 'linux')('on a Debian machine whose browser does not start', () => {
  let bin, realBrowser;
  const script = (name, body) => writeFileSync(join(bin, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });

  beforeEach(async () => {
    realBrowser = (await findBrowser({ name: 'chromium' }, { headless: true })).executablePath;
    bin = mkdtempSync(join(tmpdir(), 'uiv-doctor-'));
    script('chromium-headless-shell', 'echo "cannot open libnss3.so" >&2; exit 127');
    script('apt-cache', 'echo "Package: $3"');
    script('apt-get', `: > '${bin}/apt-ran'; echo "E: The disk is full" >&2; exit 100`);
    script('sudo', 'shift; exec "$@"');
    script('true', '');
    symlinkSync('/usr/bin/env', join(bin, 'env'));
    vi.stubEnv('PATH', bin);
    vi.stubEnv('UIV_CHROMIUM', '');
    vi.stubEnv('CI', 'true');
  });
  afterEach(() => rmSync(bin, { recursive: true, force: true }));

  test('says why and how to fix it, and installs nothing unasked', async () => {
    const { code, stdout } = await doctor();
    expect(stdout).toMatch(/^broken +Chromium +Does not start/m);
    expect(stdout).toContain('cannot open libnss3.so');
    expect(stdout).toContain('uiv doctor --install chromium');
    expect(stdout).toMatch(/^note +WebKit +Not installed.\n.*--install webkit/m);
    expect(code).toBe(3);
    expect(existsSync(join(bin, 'apt-ran'))).toBe(false);
  });

  test("a failed installation shows apt's words", async () => {
    const { code, stdout } = await doctor({ install: true });
    expect(stdout).toContain('| E: The disk is full');
    expect(code).toBe(3);
  });

  test('an installation that fixes nothing is not believed', async () => {
    script('apt-get', '');
    expect((await doctor({ install: true })).code).toBe(3);
  });

  test('--install fixes the browser, and missing fonts', async () => {
    script('working', `PATH=/usr/bin:/bin exec '${realBrowser}' "$@"`);
    script('fc-list', `[ ! -e '${bin}/fonts' ] || echo /fonts/LiberationSans-Regular.ttf`);
    script(
      'apt-get',
      `case "$*" in\n*chromium*) /bin/cp '${bin}/working' '${bin}/chromium-headless-shell';;\n*fonts*) : > '${bin}/fonts';;\nesac`,
    );
    const { code, stdout, stderr } = await doctor({ install: true });
    expect(stderr.match(/^Installing .*/gm)).toEqual(['Installing Chromium', 'Installing Fonts']);
    expect(stdout).toMatch(/^ok +Chromium.*\nok +Fonts/m);
    expect(code).toBe(0);
  });

  test('the next browser that starts stands in for it', async () => {
    script('chrome-headless-shell', `PATH=/usr/bin:/bin exec '${realBrowser}' "$@"`);
    expect((await doctor()).stdout).toMatch(/^ok +Chromium .*chrome-headless-shell.*\n +It stands in for/m);
  });
});

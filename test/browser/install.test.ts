import { randomBytes } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { crc32, deflateRawSync } from 'node:zlib';
import { Browser, computeExecutablePath } from '@puppeteer/browsers';
import { PUPPETEER_REVISIONS } from 'puppeteer-core/internal/revisions.js';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { findBrowser } from '../../src/browser/find.js';

// The built module, since the download's thread loads a compiled file.
const { installBrowser, installFonts } = await import(
  new URL('../../dist/browser/install/install.js', import.meta.url).href
);

let dir, env, server, requests, respond, output;

beforeEach(async () => {
  dir = mkdtempSync(join(tmpdir(), 'uiv-install-'));
  mkdirSync(join(dir, 'bin'));
  requests = [];
  output = [];
  respond = (request, response) => {
    const browser = basename(request.url).startsWith('chrome-headless')
      ? Browser.CHROMEHEADLESSSHELL
      : Browser.CHROME;
    const inCache = computeExecutablePath({ browser, buildId: '1', cacheDir: dir }).slice(dir.length + 1);
    const archive = zipOf(inCache.split(/[\\/]/).slice(2).join('/'));
    response.writeHead(200, { 'content-length': archive.length }).end(archive);
  };
  server = createServer((request, response) => {
    requests.push(request.url);
    respond(request, response);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  env = {
    PATH: join(dir, 'bin'),
    CI: 'true',
    PUPPETEER_CACHE_DIR: join(dir, 'cache'),
    PUPPETEER_DOWNLOAD_BASE_URL: `http://127.0.0.1:${server.address().port}/`,
  };
});

afterEach(() => {
  vi.restoreAllMocks();
  server.closeAllConnections();
  server.close();
  rmSync(dir, { recursive: true, force: true });
});

const install = (options = {}) =>
  installBrowser('chromium', { headless: true, env, onOutput: (line) => output.push(line), ...options });

/** An archive of one executable file, large enough that unpacking it must pause. */
function zipOf(path) {
  const content = randomBytes(900_000);
  const packed = deflateRawSync(content);
  const sizes = (at) => [
    [at, 2, 8],
    [at + 6, 4, crc32(content)],
    [at + 10, 4, packed.length],
    [at + 14, 4, content.length],
  ];
  const name = Buffer.from(path);
  const record = (size, signature, fields) => {
    const bytes = Buffer.alloc(size);
    bytes.writeUInt32LE(signature);
    for (const [offset, width, value] of fields) bytes.writeUIntLE(value, offset, width);
    return bytes;
  };
  return Buffer.concat([
    record(30, 0x04034b50, [...sizes(8), [26, 2, name.length]]),
    name,
    packed,
    record(46, 0x02014b50, [[5, 1, 3], ...sizes(10), [28, 2, name.length], [40, 2, 0o100755]]),
    name,
    record(22, 0x06054b50, [
      [8, 2, 1],
      [10, 2, 1],
      [12, 4, 46 + name.length],
      [16, 4, 30 + name.length + packed.length],
    ]),
  ]);
}

describe('by download', () => {
  test('fetches the build that puppeteer-core expects, to where it is then found', async () => {
    await install();
    expect(requests).toEqual([
      expect.stringMatching(`^/${PUPPETEER_REVISIONS['chrome-headless-shell']}/.*/chrome-headless-shell-`),
    ]);
    expect(output.at(-1)).toBe('100% of 1 MB');
    expect(await findBrowser({ name: 'chromium' }, { headless: true, env })).toMatchObject({
      headlessShell: true,
      foundBy: "Puppeteer's cache",
    });
    expect(readdirSync(env.PUPPETEER_CACHE_DIR)).toEqual(['chrome-headless-shell']);
  });

  test('fetches the full browser for a window, over a half-unpacked one', async () => {
    const executable = computeExecutablePath({
      browser: Browser.CHROME,
      buildId: PUPPETEER_REVISIONS.chrome,
      cacheDir: env.PUPPETEER_CACHE_DIR,
    });
    mkdirSync(join(executable, '..'), { recursive: true });
    await install({ headless: false });
    expect(existsSync(executable)).toBe(true);
  });

  test.each([
    ['a refusal', (response) => response.writeHead(403).end(), '403'],
    [
      'a page in place of the archive',
      (response) => response.end('<p>Sign in to use this network</p>'),
      'central directory',
    ],
    [
      'an archive of something else',
      (response) => response.end(zipOf('readme')),
      'does not contain chrome-headless-shell',
    ],
    [
      'a dropped connection',
      (response) => response.writeHead(200, { 'content-length': 1000 }).write('PK', () => response.destroy()),
      'connection closed',
    ],
  ])('%s is an error that leaves nothing in the cache', async (_, answer, cause) => {
    respond = (_, response) => answer(response);
    await expect(install()).rejects.toMatchObject({
      rule: 'infra/browser',
      output: expect.stringContaining(cause),
      fix: expect.stringContaining('UIV_CHROMIUM'),
    });
    expect(readdirSync(env.PUPPETEER_CACHE_DIR)).toEqual([]);
  });

  test('an abort ends a download that hangs', async () => {
    const controller = new AbortController();
    respond = (_, response) => response.write('PK', () => controller.abort(new Error('Interrupted')));
    await expect(install({ signal: controller.signal })).rejects.toThrow('Interrupted');
    expect(readdirSync(env.PUPPETEER_CACHE_DIR)).toEqual([]);
  });
});

describe.runIf(process.platform !== 'win32')('by apt', () => {
  const script = (name, body) =>
    writeFileSync(join(dir, 'bin', name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  const calls = () =>
    existsSync(join(dir, 'calls')) ? readFileSync(join(dir, 'calls'), 'utf8').trim().split('\n') : [];
  const installs = (packages) =>
    expect.stringMatching(`^noninteractive apt-get install --yes( --\\S+)* ${packages}$`);

  /** As on a fresh machine, the packages are known only after an update. */
  function system({
    uid = 0,
    packages = ['chromium-headless-shell', 'chromium', 'fonts-liberation'],
    update = '',
    install = '',
  } = {}) {
    vi.spyOn(process, 'getuid').mockReturnValue(uid);
    symlinkSync('/usr/bin/env', join(dir, 'bin/env'));
    script(
      'apt-get',
      `echo "$DEBIAN_FRONTEND apt-get $*" >> '${dir}/calls'\ncase $1 in\nupdate) : > '${dir}/updated'; ${update || ':'};;\ninstall) echo Unpacking; ${install || ':'};;\nesac`,
    );
    script(
      'apt-cache',
      `[ -e '${dir}/updated' ] && case ' ${packages.join(' ')} ' in *" $3 "*) echo "Package: $3";; *) exit 100;; esac`,
    );
  }

  test('as root, updates and installs the shell with fonts', async () => {
    system();
    await install();
    expect(calls()).toEqual([
      'noninteractive apt-get update',
      installs('chromium-headless-shell fonts-liberation'),
    ]);
    expect(output).toContain('Unpacking');
    expect(requests).toEqual([]);
  });

  test.each([
    ['apt has no shell', ['chromium'], true],
    ['a window is wanted', undefined, false],
  ])('installs chromium when %s', async (_, packages, headless) => {
    system({ packages });
    await install({ headless });
    expect(calls().at(-1)).toEqual(installs('chromium fonts-liberation'));
  });

  test('installs fonts alone', async () => {
    system();
    await installFonts({ env, onOutput() {} });
    expect(calls().at(-1)).toEqual(installs('fonts-liberation'));
  });

  test('with no terminal, goes through a sudo that may not ask', async () => {
    system({ uid: 1000 });
    script('true', '');
    script('sudo', `echo "sudo $1" >> '${dir}/calls'; shift; exec "$@"`);
    await install();
    expect(calls().slice(-2)).toEqual(['sudo -n', installs('chromium-headless-shell fonts-liberation')]);
  });

  test('downloads when sudo wants a password, and names the apt command if that fails too', async () => {
    system({ uid: 1000 });
    script('sudo', 'echo "sudo: a password is required" >&2; exit 1');
    respond = (_, response) => response.writeHead(503).end();
    await expect(install()).rejects.toMatchObject({
      fix: expect.stringContaining('apt-get install chromium-headless-shell fonts-liberation'),
    });
    expect(calls()).toEqual([]);
    expect(requests).toHaveLength(1);
  });

  test('downloads, and leaves apt alone, where chromium is a snap stub', async () => {
    system();
    script(
      'apt-cache',
      `[ "$3" != chromium-browser ] || printf 'Package: chromium-browser\\nPre-Depends: debconf, snapd\\n'`,
    );
    await install();
    expect(calls()).toEqual([]);
    expect(requests).toHaveLength(1);
  });

  test('one broken source does not stop the installation', async () => {
    system({ update: 'echo "E: a source is not signed" >&2; exit 100' });
    await install();
    expect(calls().at(-1)).toEqual(installs('chromium-headless-shell fonts-liberation'));
  });

  test('lists that cannot be fetched are an error, though apt-get exits with 0', async () => {
    system({ packages: [], update: 'echo "W: Failed to fetch InRelease" >&2' });
    await expect(install()).rejects.toMatchObject({
      rule: 'infra/browser',
      output: 'W: Failed to fetch InRelease',
    });
  });

  test("a question gets no answer, and the failure carries apt's output", async () => {
    system({ install: 'read answer || { echo "E: Aborted" >&2; exit 100; }' });
    await expect(install()).rejects.toMatchObject({
      rule: 'infra/browser',
      message: 'apt-get could not install chromium-headless-shell.',
      output: expect.stringContaining('E: Aborted'),
      fix: expect.stringContaining('apt-get install chromium-headless-shell'),
    });
  });

  test('an abort ends apt-get', async () => {
    system({ install: 'echo "pid $$"; exec /bin/sleep 600' });
    const controller = new AbortController();
    let pid;
    const onOutput = (line) => {
      if (!line.startsWith('pid ')) return;
      pid = Number(line.slice(4));
      controller.abort(new Error('Interrupted'));
    };
    await expect(install({ signal: controller.signal, onOutput })).rejects.toThrow('Interrupted');
    await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow('ESRCH'), 10_000);
  });
});

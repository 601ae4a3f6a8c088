import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, relative } from 'node:path';
import { Browser, BrowserPlatform, computeExecutablePath } from '@puppeteer/browsers';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { findBrowser, firstThatStarts } from '../../src/browser/find.js';
import { candidates } from '../../src/browser/find-places.js';

let home;
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'uiv-find-'));
});
afterEach(() => rmSync(home, { recursive: true, force: true }));

function file(path, text = '', mode = 0o755) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode });
  return path;
}
const program = (path, text?, mode?) =>
  file(join(home, process.platform === 'win32' ? `${path}.exe` : path), text, mode);
const cached = (browser, buildId, cacheDir = join(home, '.cache/puppeteer'), platform?) =>
  file(computeExecutablePath({ browser, buildId, cacheDir, platform }));

function find({ headless = true, executablePath, ...variables }: Record<string, unknown> = {}) {
  const env = {
    HOME: home,
    USERPROFILE: home,
    PATH: ['a', 'b'].map((dir) => join(home, dir)).join(delimiter),
  };
  return findBrowser({ name: 'chromium', executablePath }, { headless, env: { ...env, ...variables } });
}

describe('searching', () => {
  test('a headless shell wins over a full browser earlier on PATH', async () => {
    program('a/google-chrome');
    const executablePath = program('b/chromium-headless-shell');
    expect(await find()).toEqual({
      engine: 'chromium',
      executablePath,
      headlessShell: true,
      foundBy: 'PATH',
    });
  });

  test('a window needs a full browser', async () => {
    program('a/chromium-headless-shell');
    const executablePath = program('b/chromium');
    expect(await find({ headless: false })).toMatchObject({ executablePath, headlessShell: false });
  });

  test('Chrome wins over Edge', async () => {
    program('a/microsoft-edge');
    const executablePath = program('b/google-chrome');
    expect(await find()).toMatchObject({ executablePath });
  });

  test("the newest whole shell in Puppeteer's cache wins over a full browser", async () => {
    program('a/chromium');
    cached(Browser.CHROMEHEADLESSSHELL, '99.0.1.1');
    const executablePath = cached(Browser.CHROMEHEADLESSSHELL, '140.0.1.1');
    rmSync(cached(Browser.CHROMEHEADLESSSHELL, '141.0.1.1'));
    expect(await find()).toMatchObject({ executablePath, headlessShell: true, foundBy: "Puppeteer's cache" });
  });

  test('PUPPETEER_CACHE_DIR moves the cache', async () => {
    cached(Browser.CHROMEHEADLESSSHELL, '141.0.1.1');
    const executablePath = cached(Browser.CHROMEHEADLESSSHELL, '140.0.1.1', join(home, 'other'));
    expect(await find({ PUPPETEER_CACHE_DIR: join(home, 'other') })).toMatchObject({ executablePath });
  });

  test('folders, dead links, plain files and a stub with no snap are passed over', async () => {
    mkdirSync(join(home, 'a/chromium-headless-shell'), { recursive: true });
    symlinkSync(join(home, 'gone'), join(home, 'a/google-chrome'));
    file(join(home, 'a/chromium'), '', 0o644);
    file(join(home, 'a/chromium-browser'), '#!/bin/sh\nexec /snap/bin/not-installed "$@"\n');
    const executablePath = program('b/microsoft-edge');
    expect(await find()).toMatchObject({ executablePath });
  });

  test('a relative PATH entry is not searched', async () => {
    program('a/chromium-headless-shell');
    const found = await find({ PATH: relative('.', join(home, 'a')) });
    expect(found?.foundBy).not.toBe('PATH');
  });
});

describe('a named browser', () => {
  test('the setting wins over the variable, and the variable over a search', async () => {
    program('a/chromium-headless-shell');
    const [one, two] = [program('one'), program('two')];
    expect(await find({ executablePath: one, UIV_CHROMIUM: two })).toMatchObject({
      executablePath: one,
      foundBy: 'executablePath',
    });
    expect(await find({ UIV_CHROMIUM: two })).toMatchObject({
      executablePath: two,
      foundBy: 'UIV_CHROMIUM',
      headlessShell: false,
    });
    expect(await find({ UIV_CHROMIUM: '' })).toMatchObject({ foundBy: 'PATH' });
  });

  test('may be a command, a path from home, or an app bundle', async () => {
    const command = program('b/brave');
    const inApp = file(join(home, 'My Browser.app/Contents/MacOS/My Browser'));
    expect(await find({ UIV_CHROMIUM: 'brave' })).toMatchObject({ executablePath: command });
    expect(await find({ UIV_CHROMIUM: '~/My Browser.app' })).toMatchObject({ executablePath: inApp });
  });

  test.each(['executablePath', 'UIV_CHROMIUM'])(
    '%s pointing at nothing is an error, not a fallback',
    async (setting) => {
      program('a/chromium');
      await expect(find({ [setting]: join(home, 'gone') })).rejects.toMatchObject({
        rule: 'infra/browser',
        message: `${setting} names ${join(home, 'gone')}, which does not exist.`,
      });
      await expect(find({ [setting]: home })).rejects.toThrow('is a folder');
    },
  );

  test('a shell is known through a link, and refused when a window is wanted', async () => {
    const link = join(home, 'browser');
    symlinkSync(program('chrome-headless-shell'), link);
    expect(await find({ UIV_CHROMIUM: link })).toMatchObject({ headlessShell: true });
    await expect(find({ UIV_CHROMIUM: link, headless: false })).rejects.toThrow('cannot show a window');
  });
});

describe('other systems', () => {
  const places = (platform, arch, env) =>
    [...candidates('chromium', { platform, arch, env })].map(({ executablePath }) => executablePath);

  test('macOS: both Applications folders, and only cached builds that can run there', () => {
    const cache = join(home, '.cache/puppeteer');
    const arm = cached(Browser.CHROME, '140.0.1.1', cache, BrowserPlatform.MAC_ARM);
    const linux = cached(Browser.CHROME, '140.0.1.1', cache, BrowserPlatform.LINUX);
    const found = places('darwin', 'arm64', { HOME: home });
    expect(found[0]).toBe('/Applications/Google Chrome.app/Contents/MacOS/Google Chrome');
    expect(found).toContain(`${home}/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge`);
    expect(found.at(-1)).toBe(arm);
    expect(found).not.toContain(linux);
    expect(places('darwin', 'x64', { HOME: home })).not.toContain(arm);
  });

  test('Windows: variables in any case, quoted PATH entries, and per-user installs', () => {
    const env = {
      Path: 'C:\\bin;"D:\\My Tools"',
      'ProgramFiles(x86)': 'E:\\x86',
      LocalAppData: 'C:\\Users\\a\\Local',
    };
    expect(places('win32', 'x64', env)).toEqual(
      expect.arrayContaining([
        'D:\\My Tools\\chrome-headless-shell.exe',
        'C:\\Users\\a\\Local\\Google\\Chrome\\Application\\chrome.exe',
        'E:\\x86\\Microsoft\\Edge\\Application\\msedge.exe',
      ]),
    );
  });
});

describe('a browser that does not start', () => {
  afterEach(() => vi.unstubAllEnvs());

  function startWith(foundBy) {
    const broken = program('a/chromium-headless-shell');
    program('b/chromium-headless-shell');
    vi.stubEnv('PATH', join(home, 'b'));
    vi.stubEnv('PUPPETEER_CACHE_DIR', join(home, 'none'));
    const found = { engine: 'chromium', executablePath: broken, headlessShell: true, foundBy };
    return firstThatStarts(found, { headless: true }, async ({ executablePath }) => {
      if (executablePath === broken) throw new Error('No usable sandbox');
      return relative(home, dirname(executablePath));
    });
  }

  test('gives way to the next one that is installed', async () => {
    expect(await startWith("Puppeteer's cache")).toBe('b');
  });

  test('is an error where the user named it', async () => {
    await expect(startWith('UIV_CHROMIUM')).rejects.toThrow('No usable sandbox');
  });
});

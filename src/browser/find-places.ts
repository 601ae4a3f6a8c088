// Where each engine's programs may be. Puppeteer's own look-ups are not used: they start processes on
// Linux, and loading them takes longer than this whole search.
import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { posix, win32 } from 'node:path';
import type { Engine } from '../model/index.js';

export interface Host {
  platform: NodeJS.Platform;
  arch: string;
  env: NodeJS.ProcessEnv;
}

export interface BrowserCandidate {
  executablePath: string;
  headlessShell: boolean;
  foundBy: string;
}

interface Program {
  headlessShell: boolean;
  commands: string[];
  /** Places that PATH leaves out. On macOS and Windows they are relative to each folder of programs. */
  places: Partial<Record<NodeJS.Platform, string[]>>;
  /** The folder in Puppeteer's cache, and the executable in one of its builds. */
  cache?: { folder: string; executable(download: string): string };
}

const macApp = (name: string): string => `${name}.app/Contents/MacOS/${name}`;
const exe = (download: string): string => (download.startsWith('win') ? '.exe' : '');

/** Best first: a headless shell visits pages about twice as fast as a full browser. */
const PROGRAMS = {
  chromium: [
    {
      headlessShell: true,
      commands: ['chromium-headless-shell', 'chrome-headless-shell', 'headless_shell'],
      places: { linux: ['/usr/lib64/chromium-browser/headless_shell'] },
      cache: {
        folder: 'chrome-headless-shell',
        executable: (download) => `chrome-headless-shell-${download}/chrome-headless-shell${exe(download)}`,
      },
    },
    {
      headlessShell: false,
      commands: [
        'google-chrome-stable',
        'google-chrome',
        'chrome',
        'chromium',
        'chromium-browser',
        'microsoft-edge-stable',
        'microsoft-edge',
        'msedge',
      ],
      places: {
        linux: ['/opt/google/chrome/chrome', '/snap/bin/chromium', '/opt/microsoft/msedge/msedge'],
        darwin: ['Google Chrome', 'Chromium', 'Microsoft Edge'].map(macApp),
        win32: [
          'Google/Chrome/Application/chrome.exe',
          'Chromium/Application/chrome.exe',
          'Microsoft/Edge/Application/msedge.exe',
        ],
      },
      cache: {
        folder: 'chrome',
        executable: (download) =>
          `chrome-${download}/${download.startsWith('mac') ? macApp('Google Chrome for Testing') : `chrome${exe(download)}`}`,
      },
    },
  ],
  firefox: [
    {
      headlessShell: false,
      commands: ['firefox', 'firefox-esr'],
      places: {
        linux: ['/opt/firefox/firefox'],
        darwin: ['Firefox.app/Contents/MacOS/firefox'],
        win32: ['Mozilla Firefox/firefox.exe'],
      },
      cache: {
        folder: 'firefox',
        executable: (download) =>
          download.startsWith('mac')
            ? 'Firefox.app/Contents/MacOS/firefox'
            : download.startsWith('win')
              ? 'core/firefox.exe'
              : 'firefox/firefox',
      },
    },
  ],
  // The program is the driver, which knows where its browser is.
  webkit: [{ headlessShell: false, commands: ['WebKitWebDriver', 'safaridriver'], places: {} }],
} satisfies Record<Engine, Program[]>;

/** For each system, the builds that run on it: the cache's prefix, and the download's own name for it. */
const CACHED_BUILDS: Record<string, Record<string, string>> = {
  'linux-x64': { linux: 'linux64' },
  'darwin-x64': { mac: 'mac-x64' },
  'darwin-arm64': { mac_arm: 'mac-arm64', mac: 'mac-x64' },
  'win32-ia32': { win32: 'win32' },
  'win32-x64': { win64: 'win64', win32: 'win32' },
  'win32-arm64': { win64: 'win64', win32: 'win32' },
};

export const thisHost = (env = process.env): Host => ({
  platform: process.platform,
  arch: process.arch,
  env,
});

export const canRunDownloads = ({ platform, arch }: Host): boolean => `${platform}-${arch}` in CACHED_BUILDS;

const pathsOf = (host: Host): typeof posix => (host.platform === 'win32' ? win32 : posix);

/** Windows ignores the case of a variable's name, but a copy of its environment does not. */
function variable({ platform, env }: Host, name: string): string | undefined {
  const key = platform === 'win32' ? Object.keys(env).find((key) => key.toUpperCase() === name) : name;
  return (key && env[key]) || undefined;
}

export const homeOf = (host: Host): string =>
  variable(host, host.platform === 'win32' ? 'USERPROFILE' : 'HOME') ?? homedir();

export const puppeteerCacheDir = (host: Host): string =>
  variable(host, 'PUPPETEER_CACHE_DIR') ?? pathsOf(host).join(homeOf(host), '.cache', 'puppeteer');

/** Relative entries are left out: they would run a program from whatever project is being checked. */
export function placesOnPath(command: string, host: Host, windowsExtensions = ['.exe']): string[] {
  const paths = pathsOf(host);
  const extensions = host.platform === 'win32' && !paths.extname(command) ? windowsExtensions : [''];
  return (variable(host, 'PATH') ?? '')
    .split(paths.delimiter)
    .map((folder) => folder.replace(/^"(.*)"$/, '$1'))
    .filter((folder) => paths.isAbsolute(folder))
    .flatMap((folder) => extensions.map((extension) => paths.join(folder, command + extension)));
}

function programFolders(host: Host): string[] {
  if (host.platform === 'darwin') return ['/Applications', posix.join(homeOf(host), 'Applications')];
  if (host.platform !== 'win32') return ['/'];
  const named = ['PROGRAMFILES', 'PROGRAMFILES(X86)', 'LOCALAPPDATA'].flatMap(
    (name) => variable(host, name) ?? [],
  );
  return [...new Set([...named, 'C:\\Program Files', 'C:\\Program Files (x86)'])];
}

function placesInCache({ cache }: Program, host: Host): string[] {
  if (!cache) return [];
  const paths = pathsOf(host);
  const root = paths.resolve(puppeteerCacheDir(host), cache.folder);
  let builds: string[];
  try {
    builds = readdirSync(root);
  } catch {
    return [];
  }
  const newestFirst = builds.sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
  return Object.entries(CACHED_BUILDS[`${host.platform}-${host.arch}`] ?? {}).flatMap(([prefix, download]) =>
    newestFirst
      .filter((build) => build.startsWith(`${prefix}-`))
      .map((build) => paths.join(root, build, cache.executable(download))),
  );
}

/** Every place to look, best first. Lazy, so that a hit on PATH reads no folder. */
export function* candidates(engine: Engine, host: Host): Generator<BrowserCandidate> {
  const programs: Program[] = PROGRAMS[engine];
  for (const program of programs) {
    const at = (foundBy: string, places: string[]): BrowserCandidate[] =>
      places.map((executablePath) => ({ executablePath, headlessShell: program.headlessShell, foundBy }));
    const usual = (program.places[host.platform] ?? []).flatMap((place) =>
      programFolders(host).map((folder) => pathsOf(host).join(folder, place)),
    );
    for (const command of program.commands) yield* at('PATH', placesOnPath(command, host));
    yield* at('its usual place', usual);
    yield* at("Puppeteer's cache", placesInCache(program, host));
  }
}

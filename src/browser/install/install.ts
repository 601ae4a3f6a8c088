import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { Worker } from 'node:worker_threads';
import { type Engine, ENGINE_LABELS } from '../../model/index.js';
import { InfraError, messageOf } from '../../util/error.js';
import { packageFile } from '../../util/package-file.js';
import { canRunDownloads, puppeteerCacheDir, thisHost } from '../find-places.js';
import { findOnPath, variableOf } from '../find.js';
import { type Finished, type InstallOptions, runProgram } from './process.js';
import type { Download, DownloadMessage, DownloadRequest } from './worker.js';

interface InstallSource {
  /** The first of these that apt has is installed. */
  packages: string[];
  /** Installed with it. */
  also?: string[];
  download?: Download;
}

const FIREFOX: InstallSource = { packages: ['firefox-esr', 'firefox'], download: 'firefox' };
const WEBKIT: InstallSource = { packages: ['webkit2gtk-driver', 'webkitgtk-webdriver'], also: ['xvfb'] };

const SOURCES: Record<Engine, Record<'headless' | 'windowed', InstallSource>> = {
  chromium: {
    headless: { packages: ['chromium-headless-shell', 'chromium'], download: 'chrome-headless-shell' },
    windowed: { packages: ['chromium'], download: 'chrome' },
  },
  firefox: { headless: FIREFOX, windowed: FIREFOX },
  webkit: { headless: WEBKIT, windowed: WEBKIT },
};

/** It has the metrics of Arial, Times and Courier, so pages wrap as they do for their visitors. */
const FONTS = 'fonts-liberation';

/**
 * Installs from apt where it can, since that brings the browser's libraries too, else downloads.
 * On a terminal sudo may ask for a password there. An abort rejects with the signal's reason.
 */
export async function installBrowser(
  engine: Engine,
  options: InstallOptions & { headless: boolean },
): Promise<void> {
  const source = SOURCES[engine][options.headless ? 'headless' : 'windowed'];
  const also = [...(source.also ?? []), FONTS];
  const outcome = await installWithApt({ oneOf: source.packages, also }, options);
  if (outcome === 'installed') return;

  const byHand =
    outcome === 'not-root'
      ? `run \`${aptCommand([...source.packages.slice(0, 1), ...also])}\` as root`
      : `install ${ENGINE_LABELS[engine]} yourself (set ${variableOf(engine)} if uiv does not find it)`;
  if (!source.download) {
    const fix =
      process.platform === 'darwin'
        ? 'Run `safaridriver --enable` once, and uiv uses Safari.'
        : outcome === 'not-root'
          ? `Instead, ${byHand}.`
          : "Install WebKitGTK's WebKitWebDriver and Xvfb from your system's packages, or `connect` to a machine that has them.";
    throw new InfraError('infra/browser', `uiv cannot install ${ENGINE_LABELS[engine]} here.`, fix);
  }
  if (outcome === 'not-root')
    options.onOutput('apt needs root, which is not available: downloading instead.');
  await download(source.download, byHand, options);
}

export async function installFonts(options: InstallOptions): Promise<void> {
  const outcome = await installWithApt({ oneOf: [FONTS], also: [] }, options);
  if (outcome === 'installed') return;
  throw new InfraError(
    'infra/browser',
    'uiv cannot install fonts here.',
    outcome === 'not-root'
      ? `Run \`${aptCommand([FONTS])}\` as root.`
      : "Install the Liberation fonts with your system's package manager.",
  );
}

type AptOutcome = 'installed' | 'no-package' | 'not-root';

const INSTALL_FLAGS = [
  '--yes',
  '--no-install-recommends',
  // A machine that has just booted is often still running its own apt.
  '--option=DPkg::Lock::Timeout=120',
  '--option=Dpkg::Options::=--force-confold',
  '--option=Dpkg::Use-Pty=0',
];

const aptCommand = (packages: string[]): string => `apt-get update && apt-get install ${packages.join(' ')}`;

const quietly = (options: InstallOptions): InstallOptions => ({ ...options, onOutput: () => {} });

async function installWithApt(
  { oneOf, also }: { oneOf: string[]; also: string[] },
  options: InstallOptions,
): Promise<AptOutcome> {
  const host = thisHost(options.env);
  if (!findOnPath('apt-get', host) || !findOnPath('apt-cache', host)) return 'no-package';
  // Where apt is already known to offer only a stub, nobody should be asked for a password.
  if ((await choosePackage(oneOf, options)) === undefined && (await offersSnapStub(oneOf, options))) {
    return 'no-package';
  }
  const asRoot = await rootPrefix(options);
  if (!asRoot) return 'not-root';

  const aptGet = (...args: string[]): Promise<Finished> => {
    options.onOutput(`Running apt-get ${args.filter((arg) => !arg.startsWith('-')).join(' ')}`);
    return runProgram([...asRoot, 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', ...args], options);
  };
  const failure = (message: string, { lines }: Finished, name = oneOf[0] ?? ''): InfraError =>
    new InfraError(
      'infra/browser',
      message,
      `Fix what apt reports and try again, or run \`${aptCommand([name, ...also])}\` as root.`,
      lines.slice(-20).join('\n'),
    );

  // One broken source fails the update while the others still serve, so its result counts only later.
  const update = await aptGet('update');
  const chosen = await choosePackage(oneOf, options);
  if (chosen === undefined) {
    const updated = update.ok && !update.lines.some((line) => line.includes('Failed to fetch'));
    if (updated || (await offersSnapStub(oneOf, options))) return 'no-package';
    throw failure('apt-get could not update its package lists.', update);
  }
  const install = await aptGet('install', ...INSTALL_FLAGS, chosen, ...also);
  if (!install.ok) throw failure(`apt-get could not install ${chosen}.`, install, chosen);
  return 'installed';
}

/** The words that run a command as root, or undefined when there is no way to. */
async function rootPrefix(options: InstallOptions): Promise<string[] | undefined> {
  if (process.getuid?.() === 0) return [];
  const host = thisHost(options.env);
  if (!findOnPath('sudo', host)) return undefined;
  const attended = process.stdin.isTTY && process.stderr.isTTY && !host.env.CI;
  const sudo = attended ? ['sudo'] : ['sudo', '-n'];
  if (attended) options.onOutput('apt needs root: sudo may ask for your password.');
  return (await runProgram([...sudo, 'true'], options)).ok ? sudo : undefined;
}

async function offer(name: string, options: InstallOptions): Promise<'package' | 'snap-stub' | 'none'> {
  const { lines } = await runProgram(['apt-cache', 'show', '--no-all-versions', name], quietly(options));
  if (!lines.includes(`Package: ${name}`)) return 'none';
  return lines.some((line) => /^(Pre-)?Depends:.*\bsnapd\b/.test(line)) ? 'snap-stub' : 'package';
}

async function choosePackage(names: string[], options: InstallOptions): Promise<string | undefined> {
  for (const name of names) if ((await offer(name, options)) === 'package') return name;
  return undefined;
}

/** On Ubuntu `chromium` is a virtual package, provided by the stub `chromium-browser`. */
async function offersSnapStub(names: string[], options: InstallOptions): Promise<boolean> {
  for (const name of names.flatMap((name) => [name, `${name}-browser`])) {
    if ((await offer(name, options)) === 'snap-stub') return true;
  }
  return false;
}

const STALL_MS = 60_000;

export const expectedBuild = async (browser: Download): Promise<string> =>
  (await import('puppeteer-core/internal/revisions.js')).PUPPETEER_REVISIONS[browser];

/** Downloads the build that puppeteer-core expects. `byHand` is the other way to get it, as a clause. */
async function download(browser: Download, byHand: string, options: InstallOptions): Promise<void> {
  const host = thisHost(options.env);
  if (!canRunDownloads(host)) {
    const message = `Puppeteer has no ${browser} for ${host.platform} on ${host.arch}.`;
    throw new InfraError('infra/browser', message, `Instead, ${byHand}.`);
  }
  const buildId = await expectedBuild(browser);
  const cacheDir = resolve(puppeteerCacheDir(host));
  const mirrorVariable = `PUPPETEER_${browser.toUpperCase().replaceAll('-', '_')}_DOWNLOAD_BASE_URL`;
  const baseUrl = (host.env[mirrorVariable] || host.env.PUPPETEER_DOWNLOAD_BASE_URL)?.replace(/\/+$/, '');

  options.onOutput(`Downloading ${browser} ${buildId} to ${cacheDir}`);
  let stagingDir: string | undefined;
  try {
    // The build enters the cache whole or not at all: half of one would be found, and fail, on every run.
    await mkdir(cacheDir, { recursive: true });
    stagingDir = await mkdtemp(join(cacheDir, '.uiv-'));
    const stagedDir = await runWorker({ browser, buildId, baseUrl, cacheDir: stagingDir }, options);
    const buildDir = join(cacheDir, relative(stagingDir, stagedDir));
    await mkdir(dirname(buildDir), { recursive: true });
    await rm(buildDir, { recursive: true, force: true });
    await rename(stagedDir, buildDir);
  } catch (error) {
    options.signal?.throwIfAborted();
    throw new InfraError(
      'infra/browser',
      `Could not download ${browser} ${buildId}.`,
      `Check the network (HTTPS_PROXY sets a proxy, PUPPETEER_DOWNLOAD_BASE_URL a mirror) and that ${cacheDir} is writable, or ${byHand}.`,
      messageOf(error),
    );
  } finally {
    if (stagingDir) await rm(stagingDir, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Puppeteer's download cannot be aborted, and never settles when its connection drops. A thread can be ended. */
async function runWorker(order: DownloadRequest, { signal, onOutput }: InstallOptions): Promise<string> {
  signal?.throwIfAborted();
  const worker = new Worker(packageFile('dist/browser/install/worker.js'), {
    workerData: order,
    execArgv: [],
  });
  const abort = (): void => void worker.terminate();
  signal?.addEventListener('abort', abort);
  let stall: NodeJS.Timeout | undefined;
  try {
    return await new Promise<string>((resolve, reject) => {
      stall = setTimeout(
        () => reject(new Error(`Timed out: no data received for ${STALL_MS / 1000} s.`)),
        STALL_MS,
      );
      let shownTenths = 0;
      worker.on('message', (message: DownloadMessage) => {
        if ('buildDir' in message) return resolve(message.buildDir);
        const tenths = Math.floor((10 * message.bytes) / message.totalBytes);
        if (tenths > shownTenths) {
          shownTenths = tenths;
          onOutput(`${tenths * 10}% of ${Math.ceil(message.totalBytes / 1e6)} MB`);
        }
        // Unpacking follows the last byte, and is silent.
        if (tenths === 10) clearTimeout(stall);
        else stall?.refresh();
      });
      worker.on('error', reject);
      worker.on('exit', () => reject(new Error('The connection closed before the download ended.')));
    });
  } finally {
    clearTimeout(stall);
    signal?.removeEventListener('abort', abort);
    await worker.terminate();
  }
}

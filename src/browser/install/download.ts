import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { Worker } from 'node:worker_threads';
import { InfraError, messageOf } from '../../util/error.js';
import { packageFile } from '../../util/package-file.js';
import { canRunDownloads, puppeteerCacheDir, thisHost } from '../find-places.js';
import type { InstallOptions } from './process.js';
import type { Download, DownloadMessage, DownloadRequest } from './worker.js';

const STALL_MS = 60_000;

/** Downloads the build that puppeteer-core expects. `byHand` is the other way to get it, as a clause. */
export async function download(browser: Download, byHand: string, options: InstallOptions): Promise<void> {
  const host = thisHost(options.env);
  if (!canRunDownloads(host)) {
    const message = `Puppeteer has no ${browser} for ${host.platform} on ${host.arch}.`;
    throw new InfraError('infra/browser', message, `Instead, ${byHand}.`);
  }
  const { PUPPETEER_REVISIONS } = await import('puppeteer-core/internal/revisions.js');
  const buildId = PUPPETEER_REVISIONS[browser];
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

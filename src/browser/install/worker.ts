// The thread in which install.ts runs Puppeteer's download.
import { existsSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { type Browser, install } from '@puppeteer/browsers';
import { fixUnzip } from './fix-unzip.js';

export type Download = 'chrome' | 'chrome-headless-shell' | 'firefox';

export interface DownloadRequest {
  browser: Download;
  buildId: string;
  baseUrl?: string;
  cacheDir: string;
}

export type DownloadMessage = { bytes: number; totalBytes: number } | { buildDir: string };

const order = workerData as DownloadRequest;
const send = (message: DownloadMessage): void => parentPort?.postMessage(message);

async function fetchAndUnpack(): Promise<void> {
  fixUnzip();
  const installed = await install({
    ...order,
    browser: order.browser as Browser,
    downloadProgressCallback: (bytes, totalBytes) => send({ bytes, totalBytes }),
  });
  if (!existsSync(installed.executablePath))
    throw new Error(`The archive does not contain ${order.browser}.`);
  send({ buildDir: installed.path });
}

// Not awaited: after a dropped connection it never settles, and Node would print a warning that quotes this file.
void fetchAndUnpack();

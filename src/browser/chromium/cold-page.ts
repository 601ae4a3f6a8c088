import type { BrowserContext, CDPSession } from 'puppeteer-core';
import { logDropped } from '../../util/debug.js';
import type { ColdBrowser, ColdPage, ColdPageOptions, Transfer } from '../cold-page.js';
import type { FoundBrowser } from '../find.js';
import { listenToRequests } from '../puppeteer-requests.js';
import { launch } from './launch.js';
import { emulate } from './tab.js';

async function adapt(context: BrowserContext, options: ColdPageOptions): Promise<ColdPage> {
  const page = await context.newPage();
  const session = await page.createCDPSession();
  let isCutOff = false;
  page.on(
    'dialog',
    (dialog) => void (isCutOff ? dialog.dismiss() : dialog.accept()).catch(logDropped('answering a dialog')),
  );
  const crashed = new Promise<never>((_, reject) =>
    page.once('error', () => reject(new Error('the tab crashed'))),
  );
  crashed.catch(() => undefined);

  const [transfers] = await Promise.all([
    recordTransfers(session),
    session.send('Emulation.setFocusEmulationEnabled', { enabled: true }),
    options.insecure && session.send('Security.setIgnoreCertificateErrors', { ignore: true }),
    options.intercept && listenToRequests(page, () => undefined, options.intercept),
    emulate(page, session, options.emulate),
    page.setViewport(options.viewport),
    page.evaluateOnNewDocument(options.preload),
    options.cookies.length > 0 && context.setCookie(...options.cookies),
  ]);

  return {
    transfers,
    crashed,
    async goto(url) {
      await page.goto(url, { waitUntil: 'domcontentloaded', timeout: 0 });
    },
    async audit(url, flags) {
      const { default: lighthouse } = await import('lighthouse');
      return lighthouse(url, flags, undefined, page);
    },
    evaluate: (expression) => page.evaluate(expression),
    async cutOff() {
      isCutOff = true;
      await Promise.all([
        page.setOfflineMode(true),
        page.setBypassServiceWorker(true),
        session.send('Network.setBlockedURLs', { urls: ['*'] }),
      ]);
    },
    click: ({ x, y }) => page.mouse.click(x, y),
    close: () => context.close(),
  };
}

export async function launchColdBrowser(
  found: FoundBrowser,
  headless: boolean,
  mouse?: boolean,
): Promise<ColdBrowser> {
  const browser = await launch(found, headless, { mouse });
  return {
    openPage: async (options) =>
      adapt(await browser.createBrowserContext({ downloadBehavior: { policy: 'deny' } }), options),
    close: () => browser.close(),
  };
}

// Lists what a page loads, with true sizes: to the page itself, those of other origins are hidden.

async function recordTransfers(session: CDPSession): Promise<Transfer[]> {
  const transfers: Transfer[] = [];
  const open = new Map<string, { transfer: Transfer; startSeconds: number }>();
  const { frameTree } = await session.send('Page.getFrameTree');

  function end(id: string, seconds: number, last: Partial<Transfer>): void {
    const entry = open.get(id);
    if (entry) Object.assign(entry.transfer, last, { durationMs: (seconds - entry.startSeconds) * 1000 });
    open.delete(id);
  }

  session.on('Network.requestWillBeSent', (event) => {
    const { requestId, request, type = 'Other', redirectResponse: hop, timestamp } = event;
    if (hop) end(requestId, timestamp, { status: hop.status, bytes: hop.encodedDataLength });
    if (!/^https?:/.test(request.url) || type === 'Preflight') return;
    const transfer: Transfer = {
      method: request.method,
      url: request.url,
      type,
      isTopDocument: type === 'Document' && event.frameId === frameTree.frame.id,
      bytes: 0,
      startedAtMs: event.wallTime * 1000,
    };
    transfers.push(transfer);
    // A worker's script is asked for here, and its end is told to the worker.
    if (event.loaderId === '') transfer.durationMs = 0;
    else open.set(requestId, { transfer, startSeconds: timestamp });
  });
  session.on('Network.responseReceived', ({ requestId, response }) => {
    const transfer = open.get(requestId)?.transfer;
    if (!transfer) return;
    transfer.status = response.status;
    if (response.mimeType === 'text/event-stream') transfer.type = 'EventSource';
    // A prefetched or fetched script is JavaScript all the same.
    else if (transfer.type === 'Other' && /javascript/.test(response.mimeType)) transfer.type = 'Script';
  });
  session.on('Network.dataReceived', ({ requestId, encodedDataLength }) => {
    const transfer = open.get(requestId)?.transfer;
    if (transfer) transfer.bytes += encodedDataLength;
  });
  session.on('Network.loadingFinished', ({ requestId, timestamp, encodedDataLength }) =>
    end(requestId, timestamp, { bytes: encodedDataLength }),
  );
  session.on('Network.loadingFailed', ({ requestId, timestamp, errorText }) =>
    end(requestId, timestamp, /BLOCKED_BY_CLIENT/.test(errorText) ? { blocked: true } : {}),
  );
  await session.send('Network.enable');
  return transfers;
}

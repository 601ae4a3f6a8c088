import type { BrowserContext } from 'puppeteer-core';
import { logDropped } from '../../util/debug.js';
import type { ColdBrowser, ColdPage, ColdPageOptions } from '../cold-page.js';
import type { FoundBrowser } from '../find.js';
import { listenToRequests } from '../puppeteer-requests.js';
import { launch } from './launch.js';
import { emulate } from './tab.js';
import { recordTransfers } from './transfers.js';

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

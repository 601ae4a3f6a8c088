import type { Browser, BrowserContext, CDPSession, Page, Cookie as PuppeteerCookie } from 'puppeteer-core';
import type { DialogAnswer, Emulation, Viewport } from '../../model/index.js';
import { logDropped } from '../../util/debug.js';
import { isSafeToCache } from '../cache.js';
import type { Cookie, Popup, Tab, TabListener, TabOptions } from '../port.js';
import { framesOf, inputOf } from '../puppeteer-input.js';
import { listenToRequests } from '../puppeteer-requests.js';
import { listenToConsole } from './console.js';
import { stateForcer } from './forced-states.js';
import { findStyleSources } from './style-sources.js';
import { endWorkerRequests } from './worker-requests.js';
import { holdWrites } from './write-guard.js';

const STORAGE = 'local_storage,indexeddb,service_workers,cache_storage,file_systems';
/** All that is drawn of a page between its screenshots, where nobody watches. Its layout and its scripts see the whole viewport. */
const UNWATCHED_SIZE = { width: 64, height: 64 };

/** How a tab's browser draws. */
export interface Drawing {
  /** It has no window. */
  isUnwatched?: boolean;
  /** It was started so that it paints what lies outside the viewport too. */
  paintsWholePage?: boolean;
}

export async function emulate(
  page: Page,
  session: CDPSession,
  { colorScheme, locale, timezone }: Emulation,
  userAgent?: string,
): Promise<void> {
  await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: colorScheme ?? 'light' }]);
  if (timezone) await page.emulateTimezone(timezone);
  if (locale) await session.send('Emulation.setLocaleOverride', { locale });
  if (!locale && !userAgent) return;
  await session.send('Emulation.setUserAgentOverride', {
    userAgent: userAgent ?? (await page.browser().userAgent()),
    acceptLanguage: locale,
  });
}

async function capturePng(
  session: CDPSession,
  viewport: Viewport,
  height: number,
  { legacy, paintsWholePage, scale = 1 }: Drawing & { legacy: boolean; scale?: number },
): Promise<Uint8Array> {
  const beyond = height > viewport.height;
  // Format 1 kept the resize of a tall picture from the page in this way, which draws each <noscript> as text.
  const stopsScripts = beyond && legacy;
  if (stopsScripts) await session.send('Emulation.setScriptExecutionDisabled', { value: true });
  // Sent on the tab's own session: Puppeteer's screenshots queue up behind any hung page.
  const { data } = await session.send('Page.captureScreenshot', {
    optimizeForSpeed: true,
    captureBeyondViewport: beyond && !paintsWholePage,
    clip:
      beyond || scale !== 1
        ? { x: 0, y: 0, width: viewport.width, height: Math.max(height, viewport.height), scale: 1 / scale }
        : undefined,
  });
  if (stopsScripts) await session.send('Emulation.setScriptExecutionDisabled', { value: false });
  return Buffer.from(data, 'base64');
}

function plainCookie(cookie: PuppeteerCookie): Cookie {
  const { name, value, domain, path, httpOnly = false, secure, sameSite, expires, session } = cookie;
  return {
    name,
    value,
    domain,
    path,
    httpOnly,
    secure,
    sameSite: sameSite === 'Default' ? undefined : sameSite,
    expires: session ? undefined : expires,
  };
}

async function adapt(
  context: BrowserContext,
  options: TabOptions,
  page: Page,
  { isUnwatched, paintsWholePage }: Drawing,
): Promise<Tab> {
  const { device } = options;
  const session = await page.createCDPSession();
  let listener: TabListener | undefined;
  let viewport: Viewport = { width: 0, height: 0 };
  let visitPreload: string | undefined;
  let legacy = false;
  let isCacheSafe = true;
  let cacheUser: string | undefined;
  let drawsAll = !isUnwatched || device !== undefined;
  let releaseWrites: (() => Promise<boolean>) | undefined;
  let hasGuardedWorker = false;
  let nextAnswer: DialogAnswer | undefined;
  let adoptPopup: ((popup: Popup) => void) | undefined;
  const keptScripts = new Set<string>();
  const origins = new Set<string>();
  const topOrigins = new Set<string>();

  async function leavePage(): Promise<void> {
    await page.goto('about:blank', { timeout: 0 });
    if (releaseWrites && !(await releaseWrites())) hasGuardedWorker = true;
    releaseWrites = undefined;
  }

  page.on('dialog', (dialog) => {
    listener?.dialogOpened({ type: dialog.type(), message: dialog.message() });
    const { accept = !releaseWrites || dialog.type() === 'beforeunload', text } = nextAnswer ?? {};
    nextAnswer = undefined;
    if (!accept) return void dialog.dismiss().catch(logDropped('dismissing a dialog'));
    dialog.accept(text ?? dialog.defaultValue()).catch(logDropped('accepting a dialog'));
  });
  page.on('response', (reply) => {
    isCacheSafe &&= isSafeToCache(
      { url: reply.url(), status: reply.status(), headers: reply.headers() },
      page.url(),
    );
  });
  page.on('error', () => listener?.crashed('the tab crashed'));
  const disconnected = (): void => listener?.crashed('the browser ended');
  page.browser().on('disconnected', disconnected);
  async function handOver(popup: Page): Promise<void> {
    // One with no opener, such as a link's new tab, can tell the page nothing.
    if (!adoptPopup || !(await popup.evaluate('opener !== null'))) return popup.close();
    const closed = new Promise<void>((resolve) => popup.once('close', () => resolve()));
    adoptPopup({ tab: await adapt(context, options, popup, { paintsWholePage }), closed });
  }
  page.on('popup', (popup) => void (popup && handOver(popup).catch(logDropped('handling a popup'))));
  page.once('close', () => page.browser().off('disconnected', disconnected));
  session.on('Page.downloadWillBegin', ({ suggestedFilename }) => listener?.downloaded?.(suggestedFilename));
  session.on('Page.frameNavigated', ({ frame }) => {
    if (!frame.parentId) listener?.documentChanged();
    if (!frame.securityOrigin.startsWith('http')) return;
    origins.add(frame.securityOrigin);
    if (!frame.parentId) topOrigins.add(frame.securityOrigin);
  });
  await Promise.all([
    session.send('Page.enable'),
    session.send('Emulation.setFocusEmulationEnabled', { enabled: true }),
    options.insecure && session.send('Security.setIgnoreCertificateErrors', { ignore: true }),
    listenToConsole(session, (entry) => listener?.logged(entry)),
    listenToRequests(page, () => listener, options.intercept).then((end) =>
      endWorkerRequests(page, session, end),
    ),
    emulate(page, session, options.emulate, device?.userAgent),
    device && session.send('Emulation.setTouchEmulationEnabled', { enabled: true }),
    // A browser that uiv did not start may draw scroll bars, which take a part of the viewport.
    session.send('Emulation.setScrollbarsHidden', { hidden: true }),
    page.evaluateOnNewDocument(options.preload),
    !drawsAll &&
      session.send('Emulation.setVisibleSize', UNWATCHED_SIZE).catch(logDropped('shrinking a tab')),
  ]);

  async function resize(next: Viewport): Promise<void> {
    if (next.width === viewport.width && next.height === viewport.height) return;
    viewport = next;
    // A screenshot draws with the metrics of its own session, and discards those that another has set.
    await session.send('Emulation.setDeviceMetricsOverride', {
      width: viewport.width,
      height: viewport.height,
      deviceScaleFactor: device?.scale ?? 1,
      mobile: false,
      dontSetVisibleSize: !drawsAll,
    });
  }

  /** A mouse wheel scrolls only what is drawn, and format 1 keeps its own conditions. The tab then stays so. */
  async function drawAll(): Promise<void> {
    if (drawsAll) return;
    drawsAll = true;
    const own = viewport;
    viewport = { width: 0, height: 0 };
    await session.send('Emulation.clearDeviceMetricsOverride');
    if (own.width > 0) await resize(own);
  }

  /** Turning the cache off empties the renderer's own. The next visit turns it on again. */
  const clearCache = (): Promise<unknown> =>
    Promise.all([session.send('Network.clearBrowserCache'), page.setCacheEnabled(false)]);

  return {
    resize,
    async emulateMedia({ print, dark }) {
      const value = dark ? 'dark' : (options.emulate.colorScheme ?? 'light');
      await session.send('Emulation.setEmulatedMedia', {
        media: print ? 'print' : '',
        features: [{ name: 'prefers-color-scheme', value }],
      });
    },
    async begin(visit) {
      legacy = visit.legacy === true;
      if (legacy) await drawAll();
      if (visitPreload && visit.user !== cacheUser) await clearCache();
      cacheUser = visit.user;
      const [{ identifier }] = await Promise.all([
        page.evaluateOnNewDocument(visit.preload),
        visitPreload && page.removeScriptToEvaluateOnNewDocument(visitPreload),
        resize(visit.viewport),
        page.setCacheEnabled(visit.useCache),
      ]);
      visitPreload = identifier;
      listener = visit.listener;
    },
    async goto(url) {
      await page.goto(url, { waitUntil: 'domcontentloaded', timeout: 0 });
    },
    url: () => page.url(),
    frames: () => framesOf(page),
    input: inputOf(page),
    async keepScript(source) {
      if (keptScripts.has(source)) return;
      keptScripts.add(source);
      await session.send('Page.addScriptToEvaluateOnNewDocument', { source, runImmediately: true });
    },
    cookies: async () => (await context.cookies()).map(plainCookie),
    setCookies: (cookies) => context.setCookie(...cookies),
    screenshot: (height) =>
      capturePng(session, viewport, height, { legacy, paintsWholePage, scale: device?.scale }),
    forceStates: stateForcer(page),
    findStyleSources: (...args) => findStyleSources(session, ...args),
    async holdWrites(guard) {
      releaseWrites = await holdWrites(page, session, guard);
    },
    leavePage,
    answerNextDialog: (answer) => Promise.resolve(void (nextAnswer = answer)),
    tellsDownloads: true,
    onPopup: (adopt) => void (adoptPopup = adopt),
    puppeteerPage: () => drawAll().then(() => page),
    async clear() {
      listener = undefined;
      // The session storage of an origin that the tab has left is out of reach.
      if (topOrigins.size > 1) return false;
      await leavePage();
      if (hasGuardedWorker) return false;
      if (!isCacheSafe) await clearCache();
      isCacheSafe = true;
      await Promise.all([
        session.send('Network.clearBrowserCookies'),
        session.send('Page.resetNavigationHistory'),
        ...[...origins].map((origin) =>
          session.send('Storage.clearDataForOrigin', { origin, storageTypes: STORAGE }),
        ),
      ]);
      origins.clear();
      topOrigins.clear();
      return true;
    },
    async close() {
      page.browser().off('disconnected', disconnected);
      await context.close();
    },
  };
}

export async function openChromiumTab(browser: Browser, options: TabOptions, drawing: Drawing): Promise<Tab> {
  const context = await browser.createBrowserContext({ downloadBehavior: { policy: 'deny' } });
  try {
    return await adapt(context, options, await context.newPage(), drawing);
  } catch (error) {
    await context.close().catch(logDropped('closing a tab that did not open'));
    throw error;
  }
}

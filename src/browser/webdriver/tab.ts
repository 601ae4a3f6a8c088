// A tab on classic WebDriver: a session of its own, with a proxy of its own.
import sharp from 'sharp';
import { type Point, type RecordedEvents, RECORDER, type Viewport } from '../../model/index.js';
import { logDropped } from '../../util/debug.js';
import { InfraError } from '../../util/error.js';
import { actionInput } from '../actions.js';
import { answerInPage } from '../dialog-script.js';
import type { Cookie, Frame, Tab, TabListener, TabOptions } from '../port.js';
import { startProxy } from '../proxy/server.js';
import { createRecorderLink, type RecorderLink, recorderScript, tell, wipeStorage } from '../recorder.js';
import { createCookieJar } from './cookies.js';
import type { DriverSession } from './session.js';
import { watchTraffic } from './traffic.js';
import { type Window, windowOf } from './window.js';

const PATIENCE_MS = 1000;
/** With no proxy, the page's own word is all there is to wait by. */
const UNOBSERVED_PATIENCE_MS = 5000;

const WISHES = {
  // With `eager`, a command that comes between a document's parsing and its load event waits for ever.
  pageLoadStrategy: 'none',
  unhandledPromptBehavior: 'accept',
  timeouts: { script: null, pageLoad: 2 ** 30 },
};

/** Given the standard's `proxy`, WebKitGTK would speak TLS to the proxy itself for every HTTPS site. */
export const throughProxy = (address: string): object => ({
  'webkitgtk:browserOptions': { args: ['--automation', `--proxy=http://${address}`] },
});

export interface Driver {
  /** Whether the browser can reach a proxy on this machine's loopback. */
  takesProxy: boolean;
  /** What it cannot do of the tab's options. */
  limits?: string[];
  startSession(visitOptions: object): Promise<DriverSession>;
}

export async function openWebDriverTab(
  driver: Driver,
  options: TabOptions,
): Promise<Tab & { version: string }> {
  let listener: TabListener | undefined;
  let viewport: Viewport = { width: 0, height: 0 };
  let visitPreload = '';
  let news: Pick<RecordedEvents, 'document' | 'url' | 'frames'> = {
    document: '',
    url: 'about:blank',
    frames: [],
  };
  // Under the C locale WebKit calls its language "C", on which a page's own Intl calls throw.
  const { locale = 'en-US' } = options.emulate;
  const userAgent = options.device?.userAgent;
  const preload = (): string =>
    `${recorderScript({ locale, userAgent })}${options.preload}\n;${visitPreload}`;

  const link = createRecorderLink({
    listener: () => listener,
    preload,
    patienceMs: driver.takesProxy ? PATIENCE_MS : UNOBSERVED_PATIENCE_MS,
  });
  const jar = createCookieJar();
  const traffic = watchTraffic(link, jar.saw);
  const proxy = driver.takesProxy
    ? await startProxy({
        ...options,
        ...traffic,
        preload,
        headers: { 'accept-language': locale, ...(userAgent && { 'user-agent': userAgent }) },
        happened: (happening) => tell(listener, happening),
      })
    : undefined;
  const through = proxy && throughProxy(proxy.address);
  const session = await driver
    .startSession({ ...WISHES, ...through, acceptInsecureCerts: driver.takesProxy || options.insecure })
    .catch((error: unknown) => {
      proxy?.close();
      throw error;
    });
  const window = windowOf(session, (reason) => listener?.crashed(reason));

  function heard(latest: RecordedEvents): void {
    const isNew = latest.document !== news.document;
    news = latest;
    if (!isNew) return;
    traffic.arrivedAt(latest.url);
    listener?.documentChanged();
  }
  const frames = (): [Frame, ...Frame[]] => [
    frameAt(window, link, [], heard),
    ...news.frames.map((path) => frameAt(window, link, path, heard)),
  ];
  const hasPopup = async (): Promise<boolean> =>
    (await window.send<string[]>('GET', '/window/handles')).length > 1;

  const tab: Tab & { version: string } = {
    version: session.version,
    limits: driver.limits,
    async begin(visit) {
      if (visit.viewport.width !== viewport.width || visit.viewport.height !== viewport.height)
        await window.resize(visit.viewport);
      ({ viewport, preload: visitPreload, listener } = visit);
      link.reset();
    },
    async goto(url) {
      await Promise.race([traffic.watchNavigation(), window.open(url)]);
      // A page that leaves at once has loaded all the same.
      await frames()[0].evaluate('0').catch(logDropped('closing a WebDriver tab'));
    },
    url: () => news.url,
    frames,
    input: actionInput((source) => window.send('POST', '/actions', { actions: [source] })),
    cookies: () => jar.read(window, news.url),
    setCookies: (cookies) => jar.write(window, cookies),
    screenshot: (height) => stitchScreenshot(window, viewport, height),
    answerNextDialog: (answer) => answerInPage(frames(), answer),
    hasPopup,
    async clear() {
      listener = undefined;
      if (
        (await hasPopup()) ||
        !(await wipeStorage(frames(), traffic.takeOrigins())) ||
        !(await jar.clear(window, news.url))
      )
        return false;
      await window.open('about:blank');
      news = { document: '', url: 'about:blank', frames: [] };
      return true;
    },
    async close() {
      listener = undefined;
      proxy?.close();
      await session.end();
    },
  };
  return proxy ? tab : unobserved(tab, options, window, link);
}

/** All commands wait behind the one that runs, so an inner frame may not take for ever. */
const INNER_FRAME_MS = 4000;

/** `heard` gets the top frame's news, whose `frames` are the paths of the others. */
function frameAt(
  window: Window,
  link: RecorderLink,
  path: number[],
  heard: (news: RecordedEvents) => void,
): Frame {
  const isTop = path.length === 0;
  return {
    evaluate: (expression) =>
      link.evaluate(expression, {
        send: (wrapped) => window.evaluate(wrapped, path),
        heard: isTop ? heard : undefined,
        timeoutMs: isTop ? undefined : INNER_FRAME_MS,
      }),
    async offset() {
      const sum = { x: 0, y: 0 };
      for (const [depth, index] of path.entries()) {
        const corner = await window.evaluate<Point | null>(
          `${RECORDER}.frameOffset(${index})`,
          path.slice(0, depth),
        );
        if (!corner) return undefined;
        sum.x += corner.x;
        sum.y += corner.y;
      }
      return sum;
    },
  };
}

const CHANNELS = 3;

/** Scrolls through the page, and joins the pictures of the viewport. A tile is scaled down to CSS pixels. */
async function stitchScreenshot(
  window: Window,
  viewport: Viewport,
  wantedHeight: number,
): Promise<Uint8Array> {
  await window.evaluate(`window.${RECORDER}?.hideScrollbars()`);
  const first = await window.screenshot();
  const { width, height: tileHeight } = viewport;
  const height = Math.max(wantedHeight, tileHeight);
  if (width === 0 || (height === tileHeight && (await sharp(first).metadata()).width === width)) return first;

  const rowBytes = width * CHANNELS;
  const pixels = Buffer.alloc(height * rowBytes, 255);
  const paste = async (png: Buffer, top: number, scrolledTo: number): Promise<void> => {
    const tile = await sharp(png)
      .resize(width, tileHeight, { fit: 'fill', kernel: 'linear' })
      .flatten({ background: 'white' })
      .toColourspace('srgb')
      .raw()
      .toBuffer();
    if (top - scrolledTo < tileHeight)
      tile.copy(pixels, top * rowBytes, Math.max(0, top - scrolledTo) * rowBytes);
  };
  await paste(first, 0, 0);
  for (let top = tileHeight; top < height; top += tileHeight) {
    const scrolledTo = await window.evaluate<number>(`${RECORDER}.showTile(${top})`);
    await paste(await window.screenshot(), top, scrolledTo);
  }
  if (height > tileHeight) await window.evaluate(`${RECORDER}.endTiles()`);
  return sharp(pixels, { raw: { width, height, channels: CHANNELS }, limitInputPixels: false })
    .png({ compressionLevel: 1 })
    .toBuffer();
}

// A tab whose browser cannot reach uiv's proxy: Safari, or one on another machine. uiv's scripts come after the page's.

const WHY = "this browser does not go through uiv's proxy";

/** Where the engine keeps the status from the page, the page is asked for again. */
const STATUS = `performance.getEntriesByType('navigation')[0]?.responseStatus || fetch(location.href).then(({ status }) => status)`;

async function unobserved<Whole extends Tab>(
  tab: Whole,
  options: TabOptions,
  window: Window,
  link: RecorderLink,
): Promise<Whole> {
  if (options.intercept) {
    await tab.close();
    throw new InfraError(
      'infra/browser',
      `WebKit cannot block or mock requests, or add headers to them: ${WHY}.`,
      'Run WebKitGTK on this machine, or leave out `network` and the `headers` and `basic` of `auth`.',
    );
  }
  let waiting: Cookie[] = [];
  return {
    ...tab,
    unsupportedReason: WHY,
    limits: [...(tab.limits ?? []), `Time and chance were held still only once the page had loaded: ${WHY}.`],
    setCookies: (cookies) => Promise.resolve(void (waiting = cookies)),
    async goto(url) {
      // A cookie can be set only on a page of its site.
      if (waiting.length > 0) await window.open(new URL('/robots.txt', url).href);
      for (const { expires, ...cookie } of waiting.splice(0))
        await window
          .send('POST', '/cookie', { cookie: { ...cookie, expiry: expires && Math.floor(expires) } })
          .catch(logDropped('reading an unobserved request'));
      await tab.goto(url);
      const status = tab.url().startsWith('http')
        ? await tab.frames()[0].evaluate(STATUS).catch(logDropped('reading an unobserved request'))
        : undefined;
      if (typeof status !== 'number') throw new Error('the browser got no page, or cannot tell its status');
      const document = link.requested({ method: 'GET', url: tab.url(), type: 'document' });
      document.responded({ status, contentType: '' });
      document.ended('finished');
    },
    // Nothing has seen which sites stored something.
    clear: () => Promise.resolve(false),
  };
}

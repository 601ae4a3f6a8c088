// A tab on classic WebDriver: a session of its own, with a proxy of its own.
import type { RecordedEvents, Viewport } from '../../model/index.js';
import { logDropped } from '../../util/debug.js';
import { actionInput } from '../actions.js';
import type { Frame, Tab, TabListener, TabOptions } from '../port.js';
import { startProxy } from '../proxy/server.js';
import { createRecorderLink, recorderScript, tell, wipeStorage } from '../recorder.js';
import { createCookieJar } from './cookies.js';
import { frameAt } from './frames.js';
import { stitchScreenshot } from './screenshot.js';
import type { DriverSession } from './session.js';
import { watchTraffic } from './traffic.js';
import { unobserved } from './unobserved.js';
import { windowOf } from './window.js';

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
    async clear() {
      listener = undefined;
      const hasPopup = (await window.send<string[]>('GET', '/window/handles')).length > 1;
      if (
        hasPopup ||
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

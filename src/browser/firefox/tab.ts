import { setMaxListeners } from 'node:events';
import type { Emulation, PageEvent, Viewport } from '../../model/index.js';
import { logAndReturn, logDropped } from '../../util/debug.js';
import { actionInput } from '../actions.js';
import { isSafeToCache } from '../cache.js';
import { answerInPage } from '../dialog-script.js';
import type { Cookie, Popup, Tab, TabListener, TabOptions } from '../port.js';
import { createRecorderLink, recorderScript, tell, wipeStorage } from '../recorder.js';
import { type Bidi, type BidiConnection, shareOf } from './bidi.js';
import { trackFrames } from './frames.js';
import { puppeteerPageOf } from './puppeteer-page.js';
import { listenToRequests, plain } from './requests.js';

const PATIENCE_MS = 1000;

/** What a tab shares with its pop-ups. */
interface UserContext {
  connection: BidiConnection;
  bidi: Bidi;
  userContext: string;
  options: TabOptions;
  ended: AbortSignal;
}

async function adapt(shared: UserContext, context: string): Promise<Omit<Tab, 'close'>> {
  const { bidi, userContext, options, ended } = shared;
  let adoptPopup: ((popup: Popup) => void) | undefined;
  let puppeteerPage: Promise<object> | undefined;
  let listener: TabListener | undefined;
  let viewport: Viewport = { width: 0, height: 0 };
  let [url, visitPreload] = ['about:blank', ''];
  let documents = 0;
  let visitScript: string | undefined;
  /** Firefox has no command that empties a cache, so an unsafe one is passed over from then on. */
  let isCacheSafe = true;
  const told = new Set<string>();
  const settings = { locale: options.emulate.locale };

  const link = createRecorderLink({
    listener: () => listener,
    preload: () => `${recorderScript(settings)}${options.preload}\n;${visitPreload}`,
    patienceMs: PATIENCE_MS,
  });
  const frames = trackFrames(bidi, context, link, (now) => (url = now));
  ended.addEventListener('abort', () => listener?.crashed((ended.reason as Error).message));
  bidi.on(
    'browsingContext.contextDestroyed',
    (gone) => gone.context === context && listener?.crashed('the tab crashed'),
  );
  async function handOver(popup: string): Promise<void> {
    const close = async (): Promise<void> => {
      await bidi.send('browsingContext.close', { context: popup });
    };
    if (!adoptPopup) return close();
    const closed = new Promise<void>((resolve) =>
      bidi.on('browsingContext.contextDestroyed', (gone) => gone.context === popup && resolve()),
    );
    adoptPopup({ tab: { ...(await adapt(shared, popup)), close }, closed });
  }
  bidi.on('browsingContext.contextCreated', (opened) => {
    const isPopup = opened.userContext === userContext && !opened.parent && opened.context !== context;
    // Where pop-ups are followed, each is its own opener's to hand over.
    if (isPopup && (!adoptPopup || frames.owns(opened.originalOpener)))
      handOver(opened.context).catch(logDropped('handling a popup'));
  });
  bidi.on('browsingContext.downloadWillBegin', ({ context: from, suggestedFilename }) => {
    if (frames.owns(from)) listener?.downloaded?.(suggestedFilename);
  });
  bidi.on('browsingContext.navigationCommitted', (navigation) => {
    if (navigation.context !== context) return;
    url = navigation.url;
    documents++;
    listener?.documentChanged();
  });
  bidi.on('browsingContext.userPromptOpened', ({ context: from, type, message }) => {
    if (frames.owns(from)) listener?.dialogOpened({ type, message });
  });
  bidi.on('network.responseStarted', ({ context: from, response }) => {
    if (frames.owns(from))
      isCacheSafe &&= isSafeToCache({ ...response, headers: plain(response.headers) }, url);
  });
  bidi.on('script.message', ({ channel, data }) => {
    if (channel !== context || data.type !== 'string') return;
    const happening = JSON.parse(data.value) as PageEvent;
    if ('logged' in happening) told.add(happening.logged.text);
    tell(listener, happening);
  });
  // The page, and so the recorder, is not told what went wrong in another origin's script.
  bidi.on('log.entryAdded', ({ type, level, text, source, stackTrace }) => {
    const [at] = stackTrace?.callFrames ?? [];
    if (type !== 'javascript' || level !== 'error' || !text || !frames.owns(source.context ?? null)) return;
    const isForeign =
      at?.url.startsWith('http') && URL.canParse(url) && new URL(at.url).origin !== new URL(url).origin;
    if (at && isForeign && !told.has(text) && !text.startsWith('uncaught exception'))
      listener?.logged({ origin: 'exception', level, text, url: at.url, line: at.lineNumber + 1 });
  });

  const preload = async (script: string): Promise<string> =>
    (
      await bidi.send('script.addPreloadScript', {
        functionDeclaration: `(uivSend) => {${script}\n}`,
        arguments: [{ type: 'channel', value: { channel: context } }],
        contexts: [context],
      })
    ).script;
  const cookies = cookieAccess(bidi, userContext);
  await Promise.all([
    preload(`${recorderScript(settings, 'uivSend')}${options.preload}`),
    listenToRequests(bidi, {
      top: context,
      userContext,
      owns: frames.owns,
      link,
      intercept: options.intercept,
    }),
  ]);

  async function resize({ width, height }: Viewport): Promise<void> {
    if (width === viewport.width && height === viewport.height) return;
    viewport = { width, height };
    await bidi.send('browsingContext.setViewport', { context, viewport, devicePixelRatio: 1 });
  }

  return {
    resize,
    async begin(visit) {
      visitPreload = visit.preload;
      [visitScript] = await Promise.all([
        preload(visit.preload),
        visitScript && bidi.send('script.removePreloadScript', { script: visitScript }),
        resize(visit.viewport),
        bidi.send('network.setCacheBehavior', {
          cacheBehavior: visit.useCache && isCacheSafe ? 'default' : 'bypass',
          contexts: [context],
        }),
      ]);
      link.reset();
      told.clear();
      listener = visit.listener;
    },
    async goto(address) {
      const before = documents;
      await bidi.send('browsingContext.navigate', { context, url: address, wait: 'interactive' as never });
      if (documents === before && !address.includes('#'))
        throw new Error('it is a download or an empty reply, not a page');
    },
    url: () => url,
    frames: frames.list,
    input: actionInput(async (source) => {
      await bidi.send('input.performActions', { context, actions: [source as never] });
    }),
    cookies: cookies.read,
    setCookies: cookies.write,
    async screenshot(height) {
      const clip = {
        type: 'box',
        x: 0,
        y: 0,
        width: viewport.width,
        height: Math.max(height, viewport.height),
      } as const;
      const { data } = await bidi.send('browsingContext.captureScreenshot', {
        context,
        origin: height > viewport.height ? 'document' : 'viewport',
        clip: clip.width > 0 ? clip : undefined,
      });
      return Buffer.from(data, 'base64');
    },
    answerNextDialog: (answer) => answerInPage(frames.list(), answer),
    tellsDownloads: true,
    onPopup: (adopt) => void (adoptPopup = adopt),
    puppeteerPage: () => (puppeteerPage ??= puppeteerPageOf(shared.connection, userContext, context)),
    async clear() {
      listener = undefined;
      if (!(await wipeStorage(frames.list(), frames.takeOrigins()))) return false;
      await bidi.send('browsingContext.navigate', { context, url: 'about:blank', wait: 'complete' as never });
      await cookies.clear();
      return true;
    },
  };
}

export async function openFirefoxTab(
  connection: BidiConnection,
  gone: AbortSignal,
  options: TabOptions,
  launchedWith?: Emulation,
): Promise<Tab> {
  const { userContext } = (
    await connection.send('browser.createUserContext', { acceptInsecureCerts: options.insecure })
  ).result;
  const ended = new AbortController();
  setMaxListeners(0, ended.signal);
  gone.addEventListener('abort', () => ended.abort(gone.reason), { signal: ended.signal });
  const bidi = shareOf(connection, ended.signal);
  async function close(): Promise<void> {
    if (ended.signal.aborted) return;
    ended.abort(new Error('the tab was closed'));
    await connection.send('browser.removeUserContext', { userContext });
  }
  try {
    const limits = await emulate(bidi, userContext, options.emulate, launchedWith);
    // A window of its own, since a tab in the background gets no animation frames.
    const { context } = await bidi.send('browsingContext.create', { type: 'window' as never, userContext });
    const tab = await adapt({ connection, bidi, userContext, options, ended: ended.signal }, context);
    return { ...tab, limits, close };
  } catch (error) {
    await close().catch(logDropped('closing a tab that did not open'));
    throw error;
  }
}

/** Sets what the start of the browser has not, and returns a sentence for each thing that cannot be set. */
async function emulate(
  bidi: Bidi,
  userContext: string,
  { colorScheme, locale, timezone }: Emulation,
  launchedWith: Emulation = {},
): Promise<string[]> {
  const userContexts: [string] = [userContext];
  const works = (setting: Promise<unknown>): Promise<boolean> =>
    setting.then(() => true, logAndReturn('emulating a setting', false));
  // Where an older Firefox refuses the locale, the recorder stands in.
  if (locale) await works(bidi.send('emulation.setLocaleOverride', { locale, userContexts }));
  const hasTimezone =
    !timezone ||
    (await works(bidi.send('emulation.setTimezoneOverride', { timezone, userContexts }))) ||
    timezone === launchedWith.timezone;
  return [
    ...(hasTimezone ? [] : ['This Firefox kept its own time zone.']),
    ...(colorScheme && colorScheme !== launchedWith.colorScheme
      ? ['A Firefox that uiv did not start keeps its own colour scheme.']
      : []),
  ];
}

const SAME_SITE: Record<string, Cookie['sameSite']> = { strict: 'Strict', lax: 'Lax', none: 'None' };

interface CookieAccess {
  read: () => Promise<Cookie[]>;
  write: (cookies: Cookie[]) => Promise<void>;
  clear: () => Promise<unknown>;
}

function cookieAccess(bidi: Bidi, userContext: string): CookieAccess {
  const partition = { type: 'storageKey', userContext } as const;
  return {
    read: async () =>
      (await bidi.send('storage.getCookies', { partition })).cookies.map(
        ({ name, value, domain, path, httpOnly, secure, sameSite, expiry }) => ({
          name,
          value: value.value,
          domain,
          path,
          httpOnly,
          secure,
          sameSite: SAME_SITE[sameSite],
          expires: expiry,
        }),
      ),
    async write(cookies) {
      for (const { value, sameSite, expires, ...cookie } of cookies) {
        await bidi.send('storage.setCookie', {
          partition,
          cookie: {
            ...cookie,
            value: { type: 'string', value },
            sameSite: sameSite?.toLowerCase() as never,
            expiry: expires && Math.floor(expires),
          },
        });
      }
    },
    clear: () => bidi.send('storage.deleteCookies', { partition }),
  };
}

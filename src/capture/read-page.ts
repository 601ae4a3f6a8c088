// Turns a settled page into a capture.
import type { Tab } from '../browser/port.js';
import type {
  Box,
  Capture,
  Controls,
  DocumentHeaders,
  Navigation,
  Part,
  PartName,
  Place,
  Screenshot,
  Side,
  StoredState,
  Viewport,
  VisualSettings,
} from '../model/index.js';
import { annotate, isRouteGlob, ok, valueOf } from '../model/index.js';
import { listSome } from '../text/text.js';
import { DEV_SERVER_URL } from '../url/dev-server.js';
import { storyIdIn } from '../url/story.js';
import { appRelative, withoutQuery } from '../url/url.js';
import { logAndReturn } from '../util/debug.js';
import { sha1 } from '../util/hash.js';
import { ask } from './agent.js';
import { documentHeaders } from './document-headers.js';
import { seedHint } from './nondeterminism.js';
import { isThirdParty } from './third-party.js';
import type { Visit } from './visit.js';
import { CANNOT_HOLD_WRITES } from './write-guard.js';

/** Chromium's pictures go silently wrong past about 138 megapixels, and other engines stop at this height. */
const MAX_PIXELS = 100_000_000;
const MAX_HEIGHT_PX = 65_000;
/** WebKit's picture is taken screen by screen, so a taller page gets more time. */
const SCREEN_MS = 1500;

export interface ReadSettings {
  side: Side;
  place: Place;
  parts: ReadonlySet<PartName>;
  visual: VisualSettings;
  /** Selectors that the route expects to be visible. */
  visible: string[];
  /** Stores the PNG, and returns its path in the run folder. */
  saveScreenshot(png: Uint8Array): Promise<string>;
}

/** What was recorded so far, which is all there is of a page that failed. */
export function recordOf(
  visit: Visit,
  settings: Pick<ReadSettings, 'side' | 'place'>,
  navigation: Navigation,
): Capture {
  const { appUrl, clockMs, legacy } = visit.settings;
  const requests = visit.requests.snapshot();
  const messages = visit.console.snapshot();
  const { unsupportedReason } = visit.tab;
  const unseen =
    unsupportedReason === undefined
      ? undefined
      : ({ status: 'unsupported', reason: unsupportedReason } as const);
  return {
    format: 1,
    side: settings.side,
    place: settings.place,
    appUrl,
    clockMs,
    conditions: legacy ? undefined : 2,
    navigation,
    // It stays a story after a step or an action, when nobody waits for it to play.
    story: !legacy && storyIdIn(navigation.finalUrl) !== undefined ? {} : undefined,
    dialogs: [...visit.dialogs],
    limits: [
      ...visit.limits,
      ...(requests.dropped > 0 ? [`Only the first ${requests.records.length} requests were recorded.`] : []),
      ...(messages.dropped > 0
        ? [`Only the first ${messages.entries.length} distinct console messages were recorded.`]
        : []),
    ],
    parts: { console: unseen ?? ok(messages.entries), requests: unseen ?? ok(requests.records) },
  };
}

export async function takeScreenshot(
  visit: Visit,
  pageHeight: number,
  settings: Pick<ReadSettings, 'visual' | 'saveScreenshot'> & { viewport?: Viewport },
): Promise<Screenshot> {
  const { width, height: viewportHeight } = settings.viewport ?? visit.settings.viewport;
  const wanted = settings.visual.fullPage ? pageHeight : viewportHeight;
  const height = Math.min(wanted, MAX_HEIGHT_PX, Math.floor(MAX_PIXELS / width));
  const masks = settings.visual.mask.length > 0;
  if (masks) await visit.ask('applyMasks', true);
  const png = await visit.guard(visit.tab.screenshot(height), {
    timeoutMs: visit.settings.timeouts.navigationMs + SCREEN_MS * Math.floor(height / viewportHeight),
    reason: 'its picture took too long; a script may be looping',
  });
  if (masks) await visit.ask('applyMasks', false);
  const hash = sha1(png);
  return {
    path: await settings.saveScreenshot(png),
    width,
    height,
    hash,
    pageHeight: height < wanted ? wanted : undefined,
  };
}

/** A picture of one element, as far as it lies in the page. */
async function takeClip(
  visit: Visit,
  clip: Box,
  pageHeight: number,
  settings: ReadSettings,
): Promise<Screenshot> {
  let whole: Uint8Array = new Uint8Array();
  const page = await takeScreenshot(
    visit,
    Math.max(visit.settings.viewport.height, Math.min(pageHeight, clip.y + clip.height)),
    {
      visual: { ...settings.visual, fullPage: true },
      saveScreenshot: (png) => Promise.resolve(((whole = png), '')),
    },
  );
  const [width, height] = [
    Math.min(clip.width, page.width - clip.x),
    Math.min(clip.height, page.height - clip.y),
  ];
  if (width < 1 || height < 1) throw new Error('the element has no area inside the page');
  const { default: sharp } = await import('sharp');
  const png = await sharp(whole, { limitInputPixels: false })
    .extract({ left: clip.x, top: clip.y, width, height })
    .png()
    .toBuffer();
  return {
    path: await settings.saveScreenshot(png),
    width,
    height,
    hash: sha1(png),
  };
}

function stillOpen(capture: Capture, sockets: string[]): string[] {
  const requests = capture.parts.requests?.status === 'ok' ? capture.parts.requests.value : [];
  const urls = [
    ...requests.filter(({ outcome }) => outcome === 'pending').map(({ url }) => url),
    ...sockets,
  ].filter((url) => !DEV_SERVER_URL.test(url));
  const names = urls.map((url) => withoutQuery(appRelative(capture.appUrl, url.replace(/^ws/, 'http'))));
  return names.length > 0
    ? [`Still open when the page was captured: ${listSome([...new Set(names)].sort(), 5)}.`]
    : [];
}

const tabHovers = new WeakMap<Tab, unknown>();

/** WebKit, and a browser that uiv did not start, keep the pointer that they have. */
async function wrongPointer({ tab, settings: { mouse, legacy }, ...visit }: Visit): Promise<string[]> {
  if (legacy || mouse === undefined) return [];
  const hovers =
    tabHovers.get(tab) ??
    (await visit
      .guard(tab.frames()[0].evaluate("matchMedia('(hover: hover)').matches"))
      .catch(logAndReturn('reading the pointer', mouse)));
  tabHovers.set(tab, hovers);
  if (hovers !== !mouse) return [];
  return [
    mouse
      ? 'This browser cannot be given a mouse, so styles under `(hover: hover)` were not seen.'
      : 'This browser keeps its mouse at narrow viewports and on devices, so styles under `(hover: none)` were not seen.',
  ];
}

function headersOf(
  { requests }: Visit,
  { parts, appUrl }: Capture,
  inTags: Record<string, string>,
): Part<DocumentHeaders> {
  if (parts.requests && parts.requests.status !== 'ok') return parts.requests;
  const document = requests.lastDocument();
  const sent = (document && requests.headersOf(document)) ?? {};
  return ok(documentHeaders([sent, inTags], valueOf(parts.requests) ?? [], appUrl));
}

/** Freezes the page and reads it. It stays frozen, for `auditPage`. */
export async function readPage(
  visit: Visit,
  arrival: Pick<Navigation, 'url' | 'loadMs'>,
  settings: ReadSettings,
): Promise<Capture> {
  await visit.inEveryFrame((frame) => ask(frame, 'freeze'));
  const document = visit.requests.lastDocument();
  // In place of an empty error reply the browser shows a page of its own, at an address of its own.
  const finalUrl = visit.tab.url().startsWith('http') ? visit.tab.url() : (document?.url ?? arrival.url);
  const failure =
    document?.outcome === 'failed' && document.status === undefined
      ? `it leads to ${document.url}, which failed (${document.failure})`
      : undefined;
  const capture = recordOf(visit, settings, { ...arrival, finalUrl, status: document?.status, failure });
  const reading = await visit.ask('read', {
    mask: settings.visual.mask,
    visible: settings.visible,
    layout: settings.parts.has('layout'),
  });
  const { page, storage, outline, layout } = reading;
  const robots = [page.meta.robots, document?.robots].filter(Boolean).join(', ') || undefined;
  const cookies = settings.parts.has('state') ? await readCookies(visit) : undefined;
  const controls = settings.parts.has('controls') ? await readControls(visit) : undefined;
  const [pointer, hint] = [await wrongPointer(visit), await seedHint(visit)];
  const screenshot = settings.parts.has('screenshot')
    ? await (reading.clip
        ? takeClip(visit, reading.clip, reading.height, settings)
        : takeScreenshot(visit, reading.height, settings))
    : undefined;
  return annotate(capture, {
    parts: {
      page: ok({ ...page, meta: { ...page.meta, robots } }),
      ...(settings.parts.has('forms') && { forms: ok(reading.forms) }),
      ...(cookies && { state: ok({ cookies, ...storage }) }),
      ...(settings.parts.has('metadata') && { metadata: ok(reading.metadata) }),
      ...(settings.parts.has('headers') && { headers: headersOf(visit, capture, reading.metaHeaders) }),
      ...(controls && { controls }),
      outline: ok(outline),
      ...(layout && { layout: ok(layout) }),
      ...(screenshot && { screenshot: ok(screenshot) }),
    },
    limits: [
      ...stillOpen(capture, reading.openSockets),
      ...pointer,
      hint && `${hint}.`,
      outline.truncated && `Only the first ${outline.nodes.length} elements and texts were read.`,
      screenshot?.pageHeight &&
        `The screenshot shows the first ${screenshot.height}px of the page; below that, pixels are not compared.`,
    ].flatMap((limit) => limit || []),
  });
}

export async function readControls(visit: Visit): Promise<Part<Controls> | undefined> {
  const { explore } = visit.settings;
  if (!explore) return undefined;
  if (!visit.tab.holdWrites) return { status: 'unsupported', reason: CANNOT_HOLD_WRITES };
  const selectors = (entries: string[]): string[] => entries.filter((entry) => !isRouteGlob(entry));
  return ok(
    await visit.ask('readControls', {
      include: selectors(explore.include),
      exclude: selectors(explore.exclude),
    }),
  );
}

/** The app's own cookies, without their values. */
async function readCookies({ tab, settings, ...visit }: Visit): Promise<StoredState['cookies']> {
  const hostOf = (domain: string): string =>
    /^[\da-f]*:/.test(domain) ? `[${domain}]` : domain.replace(/^\./, '');
  return (await visit.guard(tab.cookies()))
    .filter(({ domain }) => !isThirdParty(settings.appUrl, `http://${hostOf(domain)}`))
    .map(({ name, httpOnly, secure, sameSite }) => ({ name, httpOnly, secure, sameSite }))
    .sort((a, b) => a.name.localeCompare(b.name));
}

// Loaded before the agent, in every frame of an engine other than Chromium.
import {
  type RecorderReply,
  type RecordedEvents,
  OWN_PATH,
  type PageEvent,
  RECORDER,
  type Recorder,
} from '../../model/page/recorder.js';
import { delay, native } from '../natives.js';
import { awaitedUrls, watchAwaited } from './awaited.js';
import { watchConsole } from './console.js';
import { frameOffset, framePaths } from './frames.js';
import { answerDialogs, pretend } from './stand-ins.js';
import { endTiles, hideScrollbars, installTiles, showTile } from './tiles.js';
import { wipe } from './wipe.js';

const MAX_EVENTS = 2000;
const CATCH_UP_MS = 40;
const POLL_MS = 4;

const documentId = `${performance.timeOrigin} ${Math.random()}`;
const happenings: PageEvent[] = [];

/** Old libraries give arrays a toJSON that turns them into strings. */
const toJson = (value: unknown): string =>
  native.stringify(value, function (this: Record<string, unknown>, key, converted: unknown) {
    return Array.isArray(this[key]) ? this[key] : converted;
  });

const news = (): RecordedEvents => ({
  document: documentId,
  url: location.href,
  happenings: happenings.splice(0),
  frames: framePaths(),
  awaited: awaitedUrls(),
});

/** What nobody has collected would go with the page. */
function sendOnLeaving(): void {
  const sendBeacon = navigator.sendBeacon.bind(navigator);
  native.addEventListener('pagehide', () => {
    if (happenings.length > 0 && location.protocol.startsWith('http'))
      sendBeacon(`${location.origin}${OWN_PATH}happenings`, toJson(happenings.splice(0, 20)));
  });
}

async function answer(work: () => unknown, underway: string[], timeoutMs?: number): Promise<RecorderReply> {
  const known = new Set(underway);
  for (const untilMs = native.now() + CATCH_UP_MS; awaitedUrls().some((url) => !known.has(url));) {
    if (native.now() > untilMs) return { unsettled: true, news: news() };
    await delay(POLL_MS);
  }
  try {
    const late = timeoutMs ? [delay(timeoutMs).then(() => native.Promise.reject('the frame is silent'))] : [];
    const value = await native.Promise.race([work(), ...late]);
    return { value, news: news() };
  } catch (error) {
    return { error: String(error), news: news() };
  }
}

const recorder: Recorder = {
  start(settings, send) {
    const tell = (happening: PageEvent): void => {
      if (send) send(toJson(happening));
      else if (happenings.length < MAX_EVENTS) happenings.push(happening);
    };
    watchConsole((logged) => tell({ logged }), { hiddenErrors: !send });
    answerDialogs((dialog) => tell({ dialog }));
    watchAwaited();
    pretend(settings);
    if (send) return;
    installTiles();
    sendOnLeaving();
  },
  run: async (...args) => toJson(await answer(...args)),
  frameOffset,
  wipe,
  hideScrollbars,
  showTile,
  endTiles,
};

if (!(RECORDER in window)) Object.defineProperty(window, RECORDER, { value: recorder });

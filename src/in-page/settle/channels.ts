// What is open between the page and something outside it: calls, sockets, streams and workers. News may come over
// them at any moment of real time, so the clock is not wound while they are lively.
import { DEV_SERVER_URL } from '../../url/dev-server.js';
import { native } from '../natives.js';

/** How long a socket, stream or worker must be silent before the page counts as complete. */
const SILENCE_MS = 2000;

export interface Channel {
  /** Something went over it. A heartbeat, which repeats the text before it, is no news. */
  heard(data?: unknown): void;
  close(): void;
}

interface State {
  name: string;
  silenceMs: number;
  lastMs: number;
}

const open = new Set<State>();

/** A longer `silenceMs` lasts until it is first heard. With 0 it only holds the clock: the request log does the waiting. */
export function openChannel(name: string, silenceMs = SILENCE_MS): Channel {
  const state = { name, silenceMs, lastMs: native.now() };
  let lastText: unknown;
  open.add(state);
  return {
    heard(data) {
      if (typeof data === 'string' && data === lastText) return;
      if (typeof data === 'string') lastText = data;
      state.lastMs = native.now();
      state.silenceMs = Math.min(silenceMs, SILENCE_MS);
    },
    close: () => void open.delete(state),
  };
}

export const openChannels = (): string[] => [...open].map(({ name }) => name);

/** The answer to a step of a flow may come over any of them. */
export function expectNews(): void {
  for (const state of open) state.lastMs = native.now();
}

/** One that has not been silent for so long, or else for its own time. */
export const livelyChannel = (silenceMs?: number): string | undefined =>
  [...open].find((state) => native.now() - state.lastMs < (silenceMs ?? state.silenceMs))?.name;

/** Parcel listens at the root of the page's own host, and only its development runtime has `hotData`. */
const isParcelSocket = (url: string): boolean =>
  url.replace(/^wss?:/, '') === `//${location.host}/` &&
  Object.keys(window).some(
    (name) => name.startsWith('parcelRequire') && 'hotData' in Object(Reflect.get(window, name)),
  );

/** Gatsby uses Socket.IO, as an app may. Only its development build has a script of this name. */
const isGatsbySocket = (url: string): boolean =>
  url.includes(`//${location.host}/socket.io/`) &&
  document.getElementById('___gatsby') !== null &&
  document.querySelector('script[src="/commons.js"]') !== null;

/** A development server's own line to the page is no part of the app. Angular, Astro and Nuxt use Vite's or webpack's. */
export const isDevServer = (url: string, protocols?: unknown): boolean =>
  DEV_SERVER_URL.test(url) ||
  String(protocols).startsWith('vite-') ||
  isParcelSocket(url) ||
  isGatsbySocket(url);

// The recorder tells from inside a page what Chromium tells through its protocol, and other engines do not.
import type { Point } from '../place.js';
import type { ConsoleEntry, Dialog } from './capture.js';

export const RECORDER = '__uivRecorder';

/** On every origin, uiv's proxy answers these paths itself. */
export const OWN_PATH = '/__uiv__/';

export type PageEvent = { logged: Omit<ConsoleEntry, 'thirdParty' | 'count'> } | { dialog: Dialog };

export interface RecorderSettings {
  /** For an engine that cannot be told these from outside. */
  locale?: string;
  userAgent?: string;
}

/** What a frame says of itself along with each answer. */
export interface RecordedEvents {
  document: string;
  url: string;
  /** Since it last answered. */
  happenings: PageEvent[];
  /** Each inner frame's path through `window.frames`. */
  frames: number[][];
  /** The URLs that it has asked for and not yet got. */
  awaited: string[];
}

/** `unsettled`: the page awaits something that uiv does not know to be on its way, and the work has not run. */
export type RecorderReply = { news: RecordedEvents } & (
  { value?: unknown } | { error: string } | { unsettled: true }
);

export interface Recorder {
  /** With `send`, happenings go out at once. */
  start(settings: RecorderSettings, send?: (json: string) => void): void;
  /** Gives an `Answer` as JSON. */
  run(work: () => unknown, underway: string[], timeoutMs?: number): Promise<string>;
  /** Where the viewport of one of `window.frames` starts in this one's. */
  frameOffset(index: number): Point | undefined;
  /** Empties the origin's storage. False where something is left. */
  wipe(): Promise<boolean>;
  /** Also those in shadow roots, which a new document does not have yet. */
  hideScrollbars(): void;
  /** Scrolls for one tile of a picture of the whole page, and tells where the page came to rest. */
  showTile(top: number): number;
  endTiles(): Promise<void>;
}

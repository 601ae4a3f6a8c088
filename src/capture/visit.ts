// One stay of a tab on an app: it records what the page does, and holds every call to a deadline.
import { setMaxListeners } from 'node:events';
import type { Cookie, Frame, RequestStart, Tab, TabListener } from '../browser/port.js';
import type {
  Agent,
  ConsoleEntry,
  Dialog,
  ExploreSettings,
  Timeouts,
  Viewport,
  WebStorage,
} from '../model/index.js';
import { siteOf } from '../model/index.js';
import { formatDuration, truncate } from '../text/text.js';
import { untilAborted, withDeadline } from '../util/deadline.js';
import { allOrLog, logAndReturn } from '../util/debug.js';
import { sha1 } from '../util/hash.js';
import { ask, startScript } from './agent.js';
import type { Windows } from './flow/popups.js';
import type { RequestTap } from './har/record.js';
import { type CallMemory, createRequestLog, type RequestLog } from './request-log.js';
import { isThirdParty } from './third-party.js';

const MAX_DIALOGS = 20;
const MAX_DOWNLOADS = 100;
const INNER_FRAME_MS = 5000;

/** Of one user on one app. It is never stored. */
export interface Session {
  user?: string;
  cookies: Cookie[];
  /** For the app's origin alone. */
  headers: Record<string, string>;
  storage: WebStorage;
}

export interface VisitSettings {
  appUrl: string;
  viewport: Viewport;
  clockMs: number;
  /** Varies all that uiv holds still, and trusts no cache, so that noise shows. */
  secondVisit: boolean;
  /** The reference is a baseline of format 1, so the page is captured under the conditions that it was approved in. */
  legacy?: boolean;
  /** Whether the page should be told of a mouse. */
  mouse?: boolean;
  /** Leaves `Math.random` as the browser has it. */
  unseeded?: boolean;
  /** Leaves the times in cookies and tokens unconverted. */
  rawTimes?: boolean;
  /** Makes the visit a user's. */
  session?: Session;
  /** How much of its own time each new document gets, where that is not a page's usual span. */
  spanMs?: number;
  /** The `contentHash` at which an earlier load of the page settled. With that content it awaits no more news. */
  settledHash?: string;
  /** The calls that `network.replay` could not answer, as `METHOD URL`. */
  notReplayed?: ReadonlySet<string>;
  /** Where the app shows a route, if it is a Storybook. */
  storyPathOf?: (route: string) => string | undefined;
  /** Records the visit's calls, for `--save-har`. */
  tap?: RequestTap;
  /** Which controls count. Absent where none are explored. */
  explore?: Pick<ExploreSettings, 'include' | 'exclude'>;
  /** Of a flow that follows its pop-ups. Their `tab` is the visit's. */
  windows?: Windows;
  timeouts: Timeouts;
  calls: CallMemory;
  signal: AbortSignal;
}

type AgentResult<Method extends keyof Agent> = Awaited<ReturnType<Agent[Method]>>;

export interface Visit {
  tab: Tab;
  settings: VisitSettings;
  requests: RequestLog;
  console: ConsoleLog;
  dialogs: Dialog[];
  /** The names of the files that it downloaded. */
  downloads: string[];
  /** They hear of each request with its body, which is never recorded. */
  watchers: Set<(request: RequestStart) => void>;
  /** What the page has sent that is no plain read, by `requestKey`. */
  sent: Set<string>;
  /** What uiv stopped waiting for. */
  limits: Set<string>;
  /** False once work was left running in the tab, which is then closed rather than kept warm. */
  isReusable: boolean;
  /** It stopped listening for news on reaching `settledHash`. */
  wasHurried?: boolean;
  /** How many documents the top frame has had. */
  documents(): number;
  /** Rejects when the work takes too long, the tab crashes or the run is aborted. */
  guard<T>(work: Promise<T>, deadline?: { timeoutMs: number; reason: string }): Promise<T>;
  ask<Method extends keyof Agent>(
    method: Method,
    ...args: Parameters<Agent[Method]>
  ): Promise<AgentResult<Method>>;
  /** The top frame's answer comes first. An inner frame that is gone or silent is left out. */
  inEveryFrame<T>(work: (frame: Frame) => Promise<T>): Promise<T[]>;
}

export const requestKey = ({ method, url, body = '' }: RequestStart): string =>
  sha1(`${method} ${url} ${body}`);

export async function beginVisit(tab: Tab, settings: VisitSettings): Promise<Visit> {
  const { appUrl, clockMs, secondVisit, timeouts } = settings;
  const crash = new AbortController();
  // Each call that is under way listens, and a development server's page has many files to read at once.
  setMaxListeners(0, crash.signal);
  const limits = new Set(tab.limits);
  const requests = createRequestLog(
    appUrl,
    secondVisit ? new Map() : settings.calls,
    {
      note: (limit) => limits.add(limit),
      giveUp: (reason) => crash.abort(new Error(reason)),
    },
    settings.notReplayed,
  );
  const console = createConsoleLog(appUrl, (limit) => limits.add(limit));
  const dialogs: Dialog[] = [];
  const downloads: string[] = [];
  const watchers: Visit['watchers'] = new Set();
  const sent = new Set<string>();
  let documents = 0;
  const overtime = `it took more than ${formatDuration(timeouts.jobMs)}, the limit of \`timeouts.job\``;
  const endsAtMs = performance.now() + timeouts.jobMs;

  const hung = {
    timeoutMs: timeouts.navigationMs,
    reason: `the page did not respond for ${formatDuration(timeouts.navigationMs)}; a script may be looping`,
  };
  const guard: Visit['guard'] = (work, { timeoutMs, reason } = hung) => {
    const leftMs = endsAtMs - performance.now();
    const watched = untilAborted(untilAborted(work, crash.signal), settings.signal);
    return withDeadline(watched, Math.min(timeoutMs, leftMs), leftMs < timeoutMs ? overtime : reason);
  };

  await guard(
    tab.begin({
      viewport: settings.viewport,
      preload: startScript({
        spanMs: settings.spanMs,
        explores: settings.explore !== undefined,
        storage: settings.session?.storage,
        appUrl,
        clockMs,
        secondVisit,
        legacy: settings.legacy,
        unseeded: settings.unseeded,
        rawTimes: settings.rawTimes,
        followsPopups: settings.windows !== undefined,
      }),
      useCache: !secondVisit,
      user: settings.session?.user,
      legacy: settings.legacy,
      listener: {
        requested(request) {
          for (const watch of watchers) watch(request);
          if (request.method !== 'GET') sent.add(requestKey(request));
          const listener = requests.start(request);
          return settings.tap?.(request, listener) ?? listener;
        },
        logged: console.add,
        dialogOpened({ type, message }) {
          if (dialogs.length < MAX_DIALOGS) dialogs.push({ type, message: truncate(message, 300) });
        },
        downloaded(fileName) {
          if (downloads.length < MAX_DOWNLOADS) downloads.push(truncate(fileName, 200));
        },
        documentChanged() {
          documents++;
          requests.documentChanged();
        },
        crashed: (reason) => crash.abort(new Error(reason)),
      },
    }),
  );

  if (settings.session?.cookies.length) await guard(tab.setCookies(settings.session.cookies));

  return {
    tab,
    settings,
    requests,
    console,
    dialogs,
    downloads,
    watchers,
    sent,
    limits,
    isReusable: true,
    documents: () => documents,
    guard,
    ask: (method, ...args) => guard(ask(tab.frames()[0], method, ...args)),
    async inEveryFrame(work) {
      const [top, ...inner] = tab.frames();
      const answers = allOrLog(
        'asking an inner frame',
        inner.map((frame) => withDeadline(work(frame), INNER_FRAME_MS, 'silent frame')),
      );
      return [await guard(work(top)), ...(await answers)];
    },
  };
}

const LEAVE_MS = 5000;

/** Leaves the page and clears the tab for the next visit. False when the tab must be closed instead. */
export async function endVisit(tab: Tab): Promise<boolean> {
  const leave = async (): Promise<boolean> => {
    const frames = await Promise.all(tab.frames().map((frame) => ask(frame, 'retire')));
    // The pointer would stay where it is, and hover whatever the next page has there.
    return !frames.some(({ isHovered }) => isHovered) && tab.clear();
  };
  return withDeadline(leave(), LEAVE_MS, 'the tab would not clear').catch(
    logAndReturn('clearing a tab', false),
  );
}

const MAX_MESSAGES = 200;
const MAX_TEXT_LENGTH = 2000;
/** A framework's stack of components is often cut, which is not worth a note. */
const NOTED_TEXT = 10_000;

interface ConsoleLog {
  add: TabListener['logged'];
  snapshot(): { entries: ConsoleEntry[]; dropped: number };
}

/** Keeps errors and deprecations, each once with a count, so that a page that logs without end costs little. */
function createConsoleLog(appUrl: string, noteLimit?: (limit: string) => void): ConsoleLog {
  const entries = new Map<string, ConsoleEntry>();
  const kept = { error: 0, warning: 0 };
  let dropped = 0;
  return {
    add(entry) {
      const text = truncate(entry.text, MAX_TEXT_LENGTH);
      if (entry.level === 'warning' && !/deprecat/i.test(text)) return;
      // A script's error from another place is another error. The browser's own remarks are about the page.
      const site = entry.level === 'error' && entry.origin !== 'browser' ? siteOf(entry) : '';
      if (entry.text.length >= NOTED_TEXT)
        noteLimit?.(
          `A console message is too long, so only its first ${MAX_TEXT_LENGTH} characters are compared.`,
        );
      const key = `${entry.origin} ${entry.level} ${site} ${text}`;
      const known = entries.get(key);
      if (known) known.count++;
      else if (kept[entry.level]++ >= MAX_MESSAGES) dropped++;
      else entries.set(key, { ...entry, text, thirdParty: isThirdParty(appUrl, entry.url), count: 1 });
    },
    snapshot: () => ({ entries: structuredClone([...entries.values()]), dropped }),
  };
}

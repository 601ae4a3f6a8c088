// Waits until a page has nothing left to do, with no fixed sleep and a cap on every wait.
import { setTimeout as sleep } from 'node:timers/promises';
import { type AdvanceOptions, type Outstanding, STARTING_SERVICE_WORKER } from '../model/index.js';
import { formatDuration } from '../text/text.js';
import { withoutQuery } from '../url/url.js';
import { DeadlineError } from '../util/deadline.js';
import { debugLog } from '../util/debug.js';
import { ask } from './agent.js';
import type { Visit } from './visit.js';

/** For a page that keeps changing with no request open. */
const RESTLESS_CAP_MS = 8000;
const MAX_DOCUMENTS = 10;
/** How many more spans of its own time a page gets while it shows nothing. */
const SPANS_WHILE_BLANK = 3;
const POLL_MS = 25;
/** For a socket, stream or worker that never falls silent. */
const CHATTY_CAP_MS = 6000;
const LOADING_POLL_MS = 150;
/** How much more of its own time a loading page gets at once. */
const GRANT_MS = 1000;
/** For work that uiv does not watch, such as compiling WebAssembly. */
const UNSEEN_WORK_MS = 2000;
/** Kept back from the wait for a loading page, so that its last round can end. */
const LAST_ROUND_MS = 1000;

const debug = debugLog('settle');
const log = (visit: Visit, why: string): void => debug(`${withoutQuery(visit.tab.url())}: ${why}`);

/** A page that sends itself elsewhere takes its agent with it, and the call in flight fails. */
export async function acrossNavigation<T>(visit: Visit, work: () => Promise<T>): Promise<T | undefined> {
  const documents = visit.documents();
  try {
    return await work();
  } catch (error) {
    const navigated = visit.documents() !== documents || /context|navigat|detached/i.test(String(error));
    if (!navigated || error instanceof DeadlineError) throw error;
    return undefined;
  }
}

/** The budget of one wait, which may take several rounds of `untilQuiet`. */
interface Listening {
  channels: AdvanceOptions['channels'];
  spentMs: number;
}

export const listening = ({ settings }: Visit, channels: Listening['channels'] = 'silence'): Listening => ({
  channels: settings.legacy ? 'ignore' : channels,
  spentMs: 0,
});

async function isAsSettled(visit: Visit): Promise<boolean> {
  const { settledHash } = visit.settings;
  return (
    settledHash !== undefined &&
    settledHash === (await acrossNavigation(visit, () => visit.ask('contentHash')))
  );
}

export async function untilQuiet(visit: Visit, untilMs: number, listen = listening(visit)): Promise<void> {
  const { requests } = visit;
  const firstDocument = visit.documents();
  let restlessMs = 0;
  while (performance.now() < untilMs && restlessMs < RESTLESS_CAP_MS) {
    await visit.guard(requests.idle(untilMs), {
      timeoutMs: untilMs - performance.now() + 1000,
      reason: 'requests stayed open',
    });
    const [activity, startedMs] = [requests.activity(), performance.now()];
    const options = { awaitLoad: !requests.gaveUp(), channels: listen.channels };
    const answers = await acrossNavigation(visit, () =>
      visit.inEveryFrame((frame) => ask(frame, 'advance', options)),
    );
    if (visit.documents() - firstDocument > MAX_DOCUMENTS)
      throw new Error('the page keeps reloading or redirecting itself');
    if (answers?.every((answer) => answer === true) && requests.activity() === activity)
      return log(visit, `quiet, after ${Math.round(listen.spentMs)} ms of listening`);
    const channel = answers?.find((answer) => typeof answer === 'string');
    if (channel === undefined) restlessMs += performance.now() - startedMs;
    else if (listen.channels === 'silence' && (await isAsSettled(visit))) {
      listen.channels = 'ignore';
      visit.wasHurried = true;
    } else if ((listen.spentMs += performance.now() - startedMs) >= CHATTY_CAP_MS) {
      listen.channels = 'ignore';
      log(visit, `stopped listening: ${channel} never fell silent`);
      if (channel !== STARTING_SERVICE_WORKER)
        visit.limits.add(
          'A socket, stream or worker was still sending when the wait for it reached its cap.',
        );
    }
  }
  log(visit, 'still changing at the cap');
  visit.limits.add('The page was still changing when the wait for it reached its cap.');
}

/** Of all frames together. */
export async function outstandingOf(visit: Visit, withinMs = 0): Promise<Outstanding> {
  const withHints = visit.requests.unanswered().length > 0;
  const frames = await acrossNavigation(visit, () =>
    visit.inEveryFrame((frame) => ask(frame, 'outstanding', { withHints, withinMs })),
  );
  return {
    sign: frames?.find(({ sign }) => sign)?.sign,
    channels: frames?.flatMap(({ channels }) => channels) ?? [],
    hasTimers: frames?.some(({ hasTimers }) => hasTimers) ?? false,
  };
}

/**
 * Waits while the page says that it is loading, or starts a service worker, and something could still end that.
 * `sign` is what still says so at the end.
 */
async function untilLoaded(
  visit: Visit,
  untilMs: number,
  listen: Listening,
): Promise<{ hasEnded?: boolean; sign?: string }> {
  const { requests, settings } = visit;
  const { navigationMs } = settings.timeouts;
  const startedMs = performance.now();
  let [grantedMs, requestsBefore] = [0, requests.started()];
  for (let waited = false; ; waited = true) {
    const { sign, channels, hasTimers } = await outstandingOf(visit, navigationMs - grantedMs);
    const what = sign?.what ?? channels.find((name) => name === STARTING_SERVICE_WORKER);
    if (what === undefined) {
      if (waited) log(visit, 'it has stopped loading');
      return { hasEnded: waited };
    }
    const open = [...new Set([...requests.unanswered(), ...channels])].sort();
    const waitedMs = performance.now() - startedMs;
    // A permanent spinner beside a permanent socket costs an app one wait, and not one on each page.
    const isPolling = requests.started() > requestsBefore;
    const beside = open.join(', ') || (isPolling ? requests.lastCall() : '');
    const state = `${what} ${beside}`;
    const mayWind = hasTimers && sign !== undefined && !sign.isHint;
    const isHopeless = open.length === 0 && !mayWind && waitedMs >= UNSEEN_WORK_MS;
    const isKnown = settings.calls.get(state) === false && (beside !== '' || !mayWind);
    if (isHopeless || isKnown || performance.now() >= untilMs - LAST_ROUND_MS) {
      settings.calls.set(state, false);
      log(
        visit,
        `gave up on ${what}: ${isKnown ? 'it never ended before' : isHopeless ? 'nothing can end it' : 'the cap'}`,
      );
      if (!sign)
        visit.limits.add('A service worker was still starting when the wait for it reached its cap.');
      const isDecoration = sign?.mayBeDecoration && (sign.isHint || requests.unanswered().length === 0);
      return isDecoration ? {} : { sign: sign?.what };
    }
    // Timers stand still during a slow answer, so that a slower app is seen at the same moment of its life. Late in
    // the wait they get the time that has really passed, in case it is one of them that the page waits for.
    const grants =
      mayWind && (open.length === 0 || (waitedMs > navigationMs / 2 && grantedMs + GRANT_MS < waitedMs));
    if (!grants || isPolling) await sleep(grants ? GRANT_MS : LOADING_POLL_MS);
    requestsBefore = requests.started();
    if (grants) {
      grantedMs += GRANT_MS;
      await acrossNavigation(visit, () => visit.inEveryFrame((frame) => ask(frame, 'extendTime', GRANT_MS)));
    }
    await untilQuiet(visit, untilMs, listen);
  }
}

/** Lets the page's time run on until a selector is visible. False when it never is. */
export async function waitForSelector(visit: Visit, selector: string): Promise<boolean> {
  const untilMs = performance.now() + visit.settings.timeouts.stepMs;
  for (;;) {
    if (await acrossNavigation(visit, () => visit.ask('isVisible', selector))) return true;
    if (performance.now() >= untilMs) return false;
    await acrossNavigation(visit, () => visit.ask('extendTime'));
    await sleep(POLL_MS);
  }
}

/** Returns what on the page still says that it is loading, if anything does. */
export async function settle(visit: Visit): Promise<string | undefined> {
  const { navigationMs } = visit.settings.timeouts;
  const untilMs = performance.now() + navigationMs;
  const listen = listening(visit);
  await untilQuiet(visit, untilMs, listen);

  // A blank page has nothing to lose by a longer wait, and may only have a slow server or a long timer.
  for (
    let span = 0;
    span < SPANS_WHILE_BLANK && (await acrossNavigation(visit, () => visit.ask('isBlank')));
    span++
  ) {
    await visit.guard(visit.requests.idle(untilMs - 1000, { patient: true }), {
      timeoutMs: navigationMs,
      reason: `nothing was shown within ${formatDuration(navigationMs)}`,
    });
    await acrossNavigation(visit, () => visit.ask('extendTime'));
    await untilQuiet(visit, untilMs, listen);
  }

  // Before the wait for a sign, since a skeleton far down the page may only wait to be scrolled to.
  const reveal = async (): Promise<void> => {
    if (await acrossNavigation(visit, () => visit.ask('reveal')))
      await untilQuiet(visit, performance.now() + navigationMs, listen);
  };
  await reveal();
  if (visit.settings.legacy) return undefined;
  const { hasEnded, sign } = await untilLoaded(visit, untilMs, listen);
  if (!hasEnded) return sign;
  await untilQuiet(visit, performance.now() + navigationMs);
  await reveal();
  return undefined;
}

// Waits until a page has nothing left to do, with no fixed sleep and a cap on every wait.
import { setTimeout as sleep } from 'node:timers/promises';
import { DeadlineError } from '../model/deadline.js';
import { formatDuration } from '../model/text.js';
import { ask } from './agent.js';
import type { Visit } from './visit.js';

/** For a page that keeps changing with no request open. */
const RESTLESS_CAP_MS = 8000;
const MOST_DOCUMENTS = 10;
/** How many more spans of its own time a page gets while it shows nothing. */
const SPANS_WHILE_BLANK = 3;
const POLL_MS = 25;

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

export async function untilQuiet(visit: Visit, untilMs: number): Promise<void> {
  const { requests } = visit;
  const firstDocument = visit.documents();
  let restlessMs = 0;
  while (performance.now() < untilMs && restlessMs < RESTLESS_CAP_MS) {
    await visit.guard(requests.idle(untilMs), {
      timeoutMs: untilMs - performance.now() + 1000,
      reason: 'requests stayed open',
    });
    const [activity, startedMs] = [requests.activity(), performance.now()];
    const awaitLoad = !requests.gaveUp();
    const quiet = await acrossNavigation(visit, () =>
      visit.inEveryFrame((frame) => ask(frame, 'advance', { awaitLoad })),
    );
    if (visit.documents() - firstDocument > MOST_DOCUMENTS)
      throw new Error('the page keeps reloading or redirecting itself');
    if (quiet?.every(Boolean) && requests.activity() === activity) return;
    restlessMs += performance.now() - startedMs;
  }
  visit.limits.add('The page was still changing when the wait for it reached its cap.');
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

export async function settle(visit: Visit): Promise<void> {
  const { navigationMs } = visit.settings.timeouts;
  const untilMs = performance.now() + navigationMs;
  await untilQuiet(visit, untilMs);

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
    await untilQuiet(visit, untilMs);
  }

  if (await acrossNavigation(visit, () => visit.ask('reveal')))
    await untilQuiet(visit, performance.now() + navigationMs);
}

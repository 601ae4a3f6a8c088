// Decides which of a flow's windows its next step is for.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Tab } from '../../browser/port.js';
import { ask } from '../agent.js';
import { acrossNavigation } from '../settle.js';
import type { Visit } from '../visit.js';
import { passTime } from './player.js';
import type { Windows } from './popups.js';

const POLL_MS = 20;
/** An opener that waits for its pop-up mostly looks twice a second whether it has closed. */
const AFTER_CLOSING_MS = 1000;
/** For a pop-up that says goodbye before it closes. */
const LAST_WORDS_MS = 3000;

const giveTime = (visit: Visit, spanMs: number): Promise<void> =>
  passTime(visit, spanMs, visit.settings.timeouts.navigationMs);

async function waitUntil({ settings }: Visit, isDone: () => boolean): Promise<void> {
  const untilMs = performance.now() + settings.timeouts.stepMs;
  while (!isDone() && performance.now() < untilMs)
    await sleep(POLL_MS, undefined, { signal: settings.signal });
}

async function enter(visit: Visit, windows: Windows, window: Tab): Promise<void> {
  windows.use(window);
  await acrossNavigation(visit, () => visit.guard(windows.loadAgent()));
}

/** The agent opens a pop-up blank, and lets it load only once uiv listens to it. The flow then goes on in it. */
async function enterNewPopup(visit: Visit): Promise<void> {
  const { windows } = visit.settings;
  if (!windows) return;
  const waiting = await acrossNavigation(visit, () =>
    visit.inEveryFrame((frame) => ask(frame, 'hasNewPopup')),
  );
  // A form or a link opens one without the agent.
  const opened = windows.takeNew();
  if (!waiting?.includes(true) && opened.length === 0) return;
  await waitUntil(visit, () => opened.push(...windows.takeNew()) > 0);
  const loading = await acrossNavigation(visit, () =>
    visit.inEveryFrame((frame) => ask(frame, 'loadPopups')),
  );
  const popup = opened.at(-1);
  if (!popup) return;
  if (loading?.includes(true))
    await waitUntil(visit, () => popup.url().includes('://') || !windows.list().includes(popup));
  await enter(visit, windows, popup);
  await giveTime(visit, AFTER_CLOSING_MS);
}

/** Does a step, and then follows a pop-up that it opened, or lets the opener hear of one that closed. */
export async function followingPopups<T>(visit: Visit, step: () => Promise<T>): Promise<T> {
  const { windows } = visit.settings;
  const before = windows?.list() ?? [];
  const result = await step();
  if (before.some((window) => !windows?.list().includes(window))) await giveTime(visit, AFTER_CLOSING_MS);
  await enterNewPopup(visit);
  return result;
}

/** Tries the other windows, and stays in the first one where `look` finds something. */
export async function inOtherWindows<T>(
  visit: Visit,
  look: () => Promise<T | undefined>,
): Promise<T | undefined> {
  const { windows } = visit.settings;
  if (!windows) return undefined;
  const first = windows.inUse();
  await enterNewPopup(visit);
  for (const other of windows.list().filter((window) => window !== first)) {
    await enter(visit, windows, other);
    await giveTime(visit, AFTER_CLOSING_MS / 4);
    const found = await acrossNavigation(visit, look);
    if (found !== undefined) return found;
  }
  windows.use(first);
  return undefined;
}

/** Goes back to the flow's own tab, once a pop-up has had the time to finish. */
export async function leavePopups(visit: Visit): Promise<void> {
  const { windows } = visit.settings;
  const [own, ...popups] = windows?.list().toReversed() ?? [];
  if (!windows || !own || popups.length === 0) return;
  if (windows.inUse() !== own) await giveTime(visit, LAST_WORDS_MS);
  windows.use(own);
  await giveTime(visit, AFTER_CLOSING_MS);
}

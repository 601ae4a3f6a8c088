// Runs a page's later timers once it has been read, to see whether one of them breaks it.
import type { LookAhead } from '../../model/page/agent.js';
import { idle, native } from '../natives.js';
import { isBlank } from '../read/page-facts.js';
import { withoutNetwork } from './activity.js';
import { openChannels } from './channels.js';
import { extendSpan, freezeTimers, hasUnrunTimer, runNextTask } from './timers.js';

/** Up to the page's tenth second. Timers that log an idle user out are far longer. */
const AHEAD_MS = 7000;
const REAL_CAP_MS = 1000;

export const hasLaterTimers = (): boolean => hasUnrunTimer(AHEAD_MS);

export async function lookAhead(): Promise<LookAhead> {
  if (!hasLaterTimers()) return 'nothing';
  // The timer may be a time-out for what is still open.
  if (openChannels().length > 0) return 'unchecked';
  const [wasBlank, startedMs] = [isBlank(), native.now()];
  let reachedOut = false;
  const restore = withoutNetwork(() => (reachedOut = true));
  extendSpan(AHEAD_MS);
  freezeTimers(false);
  try {
    while (!reachedOut && native.now() - startedMs < REAL_CAP_MS && (await runNextTask()));
    await idle();
    return reachedOut ? 'unchecked' : !wasBlank && isBlank() ? 'blank' : 'ran';
  } finally {
    freezeTimers(true);
    extendSpan(-AHEAD_MS);
    restore();
  }
}

import type { AdvanceOptions } from '../../model/page/agent.js';
import { delay, idle, native, nextFrame } from '../natives.js';
import { allRoots, discoverShadowRoots, queryAll } from '../roots.js';
import { isBusy, requestCount } from './activity.js';
import { finishAnimations } from './animations.js';
import { livelyChannel } from './channels.js';
import { noteErrors } from './passing-errors.js';
import { channelAheadOfTimers, runNextTask } from './timers.js';

/** Control goes back to uiv this often, which keeps the caps. */
const ROUND_MS = 1000;
const BUSY_POLL_MS = 10;
const CHANNEL_POLL_MS = 50;

function loadLazyContent(): boolean {
  const lazy = queryAll<HTMLImageElement>('img[loading=lazy i], iframe[loading=lazy i]');
  for (const element of lazy) element.loading = 'eager';
  return lazy.length > 0;
}

/** Runs timers until one asks the network for something, whose answer the next may depend on. */
async function runTimers(mustStop: () => boolean): Promise<boolean> {
  const [requests, startedMs] = [requestCount(), native.now()];
  let ranAny = false;
  while (requestCount() === requests && !isBusy() && !mustStop() && native.now() - startedMs < ROUND_MS) {
    if (!(await runNextTask())) break;
    ranAny = true;
  }
  return ranAny;
}

/** One round of settling. True when the page had nothing left to do; a string names the channel that it listens to. */
export async function advance({ awaitLoad, channels }: AdvanceOptions): Promise<boolean | string> {
  const awaitedChannel = (): string | undefined =>
    channels === 'ignore'
      ? undefined
      : (channelAheadOfTimers() ?? (channels === 'silence' ? livelyChannel() : undefined));
  let mutated = false;
  let addedResource = false;
  const observer = new native.MutationObserver((records) => {
    mutated = true;
    addedResource ||= records.some(({ addedNodes }) =>
      [...addedNodes].some(({ nodeName }) => /^(SCRIPT|LINK)$/.test(nodeName)),
    );
  });
  discoverShadowRoots();
  for (const root of allRoots())
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  try {
    const loadedLazily = loadLazyContent();
    await nextFrame();
    await idle();
    if (isBusy() || (awaitLoad && document.readyState !== 'complete')) {
      await delay(BUSY_POLL_MS);
      return false;
    }
    if (loadedLazily) return false;
    noteErrors();
    const animated = finishAnimations();
    const channel = awaitedChannel();
    if (channel !== undefined) {
      await delay(CHANNEL_POLL_MS);
      return channel;
    }
    const ranTimers = await runTimers(() => addedResource || awaitedChannel() !== undefined);
    return !mutated && !animated && !ranTimers;
  } finally {
    observer.disconnect();
  }
}

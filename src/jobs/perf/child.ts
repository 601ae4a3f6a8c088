// The measuring process. It has a browser of its own, and takes one order at a time from the run that forked it.
import { rmSync } from 'node:fs';
import { launchColdBrowser } from '../../browser/chromium/cold-page.js';
import type { ColdBrowser } from '../../browser/cold-page.js';
import { firstThatStarts, type FoundBrowser } from '../../browser/find.js';
import { loadCold, warmUp } from '../../capture/perf/load.js';
import type { LoadOrder, LoadOutcome } from '../../capture/perf/order.js';
import { isMobile } from '../../model/index.js';
import { logDropped } from '../../util/debug.js';
import { messageOf } from '../../util/error.js';

const [found, headless, dir] = JSON.parse(process.argv[2] ?? '') as [FoundBrowser, boolean, string];
const browsers = new Map<boolean | undefined, Promise<ColdBrowser>>();

/** Whether there is a mouse is settled as a browser starts. */
function browserFor({ viewport, legacy }: LoadOrder): Promise<ColdBrowser> {
  const mouse = legacy ? undefined : !isMobile(viewport);
  const starting =
    browsers.get(mouse) ??
    firstThatStarts(found, { headless }, (one) => launchColdBrowser(one, headless, mouse)).then((browser) =>
      warmUp(browser).then(() => browser),
    );
  browsers.set(mouse, starting);
  return starting;
}

/** Puppeteer kills its browser as the process exits. */
function giveUp(error: unknown): void {
  process.send?.({ failure: messageOf(error), isLast: true }, () => process.exit(1));
}

// The run has ended, or was killed.
process.on('disconnect', () => {
  // Added last, so that Puppeteer has killed the browser by then.
  process.on('exit', () => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }));
  process.exit();
});
// A terminal signals the whole group, and the run decides what follows.
process.on('SIGINT', () => undefined);
process.on('SIGTERM', () => process.exit());
// Lighthouse leaves promises behind when its page is closed under it.
process.on('unhandledRejection', logDropped('measuring'));
process.on('uncaughtException', giveUp);
process.on('message', (order: LoadOrder) => {
  browserFor(order)
    .then((browser) => loadCold(browser, order))
    .then((outcome: LoadOutcome) => process.send?.(outcome))
    .catch(giveUp);
});
if (!process.connected) process.exit();

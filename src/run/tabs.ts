// Keeps tabs warm between visits, which halves a run, and starts the browser anew if it dies.
import { launchBrowser } from '../browser/launch.js';
import type { FoundBrowser } from '../browser/find.js';
import type { Browser, Tab, TabOptions } from '../browser/port.js';
import { endVisit } from '../capture/visit.js';
import { withDeadline } from '../model/deadline.js';
import { InfraError } from '../model/error.js';
import type { Lifetime } from '../model/lifetime.js';

/** A renderer grows with every page that it has shown. */
const VISITS_PER_TAB = 40;
const MOST_RESTARTS = 3;
const CLOSE_MS = 5000;
const OPEN_MS = 60_000;

export interface Lease {
  tab: Tab;
  /** Clears the tab for its next visit. */
  release(): Promise<void>;
  /** Closes a tab that misbehaved. */
  discard(): Promise<void>;
}

export interface Tabs {
  version: string;
  /** Tabs are shared only under one key, which stands for their options. */
  lease(key: string, options: TabOptions): Promise<Lease>;
}

export async function startTabs(found: FoundBrowser, headless: boolean, lifetime: Lifetime): Promise<Tabs> {
  let launching: Promise<Browser> | undefined;
  let idle = new Map<string, { tab: Tab; visits: number }[]>();
  let restarts = 0;
  lifetime.defer(async () => (await launching)?.close());
  launching = launchBrowser(found, { headless });

  async function liveBrowser(): Promise<Browser> {
    const asked = launching;
    const browser = await asked;
    lifetime.signal.throwIfAborted();
    if (browser?.isConnected()) return browser;
    if (asked === launching) {
      if (++restarts > MOST_RESTARTS) {
        throw new InfraError(
          'infra/browser',
          `The browser ended ${restarts} times during the run.`,
          'It may lack memory: try fewer `--workers`.',
        );
      }
      idle = new Map();
      launching = Promise.resolve(browser?.close())
        .catch(() => undefined)
        .then(() => launchBrowser(found, { headless }));
    }
    return liveBrowser();
  }

  async function lease(key: string, options: TabOptions): Promise<Lease> {
    const browser = await liveBrowser();
    const shelf = idle.get(key) ?? [];
    idle.set(key, shelf);
    let warm = shelf.pop();
    try {
      warm ??= {
        tab: await withDeadline(browser.openTab(options), OPEN_MS, 'the browser opened no tab'),
        visits: 0,
      };
    } catch (error) {
      if (browser.isConnected()) throw error;
      return lease(key, options);
    }
    const { tab, visits } = warm;
    const discard = (): Promise<void> =>
      withDeadline(tab.close(), CLOSE_MS, 'the tab would not close').catch(() => undefined);
    return {
      tab,
      discard,
      async release() {
        if (visits + 1 < VISITS_PER_TAB && (await endVisit(tab))) shelf.push({ tab, visits: visits + 1 });
        else await discard();
      },
    };
  }

  return { version: (await launching).version, lease };
}

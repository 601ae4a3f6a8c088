// Keeps tabs warm between visits, which halves a run, and starts the browser anew if it dies.
import pLimit from 'p-limit';
import { type Emulation, isMobile, type Scenario, variantLabel } from '../model/index.js';
import { untilAborted, withDeadline } from '../util/deadline.js';
import { allOrLog, logDropped } from '../util/debug.js';
import { InfraError } from '../util/error.js';
import type { Lifetime } from '../util/lifetime.js';
import { firstThatStarts, type FoundBrowser } from './find.js';
import { launchBrowser, type RemoteBrowser } from './launch.js';
import type { Browser, Tab, TabOptions } from './port.js';

/** A renderer grows with every page that it has shown. */
const VISITS_PER_TAB = 40;
const MAX_RESTARTS = 3;
/** Beyond two for each worker. Each user and device has tabs of its own, and each takes memory. */
const MAX_SPARE_TABS = 6;
const CLOSE_MS = 5000;
const OPEN_MS = 60_000;

/** `legacy` is what the engine had in baselines of format 1. */
type Pointer = 'mouse' | 'none' | 'legacy';

/** What a browser settles as it starts. */
interface Setup {
  pointer: Pointer;
  emulate: Emulation;
}

const keyOf = ({ pointer, emulate }: Setup): string => `${pointer} ${variantLabel(emulate)}`;

export interface Lease {
  tab: Tab;
  /** Clears the tab for its next visit. */
  release(): Promise<void>;
  /** Closes a tab that misbehaved. */
  discard(): Promise<void>;
  /** Whether the tab's browser has ended. */
  isLost(): boolean;
}

interface WarmTab {
  key: string;
  browser: Browser;
  tab: Tab;
  visits: number;
  /** The current lease's, since a replay counts the calls of one visit. */
  current: Pick<TabOptions, 'intercept'>;
}

const close = (tab: Tab): Promise<void> =>
  withDeadline(tab.close(), CLOSE_MS, 'the tab would not close').catch(logDropped('closing a tab'));

export interface TabPool extends Pick<Browser, 'version' | 'product' | 'playsDevices' | 'oneTabAtATime'> {
  /** Tabs are shared only under one key, which stands for their options. */
  lease(key: string, options: TabOptions, pointer?: Pointer): Promise<Lease>;
}

export async function startTabPool(
  found: FoundBrowser | RemoteBrowser,
  { headless, emulate, workers, viewports: [firstViewport] }: Scenario,
  lifetime: Lifetime,
  /** Leaves a tab's page. False where the tab must be closed instead. */
  endVisit: (tab: Tab) => Promise<boolean>,
): Promise<TabPool> {
  // Whether there is a mouse is settled as a browser starts, so each pointer has a browser of its own.
  const canChoose = !('connect' in found) && found.engine !== 'webkit';
  const firstPointer: Pointer = firstViewport && isMobile(firstViewport) ? 'none' : 'mouse';
  const browsers = new Map<string, Promise<Browser>>();
  /** The longest unused first. */
  let idle: WarmTab[] = [];
  let restarts = 0;
  lifetime.defer(async () => {
    await allOrLog(
      'closing a browser',
      [...browsers.values()].map(async (browser) => (await browser).close()),
    );
  });

  function launch(setup: Setup, after: Promise<unknown> = Promise.resolve()): Promise<Browser> {
    const mouse = setup.pointer === 'legacy' ? undefined : setup.pointer === 'mouse';
    const options = { headless, emulate: setup.emulate, mouse, signal: lifetime.signal };
    const launching = after.then(() =>
      'connect' in found
        ? launchBrowser(found, options)
        : firstThatStarts(found, options, (browser) => launchBrowser(browser, options)),
    );
    browsers.set(keyOf(setup), launching);
    return launching;
  }

  async function liveBrowser(setup: Setup): Promise<Browser> {
    lifetime.signal.throwIfAborted();
    const asked = browsers.get(keyOf(setup)) ?? launch(setup);
    const browser = await asked;
    lifetime.signal.throwIfAborted();
    if (browser.isConnected()) return browser;
    if (asked === browsers.get(keyOf(setup))) {
      if (++restarts > MAX_RESTARTS) {
        throw new InfraError(
          'infra/browser',
          `The browser ended ${restarts} times during the run.`,
          'It may lack memory: try fewer `--workers`.',
        );
      }
      idle = idle.filter((one) => one.browser !== browser);
      await launch(setup, browser.close().catch(logDropped('closing a lost browser')));
    }
    return liveBrowser(setup);
  }

  async function lease(key: string, options: TabOptions, pointer = firstPointer): Promise<Lease> {
    const { colorScheme = emulate.colorScheme, locale = emulate.locale } = options.emulate;
    const browser = await liveBrowser({
      pointer: canChoose ? pointer : firstPointer,
      // Firefox takes its colour scheme and its languages only as it starts.
      emulate: canChoose && found.engine === 'firefox' ? { ...emulate, colorScheme, locale } : emulate,
    });
    const at = idle.findLastIndex((one) => one.key === key && one.browser === browser);
    let [warm] = at < 0 ? [] : idle.splice(at, 1);
    if (browser.oneTabAtATime) await Promise.all(idle.splice(0).map((other) => close(other.tab)));
    const current = warm?.current ?? {};
    current.intercept = options.intercept;
    const intercept: TabOptions['intercept'] =
      options.intercept && ((request) => current.intercept?.(request) ?? 'continue');
    try {
      warm ??= {
        current,
        key,
        browser,
        tab: await withDeadline(
          browser.openTab({ ...options, intercept }),
          OPEN_MS,
          'the browser opened no tab',
        ),
        visits: 0,
      };
    } catch (error) {
      if (browser.isConnected()) throw error;
      return lease(key, options, pointer);
    }
    const { tab, visits } = warm;
    return {
      tab,
      discard: () => close(tab),
      isLost: () => !browser.isConnected(),
      async release() {
        if (visits + 1 >= VISITS_PER_TAB || !(await endVisit(tab)) || !browser.isConnected())
          return close(tab);
        const stale =
          idle.push({ key, browser, tab, current, visits: visits + 1 }) > 2 * workers + MAX_SPARE_TABS &&
          idle.shift();
        if (stale) await close(stale.tab);
      },
    };
  }

  const oneAtATime = pLimit(1);
  /** The turn lasts until the tab is given back. */
  function leaseInTurn(key: string, options: TabOptions): Promise<Lease> {
    const leasing = new Promise<Lease>((resolve, reject) => {
      oneAtATime(async () => {
        const own = await lease(key, options);
        await new Promise<void>((endTurn) =>
          resolve({
            ...own,
            release: () => own.release().finally(endTurn),
            discard: () => own.discard().finally(endTurn),
          }),
        );
      }).catch(reject);
    });
    return untilAborted(leasing, lifetime.signal);
  }

  const { version, product, playsDevices, oneTabAtATime } = await launch({ pointer: firstPointer, emulate });
  return { version, product, playsDevices, oneTabAtATime, lease: oneTabAtATime ? leaseInTurn : lease };
}

import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import puppeteer, { type Browser as PuppeteerBrowser, type LaunchOptions } from 'puppeteer-core';
import { untilAborted, withDeadline } from '../../util/deadline.js';
import { allOrLog, logDropped } from '../../util/debug.js';
import { InfraError, messageOf } from '../../util/error.js';
import { tieToUiv } from '../child.js';
import type { FoundBrowser } from '../find.js';
import type { Browser, Tab } from '../port.js';
import { type Drawing, openChromiumTab } from './tab.js';

const START_MS = 60_000;
const CLOSE_MS = 3000;

export const FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-first-run',
  '--disable-quic',
  // Frames share their page's process, so that one session hears them all.
  '--disable-site-isolation-trials',
  // With RenderDocument, every navigation builds a new frame and compositor, which is a quarter of a visit's work.
  '--disable-features=BackForwardCache,RenderDocument',
  // The same page must give the same pixels, in whichever order its parts were drawn.
  '--disable-partial-raster',
  '--disable-checker-imaging',
  '--disable-lcd-text',
  '--disable-gpu',
];

/** Each process less saves copying every picture and reply once. A full browser's GPU code is too frail for it. */
const SHELL_FLAGS = ['--in-process-gpu', '--enable-features=NetworkServiceInProcess2'];

/**
 * Optimised code ends with its document, so V8's usual haste to make it is wasted on a visit. And the other tabs leave no
 * core free for helping with garbage.
 */
const V8_FLAGS =
  '--js-flags=--invocation-count-for-maglev=5000 --invocation-count-for-turbofan=30000 --single-threaded-gc';

/** A script that is compiled as it arrives is compiled on every visit. Otherwise a warm tab takes it from V8's cache. */
const CACHED_SCRIPTS = '--disable-features=ScriptStreaming';

/** Animated images stay at their first frame, whatever their URL or format. */
const STILL_IMAGES = 'imageAnimationPolicy=2';
const MOUSE = 'primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4';
const NO_MOUSE = 'primaryHoverType=1,availableHoverTypes=1,primaryPointerType=1,availablePointerTypes=1';

/** Lets a screenshot reach below the viewport. Chromium's own way lays the page out twice more, once at 1x1. */
const WHOLE_PAGE = 'mainFrameClipsContent=false';

interface BlinkOptions {
  mouse?: boolean;
  paintsWholePage?: boolean;
}

/** They hold for the whole browser, and only the last such flag counts. */
export const blinkSettings = ({ mouse, paintsWholePage }: BlinkOptions = {}): string =>
  `--blink-settings=${[STILL_IMAGES, mouse !== undefined && (mouse ? MOUSE : NO_MOUSE), paintsWholePage && WHOLE_PAGE].filter(Boolean).join()}`;

export async function launch(
  found: FoundBrowser,
  headless: boolean,
  {
    mouse,
    paintsWholePage,
    args = [],
    ...own
  }: Pick<LaunchOptions, 'userDataDir' | 'signal' | 'args'> & BlinkOptions = {},
): Promise<PuppeteerBrowser> {
  const options: LaunchOptions = {
    ...own,
    executablePath: found.executablePath,
    headless: found.headlessShell ? 'shell' : headless,
    // Chromium refuses to run its sandbox as root.
    args: [
      ...FLAGS,
      ...args,
      blinkSettings({ mouse, paintsWholePage }),
      ...(found.headlessShell ? SHELL_FLAGS : []),
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ],
    defaultViewport: null,
    waitForInitialPage: false,
    issuesEnabled: false,
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
    protocolTimeout: 0,
  };
  try {
    // Over a pipe the browser ends by itself if uiv is killed. Only over a port does a failure come with its words.
    const starting = puppeteer.launch({ ...options, pipe: true }).catch((error: unknown) => {
      logDropped('starting Chromium over a pipe')(error);
      own.signal?.throwIfAborted();
      return puppeteer.launch(options);
    });
    const browser = await withDeadline(starting, START_MS, 'It did not answer within a minute.');
    // A browser that dies with calls unread resets its pipe, possibly after Puppeteer has stopped listening there.
    for (const pipe of browser.process()?.stdio ?? [])
      pipe?.on('error', logDropped('using a pipe of Chromium'));
    return browser;
  } catch (error) {
    const message = `Chromium at ${found.executablePath} did not start.`;
    throw new InfraError(
      'infra/browser',
      message,
      'Run `uiv doctor` to see what it lacks.',
      messageOf(error),
    );
  }
}

async function drive(
  browser: PuppeteerBrowser,
  drawing: Drawing,
  close: () => Promise<void>,
): Promise<Browser> {
  return {
    engine: 'chromium',
    version: (await browser.version()).replace(/^.*\//, ''),
    product: 'Chromium',
    playsDevices: 'with its pixel ratio, user agent and touch',
    isConnected: () => browser.connected,
    openTab: (options) => openChromiumTab(browser, options, drawing),
    close,
  };
}

/** The profile is uiv's own, since Puppeteer leaves its one behind unless the browser is closed in good order. */
export async function launchChromium(
  found: FoundBrowser,
  headless: boolean,
  signal?: AbortSignal,
  mouse?: boolean,
): Promise<Browser> {
  const userDataDir = await mkdtemp(join(tmpdir(), 'uiv-chromium-'));
  const removeProfile = (): Promise<void> =>
    rm(userDataDir, { recursive: true, force: true, maxRetries: 5 }).catch(logDropped('removing a profile'));
  // Puppeteer kills the browser on this signal.
  const kill = new AbortController();
  const isUnwatched = found.headlessShell === true;
  // Format 1 has a browser with no choice of pointer, and keeps its own conditions.
  const paintsWholePage = isUnwatched && mouse !== undefined;
  try {
    const starting = launch(found, headless, {
      userDataDir,
      signal: kill.signal,
      mouse,
      paintsWholePage,
      args: [V8_FLAGS, CACHED_SCRIPTS],
    });
    const browser = await (signal ? untilAborted(starting, signal) : starting);
    const untie = tieToUiv(browser.process()?.pid, 'KILL', userDataDir);
    browser.process()?.once('exit', () => void untie());
    return await drive(browser, { isUnwatched, paintsWholePage }, async () => {
      // The shell leaves nothing outside its profile, and would take a third of a second to end in good order.
      const deadline = setTimeout(() => kill.abort(), isUnwatched ? 0 : CLOSE_MS);
      await browser.close().catch(logDropped('closing Chromium'));
      clearTimeout(deadline);
      await untie();
      await removeProfile();
    });
  } catch (error) {
    kill.abort();
    await removeProfile();
    throw error;
  }
}

/** Another's browser is left running, with the tabs that it had. */
export async function attachChromium(socketUrl: string, afterwards?: () => Promise<void>): Promise<Browser> {
  const browser = await puppeteer.connect({
    browserWSEndpoint: socketUrl,
    defaultViewport: null,
    protocolTimeout: 0,
  });
  const tabs: Tab[] = [];
  const driven = await drive(browser, {}, async () => {
    await withDeadline(
      allOrLog(
        'closing a tab',
        tabs.map((tab) => tab.close()),
      ),
      CLOSE_MS,
      'late',
    ).catch(logDropped('closing tabs'));
    await browser.disconnect();
    await afterwards?.();
  });
  return {
    ...driven,
    async openTab(options) {
      const tab = await driven.openTab(options);
      tabs.push(tab);
      return tab;
    },
  };
}

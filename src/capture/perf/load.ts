// One cold load, by uiv or by Lighthouse.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ColdBrowser, ColdPage, ColdPageOptions, Transfer } from '../../browser/cold-page.js';
import { type Interaction, PROBE, type Probe, type Sample } from '../../model/index.js';
import { formatDuration } from '../../text/text.js';
import { withoutApp } from '../../url/url.js';
import { DeadlineError, withDeadline } from '../../util/deadline.js';
import { debugLog, logDropped } from '../../util/debug.js';
import { firstLineOf, messageOf } from '../../util/error.js';
import { packageFile } from '../../util/package-file.js';
import { interceptorFor } from '../interception.js';
import { inPlainWords } from '../navigate.js';
import { withSessionHeaders } from '../session.js';
import { audit } from './lighthouse.js';
import type { LoadOrder, LoadOutcome } from './order.js';
import { awaitedOf, callOf, shortUrl, weigh } from './resources.js';

/** Beyond `navigationMs`: the longest wait for a page to settle, and its clicks. */
const READING_MS = 15_000;

let probeScript: string | undefined;

function optionsOf({ viewport, emulate, insecure, network, appUrl, session }: LoadOrder): ColdPageOptions {
  probeScript ??= readFileSync(packageFile('dist/in-page/probe.js'), 'utf8');
  const seeding = session
    ? `window.${PROBE}?.seedWebStorage(...${JSON.stringify([new URL(appUrl).origin, session.storage])})`
    : '';
  return {
    viewport,
    emulate,
    insecure,
    cookies: session?.cookies ?? [],
    preload: `${probeScript};${seeding}`,
    intercept: withSessionHeaders(interceptorFor(network, appUrl), appUrl, session),
  };
}

function whyLate(page: ColdPage): string {
  const [open] = openTransfers(page);
  if (!open) return 'a script was still looping';
  return open.isTopDocument ? 'the server had not sent the whole page' : `${open.url} had not arrived`;
}

async function plainLoad(page: ColdPage, order: LoadOrder): Promise<LoadOutcome> {
  const { url, navigationMs } = order;
  try {
    await withDeadline(
      page.goto(url).then(() => untilLoaded(page)),
      navigationMs,
      'late',
    );
  } catch (error) {
    throw error instanceof DeadlineError
      ? new Error(`after ${formatDuration(navigationMs)}, ${whyLate(page)}`)
      : inPlainWords(error);
  }
  const hung = 'the page stopped responding; a script may be looping';
  return { sample: await withDeadline(observe(page, order), navigationMs + READING_MS, hung) };
}

async function lighthouseLoad(page: ColdPage, order: LoadOrder): Promise<LoadOutcome> {
  const audited = await audit(page, order);
  const sample = await withDeadline(observe(page, order), READING_MS, 'late').catch(
    logDropped('reading a late page'),
  );
  return { audited, sample: sample && { ...sample, byLighthouse: true } };
}

/** It rejects only where the browser itself has failed. */
export async function loadCold(browser: ColdBrowser, order: LoadOrder): Promise<LoadOutcome> {
  const page = await browser.openPage(optionsOf(order));
  try {
    return await Promise.race([(order.byLighthouse ? lighthouseLoad : plainLoad)(page, order), page.crashed]);
  } catch (error) {
    return { failure: withoutApp(order.appUrl, firstLineOf(error)) };
  } finally {
    await page.close();
  }
}

/** A browser's first page pays for fonts and for the compositor's start, which is no app's doing. */
export async function warmUp(browser: ColdBrowser): Promise<void> {
  const viewport = { width: 800, height: 600 };
  const page = await browser.openPage({ viewport, emulate: {}, insecure: false, cookies: [], preload: '' });
  await page.goto('data:text/html,<h1>uiv</h1><button>uiv</button>');
  await page.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
  await page.close();
}

// Reads a page that is loading: waits until it has settled, takes its numbers, and clicks it.

const debug = debugLog('perf');

const POLL_MS = 100;
/** Time for a page to draw what it has fetched. */
const AFTER_REQUEST_MS = 300;
/** After the load event. */
const MAX_WAIT_MS = 10_000;

/** Calls that outlasted a whole wait, such as a long poll. Later loads do not wait for them. */
const neverAnswered = new Set<string>();

const ask = <Method extends keyof Probe>(
  page: ColdPage,
  method: Method,
  ...args: Parameters<Probe[Method]>
): Promise<Awaited<ReturnType<Probe[Method]>>> =>
  page.evaluate(`${PROBE}.${method}(...${JSON.stringify(args)})`) as Promise<
    Awaited<ReturnType<Probe[Method]>>
  >;

const openTransfers = ({ transfers }: ColdPage): Transfer[] => {
  // A document that was left tells no more of its requests.
  const current = transfers.slice(
    Math.max(
      0,
      transfers.findLastIndex(({ isTopDocument }) => isTopDocument),
    ),
  );
  return awaitedOf(current).filter(
    (transfer) => transfer.durationMs === undefined && !neverAnswered.has(callOf(transfer)),
  );
};

function isNetworkQuiet(page: ColdPage): boolean {
  const isOld = ({ startedAtMs, durationMs = 0 }: Transfer): boolean =>
    startedAtMs + durationMs + AFTER_REQUEST_MS < Date.now();
  return openTransfers(page).length === 0 && awaitedOf(page.transfers).every(isOld);
}

/** A page may replace itself with another at any moment. */
function falseIfReplaced(error: unknown): false {
  if (/context was destroyed|Cannot find context|navigated/i.test(messageOf(error))) return false;
  throw error;
}

async function untilLoaded(page: ColdPage): Promise<void> {
  while (!(await page.evaluate('document.readyState === "complete"').catch(falseIfReplaced)))
    await sleep(POLL_MS);
}

async function untilQuiet(page: ColdPage, waitFor: string | undefined): Promise<void> {
  const untilMs = performance.now() + MAX_WAIT_MS;
  while (performance.now() < untilMs) {
    const isQuiet =
      isNetworkQuiet(page) && (await ask(page, 'isQuiet', waitFor ?? '').catch(falseIfReplaced));
    if (isQuiet && isNetworkQuiet(page)) return debug('the page and its requests are quiet');
    await sleep(POLL_MS);
  }
  debug(`still busy at the cap; open: ${openTransfers(page).map(callOf).join(', ') || 'no request'}`);
  for (const transfer of openTransfers(page))
    if (Date.now() - transfer.startedAtMs > MAX_WAIT_MS / 2) neverAnswered.add(callOf(transfer));
  await untilLoaded(page);
}

async function slowestClick(page: ColdPage): Promise<Interaction | undefined> {
  const controls = await ask(page, 'disarm');
  if (controls > 0) await page.cutOff();
  let slowest: Interaction | undefined;
  try {
    for (let index = 0; index < controls; index++) {
      const point = await ask(page, 'aim', index);
      if (!point) continue;
      await page.click(point);
      slowest = await ask(page, 'slowestClick');
    }
  } catch (error) {
    // A click that leaves the page, as `history.back()` does, ends the clicking.
    if (!messageOf(error).includes(PROBE)) falseIfReplaced(error);
  }
  return slowest;
}

async function observe(page: ColdPage, { appUrl, waitFor, expectedStatus }: LoadOrder): Promise<Sample> {
  await untilQuiet(page, waitFor);
  const quietAtMs = Date.now();
  const { status = 0 } = page.transfers.findLast(({ isTopDocument }) => isTopDocument) ?? {};
  if (status >= 400 && status !== expectedStatus) throw new Error(`the server answered ${status}`);
  const { startedAtMs, values, largestPaint, ...seen } = await ask(page, 'read');
  if (values.fcp === undefined) throw new Error('the page painted nothing');
  const weight = weigh(page.transfers, appUrl, startedAtMs);
  const click = await slowestClick(page);
  return {
    ...seen,
    settlingMs: Math.round(quietAtMs - startedAtMs - seen.phases.total),
    resources: weight.resources,
    values: { ...values, ...weight.values, inp: click?.durationMs },
    largestPaint: largestPaint && {
      ...largestPaint,
      url: largestPaint.url && shortUrl(appUrl, largestPaint.url),
    },
    interaction: click && { ...click, script: click.script && shortUrl(appUrl, click.script) },
  };
}

// Reads a page that is loading: waits until it has settled, takes its numbers, and clicks it.
import { setTimeout as sleep } from 'node:timers/promises';
import type { ColdPage, Transfer } from '../../browser/cold-page.js';
import { type Interaction, PROBE, type Probe, type Sample } from '../../model/index.js';
import { debugLog } from '../../util/debug.js';
import { messageOf } from '../../util/error.js';
import type { LoadOrder } from './order.js';
import { awaitedOf, callOf, shortUrl, weigh } from './resources.js';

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

export const openTransfers = ({ transfers }: ColdPage): Transfer[] => {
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

export async function untilLoaded(page: ColdPage): Promise<void> {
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

export async function observe(
  page: ColdPage,
  { appUrl, waitFor, expectedStatus }: LoadOrder,
): Promise<Sample> {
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

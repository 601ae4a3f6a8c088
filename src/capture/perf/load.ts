// One cold load, by uiv or by Lighthouse.
import { readFileSync } from 'node:fs';
import type { ColdBrowser, ColdPage, ColdPageOptions } from '../../browser/cold-page.js';
import { PROBE } from '../../model/index.js';
import { formatDuration } from '../../text/text.js';
import { withoutApp } from '../../url/url.js';
import { DeadlineError, withDeadline } from '../../util/deadline.js';
import { logDropped } from '../../util/debug.js';
import { messageOf } from '../../util/error.js';
import { packageFile } from '../../util/package-file.js';
import { interceptorFor } from '../interception.js';
import { inPlainWords } from '../navigate.js';
import { withSessionHeaders } from '../session.js';
import { audit } from './lighthouse.js';
import { observe, openTransfers, untilLoaded } from './observe.js';
import type { LoadOrder, LoadOutcome } from './order.js';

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
    return { failure: withoutApp(order.appUrl, messageOf(error).split('\n')[0] ?? '') };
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

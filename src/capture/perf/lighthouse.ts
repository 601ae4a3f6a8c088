// Runs Lighthouse's performance category on a page that uiv has prepared, and reads its result.
import type { Flags, Result } from 'lighthouse';
import type { ColdPage } from '../../browser/cold-page.js';
import { isMobile, type LighthouseResult, type Saving } from '../../model/index.js';
import type { Audited, LoadOrder } from './order.js';
import { shortUrl } from './resources.js';

const MAX_URLS = 3;
/** Lighthouse pauses so long after the load event, and then as long again for the processor to be idle. */
const PAUSE_MS = 1000;

/** Lighthouse reports errors to its makers only from its own command line, never as a library. */
async function flagsFor({
  viewport,
  navigationMs,
  expectedStatus,
  settlingMs = Infinity,
}: LoadOrder): Promise<Flags> {
  const { throttling } = await import('lighthouse/core/config/constants.js');
  const mobile = isMobile(viewport);
  return {
    onlyCategories: ['performance'],
    // It would leave the page and come back, and is no part of the score.
    skipAudits: ['bf-cache'],
    disableFullPageScreenshot: true,
    logLevel: 'silent',
    formFactor: mobile ? 'mobile' : 'desktop',
    throttling: mobile ? throttling.mobileSlow4G : throttling.desktopDense4G,
    // The page has its size, its language and its user already, and is as cold as can be.
    screenEmulation: { ...viewport, mobile, deviceScaleFactor: 1, disabled: true },
    emulatedUserAgent: false,
    disableStorageReset: true,
    skipAboutBlank: true,
    // The second wait would record nothing of a page that has settled within the first.
    ...(settlingMs < PAUSE_MS && { cpuQuietThresholdMs: 0 }),
    maxWaitForFcp: navigationMs,
    maxWaitForLoad: navigationMs,
    ignoreStatusCode: expectedStatus !== undefined,
  };
}

const rounded = (value: unknown, digits = 0): number | undefined =>
  typeof value === 'number' ? Number(value.toFixed(digits)) : undefined;

function savingsOf({ audits }: Result, appUrl: string): Saving[] {
  return Object.values(audits)
    .flatMap(({ id, title, score, details, metricSavings }): Saving | [] => {
      if (details?.type !== 'opportunity' || score === null || score === 1) return [];
      const ms = rounded(Math.max(details.overallSavingsMs ?? 0, metricSavings?.LCP ?? 0)) || undefined;
      const bytes = rounded(details.overallSavingsBytes) || undefined;
      const urls = details.items.flatMap(({ url }) => (url?.startsWith('http') ? shortUrl(appUrl, url) : []));
      return ms || bytes ? { audit: id, title, ms, bytes, urls: [...new Set(urls)].slice(0, MAX_URLS) } : [];
    })
    .sort((a, b) => (b.ms ?? 0) - (a.ms ?? 0) || (b.bytes ?? 0) - (a.bytes ?? 0));
}

/** Throws where Lighthouse has no score to give. It does not throw by itself. */
function readResult(lhr: Result, appUrl: string): LighthouseResult {
  const { audits, runtimeError, categories } = lhr;
  if (runtimeError) throw new Error(`${runtimeError.message} (${runtimeError.code})`);
  const share = categories['performance']?.score;
  if (typeof share !== 'number') {
    const fault = categories['performance']?.auditRefs
      .map(({ id }) => audits[id])
      .find((audit) => audit?.errorMessage);
    throw new Error(`it gave no score${fault ? ` (${fault.title}: ${fault.errorMessage})` : ''}`);
  }
  const { details } = audits['metrics'] ?? {};
  const [seen = {}] = details?.type === 'debugdata' ? (details['items'] as Record<string, unknown>[]) : [];
  const score = Math.round(share * 100);
  return {
    version: lhr.lighthouseVersion,
    formFactor: lhr.configSettings.formFactor,
    score,
    scores: [score],
    simulated: {
      fcp: rounded(seen['firstContentfulPaint']),
      lcp: rounded(seen['largestContentfulPaint']),
      tbt: rounded(seen['totalBlockingTime']),
      cls: rounded(seen['cumulativeLayoutShift'], 4),
      speedIndex: rounded(seen['speedIndex']),
    },
    observed: {
      fcp: rounded(seen['observedFirstContentfulPaint']),
      lcp: rounded(seen['observedLargestContentfulPaint']),
      cls: rounded(seen['observedCumulativeLayoutShift'], 4),
      load: rounded(seen['observedLoad']),
    },
    savings: savingsOf(lhr, appUrl),
  };
}

export async function audit(page: ColdPage, order: LoadOrder): Promise<Audited> {
  const run = await page.audit(order.url, await flagsFor(order));
  if (!run) throw new Error('it gave no result');
  const result = readResult(run.lhr, order.appUrl);
  // It scores whatever it had when its time ran out.
  const late = run.lhr.runWarnings.find((warning) => warning.includes('too slowly'));
  if (late && result.observed.load === undefined) throw new Error(late);
  return { result, json: JSON.stringify(run.lhr), trace: JSON.stringify(run.artifacts.Trace) };
}

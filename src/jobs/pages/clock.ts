// A page is shown at its baseline's time, so that the dates which it draws are the same. But it may then refuse what its
// server dates today.
import type { PageSettings } from '../../capture/visit-page.js';
import type { CheckContext } from '../../checks/check.js';
import { loadFailure } from '../../checks/load/load-failure.js';
import { clockNoise } from '../../compare/noise/clock-noise.js';
import { annotate, type Capture } from '../../model/index.js';
import type { PageContext } from '../context.js';
import { comparePair, unconfirmedFindings } from '../pipeline/check-page.js';
import { clockStart, closedPage, type OpenPage, type OpenPair } from '../pipeline/open.js';

type OpenAt = (clockMs: number, changes?: Partial<PageSettings>) => Promise<OpenPage>;

const withoutPicture = (capture: Capture): Capture => annotate(capture, { parts: { screenshot: undefined } });

/** Where the page differs from its baseline, and differs less at the true time, it is taken at that, and its dates are noise. */
export async function atBetterClock(
  run: PageContext,
  page: OpenPage,
  approved: Capture,
  context: CheckContext,
  open: OpenAt,
): Promise<OpenPair> {
  async function countFindings(target: Capture, reference: Capture): Promise<number> {
    if (loadFailure(target, context.route)) return Infinity;
    const pair = { target: withoutPicture(target), reference: withoutPicture(reference) };
    return unconfirmedFindings(run, pair, await comparePair(run, pair, context), context).length;
  }
  const withNoise = (today: Capture): Capture =>
    annotate(approved, { noise: clockNoise(approved, page.capture, today) });

  const asApproved = { target: page, reference: closedPage(approved) };
  const before = run.scenario.emulate.clockMs === undefined ? await countFindings(page.capture, approved) : 0;
  if (before === 0) return asApproved;

  const probe = await open(clockStart(run.scenario), { parts: new Set(['forms', 'state'] as const) });
  await probe.close();
  if ((await countFindings(probe.capture, withNoise(probe.capture))) >= before) return asApproved;

  await page.close();
  const today = await open(clockStart(run.scenario));
  return { target: today, reference: closedPage(withNoise(today.capture)) };
}

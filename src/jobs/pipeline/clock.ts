// Where a page's clock starts.
import type { PageSettings } from '../../capture/visit-page.js';
import type { CheckContext } from '../../checks/check.js';
import { loadFailure } from '../../checks/load/load-failure.js';
import { clockNoise } from '../../compare/noise/clock-noise.js';
import type { Capture } from '../../model/page/capture.js';
import type { Scenario, Side } from '../../model/scenario/scenario.js';
import { unconfirmedFindings } from './recheck.js';
import type { RunContext } from '../context.js';
import type { OpenPage } from './open.js';

/** On a whole second, so that two pages which show it rarely fall on either side of one. */
export const clockStart = ({ emulate }: Scenario, approved?: Capture): number =>
  emulate.clockMs ?? approved?.clockMs ?? Math.ceil(Date.now() / 1000) * 1000;

const withoutPicture = (capture: Capture): Capture => ({
  ...capture,
  parts: { ...capture.parts, screenshot: undefined },
});

/**
 * A page that is shown at its baseline's time may refuse what its server dates today. Where it differs from the
 * baseline, and differs less at the true time, it is taken at the true time, and the dates that it draws are noise.
 */
export async function atBetterClock(
  run: RunContext,
  page: OpenPage,
  approved: Capture,
  context: CheckContext,
  open: (side: Side, changes: Partial<PageSettings>, clockMs: number) => Promise<OpenPage>,
): Promise<OpenPage> {
  if (run.scenario.emulate.clockMs !== undefined) return page;
  const past = page.capture;
  const countDoubts = async (target: Capture, reference: Capture): Promise<number> =>
    loadFailure(target, context.route)
      ? Infinity
      : (
          await unconfirmedFindings(
            run,
            { target: withoutPicture(target), reference: withoutPicture(reference) },
            context,
          )
        ).length;
  const before = await countDoubts(past, approved);
  if (before === 0) return page;

  const probe = await open(
    'target',
    { parts: new Set(['forms', 'state'] as const) },
    clockStart(run.scenario),
  );
  await probe.close();
  const noise = clockNoise(approved, past, probe.capture);
  if ((await countDoubts(probe.capture, { ...approved, noise })) >= before) return page;

  await page.close();
  const today = await open('target', {}, clockStart(run.scenario));
  approved.noise = clockNoise(approved, past, today.capture);
  return today;
}

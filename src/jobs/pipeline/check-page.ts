// One page, from its visits on both apps to its judgement.
import type { PageSettings } from '../../capture/visit-page.js';
import type { CheckContext } from '../../checks/check.js';
import { enabledChecks, partsNeeded } from '../../checks/index.js';
import { checkContext } from '../../judge/context.js';
import type { JudgedPage } from '../../judge/page.js';
import type { Pair } from '../../model/page/comparison.js';
import { pathOn, type Side } from '../../model/scenario/scenario.js';
import { routeUrl } from '../../url/url.js';
import { fileNameOf } from '../../store/file-name.js';
import { approvedCapture } from '../../reference/baseline.js';
import { atBetterClock, clockStart } from './clock.js';
import { completeCaptures, type LivePage } from './explain.js';
import { confirm } from './recheck.js';
import type { RunContext } from '../context.js';
import { judgeCaptures } from '../../run/judge-captures.js';
import { appOf, hasOneTab, openBeside, type OpenPage } from './open.js';
import type { PageJob } from '../pages/plan.js';

function pageSettings(
  run: RunContext,
  { place, route }: PageJob,
  side: Side,
  { settings }: CheckContext,
): PageSettings {
  const path = `screenshots/${side}/${fileNameOf(place)}.png`;
  return {
    side,
    place,
    url: routeUrl(appOf(run, side).info.url, pathOn(side, route)),
    waitFor: route.waitFor,
    visible: route.expect?.visible ?? [],
    visual: settings.visual,
    parts: partsNeeded(enabledChecks(settings.enabled)),
    saveScreenshot: (png) => run.folder.write(path, png).then(() => path),
  };
}

/**
 * `screen` sees the captures first, and may add to them. A pair that it turns down is neither stored nor judged.
 * `beforeClose` has each page last, and may change it.
 */
export async function checkPage(
  run: RunContext,
  job: PageJob,
  screen: (pair: Pair, pages: LivePage[]) => Promise<boolean>,
  beforeClose?: (page: LivePage) => Promise<void>,
): Promise<JudgedPage | undefined> {
  const { scenario } = run;
  const context = checkContext(scenario, run.secrets.inData(job.route), job.viewport);
  const approved = await approvedCapture(run, job.place);
  const visitOptions = {
    viewport: job.viewport,
    clockMs: clockStart(scenario, approved),
    secondVisit: false,
  };
  const staysOpen = !hasOneTab(run, job.place);
  const open = (
    side: Side,
    changes?: Partial<PageSettings>,
    clockMs = visitOptions.clockMs,
  ): Promise<OpenPage> =>
    openBeside(
      run,
      { ...pageSettings(run, job, side, context), ...changes },
      { ...visitOptions, clockMs },
      async (page) => {
        await completeCaptures(run, { target: page }, context);
        await beforeClose?.(page);
      },
    );
  const [first, source] = await Promise.all([open('target'), run.apps.source && open('source')]);
  const target = approved ? await atBetterClock(run, first, approved, context, open) : first;
  const pair = { target: target.capture, reference: source?.capture ?? approved };
  const isWanted = await screen(pair, source ? [source, target] : [target]);
  if (isWanted && staysOpen) await completeCaptures(run, { target, source, approved }, context);
  if (staysOpen) await Promise.all([beforeClose?.(target), source && beforeClose?.(source)]);
  await Promise.all([target.close(), source?.close()]);

  if (!isWanted) return undefined;
  // What was being read as the browser ended is missing.
  if (target.isLost() || source?.isLost()) return checkPage(run, job, screen, beforeClose);

  await confirm(run, pair, context, (side, changes, laterMs) =>
    openBeside(
      run,
      { ...pageSettings(run, job, side, context), ...changes },
      { ...visitOptions, clockMs: target.capture.clockMs + laterMs, secondVisit: true },
    ),
  );
  return judgeCaptures(run, pair, context);
}

// One page, from its visits on both apps to its judgement.
import { auditPage } from '../capture/read-page.js';
import type { PageSettings } from '../capture/visit-page.js';
import type { CheckContext } from '../checks/check.js';
import { enabledChecks, partsNeeded } from '../checks/index.js';
import { loadFailure } from '../checks/load-failure.js';
import { checkContext } from '../judge/context.js';
import { isComparable, type JudgedPage, judgePage } from '../judge/page.js';
import { type Capture, valueOf } from '../model/capture.js';
import type { Pair } from '../model/comparison.js';
import type { Side } from '../model/scenario.js';
import { routeUrl } from '../model/url.js';
import { fileNameOf } from '../store/file-name.js';
import { comparePair } from './compare-pair.js';
import type { RunContext } from './context.js';
import { appOf, type OpenPage, openPage } from './open-page.js';
import type { PageJob } from './plan.js';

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
    url: routeUrl(
      appOf(run, side).info.url,
      side === 'source' ? (route.sourcePath ?? route.path) : route.path,
    ),
    waitFor: route.waitFor,
    visible: route.expect?.visible ?? [],
    visual: settings.visual,
    parts: partsNeeded(enabledChecks(settings.enabled)),
    saveScreenshot: (png) => run.folder.write(path, png).then(() => path),
  };
}

/** Equal markup, styles and pixels leave axe nothing to tell apart. */
function areEqual(a: Capture, b: Capture): boolean {
  const markupHash = valueOf(a.parts.page)?.markupHash;
  return (
    markupHash !== undefined &&
    markupHash === valueOf(b.parts.page)?.markupHash &&
    valueOf(a.parts.screenshot)?.hash === valueOf(b.parts.screenshot)?.hash &&
    JSON.stringify(a.parts.outline) === JSON.stringify(b.parts.outline)
  );
}

export async function auditBoth(
  target: OpenPage,
  source: OpenPage | undefined,
  { route, settings }: CheckContext,
): Promise<void> {
  if (!settings.enabled.includes('a11y') || loadFailure(target.capture, route)) return;
  target.capture.parts.axe = await auditPage(target.visit, settings.a11y);
  if (!source || loadFailure(source.capture, route)) return;
  source.capture.parts.axe = areEqual(source.capture, target.capture)
    ? target.capture.parts.axe
    : await auditPage(source.visit, settings.a11y);
}

export const saveCapture = ({ folder }: RunContext, capture: Capture): Promise<void> =>
  folder.write(`captures/${capture.side}/${fileNameOf(capture.place)}.json`, JSON.stringify(capture));

export async function checkPage(run: RunContext, job: PageJob): Promise<JudgedPage> {
  const { scenario } = run;
  const context = checkContext(scenario, job.route, job.viewport);
  const wishes = {
    viewport: job.viewport,
    clockMs: scenario.emulate.clockMs ?? Date.now(),
    secondVisit: false,
  };
  const open = (side: Side): Promise<OpenPage> =>
    openPage(run, pageSettings(run, job, side, context), wishes);
  const [target, source] = await Promise.all([open('target'), run.apps.source && open('source')]);
  await auditBoth(target, source, context);
  await Promise.all([target.close(), source?.close()]);

  const pair: Pair = { target: target.capture, reference: source?.capture };
  await Promise.all([saveCapture(run, pair.target), pair.reference && saveCapture(run, pair.reference)]);
  if (pair.reference && isComparable(pair, context))
    pair.comparison = await comparePair(pair.target, pair.reference, context, run.folder);
  return judgePage(pair, context, scenario.gate);
}

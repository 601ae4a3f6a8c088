// Puts an approved capture where a live source's would be.
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Capture, ok, valueOf } from '../model/page/capture.js';
import { isInFlow } from '../model/flow/flow-record.js';
import type { Place } from '../model/place.js';
import { atHost, readEntry, type Renderer, sameRenderer } from '../store/baseline-entry.js';
import { approvedPlace } from '../store/baseline.js';
import { fileNameOf } from '../store/file-name.js';
import { systemName } from '../store/system.js';
import { renewCommands } from '../store/commands.js';
import type { RunContext } from '../jobs/context.js';

const describe = ({ system, browser }: Renderer): string => `${browser} on ${system}`;

/** Whether a page, or a whole flow, is to be captured under the conditions of format 1. */
export function isLegacy({ baseline, scenario, secrets }: RunContext, planned: Place): boolean {
  if (!baseline || scenario.renew) return false;
  const place = approvedPlace(baseline, planned, secrets);
  if (place.flow === undefined) return baseline.legacy.has(fileNameOf(place));
  const entries = [...baseline.places].filter(([, one]) => isInFlow(one, { ...place, kind: 'flow' }));
  // Forms of one name may stand on several routes.
  const onRoute = entries.filter(([, { route }]) => route === place.route);
  return (onRoute.length > 0 ? onRoute : entries).some(([name]) => baseline.legacy.has(name));
}

/** Nothing where the run has no baseline, or the baseline lacks the page. */
export async function approvedCapture(
  { baseline, folder, apps, browsers, scenario, secrets }: RunContext,
  place: Place,
): Promise<Capture | undefined> {
  const name = fileNameOf(approvedPlace(baseline, place, secrets));
  if (!baseline?.places.has(name)) return undefined;
  const entry = await readEntry(join(baseline.dir, `${name}.json`));
  // It may hold in clear what the target's capture has lost.
  const stored = secrets.inData(atHost(entry.capture, new URL(apps.target.info.url).host));
  const capture = { ...stored, place, approved: entry.checksum };
  if (entry.format === 1 && !scenario.renew)
    capture.limits.push(
      `An older uiv approved this page, so it is captured as it was then, with shorter waits and in Chromium no mouse. To move on: ${renewCommands(scenario.file)}.`,
    );
  const here = { system: systemName(), browser: `${place.browser} ${browsers.get(place.browser)?.version}` };
  const screenshot = valueOf(capture.parts.screenshot);

  if (!sameRenderer(entry.renderer, here)) {
    const reason = `the baseline is from ${describe(entry.renderer)} and this is ${describe(here)}, so pixels are skipped`;
    if (screenshot) capture.parts.screenshot = { status: 'unsupported', reason };
    return { ...capture, foreign: true };
  }
  if (screenshot) {
    const path = `screenshots/source/${fileNameOf(place)}.png`;
    await copyFile(join(baseline.dir, `${name}.png`), folder.claim(path));
    capture.parts.screenshot = ok({ ...screenshot, path });
  }
  return capture;
}

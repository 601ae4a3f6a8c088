// Puts an approved capture where a live source's would be.
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Capture, ok, valueOf } from '../model/capture.js';
import type { Place } from '../model/place.js';
import { atHost, readEntry, type Renderer, sameRenderer } from '../store/baseline-entry.js';
import { fileNameOf } from '../store/file-name.js';
import { systemName } from '../store/system.js';
import type { RunContext } from './context.js';

const describe = ({ system, browser }: Renderer): string => `${browser} on ${system}`;

/** Nothing where the run has no baseline, or the baseline lacks the page. */
export async function approvedCapture(
  { baseline, folder, apps, browsers }: RunContext,
  place: Place,
): Promise<Capture | undefined> {
  const name = fileNameOf(place);
  if (!baseline?.places.has(name)) return undefined;
  const entry = await readEntry(join(baseline.dir, `${name}.json`));
  const capture = { ...atHost(entry.capture, new URL(apps.target.info.url).host), approved: entry.checksum };
  const here = { system: systemName(), browser: `${place.browser} ${browsers.get(place.browser)?.version}` };
  const screenshot = valueOf(capture.parts.screenshot);

  if (!sameRenderer(entry.renderer, here)) {
    const reason = `the baseline is from ${describe(entry.renderer)} and this is ${describe(here)}, so pixels are skipped`;
    if (screenshot) capture.parts.screenshot = { status: 'unsupported', reason };
    return { ...capture, foreign: true };
  }
  if (screenshot) {
    const path = `screenshots/source/${name}.png`;
    await copyFile(join(baseline.dir, `${name}.png`), folder.claim(path));
    capture.parts.screenshot = ok({ ...screenshot, path });
  }
  return capture;
}

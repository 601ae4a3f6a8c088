// Compares each page of the target across engines, from the stored captures.
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import type { EnginePair } from '../../checks/browsers/looks.js';
import type { CheckContext } from '../../checks/check.js';
import { loadFailure } from '../../checks/load/load-failure.js';
import { findLayoutBreaks } from '../../compare/engines/layout.js';
import { differentPercent } from '../../compare/engines/look.js';
import { pairOutlines } from '../../compare/pairing/pairing.js';
import { readRaster } from '../../compare/pixels/raster.js';
import { checkContext } from '../../judge/context.js';
import { type AcrossEngines, engineFacts, judgeAcrossEngines } from '../../judge/engines.js';
import type { JudgedPage } from '../../judge/page.js';
import { type Capture, valueOf } from '../../model/page/capture.js';
import { groupBy } from '../../util/group-by.js';
import { placeKey } from '../../model/place.js';
import type { Side } from '../../model/scenario/scenario.js';
import type { Archive, PlannedJob } from '../kinds.js';
import { inPool } from '../../util/pool.js';
import { readCapture } from '../pipeline/stored.js';

async function examine(
  pages: JudgedPage[],
  side: Side,
  dir: string,
  { route }: CheckContext,
): Promise<AcrossEngines> {
  const captures = await Promise.all(pages.map(({ place }) => readCapture(dir, side, place)));
  const shown = await Promise.all(
    captures
      .filter((capture) => !loadFailure(capture, route))
      .map(async (capture) => {
        const picture = valueOf(capture.parts.screenshot);
        const raster = picture && (await readRaster(join(dir, picture.path)));
        return { capture, raster, outline: valueOf(capture.parts.outline) };
      }),
  );
  const pairs = shown.flatMap((a, index) =>
    shown.slice(index + 1).flatMap((b): EnginePair[] => {
      if (!a.outline || !b.outline) return [];
      const pairing = pairOutlines(a.outline, b.outline);
      const breaks = findLayoutBreaks(pairing);
      const percent = a.raster && b.raster && differentPercent(pairing, breaks, a.raster, b.raster);
      return [{ captures: [a.capture, b.capture], breaks, percent }];
    }),
  );
  return { captures: captures as [Capture, ...Capture[]], pairs };
}

/**
 * Gives the pages in their order, with what sets each engine apart. A flow's snapshots are left out: it may write,
 * so the second engine meets another state than the first.
 */
export async function compareEngines(
  pages: JudgedPage[],
  plan: PlannedJob[],
  { scenario, folder }: Pick<Archive, 'scenario' | 'folder'>,
  signal?: AbortSignal,
): Promise<JudgedPage[]> {
  if (!scenario.checks.enabled.includes('browsers')) return pages;
  const jobs = new Map(
    plan.flatMap(({ kind, job }) => (kind === 'page' ? [[placeKey(job.place), job]] : [])),
  );
  const captured = pages.filter(
    ({ place, evidence }) => evidence && !place.device && place.flow === undefined,
  );
  const groups = groupBy(captured, ({ place }) => placeKey({ ...place, browser: undefined }));
  const judged = new Map<JudgedPage, JudgedPage | undefined>();
  await inPool([...groups.values()], Math.min(availableParallelism(), 4), async (group) => {
    const job = jobs.get(placeKey(group[0].place));
    if (group.length < 2 || !job || signal?.aborted) return;
    const context = checkContext(scenario, job.route, job.viewport);
    const target = await examine(group, 'target', folder.dir, context);
    const now = engineFacts(target, context);
    const asksReference = now.length > 0 && group.every(({ evidence }) => evidence?.hasReference);
    const before = asksReference
      ? engineFacts(await examine(group, 'source', folder.dir, context), context)
      : undefined;
    for (const [index, page] of judgeAcrossEngines(group, target, { now, before }, scenario.gate).entries())
      judged.set(group[index] as JudgedPage, page);
  });
  return pages.map((page) => judged.get(page) ?? page);
}

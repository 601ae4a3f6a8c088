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
import type { JudgedPage } from '../../judge/judged-page.js';
import { type Capture, placeKey, type Side, valueOf } from '../../model/index.js';
import { type Archive, readCapture } from '../../store/captures.js';
import { groupBy } from '../../util/group-by.js';
import { mapInPool } from '../../util/pool.js';
import type { PageJob, PlannedJob, Results } from '../plan.js';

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

/** One page of the target, as several engines showed it. */
interface EnginesJob {
  page: PageJob;
  judged: JudgedPage[];
}

/** A flow's snapshots are left out: it may write, so the second engine meets another state than the first. */
export function plan(pages: JudgedPage[], planned: PlannedJob[]): EnginesJob[] {
  const jobs = new Map(
    planned.flatMap(({ kind, job }) => (kind === 'page' ? [[placeKey(job.place), job]] : [])),
  );
  const captured = pages.filter(
    ({ place, evidence }) => evidence && !place.device && place.flow === undefined,
  );
  const groups = groupBy(captured, ({ place }) => placeKey({ ...place, browser: undefined }));
  return [...groups.values()].flatMap((judged) => {
    const page = jobs.get(placeKey(judged[0].place));
    return page && judged.length > 1 ? [{ page, judged }] : [];
  });
}

/** The pages, each with what sets its engine apart. */
export async function judge(
  { page, judged }: EnginesJob,
  { scenario, folder }: Pick<Archive, 'scenario' | 'folder'>,
): Promise<JudgedPage[]> {
  const context = checkContext(scenario, page.route, page.viewport);
  const target = await examine(judged, 'target', folder.dir, context);
  const now = engineFacts(target, context);
  const asksReference = now.length > 0 && judged.every(({ evidence }) => evidence?.hasReference);
  const before = asksReference
    ? engineFacts(await examine(judged, 'source', folder.dir, context), context)
    : undefined;
  return judgeAcrossEngines(judged, target, { now, before }, scenario.gate);
}

/** It needs no browser, so `uiv report` runs it too. */
export async function run(
  archive: Pick<Archive, 'scenario' | 'folder'> & { signal?: AbortSignal },
  planned: PlannedJob[],
  results: Results,
): Promise<void> {
  await mapInPool(
    plan(results.outcome().pages, planned),
    Math.min(availableParallelism(), 4),
    async (job) => {
      archive.signal?.throwIfAborted();
      for (const page of await judge(job, archive)) results.page(page);
    },
  );
}

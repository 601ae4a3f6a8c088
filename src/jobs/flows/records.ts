// From what a flow recorded to its judgement, with no browser.
import { join } from 'node:path';
import { failedStepOf, type FlowPair } from '../../checks/flow.js';
import { checkpointContext, judgeFlow } from '../../judge/flows/flow.js';
import type { JudgedPage } from '../../judge/judged-page.js';
import type { FlowKind, FlowRecord, Place, Side } from '../../model/index.js';
import { type Archive, readPair } from '../../store/captures.js';
import { fileNameOf } from '../../store/file-name.js';
import { inRunFolder, readVersioned } from '../../store/json-file.js';
import { groupBy } from '../../util/group-by.js';
import { mapInPool } from '../../util/pool.js';
import type { PageContext } from '../context.js';
import { judgeCaptures } from '../pipeline/check-page.js';
import type { Recheck } from '../pipeline/recheck.js';
import type { Results } from '../plan.js';
import { beginCheck, type Captured } from './checkpoint.js';
import { emptyRecord, type FlowJob } from './plan.js';
import type { Played } from './play.js';

const RECORD = inRunFolder('flow record', 1);

export const recordFile = (kind: FlowKind, side: Side, place: Place): string =>
  `flows/${side}/${kind}_${fileNameOf(place)}.json`;

/** Takes each capture through the rest of the pipeline, and stores the records. By default no noise is learned. */
export async function judgePlayed(
  run: PageContext,
  { records, captured }: Played,
  recheckOf: (captured: Captured) => Recheck = () => (pair) => Promise.resolve(pair),
): Promise<JudgedPage[]> {
  const pages = await mapInPool(captured, 1, async (one) =>
    (one.finish ?? (await beginCheck(run, one.context, one.pages)))(recheckOf(one)),
  );
  for (const record of [records.target, records.reference])
    if (record)
      await run.folder.write(recordFile(record.kind, record.side, record.place), JSON.stringify(record));
  return judgeFlow(records, pages, run.scenario);
}

export const notPlayed = (job: FlowJob, reason: string, blocks = false): Played => ({
  records: { target: { ...emptyRecord(job, 'target'), notRun: { reason, blocks } } },
  captured: [],
});

async function readRecords(targetFile: string, archive: Archive): Promise<FlowPair> {
  const read = (name: string): Promise<FlowRecord> => readVersioned(join(archive.folder.dir, name), RECORD);
  const sourceFile = targetFile.replace('/target/', '/source/');
  return {
    target: await read(targetFile),
    reference: archive.has(sourceFile) ? await read(sourceFile) : undefined,
  };
}

/** Each shard may have a record of the same login. One that failed left that shard's pages unchecked, so it counts. */
export async function judgeStoredFlow(
  targetFiles: [string, ...string[]],
  archive: Archive,
): Promise<JudgedPage[]> {
  const all = await Promise.all(targetFiles.map((name) => readRecords(name, archive)));
  const records =
    all.find(({ target, reference }) => failedStepOf(target) >= 0 || failedStepOf(reference) >= 0) ??
    (all[0] as FlowPair);
  const { checkpoints, kind } = records.target;
  const pages = await Promise.all(
    checkpoints.map(async (checkpoint) =>
      judgeCaptures(
        archive,
        await readPair(archive, checkpoint.place),
        checkpointContext(archive.scenario, checkpoint, kind),
      ),
    ),
  );
  return judgeFlow(records, pages, archive.scenario);
}

/** For logins and form submissions, which are not planned one by one. */
export async function judgeAllStored(kind: FlowKind, archive: Archive, results: Results): Promise<void> {
  const names = archive.folder.names().filter((name) => name.startsWith(`flows/target/${kind}_`));
  for (const same of groupBy(names, (name) => name.replace(/\..*/, '')).values()) {
    const entries = await judgeStoredFlow(same, archive);
    if (entries[0]) results.flow(kind, entries[0].place, entries);
  }
}

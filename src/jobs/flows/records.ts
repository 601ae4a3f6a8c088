// From what a flow recorded to its judgement, with no browser.
import { join } from 'node:path';
import { failedStepOf, type FlowPair } from '../../checks/flow.js';
import { checkpointContext, judgeFlow } from '../../judge/flows/flow.js';
import type { JudgedPage } from '../../judge/page.js';
import type { FlowKind, FlowRecord } from '../../model/flow/flow-record.js';
import { groupBy } from '../../util/group-by.js';
import type { Place } from '../../model/place.js';
import type { Side } from '../../model/scenario/scenario.js';
import { fileNameOf } from '../../store/file-name.js';
import { inRunFolder, readVersioned } from '../../store/json-file.js';
import type { RunContext } from '../context.js';
import type { Archive } from '../kinds.js';
import { judgeCaptures } from '../../run/judge-captures.js';
import { judgeStored } from '../pipeline/stored.js';
import { emptyRecord, type FlowJob } from './plan.js';
import type { Played } from './play.js';

const RECORD = inRunFolder('flow record', 1);

export const recordFile = (kind: FlowKind, side: Side, place: Place): string =>
  `flows/${side}/${kind}_${fileNameOf(place)}.json`;

/** Stores the records and captures too. */
export async function judgePlayed(run: RunContext, { records, captured }: Played): Promise<JudgedPage[]> {
  for (const record of [records.target, records.reference])
    if (record)
      await run.folder.write(recordFile(record.kind, record.side, record.place), JSON.stringify(record));
  const pages = await Promise.all(captured.map(({ pair, context }) => judgeCaptures(run, pair, context)));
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
    checkpoints.map((checkpoint) =>
      judgeStored(checkpoint.place, checkpointContext(archive.scenario, checkpoint, kind), archive),
    ),
  );
  return judgeFlow(records, pages, archive.scenario);
}

/** For logins and form submissions, which are not planned one by one. They come in the order of their files' names. */
export async function judgeAllStored(kind: FlowKind, archive: Archive): Promise<JudgedPage[]> {
  const names = archive.folder.names().filter((name) => name.startsWith(`flows/target/${kind}_`));
  const entries: JudgedPage[] = [];
  for (const same of groupBy(names, (name) => name.replace(/\..*/, '')).values())
    entries.push(...(await judgeStoredFlow(same, archive)));
  return entries;
}

// The kinds of job that a run stores. A kind that is listed here, and whose jobs pass through the ledger,
// is sharded, merged, judged again and repeated by `--last-failed`.
import { join } from 'node:path';
import { checkContext } from '../judge/context.js';
import { judgeExchanges } from '../judge/api/exchange.js';
import { entryAt, unreachedFlow } from '../judge/flows/flow.js';
import { skippedPage } from '../judge/page.js';
import { judgePerf, type PerfJob, unmeasured } from '../judge/perf/perf.js';
import type { RunOutcome } from '../judge/report.js';
import type { Place } from '../model/place.js';
import type { JudgingSettings } from '../model/report/stored-run.js';
import { readVersioned } from '../store/json-file.js';
import type { RunFolder } from '../store/run-folder.js';
import { judgeAllStored, judgeStoredFlow, recordFile } from './flows/records.js';
import { perfFile, readPerfPair } from '../store/perf-records.js';
import type { PageJob } from './pages/plan.js';
import { REQUESTS_FILE, type RequestsJob, type RequestsRecord } from './api/job.js';
import { CAPTURE, judgeStored } from './pipeline/stored.js';

/** Plain data with a `place`. It is stored, so it holds no secret. */
export interface JobOfKind {
  page: PageJob;
  flow: { place: Place; covers: string[] };
  forms: { place: Place };
  http: RequestsJob;
  perf: PerfJob;
}

export type PlannedJob<Kind extends keyof JobOfKind = keyof JobOfKind> = {
  [Name in Kind]: { kind: Name; job: JobOfKind[Name] };
}[Kind];

/** A folder that holds the records of a run. */
export interface Archive {
  scenario: JudgingSettings;
  folder: RunFolder;
  has(name: string): boolean;
}

/** What one job adds to the outcome of its run. */
export type Judgement = Partial<Pick<RunOutcome, 'pages' | 'requests' | 'perf'>>;

interface JobKind<Job> {
  judge(job: Job, archive: Archive): Promise<Judgement>;
  /** For a job that the run never finished. */
  skip(job: Job): Judgement;
}

const JOB_KINDS: { [Kind in keyof JobOfKind]: JobKind<JobOfKind[Kind]> } = {
  page: {
    judge: async ({ place, route, viewport }, archive) => ({
      pages: [await judgeStored(place, checkContext(archive.scenario, route, viewport), archive)],
    }),
    skip: ({ place }) => ({ pages: [skippedPage(place)] }),
  },
  flow: {
    judge: async ({ place }, archive) => ({
      pages: await judgeStoredFlow([recordFile('flow', 'target', place)], archive),
    }),
    skip: ({ place, covers }) => ({ pages: [unreachedFlow(place, covers, 'flow')] }),
  },
  forms: {
    judge: async ({ place }, archive) => ({
      pages: [entryAt(place), ...(await judgeAllStored('form', archive))],
    }),
    skip: ({ place }) => ({ pages: [unreachedFlow(place, [], 'form')] }),
  },
  http: {
    async judge(_job, { folder, scenario }) {
      const { exchanges } = await readVersioned<RequestsRecord>(join(folder.dir, REQUESTS_FILE), CAPTURE);
      return { requests: judgeExchanges(exchanges, scenario.gate) };
    },
    skip: () => ({ requests: [] }),
  },
  perf: {
    async judge(job, archive) {
      const pair = await readPerfPair(
        archive.folder.dir,
        job.place,
        archive.has(perfFile('source', job.place)),
      );
      return { perf: [judgePerf(job, pair, archive.scenario)] };
    },
    skip: (job) => ({ perf: [unmeasured(job)] }),
  },
};

export const isKnownKind = (kind: string): boolean => Object.hasOwn(JOB_KINDS, kind);

export async function judgeAgain<Kind extends keyof JobOfKind>(
  { kind, job }: PlannedJob<Kind>,
  reached: boolean,
  archive: Archive,
): Promise<Judgement> {
  return reached ? JOB_KINDS[kind].judge(job, archive) : JOB_KINDS[kind].skip(job);
}

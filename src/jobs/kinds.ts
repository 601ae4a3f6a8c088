// The kinds of job that a run stores. One that is listed here is sharded, merged, judged again and repeated by `--last-failed`.
import type { Archive } from '../store/captures.js';
import * as api from './api/job.js';
import * as explore from './explore/job.js';
import * as forms from './flows/forms.js';
import * as flows from './flows/job.js';
import * as pages from './pages/job.js';
import * as perf from './perf/job.js';
import type { JobOfKind, Results } from './plan.js';

/** Each module also has `plan` and `run`, which run/run.ts calls with what that kind needs. */
interface JobKind<Job> {
  /** Reports a job as not reached, which stands until it has a result. */
  skip(job: Job, results: Results): void;
  /** Judges a job from its records, with no browser and no app. */
  judge(job: Job, archive: Archive, results: Results): Promise<void>;
}

export const JOB_KINDS: { [Kind in keyof JobOfKind]: JobKind<JobOfKind[Kind]> } = {
  page: pages,
  explore,
  flow: flows,
  forms,
  http: api,
  perf,
};

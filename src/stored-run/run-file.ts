// run.json: all that judging a run again, merging it or approving it needs beside its captures.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { JOB_KINDS } from '../jobs/kinds.js';
import type { PlannedJob } from '../jobs/plan.js';
import type { JudgedPage } from '../judge/judged-page.js';
import type { RunOutcome } from '../judge/report.js';
import type {
  Acceptance,
  CheckName,
  Finding,
  JudgingSettings,
  Place,
  Report,
  ReportFormat,
  ReportTerms,
  Scenario,
  Where,
} from '../model/index.js';
import { isInside } from '../store/folder-entries.js';
import { damaged, inRunFolder, readVersioned } from '../store/json-file.js';
import { logDropped } from '../util/debug.js';
import { type InfraError, InputError } from '../util/error.js';

export const RUN_FILE = 'run.json';

const KIND = inRunFolder('stored run', 2);

/** What stays as it is however often the run is judged. */
export interface RunRecord {
  scenario: JudgingSettings;
  /** The scenario's file and its folder of templates, from the folder in which uiv ran. */
  file?: string;
  templates?: string;
  formats: ReportFormat[];
  terms: Omit<ReportTerms, 'approveCommand'>;
  /** A hash of the settings that shape a capture, and that are not stored since they may hold secrets. */
  conditions: string;
  system: string;
  /** As the CI system names it. */
  commit?: string;
  branch?: string;
  plan: PlannedJob[];
}

export interface StoredPage extends Pick<JudgedPage, 'evidence'> {
  place: Place;
  /** Something was found that a page compared with itself does not give. */
  differs: boolean;
  /** The rule by which an app showed something in place of the page, unless `rules` made a note of it. */
  unseen?: string;
}

export interface StoredRun extends RunRecord {
  format: 2;
  about: Omit<RunOutcome, 'pages' | 'requests' | 'perf' | 'infraErrors'>;
  infraErrors: Pick<InfraError, 'rule' | 'message' | 'fix' | 'output'>[];
  /** Indexes into `plan`: the jobs whose records are evidence. */
  reached: number[];
  /** What `--last-failed` repeats. */
  failed: Where[];
  /** The pages that were captured, for `uiv approve`. */
  pages: StoredPage[];
  /** The findings that `uiv approve --finding` can accept. */
  acceptable: Omit<Acceptance, 'reason'>[];
  /** By `placeKey`, the pages that `uiv review` made the baseline. From then on they are their own reference. */
  approved?: string[];
  files: { evidence: string[]; reports: string[] };
}

/** Key by key, so that a new part of the scenario is not stored before somebody has thought of its secrets. */
export const judgingOf = ({ name, routes, viewports, checks, gate, rules }: Scenario): JudgingSettings => ({
  name,
  routes,
  viewports,
  checks,
  gate,
  rules,
});

export const holdsRun = (dir: string): boolean => existsSync(join(dir, RUN_FILE));

interface Format1 extends Omit<StoredRun, 'format' | 'infraErrors'> {
  format: 1;
  obstacles?: (Pick<InfraError, 'rule' | 'message' | 'output'> & { mend?: string })[];
}

/** Those that are on by default, and that format 1 did not have. */
const LATER_CHECKS: CheckName[] = ['headers', 'pointer', 'keyboard', 'media', 'explore'];

function migrated(run: StoredRun | Format1): StoredRun {
  if (run.format !== 1) return run;
  const { obstacles, ...rest } = run;
  const infraErrors =
    Array.isArray(obstacles) && obstacles.map(({ mend, ...error }) => ({ ...error, fix: mend }));
  const checks = rest.scenario?.checks;
  // They are then listed as unchecked, and `approve` does not take them for skipped.
  const scenario = checks?.enabled?.includes?.('load')
    ? { ...rest.scenario, checks: { ...checks, enabled: [...checks.enabled, ...LATER_CHECKS] } }
    : rest.scenario;
  return { ...rest, scenario, format: 2, infraErrors } as StoredRun;
}

function isWhole({ scenario, terms, about, files, ...run }: Partial<StoredRun>): boolean {
  const lists = [run.plan, run.reached, run.failed, run.pages, run.infraErrors, run.acceptable, run.formats];
  const inner = [scenario?.checks?.enabled, terms?.accepted, about?.apps, files?.evidence, files?.reports];
  return [...lists, ...inner].every((list) => Array.isArray(list));
}

/** `fix` is for a folder with no run in it. */
export async function readStoredRun(dir: string, fix: string): Promise<StoredRun> {
  if (!holdsRun(dir)) {
    const why = existsSync(dir) ? `it has no ${RUN_FILE}` : 'there is no such folder';
    throw new InputError(`${dir} contains no finished run: ${why}.`, fix);
  }
  const path = join(dir, RUN_FILE);
  const run = migrated(await readVersioned<StoredRun | Format1>(path, KIND));
  if (!isWhole(run)) throw damaged(path, KIND, 'a part of it is missing');
  if (
    ![...run.files.evidence, ...run.files.reports].every((name) => typeof name === 'string' && isInside(name))
  )
    throw damaged(path, KIND, 'it names a file outside its folder');
  const unknown = run.plan.find(({ kind }) => !Object.hasOwn(JOB_KINDS, kind));
  if (unknown)
    throw new InputError(
      `A newer uiv wrote ${path}: this one cannot judge a ${unknown.kind} job.`,
      'Update uiv.',
    );
  return run;
}

/** The findings that warn or block, from the run's report.json. They are only listed, so a folder without one will do. */
export async function readOpenFindings(dir: string): Promise<Finding[]> {
  const report = await readVersioned<Partial<Report>>(
    join(dir, 'report.json'),
    inRunFolder('report', 1),
  ).catch(logDropped("reading the run's report"));
  return report?.findings?.filter(({ severity }) => severity !== 'info') ?? [];
}

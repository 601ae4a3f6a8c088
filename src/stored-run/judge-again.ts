// `uiv report`: judges stored runs again, with no browser and no app.
import { constants, existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import * as engines from '../jobs/engines/job.js';
import { judgeAllStored } from '../jobs/flows/records.js';
import { JOB_KINDS } from '../jobs/kinds.js';
import type { JobOfKind, PlannedJob } from '../jobs/plan.js';
import { createResults, type Results } from '../jobs/results.js';
import type { RunOutcome } from '../judge/report.js';
import type { Gate, Report, Scenario } from '../model/index.js';
import { checkTemplates } from '../report/templates.js';
import { reportFiles } from '../report/write.js';
import type { Archive } from '../store/captures.js';
import { captureFile } from '../store/file-name.js';
import { kindOf } from '../store/folder-entries.js';
import { RUN_FOLDER_FIX } from '../store/json-file.js';
import { requireWholePicture } from '../store/picture-file.js';
import { openRunFolder, type RunFolder } from '../store/run-folder.js';
import { InfraError, InputError } from '../util/error.js';
import { mapInPool } from '../util/pool.js';
import { checkedShards, merged, type RunInFolder } from './merge.js';
import { redactRecord, secretsOf } from './redact.js';
import { holdsRun, readStoredRun, RUN_FILE, type StoredRun } from './run-file.js';
import { recordOf, saveRun } from './save.js';

export interface RejudgeOptions {
  /** Default: the one run's own folder, or `.uiv` for shards. */
  out?: string;
  /** Its rules, gate, accepted findings, threshold and report settings replace the stored ones. */
  scenario?: Scenario;
  gate?: Partial<Gate>;
  /** Writes the HTML report even if the run did not. */
  html?: boolean;
}

/** A folder with no run of its own stands for the runs in it, which is how CI systems hand over artifacts. */
function runFolders(dir: string): string[] {
  if (holdsRun(dir) || !statSync(dir, { throwIfNoEntry: false })?.isDirectory()) return [dir];
  const inner = readdirSync(dir)
    .sort()
    .map((name) => join(dir, name))
    .filter(holdsRun);
  return inner.length > 0 ? inner : [dir];
}

async function readRuns(dirs: string[]): Promise<RunInFolder[]> {
  const runs: RunInFolder[] = [];
  for (const dir of dirs.flatMap(runFolders)) {
    const run = await readStoredRun(dir, 'Name the folder that `uiv run` wrote, such as .uiv.');
    const lost = run.files.evidence.find((name) => kindOf(dir, name) !== 'file');
    if (lost) throw new InputError(`The stored run ${dir} lacks ${lost}.`, RUN_FOLDER_FIX);
    for (const name of run.files.evidence)
      if (name.endsWith('.png')) await requireWholePicture(join(dir, name));
    runs.push({ dir, run });
  }
  return checkedShards(runs);
}

async function withOptions(run: StoredRun, { scenario, gate, html }: RejudgeOptions): Promise<StoredRun> {
  const now = scenario ? redactRecord(await recordOf(scenario, []), secretsOf(scenario)) : run;
  const { thresholdPercent, tolerance } = now.scenario.checks.visual;
  const { checks } = run.scenario;
  return {
    ...run,
    file: now.file,
    // On another machine the folder may not be there.
    templates: now.templates && existsSync(now.templates) ? now.templates : undefined,
    formats: html ? [...now.formats, 'html'] : now.formats,
    terms: { ...run.terms, accepted: now.terms.accepted },
    scenario: {
      ...run.scenario,
      checks: { ...checks, visual: { ...checks.visual, thresholdPercent, tolerance } },
      rules: now.scenario.rules,
      gate: { ...now.scenario.gate, ...gate },
    },
  };
}

/** Shards share only the names of their logs, of which the later ones get their shard's number. */
async function copyEvidence(runs: RunInFolder[], folder: RunFolder): Promise<void> {
  const taken = new Set<string>();
  for (const { dir, run } of runs) {
    for (const name of run.files.evidence) {
      const own = taken.has(name) ? name.replace(/(\.\w+)?$/, `.shard-${run.terms.shard?.index}$1`) : name;
      taken.add(name);
      await copyFile(join(dir, name), folder.claim(own), constants.COPYFILE_FICLONE);
    }
  }
}

function judgeJob<Kind extends keyof JobOfKind>(
  { kind, job }: PlannedJob<Kind>,
  isReached: boolean,
  archive: Archive,
  results: Results,
): () => Promise<void> {
  JOB_KINDS[kind].skip(job, results);
  return async () => (isReached ? JOB_KINDS[kind].judge(job, archive, results) : undefined);
}

async function judgeAll(run: StoredRun, folder: RunFolder): Promise<RunOutcome> {
  const [names, reached] = [new Set(folder.names()), new Set(run.reached)];
  const archive: Archive = { scenario: run.scenario, folder, has: (name) => names.has(name) };
  const results = createResults(run.about);
  for (const { rule, message, fix, output } of run.infraErrors)
    results.infraError(new InfraError(rule, message, fix, output));
  // Format 1 may leave out of `reached` a page whose route held a secret. It was checked all the same, and may have failed.
  const leftRecords = ({ kind, job }: PlannedJob): boolean =>
    run.infraErrors.length === 0 && kind === 'page' && names.has(captureFile('target', job.place));
  // All are entered before any is judged, which keeps them in plan order.
  const work = run.plan.map((job, index) =>
    judgeJob(job, reached.has(index) || leftRecords(job), archive, results),
  );
  await mapInPool(work, Math.min(availableParallelism(), 8), (judge) => judge());
  await judgeAllStored('login', archive, results);
  if (run.scenario.checks.enabled.includes('browsers')) await engines.run(archive, run.plan, results);
  return results.outcome();
}

export async function rejudge(
  dirs: string[],
  options: RejudgeOptions = {},
): Promise<{ report: Report; settings: Scenario['report'] }> {
  const runs = await readRuns(dirs);
  const [first, ...rest] = runs;
  if (!first) throw new InputError('No run folder was given.');
  const dir = resolve(options.out ?? (rest.length === 0 ? first.dir : '.uiv'));
  const inPlace = existsSync(dir) && runs.some((input) => realpathSync(input.dir) === realpathSync(dir));
  if (inPlace && rest.length > 0)
    throw new InputError(
      `The merged run would replace the shard in ${dir}.`,
      'Name another folder with --out.',
    );

  const whole = merged([first.run, ...rest.map((input) => input.run)]);
  const run = await withOptions(whole, options);
  const { files, formats, templates } = run;
  checkTemplates(templates);
  const kept = inPlace ? [RUN_FILE, ...files.evidence, ...files.reports] : [];
  const folder = await openRunFolder(dir, [RUN_FILE, ...reportFiles(formats)], kept);
  try {
    if (!inPlace) await copyEvidence(runs, folder);
    const outcome = await judgeAll(run, folder);
    const report = await saveRun(run, outcome, folder, inPlace ? whole : undefined);
    return { report, settings: { dir, formats, templates } };
  } finally {
    await folder.close();
  }
}

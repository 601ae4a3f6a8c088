// `uiv report`: judges stored runs again, with no browser and no app.
import { constants, existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as engines from '../jobs/engines/job.js';
import { judgeAllStored } from '../jobs/flows/records.js';
import { JOB_KINDS } from '../jobs/kinds.js';
import { createResults, type JobOfKind, type PlannedJob, type Results } from '../jobs/plan.js';
import type { RunOutcome } from '../judge/report.js';
import { type Gate, placeKey, type Report, type Scenario } from '../model/index.js';
import { checkTemplates } from '../report/templates.js';
import { reportFiles } from '../report/write.js';
import type { Archive } from '../store/captures.js';
import { captureFile } from '../store/file-name.js';
import { kindOf } from '../store/folder-entries.js';
import { RUN_FOLDER_FIX } from '../store/json-file.js';
import { requireWholePicture } from '../store/picture-file.js';
import { openRunFolder, type RunFolder } from '../store/run-folder.js';
import { listSome, withoutNumbers } from '../text/text.js';
import { InfraError, InputError } from '../util/error.js';
import { groupBy, uniqueBy } from '../util/group-by.js';
import { mapInPool } from '../util/pool.js';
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

/** Refuses a run that has lost some of its evidence. */
export async function readWholeRun(dir: string): Promise<StoredRun> {
  const run = await readStoredRun(dir, 'Name the folder that `uiv run` wrote, such as .uiv.');
  const lost = run.files.evidence.find((name) => kindOf(dir, name) !== 'file');
  if (lost) throw new InputError(`The stored run ${dir} lacks ${lost}.`, RUN_FOLDER_FIX);
  for (const name of run.files.evidence)
    if (name.endsWith('.png')) await requireWholePicture(join(dir, name));
  return run;
}

async function readRuns(dirs: string[]): Promise<RunInFolder[]> {
  const runs: RunInFolder[] = [];
  for (const dir of dirs.flatMap(runFolders)) runs.push({ dir, run: await readWholeRun(dir) });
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

export async function judgeAll(run: StoredRun, folder: RunFolder): Promise<RunOutcome> {
  const [names, reached] = [new Set(folder.names()), new Set(run.reached)];
  const approved = new Set(run.approved);
  const archive: Archive = {
    scenario: run.scenario,
    folder,
    has: (name) => names.has(name),
    isApproved: (place) => approved.has(placeKey(place)),
  };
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

// Makes one run of its shards, and refuses a set that would leave anything out or count it twice.

interface RunInFolder {
  dir: string;
  run: StoredRun;
}

const SAME_RUN = 'Run every shard with the same scenario, flags and uiv.';

/** What the shards of one run have in common. Each name completes "They differ in". */
const COMMON: Record<string, (run: StoredRun) => unknown> = {
  'the number of shards': ({ terms }) => terms.shard?.count,
  'the version of uiv': ({ about }) => about.environment.uiv,
  "the scenario's name": ({ scenario }) => scenario.name,
  'their settings': ({ scenario, terms, conditions }) => [
    { ...scenario, routes: undefined },
    { ...terms, shard: undefined },
    conditions,
  ],
  'the commit': ({ commit }) => commit,
};

function requireSame(
  [first, ...rest]: RunInFolder[],
  what: string,
  read: (run: StoredRun) => unknown,
  fix: string,
): void {
  const other = first && rest.find(({ run }) => !isDeepStrictEqual(read(run), read(first.run)));
  if (other)
    throw new InputError(
      `${first.dir} and ${other.dir} are not shards of one run: they differ in ${what}.`,
      fix,
    );
}

function requireEachOnce(shards: RunInFolder[], count: number): void {
  const byIndex = groupBy(shards, ({ run }) => run.terms.shard?.index);
  for (const [index, same] of byIndex) {
    if (same.length > 1)
      throw new InputError(
        `Shard ${index}/${count} is repeated: ${listSome(same.map(({ dir }) => dir))}.`,
        'Name each shard once.',
      );
  }
  const missing = Array.from({ length: count }, (_, index) => index + 1).filter(
    (index) => !byIndex.has(index),
  );
  if (missing.length === 0) return;
  const names = listSome(
    missing.map((index) => `${index}/${count}`),
    10,
  );
  throw new InputError(
    missing.length > 1 ? `Shards ${names} are missing.` : `Shard ${names} is missing.`,
    `Name the run folders of all ${count}: with a shard missing, unchecked pages would pass.`,
  );
}

/** In the order of their numbers. A run that was never split stands alone. */
export function checkedShards(runs: RunInFolder[]): RunInFolder[] {
  const whole = runs.find(({ run }) => !run.terms.shard);
  if (whole && runs.length === 1) return runs;
  if (whole) {
    throw new InputError(
      `${whole.dir} contains a full run, not a shard, so it cannot be merged.`,
      'Pass only that folder, or pass the folders of `uiv run --shard I/N`.',
    );
  }
  for (const [what, read] of Object.entries(COMMON)) requireSame(runs, what, read, SAME_RUN);
  const planned = runs
    .filter(({ run }) => !endedBeforePlanning(run))
    .sort((a, b) => byLongestPlan(a.run, b.run));
  const longest = planned[0]?.run.plan ?? [];
  requireSame(
    planned,
    'their routes, flows or requests',
    // One that ended during the crawl has planned only the beginning.
    ({ plan, infraErrors }) => (infraErrors.length > 0 ? [...plan, ...longest.slice(plan.length)] : plan),
    'Find the routes once with `uiv routes --out FILE`, and give every shard `--routes FILE`.',
  );
  requireEachOnce(runs, runs[0]?.run.terms.shard?.count ?? 0);
  return runs.toSorted((a, b) => (a.run.terms.shard?.index ?? 0) - (b.run.terms.shard?.index ?? 0));
}

/** Its plan may be partial or empty, so it is ignored. */
const endedBeforePlanning = ({ infraErrors, reached }: StoredRun): boolean =>
  infraErrors.length > 0 && reached.length === 0;

const byLongestPlan = (a: StoredRun, b: StoredRun): number =>
  b.plan.length - a.plan.length || Math.sign(b.reached.length) - Math.sign(a.reached.length);

/** Its lists of pages and files are the first shard's alone: judging it rebuilds them. */
export function merged(runs: [StoredRun, ...StoredRun[]]): StoredRun {
  const ranked = runs.toSorted(byLongestPlan);
  const lead = ranked.find((run) => !endedBeforePlanning(run)) ?? ranked[0] ?? runs[0];
  const abouts = runs.map(({ about }) => about);
  const browsers = abouts.flatMap(({ environment }) => environment.browsers);
  return {
    ...lead,
    terms: { ...lead.terms, shard: undefined },
    system: [...new Set(runs.map(({ system }) => system))].join(', '),
    about: {
      ...lead.about,
      startedAt: abouts.map(({ startedAt }) => startedAt).sort()[0] ?? lead.about.startedAt,
      durationMs: Math.max(...abouts.map(({ durationMs }) => durationMs)),
      environment: {
        ...lead.about.environment,
        browsers: uniqueBy(browsers, ({ name, version }) => name + version),
      },
      discovery: lead.about.discovery && {
        ...lead.about.discovery,
        absent: abouts.flatMap(({ discovery }) => discovery?.absent ?? []),
      },
      skipped: abouts.every(({ skipped }) => skipped),
    },
    infraErrors: uniqueBy(
      runs.flatMap(({ infraErrors }) => infraErrors),
      ({ rule, message }) => rule + withoutNumbers(message),
    ),
    reached: runs.flatMap(({ reached }) => reached),
  };
}

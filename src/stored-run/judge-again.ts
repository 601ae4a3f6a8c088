// `uiv report`: judges stored runs again, with no browser and no app.
import { constants, existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { InfraError, InputError } from '../util/error.js';
import type { Report } from '../model/report/report.js';
import type { Gate, Scenario } from '../model/scenario/scenario.js';
import { checkTemplates } from '../report/templates.js';
import { reportFiles } from '../report/write.js';
import { captureFile } from '../store/file-name.js';
import { kindOf } from '../store/folder-entries.js';
import { RUN_FOLDER_FIX } from '../store/json-file.js';
import { requireWholePicture } from '../store/picture-file.js';
import { openRunFolder, type RunFolder } from '../store/run-folder.js';
import { compareEngines } from '../jobs/engines/job.js';
import { conclude, recordOf } from './save.js';
import { judgeAllStored } from '../jobs/flows/records.js';
import { type Archive, judgeAgain, type Judgement, type PlannedJob } from '../jobs/kinds.js';
import { checkedShards, merged, type RunInFolder } from './merge.js';
import { inPool } from '../util/pool.js';
import { redactRecord, secretsOf } from './redact.js';
import { holdsRun, readStoredRun, RUN_FILE, type StoredRun } from './run-file.js';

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

async function judgeAll(run: StoredRun, folder: RunFolder): Promise<Judgement[]> {
  const [names, reached] = [new Set(folder.names()), new Set(run.reached)];
  const archive: Archive = {
    scenario: run.scenario,
    has: (name) => names.has(name),
    // JudgingSettings stores what it judges. That is there already, and a kill while writing would tear it.
    folder: {
      ...folder,
      write: (name, data) =>
        names.has(name) && name.endsWith('.json') ? Promise.resolve() : folder.write(name, data),
    },
  };
  // Format 1 may leave out of `reached` a page whose route held a secret. It was checked all the same, and may have failed.
  const leftRecords = ({ kind, job }: PlannedJob): boolean =>
    run.infraErrors.length === 0 && kind === 'page' && names.has(captureFile('target', job.place));
  const judgements: Judgement[] = [];
  await inPool(run.plan, Math.min(availableParallelism(), 8), async (planned, index) => {
    judgements[index] = await judgeAgain(planned, reached.has(index) || leftRecords(planned), archive);
  });
  return [...judgements, { pages: await judgeAllStored('login', archive) }];
}

export async function rejudge(
  dirs: string[],
  options: RejudgeOptions = {},
): Promise<{ report: Report; settings: Scenario['report'] }> {
  const runs = await readRuns(dirs);
  const [first, ...rest] = runs;
  if (!first) throw new InputError('No run folder is named.');
  const dir = resolve(options.out ?? (rest.length === 0 ? first.dir : '.uiv'));
  const inPlace = existsSync(dir) && runs.some((input) => realpathSync(input.dir) === realpathSync(dir));
  if (inPlace && rest.length > 0)
    throw new InputError(
      `The merged run would replace the shard in ${dir}.`,
      'Name another folder with --out.',
    );

  const whole = merged([first.run, ...rest.map((input) => input.run)]);
  const run = await withOptions(whole, options);
  const { about, infraErrors, files, formats, templates } = run;
  checkTemplates(templates);
  const kept = inPlace ? [RUN_FILE, ...files.evidence, ...files.reports] : [];
  const folder = await openRunFolder(dir, [RUN_FILE, ...reportFiles(formats)], kept);
  try {
    if (!inPlace) await copyEvidence(runs, folder);
    const judgements = await judgeAll(run, folder);
    const outcome = {
      ...about,
      pages: await compareEngines(
        judgements.flatMap(({ pages = [] }) => pages),
        run.plan,
        { scenario: run.scenario, folder },
      ),
      perf: judgements.flatMap(({ perf = [] }) => perf),
      requests: judgements.find(({ requests }) => requests)?.requests,
      infraErrors: infraErrors.map(
        ({ rule, message, fix, output }) => new InfraError(rule, message, fix, output),
      ),
    };
    const report = await conclude(run, outcome, folder, inPlace ? whole : undefined);
    return { report, settings: { dir, formats, templates } };
  } finally {
    await folder.close();
  }
}

// A whole run: plan the jobs, start the apps and browsers, run the jobs, stop what was started, report.
import { BrowserSkipped } from '../browser/install/obtain.js';
import * as api from '../jobs/api/job.js';
import * as engines from '../jobs/engines/job.js';
import * as explore from '../jobs/explore/job.js';
import * as forms from '../jobs/flows/forms.js';
import { hasFields } from '../jobs/flows/forms.js';
import * as flows from '../jobs/flows/job.js';
import * as pages from '../jobs/pages/job.js';
import type { OnPage } from '../jobs/pages/job.js';
import * as perf from '../jobs/perf/job.js';
import { createPlan, createResults } from '../jobs/plan.js';
import { saveHar } from '../jobs/save-har.js';
import type { RunOutcome } from '../judge/report.js';
import type { Report, Scenario } from '../model/index.js';
import { checkTemplates } from '../report/templates.js';
import { reportFiles } from '../report/write.js';
import { withRevision } from '../revision/source.js';
import { readBaseline } from '../store/baseline.js';
import { redactingFolder } from '../store/redacting-folder.js';
import { openRunFolder, type RunFolder } from '../store/run-folder.js';
import { lastFailedUnits } from '../stored-run/last-failed.js';
import { redactOutcome, redactRecord, secretsOf } from '../stored-run/redact.js';
import { RUN_FILE } from '../stored-run/run-file.js';
import { recordOf, saveLiveRun } from '../stored-run/save.js';
import { formatDuration } from '../text/text.js';
import { pausableTimer } from '../util/deadline.js';
import { InfraError, messageOf, UivError } from '../util/error.js';
import { createLifetime, type OwnedLifetime } from '../util/lifetime.js';
import { VERSION } from '../util/package-file.js';
import type { RunOptions } from './options.js';
import { runStages, type Stage } from './progress.js';
import { NothingToCheck, requireWork, withChanges } from './scope.js';
import { SelectorError } from './selectors.js';
import { type RunSetup, start } from './start.js';

/** Runs a scenario and writes its reports. It rejects only for bad input; every other outcome is a report. */
export async function run(given: Scenario, options: RunOptions = {}): Promise<Report> {
  const started = new Date();
  const scenario = await withRevision(await withChanges(given));
  checkTemplates(scenario.report.templates);
  const baseline = scenario.baseline === undefined ? undefined : await readBaseline(scenario.baseline);
  const repeated = scenario.lastFailed ? await lastFailedUnits(scenario) : undefined;
  const secrets = secretsOf(scenario);
  const plan = createPlan(secrets, scenario.shard, repeated);
  const record = await recordOf(scenario, plan.jobs);
  if (repeated) record.terms.narrowedBy = '--last-failed';
  const folder = redactingFolder(
    await openRunFolder(scenario.report.dir, [RUN_FILE, ...reportFiles(scenario.report.formats)]),
    secrets,
  );
  const lifetime = createLifetime();
  const results = createResults({ ...emptyOutcome(started), project: scenario.project });
  const setup = { scenario, options, lifetime, baseline, secrets, plan, results };
  try {
    const untimed = abortOnTimeLimit(lifetime, scenario, options);
    try {
      requireWork(scenario);
      await runJobs({ ...setup, untimed, folder: abortOnWriteError(folder, lifetime) });
      if (repeated && plan.jobs.length === 0) throw nothingToRerun();
      // There are more shards than routes.
      results.about({ skipped: plan.isIdle() });
    } catch (error) {
      if (error instanceof SelectorError) throw error;
      results.infraError(asInfraError(lifetime.signal.aborted ? lifetime.signal.reason : error));
      results.about({ skipped: error instanceof BrowserSkipped || error instanceof NothingToCheck });
    } finally {
      await lifetime.end();
    }
    results.about({ durationMs: Date.now() - started.getTime() });
    return await saveLiveRun(
      redactRecord(record, secrets),
      redactOutcome(results.outcome(), secrets),
      folder,
    );
  } finally {
    await folder.close();
  }
}

/** Pages come first, since flows, forms and requests may write. Speed comes last, when nothing else is running. */
async function runJobs(setup: RunSetup): Promise<void> {
  const { scenario, plan, results } = setup;
  const pageJobs = pages.plan(setup);
  const flowJobs = flows.plan(setup);
  const formsJob = forms.plan(setup);
  const apiJobs = api.plan(setup);

  const { context, hasPages } = await start(setup);

  const fields = new Map<string, boolean>();
  const noteFields: OnPage = ({ path }, capture) => fields.set(path, fields.get(path) || hasFields(capture));
  const budgets = scenario.browsers.some(({ name }) => name === 'chromium') && scenario.checks.perf;
  const [{ har, secrets }, harFile] = [context, scenario.saveHar];
  const exploring = scenario.checks.explore;
  const stages: (Stage | false | undefined)[] = [
    hasPages && {
      title: 'Pages',
      run: (progress) => pages.run(context, pageJobs, progress, formsJob && noteFields),
    },
    hasPages &&
      scenario.checks.enabled.includes('browsers') && {
        title: 'Across browsers',
        run: () => engines.run(context, plan.jobs, results),
      },
    hasPages &&
      exploring && { title: 'Exploring', run: (progress) => explore.run(context, exploring, progress) },
    hasPages &&
      flowJobs.length > 0 && {
        title: 'Flows',
        run: (progress) => flows.run(context, 'flow', flowJobs, progress),
      },
    hasPages &&
      formsJob && { title: 'Forms', run: (progress) => forms.run(context, formsJob, fields, progress) },
    har && harFile !== undefined && { title: 'HAR', run: () => saveHar(harFile, har, secrets) },
    apiJobs.length > 0 && { title: 'Requests', run: (progress) => api.run(context, progress) },
    hasPages && budgets && { title: 'Performance', run: (progress) => perf.run(context, budgets, progress) },
  ];
  await runStages(
    stages.flatMap((stage) => stage || []),
    setup.options.progress === true,
  );
}

export const emptyOutcome = (started: Date): RunOutcome => ({
  startedAt: started.toISOString(),
  durationMs: 0,
  environment: {
    uiv: VERSION,
    node: process.versions.node,
    platform: `${process.platform}-${process.arch}`,
    browsers: [],
  },
  apps: [],
  pages: [],
  infraErrors: [],
  skipped: false,
});

/** Gives the way to stop the clock for an install or a build, where the limit is uiv's own and not the scenario's. */
export function abortOnTimeLimit(
  lifetime: OwnedLifetime,
  { timeouts: { runMs }, project }: Scenario,
  { signal }: RunOptions,
): RunSetup['untimed'] {
  const interrupt = (): void =>
    lifetime.abort(
      new InfraError('infra/interrupted', 'The run was interrupted. What had finished is reported.'),
    );
  if (signal?.aborted) interrupt();
  signal?.addEventListener('abort', interrupt, { signal: lifetime.signal });
  if (runMs === undefined) return undefined;
  const message = `The run reached its limit of ${formatDuration(runMs)}. What had finished is reported.`;
  const timer = pausableTimer(runMs, () =>
    lifetime.abort(
      new InfraError('infra/time-limit', message, 'Raise `timeouts.run`, or check fewer pages.'),
    ),
  );
  lifetime.defer(timer.cancel);
  return project && timer.pausedFor;
}

const nothingToRerun = (): InfraError =>
  new InfraError(
    'infra/no-routes',
    'Nothing that failed in the last run is in this one.',
    'Run without --last-failed.',
  );

function asInfraError(error: unknown): InfraError {
  if (error instanceof InfraError) return error;
  if (error instanceof UivError) return new InfraError('infra/internal', error.message, error.fix);
  const fix =
    'Unless the message points to a problem with this machine, this is a bug in uiv. Set UIV_DEBUG=1 for a stack trace.';
  return new InfraError(
    'infra/internal',
    `uiv could not go on: ${messageOf(error)}`,
    fix,
    process.env['UIV_DEBUG'] ? (error as Error).stack : undefined,
  );
}

/** A visit or a step would take a failed write for a fault of its page. */
const abortOnWriteError = (folder: RunFolder, lifetime: OwnedLifetime): RunFolder => ({
  ...folder,
  write: (name, data) =>
    folder.write(name, data).catch((error: unknown) => {
      lifetime.abort(error);
      throw error;
    }),
});

// A whole run: gather the evidence, stop what was started, report.
import type { RunOutcome } from '../judge/report.js';
import { InfraError, messageOf, UivError } from '../util/error.js';
import type { Report } from '../model/report/report.js';
import type { Scenario } from '../model/scenario/scenario.js';
import { formatDuration } from '../text/text.js';
import { VERSION } from '../util/version.js';
import { checkTemplates } from '../report/templates.js';
import { reportFiles } from '../report/write.js';
import { readBaseline } from '../store/baseline.js';
import { redactingFolder } from '../store/redacting-folder.js';
import { openRunFolder, type RunFolder } from '../store/run-folder.js';
import { concludeLive, recordOf } from '../stored-run/save.js';
import { gather } from './stages.js';
import { lastFailedUnits } from '../stored-run/last-failed.js';
import { createLedger } from '../jobs/plan.js';
import { createLifetime, type OwnedLifetime } from '../util/lifetime.js';
import { BrowserSkipped } from '../browser/install/obtain.js';
import type { RunOptions } from './options.js';
import { redactOutcome, redactRecord, secretsOf } from '../stored-run/redact.js';
import { NothingToCheck, requireWork, withChanges } from './scope.js';
import { SelectorError } from './selectors.js';
import { RUN_FILE } from '../stored-run/run-file.js';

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

export function abortWhenDue(
  lifetime: OwnedLifetime,
  { timeouts: { runMs } }: Scenario,
  { signal }: RunOptions,
): void {
  const interrupt = (): void =>
    lifetime.abort(
      new InfraError('infra/interrupted', 'The run was interrupted. What had finished is reported.'),
    );
  if (signal?.aborted) interrupt();
  signal?.addEventListener('abort', interrupt, { signal: lifetime.signal });
  if (runMs === undefined) return;
  const message = `The run reached its limit of ${formatDuration(runMs)}. What had finished is reported.`;
  const timer = setTimeout(
    () =>
      lifetime.abort(
        new InfraError('infra/time-limit', message, 'Raise `timeouts.run`, or check fewer pages.'),
      ),
    runMs,
  );
  lifetime.defer(() => clearTimeout(timer));
}

const nothingToRepeat = (): InfraError =>
  new InfraError(
    'infra/no-routes',
    'Nothing that failed in the last run is in this one.',
    'Run without --last-failed.',
  );

function asInfraError(error: unknown): InfraError {
  if (error instanceof InfraError) return error;
  if (error instanceof UivError) return new InfraError('infra/internal', error.message, error.fix);
  const fix =
    'If the message names no fault of this machine, it is a bug in uiv. UIV_DEBUG=1 adds the stack.';
  return new InfraError(
    'infra/internal',
    `uiv could not go on: ${messageOf(error)}`,
    fix,
    process.env['UIV_DEBUG'] ? (error as Error).stack : undefined,
  );
}

/** A visit or a step would take a failed write for a fault of its page. */
const endingOnRefusal = (folder: RunFolder, lifetime: OwnedLifetime): RunFolder => ({
  ...folder,
  write: (name, data) =>
    folder.write(name, data).catch((error: unknown) => {
      lifetime.abort(error);
      throw error;
    }),
});

/** Runs a scenario and writes its reports. It rejects only for bad input; every other outcome is a report. */
export async function run(given: Scenario, options: RunOptions = {}): Promise<Report> {
  const started = new Date();
  const scenario = await withChanges(given);
  checkTemplates(scenario.report.templates);
  const baseline = scenario.baseline === undefined ? undefined : await readBaseline(scenario.baseline);
  const repeated = scenario.lastFailed ? await lastFailedUnits(scenario) : undefined;
  const secrets = secretsOf(scenario);
  const ledger = createLedger(secrets, scenario.shard, repeated);
  const record = await recordOf(scenario, ledger.plan);
  if (repeated) record.terms.narrowedBy = '--last-failed';
  const folder = redactingFolder(
    await openRunFolder(scenario.report.dir, [RUN_FILE, ...reportFiles(scenario.report.formats)]),
    secrets,
  );
  const lifetime = createLifetime();
  const outcome: RunOutcome = { ...emptyOutcome(started), project: scenario.project };
  try {
    abortWhenDue(lifetime, scenario, options);
    try {
      requireWork(scenario);
      await gather({
        scenario,
        options,
        lifetime,
        folder: endingOnRefusal(folder, lifetime),
        baseline,
        secrets,
        ledger,
        outcome,
      });
      if (repeated && ledger.plan.length === 0) throw nothingToRepeat();
      // There are more shards than routes.
      if (ledger.isIdle()) outcome.skipped = true;
    } catch (error) {
      if (error instanceof SelectorError) throw error;
      outcome.infraErrors.push(asInfraError(lifetime.signal.aborted ? lifetime.signal.reason : error));
      outcome.skipped = error instanceof BrowserSkipped || error instanceof NothingToCheck;
    } finally {
      await lifetime.end();
    }
    return await concludeLive(
      redactRecord(record, secrets),
      { ...redactOutcome(outcome, secrets), durationMs: Date.now() - started.getTime() },
      folder,
    );
  } finally {
    await folder.close();
  }
}

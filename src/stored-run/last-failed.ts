import { unitOf } from '../jobs/plan.js';
import type { Scenario } from '../model/index.js';
import { InputError } from '../util/error.js';
import { readStoredRun, type StoredRun } from './run-file.js';

/** The last run in the scenario's run folder, which other scenarios may share. */
export async function readLastRun(
  { name, report }: Pick<Scenario, 'name' | 'report'>,
  fix: string,
): Promise<StoredRun> {
  const run = await readStoredRun(report.dir, fix);
  if (run.scenario.name === name) return run;
  throw new InputError(`The last run in ${report.dir} is of "${run.scenario.name}", not of "${name}".`, fix);
}

/** Nothing where no page failed: a run of nothing could only pass without evidence, so all is checked. */
export async function lastFailedUnits(scenario: Scenario): Promise<Set<string> | undefined> {
  const { failed } = await readLastRun(
    scenario,
    'Run once without --last-failed, or name its folder with --out.',
  );
  return failed.length > 0 ? new Set(failed.map(unitOf)) : undefined;
}

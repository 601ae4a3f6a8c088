import { existsSync } from 'node:fs';
import type { Place, Scenario } from '../model/index.js';
import { plainText } from '../report/plain-text.js';
import { describePlaces } from '../report/shared/wording.js';
import { defaultScenarioIn } from '../scenario/default-file.js';
import { loadScenario } from '../scenario/load.js';
import { acceptedFile, nearPath, renewCommands } from '../store/commands.js';
import { acceptFindings } from '../stored-run/accept.js';
import { type Approval, approveRun } from '../stored-run/approve.js';
import { readLastRun } from '../stored-run/last-failed.js';
import { holdsRun, readStoredRun } from '../stored-run/run-file.js';
import { plural } from '../text/text.js';
import { InputError } from '../util/error.js';
import { groupBy } from '../util/group-by.js';

export interface ApproveFlags {
  route?: string[];
  finding?: string[];
  reason?: string;
  out?: string;
}

const RUN_FIRST = 'Run `uiv run` first, or name its folder with --out.';

const say = (line: string): void => void process.stdout.write(`${plainText(line)}\n`);

function checkFlags({ route, finding, reason }: ApproveFlags): void {
  if (finding && route)
    throw new InputError(
      '--finding and --route cannot be used together.',
      'Accept single findings, or approve whole pages.',
    );
  if (finding && !/[\p{L}\p{N}]/u.test(reason ?? ''))
    throw new InputError(
      '--finding needs a reason.',
      'Say why the finding is acceptable, such as --reason "New brand colour".',
    );
  if (!finding && reason !== undefined)
    throw new InputError(
      '--reason requires --finding.',
      'Add --finding ID, or leave out --reason to approve whole pages.',
    );
}

/** With no file named, the last run says which it was of. Nothing for a run that had none. */
async function findScenario(
  named: string | undefined,
  { out, route }: ApproveFlags,
): Promise<Scenario | undefined> {
  const last =
    named === undefined && holdsRun(out ?? '.uiv')
      ? await readStoredRun(out ?? '.uiv', RUN_FIRST)
      : undefined;
  if (last && last.file === undefined) return undefined;
  const file = named ?? (last?.file && existsSync(last.file) ? last.file : defaultScenarioIn());
  if (file) return loadScenario(file, { flags: { out, route } });
  if (last)
    throw new InputError(
      `The last run's scenario, ${last.file}, was not found.`,
      'Pass its path: `uiv approve FILE`.',
    );
  return undefined;
}

function printApproval(
  { refused, unchanged, legacy, ...changes }: Approval,
  dir: string,
  file?: string,
): void {
  const pages = (places: Place[]): string => `${plural(places.length, 'page')}: ${describePlaces(places, 8)}`;
  const labels = { added: 'Added', changed: 'Updated', removed: 'Removed' };
  for (const key of ['added', 'changed', 'removed'] as const)
    if (changes[key].length > 0) say(`${labels[key]} ${pages(changes[key])}`);
  for (const [reason, same] of groupBy(refused, (page) => page.reason))
    say(
      `Not approved, since ${reason}: ${describePlaces(
        same.map(({ place }) => place),
        8,
      )}`,
    );
  if (unchanged.length > 0) say(`${plural(unchanged.length, 'page')} unchanged.`);
  if (legacy.length > 0)
    say(
      `Still using an older uiv's capture conditions: ${plural(legacy.length, 'page')}. To update: ${renewCommands(file)}.`,
    );
  const isSame = Object.values(changes).every((places) => places.length === 0);
  say(isSame ? `Nothing was written to ${dir}.` : `Commit ${dir} to share the baseline.`);
}

export async function approveCommand(file: string | undefined, flags: ApproveFlags): Promise<number> {
  checkFlags(flags);
  const scenario = await findScenario(file, flags);
  const run = await (scenario
    ? readLastRun(scenario, RUN_FIRST)
    : readStoredRun(flags.out ?? '.uiv', RUN_FIRST));
  if (flags.finding) {
    const path = acceptedFile(scenario?.file);
    for (const { id, rule, message } of await acceptFindings(
      run,
      flags.finding,
      flags.reason?.trim() ?? '',
      path,
    ))
      say(`Accepted ${id}, ${rule}: ${message}`);
    say(`Commit ${nearPath(path)} to share it.`);
    return 0;
  }
  if (!scenario?.baseline) {
    throw new InputError(
      `${scenario?.file ? nearPath(scenario.file) : 'The last run'} has no baseline to approve pages into.`,
      `Add \`baseline: ./baselines\` to a scenario${run.terms.reference ? ', in place of `source`' : ''}. To accept a single finding, use --finding.`,
    );
  }
  printApproval(
    await approveRun(run, scenario, scenario.baseline),
    nearPath(scenario.baseline),
    scenario.file,
  );
  return 0;
}

import { existsSync } from 'node:fs';
import { type Finding, isExplored, type Place, type Scenario } from '../model/index.js';
import { plainText } from '../report/plain-text.js';
import { describeOccurrences, describePlaces } from '../report/shared/wording.js';
import { defaultScenarioIn } from '../scenario/default-file.js';
import { loadScenario } from '../scenario/load.js';
import { acceptedFile, nearPath, renewCommands } from '../store/commands.js';
import { acceptFindings } from '../stored-run/accept.js';
import { type Approval, approveRun, findingsTakenIn } from '../stored-run/approve.js';
import { readLastRun } from '../stored-run/last-failed.js';
import { provenanceWarnings } from '../stored-run/provenance.js';
import { holdsRun, readOpenFindings, readStoredRun, type StoredRun } from '../stored-run/run-file.js';
import { hasWords, plural } from '../text/text.js';
import { InputError } from '../util/error.js';
import { groupBy } from '../util/group-by.js';
import { confirm, isInteractive } from './consent.js';
import { CANCELLED } from './exit-code.js';

export interface ApproveFlags {
  route?: string[];
  finding?: string[];
  all?: boolean;
  reason?: string;
  yes?: boolean;
  out?: string;
}

const RUN_FIRST = 'Run `uiv run` first, or name its folder with --out.';

const say = (line: string): void => void process.stdout.write(`${plainText(line)}\n`);

function checkFlags({ route, finding, all, reason }: ApproveFlags): void {
  const accepting = all ? '--all' : finding && '--finding';
  if (all && finding)
    throw new InputError(
      '--all and --finding cannot be used together.',
      'Accept every finding, or name some.',
    );
  if (accepting && route)
    throw new InputError(
      `${accepting} and --route cannot be used together.`,
      'Accept single findings, or approve whole pages.',
    );
  if (accepting && !hasWords(reason ?? ''))
    throw new InputError(
      `${accepting} needs a reason.`,
      'Say why the finding is acceptable, such as --reason "New brand colour".',
    );
  if (!accepting && reason !== undefined)
    throw new InputError(
      '--reason requires --finding or --all.',
      'Add one of them, or leave out --reason to approve whole pages.',
    );
}

/** With no file named, the last run says which it was of. Nothing for a run that had none. */
export async function findScenario(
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
      'Pass its path: `uiv approve FILE`, or `uiv review --scenario FILE`.',
    );
  return undefined;
}

function listFindings(lead: string, findings: Finding[], { withFix = false } = {}): void {
  if (findings.length > 0) say(`${lead} ${plural(findings.length, 'finding')}:`);
  for (const finding of findings) {
    const where = describeOccurrences(finding);
    say(`  ${finding.severity} ${finding.rule}: ${finding.message}${where && `, on ${where}`}`);
    if (withFix && finding.fix) say(`    ${finding.fix}`);
  }
}

/** Where no terminal can be asked, the warning has to do. */
async function mayGoOn(warnings: string[], { yes }: ApproveFlags): Promise<boolean> {
  for (const warning of warnings) process.stderr.write(`Warning: ${plainText(warning)}\n`);
  if (warnings.length === 0 || yes || !isInteractive() || (await confirm('Go on?'))) return true;
  say('Nothing was written.');
  return false;
}

async function accept(run: StoredRun, flags: ApproveFlags, path: string, dir: string): Promise<void> {
  const ids = flags.finding ?? run.acceptable.map(({ id }) => id);
  const accepted = ids.length > 0 ? await acceptFindings(run, ids, flags.reason?.trim() ?? '', path) : [];
  for (const { id, rule, message } of accepted) say(`Accepted ${id}, ${rule}: ${message}`);
  if (flags.all)
    listFindings(
      'Cannot accept',
      (await readOpenFindings(dir)).filter(({ approve }) => !approve),
      { withFix: true },
    );
  say(
    accepted.length > 0 ? `Commit ${nearPath(path)} to share it.` : 'The last run has no finding to accept.',
  );
}

function printApproval(
  { refused, unchanged, legacy, ...changes }: Approval,
  takenIn: Finding[],
  dir: string,
  file?: string,
): void {
  const counted = (places: Place[]): string => {
    const actions = places.filter(isExplored).length;
    const counts = [
      [places.length - actions, 'page'],
      [actions, 'explored action'],
    ] as const;
    return counts.flatMap(([count, noun]) => (count > 0 ? plural(count, noun) : [])).join(' and ');
  };
  const pages = (places: Place[]): string =>
    `${counted(places)}: ${describePlaces(
      places.map((place) => (isExplored(place) ? { ...place, step: undefined } : place)),
      8,
    )}`;
  const labels = { added: 'Added', changed: 'Updated', removed: 'Removed' };
  for (const key of ['added', 'changed', 'removed'] as const)
    if (changes[key].length > 0) say(`${labels[key]} ${pages(changes[key])}`);
  listFindings('The baseline now holds', takenIn);
  for (const [reason, same] of groupBy(refused, (page) => page.reason))
    say(
      `Not approved, since ${reason}: ${describePlaces(
        same.map(({ place }) => place),
        8,
      )}`,
    );
  if (unchanged.length > 0) say(`${counted(unchanged)} unchanged.`);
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
  const dir = scenario?.report.dir ?? flags.out ?? '.uiv';
  if (flags.finding ?? flags.all) {
    if (!(await mayGoOn(await provenanceWarnings(run, scenario?.file), flags))) return CANCELLED;
    await accept(run, flags, acceptedFile(scenario?.file), dir);
    return 0;
  }
  if (!scenario?.baseline) {
    throw new InputError(
      `${scenario?.file ? nearPath(scenario.file) : 'The last run'} has no baseline to approve pages into.`,
      `Add \`baseline: ./baselines\` to a scenario${run.terms.reference ? ', in place of `source`' : ''}. To accept a single finding, use --finding.`,
    );
  }
  if (!(await mayGoOn(await provenanceWarnings(run, scenario.file, scenario.baseline), flags)))
    return CANCELLED;
  const approval = await approveRun(run, scenario, scenario.baseline);
  const takenIn = findingsTakenIn(await readOpenFindings(dir), approval);
  printApproval(approval, takenIn, nearPath(scenario.baseline), scenario.file);
  return 0;
}

import { join, parse } from 'node:path';
import type { Scenario } from '../model/index.js';
import { plainText } from '../report/plain-text.js';
import { defaultScenarioIn } from '../scenario/default-file.js';
import type { RunFlags } from '../scenario/flags.js';
import { InputError } from '../util/error.js';
import { askToInstall, confirm } from './consent.js';
import { CANCELLED, EXIT_CODES, worstExitCode } from './exit-code.js';
import { loadOrDetect } from './load-or-detect.js';
import { catchSignals } from './signals.js';
import { tuneV8 } from './v8-flags.js';

/** Reads every file before any is run, so that all their problems show at once. */
async function loadAll(files: (string | undefined)[], flags: RunFlags): Promise<Scenario[]> {
  const results = await Promise.allSettled(files.map((file) => loadOrDetect(file, flags)));
  const errors = results.flatMap((result) => (result.status === 'rejected' ? [result.reason as Error] : []));
  if (errors.length > 0) {
    throw (
      errors.find((error) => !(error instanceof InputError)) ??
      new InputError([...new Set(errors.map(({ message }) => message))].join('\n'))
    );
  }
  return results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
}

/** Scenarios that would share a run folder each get one inside it, named after their file. */
function withOwnFolders(scenarios: Scenario[]): Scenario[] {
  const names = scenarios.map(({ file }) => parse(file ?? '').name);
  return scenarios.map((scenario, index) => {
    const { report } = scenario;
    if (!scenarios.some((other) => other !== scenario && other.report.dir === report.dir)) return scenario;
    const name = names[index] ?? '';
    return {
      ...scenario,
      report: {
        ...report,
        dir: join(report.dir, names.indexOf(name) === index ? name : `${name}-${index + 1}`),
      },
    };
  });
}

export async function runCommand(files: string[], flags: RunFlags): Promise<number> {
  if (flags.json && files.length > 1) {
    throw new InputError(
      `--json prints one report, but ${files.length} scenarios were given.`,
      'Run them one at a time, or read report.json in each run folder.',
    );
  }
  if (flags.saveHar !== undefined && files.length > 1)
    throw new InputError(
      '--save-har writes one file, but several scenarios were given.',
      'Run them one at a time.',
    );
  const scenarios = withOwnFolders(await loadAll(files.length > 0 ? files : [defaultScenarioIn()], flags));
  const interruption = catchSignals();
  const [{ run }, { printOutcome }] = await Promise.all([import('../run/run.js'), import('./summary.js')]);
  tuneV8();

  const exitCodes: number[] = [];
  for (const scenario of scenarios) {
    const report = await run(scenario, {
      signal: interruption.signal,
      progress: !flags.brief,
      yes: flags.yes,
      confirm,
      askToInstall,
      onInstallOutput: (line) => process.stderr.write(`${plainText(line)}\n`),
    });
    printOutcome(report, scenario, flags);
    const interrupted =
      interruption.signal.aborted || report.findings.some(({ rule }) => rule === 'infra/interrupted');
    if (interrupted) return interruption.exitCode() ?? CANCELLED;
    exitCodes.push(EXIT_CODES[report.verdict]);
  }
  return worstExitCode(exitCodes);
}

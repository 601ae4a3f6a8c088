import { describeProject, type Scenario } from '../model/index.js';
import { plainText } from '../report/plain-text.js';
import type { RunFlags } from '../scenario/flags.js';
import { loadScenario } from '../scenario/load.js';

/** The file, else the URL flags, else the app in this folder. */
export async function loadOrDetect(
  file: string | undefined,
  flags: RunFlags,
  unreadRegistry?: string,
): Promise<Scenario> {
  if (file !== undefined || flags.targetUrl !== undefined)
    return loadScenario(file, { flags, unreadRegistry });
  const scenario = await (await import('../run/no-scenario.js')).detectScenario(flags);
  if (scenario.project)
    process.stderr.write(
      `There is no uiv.yaml. This folder holds ${plainText(describeProject(scenario.project))}.\n`,
    );
  return scenario;
}

import type { Scenario } from '../model/index.js';
import { checkTemplates } from '../report/templates.js';
import { defaultScenarioIn } from '../scenario/default-file.js';
import { loadScenario } from '../scenario/load.js';
import { plural } from '../text/text.js';
import { InputError } from '../util/error.js';
import { BAD_INPUT } from './exit-code.js';

/** Reports on every file, valid ones on stdout and problems on stderr, and gives the exit code. */
export async function validateCommand(files: string[]): Promise<number> {
  let exitCode = 0;
  for (const file of files.length > 0 ? files : [defaultScenarioIn() ?? 'uiv.yaml']) {
    try {
      const scenario = await loadScenario(file);
      checkTemplates(scenario.report.templates);
      process.stdout.write(`${file}: valid (${summary(scenario)})\n`);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      process.stderr.write(`${[error.message, error.fix].filter(Boolean).join('\n')}\n`);
      exitCode = BAD_INPUT;
    }
  }
  return exitCode;
}

const summary = ({ source, baseline, routes, viewports, api }: Scenario): string =>
  [
    source ? 'source and target' : baseline ? 'target and baseline' : 'target only',
    routes.length > 0 ? plural(routes.length, 'route') : 'no routes listed',
    plural(viewports.length, 'viewport'),
    ...(api?.operations ? [plural(api.operations.length, 'API operation')] : []),
    ...(api?.requests.length ? [plural(api.requests.length, 'request')] : []),
  ].join(', ');

import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { REGISTRY_HEADING } from '../model/index.js';
import { plainLines } from '../report/plain-text.js';
import { defaultScenarioIn } from '../scenario/default-file.js';
import type { RunFlags } from '../scenario/flags.js';
import { plural } from '../text/text.js';
import { InfraError, InputError, messageOf } from '../util/error.js';
import { askToInstall, confirm } from './consent.js';
import { CANCELLED, EXIT_CODES } from './exit-code.js';
import { loadOrDetect } from './load-or-detect.js';
import { catchSignals } from './signals.js';

const say = (text: string): void => void process.stderr.write(`${plainLines(text).join('\n')}\n`);

async function requireRegistryOrNothing(name: string): Promise<void> {
  const text = await readFile(name, 'utf8').catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT' && name !== '') return '';
    throw new InputError(`--out: "${name}" cannot be written (${messageOf(error)}).`, 'Name a file.');
  });
  if (text.trim() !== '' && !text.includes(REGISTRY_HEADING))
    throw new InputError(
      `--out: ${name} exists, and is not a route registry.`,
      'Name another file, or remove it first.',
    );
}

async function save(name: string, registry: string): Promise<void> {
  const draft = `${name}.${process.pid}.tmp`;
  try {
    await mkdir(dirname(name), { recursive: true });
    await writeFile(draft, registry);
    await rename(draft, name);
  } catch (error) {
    throw new InputError(`--out: ${name} cannot be written (${messageOf(error)}).`, 'Name another file.');
  }
}

export async function routesCommand(file: string | undefined, { out, ...flags }: RunFlags): Promise<number> {
  if (out !== undefined) await requireRegistryOrNothing(out);
  const scenario = await loadOrDetect(file ?? defaultScenarioIn(), flags, out && resolve(out));
  const interruption = catchSignals();
  const { listRoutes } = await import('../run/list-routes.js');
  try {
    const { registry, count, notes } = await listRoutes(scenario, {
      signal: interruption.signal,
      progress: true,
      yes: flags.yes,
      confirm,
      askToInstall,
      onInstallOutput: say,
    });
    notes.forEach(say);
    if (out === undefined) process.stdout.write(registry);
    else await save(out, registry).then(() => say(`Saved ${plural(count, 'route')} in ${out}.`));
    return 0;
  } catch (error) {
    if (!(error instanceof InfraError)) throw error;
    if (error.rule === 'infra/interrupted') return interruption.exitCode() ?? CANCELLED;
    say([error.message, error.output, error.fix].filter(Boolean).join('\n'));
    return EXIT_CODES.inconclusive;
  }
}

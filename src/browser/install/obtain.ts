// Finds the browser, or installs one with the user's consent.
import type { BrowserSettings, Engine, Scenario } from '../../model/index.js';
import { ENGINE_LABELS, ENGINES } from '../../model/index.js';
import { InfraError, messageOf } from '../../util/error.js';
import { findBrowser, type FoundBrowser } from '../find.js';
import type { RemoteBrowser } from '../launch.js';

export interface InstallConsent {
  /** Agrees to everything that uiv would ask. */
  yes?: boolean;
  askToInstall?: (engine: Engine) => Promise<'install' | 'all' | 'skip' | 'cancel' | 'no-terminal'>;
  onInstallOutput?: (line: string) => void;
}

/** The user chose to go without the browser. */
export class BrowserSkipped extends InfraError {}

/** The user cancelled at the question, which is as good as Ctrl-C. */
const cancelled = (): InfraError =>
  new InfraError('infra/interrupted', 'The run was cancelled before it checked anything.');

export async function obtainBrowser(
  settings: BrowserSettings,
  headless: boolean,
  options: InstallConsent,
  signal: AbortSignal,
): Promise<FoundBrowser> {
  const found = await findBrowser(settings, { headless });
  if (found) return found;

  const label = ENGINE_LABELS[settings.name];
  const command = headless ? `uiv doctor --install ${settings.name}` : 'uiv run --no-headless --yes';
  const fix = `Install it with:\n${command}`;
  const answer = options.yes ? 'install' : await options.askToInstall?.(settings.name);
  if (answer === 'cancel') throw cancelled();
  if (answer === 'skip')
    throw new BrowserSkipped(
      'infra/browser',
      `${label} is not installed, so nothing was checked in it.`,
      fix,
    );
  if (answer !== 'install' && answer !== 'all')
    throw new InfraError('infra/browser', `${label} was not found.`, fix);

  const { installBrowser } = await import('./install.js');
  const onOutput = (line: string): void => options.onInstallOutput?.(line);
  const install = (engine: Engine): Promise<void> => installBrowser(engine, { headless, signal, onOutput });
  await install(settings.name);
  for (const name of answer === 'all' ? ENGINES : []) {
    // This run may not need the others, so it goes on without them.
    if (!(await findBrowser({ name }, { headless })))
      await install(name).catch((error: unknown) => onOutput(messageOf(error)));
  }
  signal.throwIfAborted();
  const installed = await findBrowser(settings, { headless });
  if (!installed)
    throw new InfraError('infra/browser', `${label} was installed, but is not found.`, 'Run `uiv doctor`.');
  return installed;
}

export const reachBrowser = async (
  settings: BrowserSettings,
  { headless }: Scenario,
  options: InstallConsent,
  signal: AbortSignal,
): Promise<FoundBrowser | RemoteBrowser> =>
  settings.connect
    ? { engine: settings.name, connect: settings.connect }
    : obtainBrowser(settings, headless, options, signal);

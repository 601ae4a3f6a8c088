// Finds the browser, or installs one with the user's consent.
import { ENGINE_LABELS, findBrowser, type FoundBrowser } from '../browser/find.js';
import { InfraError } from '../model/error.js';
import type { BrowserSettings } from '../model/scenario.js';
import type { RunOptions } from './options.js';

/** The user chose to go without the browser. */
export class BrowserSkipped extends InfraError {}

/** The user cancelled at the question, which is as good as Ctrl-C. */
export const cancelled = (): InfraError =>
  new InfraError('infra/interrupted', 'The run was cancelled before it checked anything.');

export async function obtainBrowser(
  settings: BrowserSettings,
  headless: boolean,
  options: RunOptions,
  signal: AbortSignal,
): Promise<FoundBrowser> {
  const found = await findBrowser(settings, { headless });
  if (found) return found;

  const label = ENGINE_LABELS[settings.name];
  const command = headless ? `uiv doctor --install ${settings.name}` : 'uiv run --no-headless --yes';
  const mend = `Install it with:\n${command}`;
  const answer = options.yes ? 'install' : await options.askToInstall?.(settings.name);
  if (answer === 'cancel') throw cancelled();
  if (answer === 'skip')
    throw new BrowserSkipped('infra/browser', `${label} is not installed, so nothing was checked.`, mend);
  if (answer !== 'install') throw new InfraError('infra/browser', `${label} was not found.`, mend);

  const { installBrowser } = await import('../browser/install.js');
  await installBrowser(settings.name, {
    headless,
    signal,
    onOutput: (line) => options.onInstallOutput?.(line),
  });
  const installed = await findBrowser(settings, { headless });
  if (!installed)
    throw new InfraError('infra/browser', `${label} was installed, but is not found.`, 'Run `uiv doctor`.');
  return installed;
}

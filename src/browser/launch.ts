import { type Engine, ENGINE_LABELS } from '../model/index.js';
import { InfraError, messageOf } from '../util/error.js';
import type { FoundBrowser } from './find.js';
import type { Browser, LaunchOptions } from './port.js';

export interface RemoteBrowser {
  engine: Engine;
  connect: string;
}

const LAUNCHERS: Record<Engine, (found: FoundBrowser, options: LaunchOptions) => Promise<Browser>> = {
  chromium: async (found, { headless, signal, mouse }) =>
    (await import('./chromium/launch.js')).launchChromium(found, headless, signal, mouse),
  firefox: async (...args) => (await import('./firefox/launch.js')).launchFirefox(...args),
  webkit: async (...args) => (await import('./webkit/launch.js')).launchWebKit(...args),
};

async function connect({ engine, connect: url }: RemoteBrowser): Promise<Browser> {
  try {
    return await (await import('./connect.js')).connectBrowser(engine, url);
  } catch (error) {
    // The rest of the address may hold a password or a token.
    const { origin } = new URL(url);
    // A socket that fails gives an event, not an error.
    const reason = (error as Error).message || 'the connection failed';
    throw new InfraError(
      'infra/browser',
      `Could not use ${ENGINE_LABELS[engine]} at ${origin}: ${reason.replaceAll(url, origin).split('\n')[0]}`,
      'Start the browser or WebDriver server there, or correct its `connect` under `browsers`.',
    );
  }
}

export async function launchBrowser(
  found: FoundBrowser | RemoteBrowser,
  options: LaunchOptions,
): Promise<Browser> {
  if ('connect' in found) return connect(found);
  try {
    return await LAUNCHERS[found.engine](found, options);
  } catch (error) {
    if (error instanceof InfraError) throw error;
    const message = `${ENGINE_LABELS[found.engine]} at ${found.executablePath} did not start.`;
    throw new InfraError(
      'infra/browser',
      message,
      'Run `uiv doctor` to see what it lacks.',
      messageOf(error),
    );
  }
}

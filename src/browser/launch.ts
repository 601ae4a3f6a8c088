import type { FoundBrowser } from './find.js';
import type { Browser } from './port.js';

export async function launchBrowser(found: FoundBrowser, options: { headless: boolean }): Promise<Browser> {
  const { launchChromium } = await import('./chromium/launch.js');
  return launchChromium(found, options.headless);
}

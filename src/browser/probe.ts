import { withDeadline } from '../util/deadline.js';
import type { FoundBrowser } from './find.js';
import { launchBrowser } from './launch.js';
import type { Browser } from './port.js';

const PROBE_MS = 30_000;

async function drawPage(browser: Browser): Promise<void> {
  const tab = await browser.openTab({ emulate: {}, insecure: false, preload: '' });
  await tab.goto('data:text/html,<p>uiv</p>');
  await tab.screenshot(0);
}

/** Starts the browser as a run would, has it draw a page, and gives its version. Throws where any of that fails. */
export async function probeBrowser(found: FoundBrowser): Promise<string> {
  const browser = await launchBrowser(found, { headless: true });
  try {
    await withDeadline(drawPage(browser), PROBE_MS, 'it drew no page');
    return browser.version;
  } finally {
    await browser.close();
  }
}

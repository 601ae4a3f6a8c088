import type { FoundBrowser } from './find.js';

const PROBE_MS = 30_000;

const FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-first-run',
  '--disable-quic',
];

/** Starts the browser, has it draw a page, and gives its version. Throws where any of that fails. */
export async function probeBrowser({ executablePath, headlessShell }: FoundBrowser): Promise<string> {
  const { launch } = await import('puppeteer-core');
  const browser = await launch({
    executablePath,
    headless: headlessShell ? 'shell' : true,
    // Chromium refuses to run its sandbox as root.
    args: process.getuid?.() === 0 ? [...FLAGS, '--no-sandbox'] : FLAGS,
    timeout: PROBE_MS,
    protocolTimeout: PROBE_MS,
  });
  try {
    const page = await browser.newPage();
    await page.setContent('<p>uiv</p>');
    await page.screenshot();
    return (await browser.version()).replace(/^.*\//, '');
  } finally {
    await browser.close();
  }
}

import puppeteer from 'puppeteer-core';
import { findBrowser } from '../dist/browser/find.js';

/** The browser that uiv would use, with none of uiv's own instruments in its pages. */
export async function launchChromium() {
  const { executablePath, headlessShell } = await findBrowser({ name: 'chromium' }, { headless: true });
  return puppeteer.launch({
    executablePath,
    headless: headlessShell ? 'shell' : true,
    args: process.getuid?.() === 0 ? ['--no-sandbox'] : [],
  });
}

import { basename } from 'node:path';
import type { FoundBrowser } from '../find.js';
import type { Browser, LaunchOptions } from '../port.js';
import { driveWebKit } from '../webdriver/browser.js';
import { remoteDriver } from '../webdriver/remote.js';
import { startGtkSession } from './gtk.js';
import { startDriver } from './server.js';

const isSafari = ({ executablePath }: FoundBrowser): boolean => basename(executablePath) === 'safaridriver';

/** `executablePath` is the driver's, which knows where its browser is. */
export async function launchWebKit(found: FoundBrowser, { headless }: LaunchOptions): Promise<Browser> {
  const { executablePath } = found;
  if (!isSafari(found)) {
    return driveWebKit({
      product: 'WebKitGTK',
      playsDevices: 'with its pixel ratio and user agent, but no touch',
      driverFor: (options) => ({
        takesProxy: true,
        startSession: (visitOptions) => startGtkSession(executablePath, headless, options, visitOptions),
      }),
    });
  }
  const { url, stop } = await startDriver(executablePath, { args: (port) => ['--port', String(port)] });
  return driveWebKit({
    product: 'Safari for macOS',
    playsDevices: 'and no more of it',
    driverFor: (options) => remoteDriver(url, false, options),
    oneTabAtATime: true,
    stop,
  });
}

import { once } from 'node:events';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { withDeadline } from '../../util/deadline.js';
import { messageOf } from '../../util/error.js';
import { type Child, startChild } from '../child.js';
import type { FoundBrowser } from '../find.js';
import type { Browser, LaunchOptions, TabOptions } from '../port.js';
import { driveWebKit } from '../webdriver/browser.js';
import { remoteDriver } from '../webdriver/remote.js';
import { type DriverSession, newSession } from '../webdriver/session.js';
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

// One WebKitGTK for one tab. Its driver serves a single session, and takes its settings from the environment.

const SCREEN = { width: 1920, height: 1080 };
const DISPLAY_MS = 30_000;

/** The toolbar would keep the window at least 447px wide. */
const GTK_CSS =
  '* { min-width: 0; min-height: 0; padding: 0; margin: 0; border-width: 0; transition: none; }';
const GTK_SETTINGS = '[Settings]\ngtk-cursor-blink=false\n';

/** Each tab has a display to itself, since only one window of a display has the focus. */
async function startDisplay(children: Child[]): Promise<string> {
  const screen = `${SCREEN.width}x${SCREEN.height}x24`;
  const xvfb = startChild(
    'Xvfb',
    ['-displayfd', '1', '-screen', '0', screen, '-nolisten', 'tcp', '-noreset', '-extension', 'GLX'],
    { signal: 'TERM' },
  );
  children.push(xvfb);
  const [number] = await withDeadline(
    Promise.race([once(xvfb.process.stdout!, 'data'), xvfb.ended]),
    DISPLAY_MS,
    'Xvfb opened no display.',
  );
  return `:${String(number).trim()}`;
}

async function environment(folder: string, { emulate, device }: TabOptions): Promise<NodeJS.ProcessEnv> {
  for (const version of ['gtk-3.0', 'gtk-4.0']) {
    await mkdir(join(folder, version));
    await writeFile(join(folder, version, 'gtk.css'), GTK_CSS);
    await writeFile(join(folder, version, 'settings.ini'), GTK_SETTINGS);
  }
  return {
    ...process.env,
    XDG_CONFIG_HOME: folder,
    GTK_THEME: emulate.colorScheme === 'dark' ? 'Adwaita:dark' : 'Adwaita',
    GDK_SCALE: String(Math.ceil(device?.scale ?? 1)),
    GTK_OVERLAY_SCROLLING: '1',
    ...(emulate.timezone && { TZ: emulate.timezone }),
    // With no graphics card, one composited frame takes a sixth of a second.
    WEBKIT_DISABLE_COMPOSITING_MODE: '1',
    // Otherwise GTK starts a bus and daemons, which would stay.
    DBUS_SESSION_BUS_ADDRESS: 'disabled:',
    NO_AT_BRIDGE: '1',
    GTK_A11Y: 'none',
    GSETTINGS_BACKEND: 'memory',
    GIO_USE_VFS: 'local',
  };
}

async function startGtkSession(
  driverPath: string,
  headless: boolean,
  options: TabOptions,
  visitOptions: object,
): Promise<DriverSession> {
  const folder = await mkdtemp(join(tmpdir(), 'uiv-webkit-'));
  const children: Child[] = [];
  async function stop(): Promise<void> {
    for (const child of children.toReversed()) await child.stop();
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
  try {
    const env = await environment(folder, options);
    if (headless) Object.assign(env, { DISPLAY: await startDisplay(children), GDK_BACKEND: 'x11' });
    const driver = await startDriver(driverPath, {
      env,
      folder,
      args: (port) => [`--port=${port}`, '--host=127.0.0.1'],
    });
    children.push(driver);
    const session = await Promise.race([newSession(driver.url, visitOptions), driver.ended]).catch(
      (error: unknown) => {
        throw new Error(`${driver.output()}\n${messageOf(error)}`.trim());
      },
    );
    // With no window manager the focus follows the pointer, which rests in the middle. Over the page it would hover.
    const scale = Number(env['GDK_SCALE']);
    if (headless)
      await session.send('POST', '/window/rect', {
        x: Math.floor(SCREEN.width / 2 / scale) - 1,
        y: Math.floor(SCREEN.height / 2 / scale) - 1,
      });
    return { ...session, end: stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  createProfile,
  launch,
  Browser as Product,
  WEBDRIVER_BIDI_WEBSOCKET_ENDPOINT_REGEX,
} from '@puppeteer/browsers';
import type { Emulation } from '../../model/index.js';
import { tieToUiv } from '../child.js';
import type { FoundBrowser } from '../find.js';
import type { Browser, LaunchOptions } from '../port.js';
import { driveFirefox } from './browser.js';

const START_MS = 60_000;

const QUIET = {
  // Firefox heeds this only with MOZ_REMOTE_SETTINGS_DEVTOOLS set.
  'services.settings.server': 'data:,#remote-settings-dummy/v1',
  'app.normandy.enabled': false,
  'browser.region.network.url': '',
  'browser.region.update.enabled': false,
  'browser.newtab.preload': false,
  'browser.topsites.contile.enabled': false,
  'datareporting.usage.uploadEnabled': false,
  'dom.push.connection.enabled': false,
  'extensions.blocklist.enabled': false,
  'extensions.systemAddon.update.enabled': false,
  'media.gmp-manager.url': 'data:,',
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'network.dns.disablePrefetch': true,
  'network.trr.mode': 5,
  'telemetry.fog.test.localhost_port': -1,
};

const STEADY = {
  // A classic scroll bar would take 12px of the viewport, and this kind stays out of pictures.
  'ui.useOverlayScrollbars': 1,
  'layout.testing.scrollbars.always-hidden': true,
  'image.animation_mode': 'none',
  'ui.prefersReducedMotion': 0,
  'browser.sessionhistory.max_total_viewers': 0,
  'browser.chrome.site_icons': false,
  'layout.spellcheckDefault': 0,
  // A tab keeps one process, and shares it with no other that could hang.
  'fission.webContentIsolationStrategy': 0,
  'dom.ipc.processCount': 128,
  'dom.ipc.processPrelaunch.enabled': false,
  'dom.security.https_first': false,
};

const FINE_AND_HOVER = 6;

export const firefoxPreferences = (mouse = true): Record<string, unknown> => ({
  ...QUIET,
  ...STEADY,
  'ui.primaryPointerCapabilities': mouse ? FINE_AND_HOVER : 0,
  'ui.allPointerCapabilities': mouse ? FINE_AND_HOVER : 0,
});

const preferences = (
  { colorScheme, locale = 'en-US' }: Emulation,
  profile: string,
  mouse?: boolean,
): Record<string, unknown> => ({
  ...firefoxPreferences(mouse),
  'layout.css.prefers-color-scheme.content-override': colorScheme === 'dark' ? 0 : 1,
  'intl.accept_languages': locale,
  // A download goes where it is deleted with the profile.
  'browser.download.folderList': 2,
  'browser.download.dir': profile,
  'browser.download.alwaysOpenPanel': false,
});

export async function launchFirefox(
  { executablePath }: FoundBrowser,
  { headless, emulate = {}, mouse }: LaunchOptions,
): Promise<Browser> {
  const profile = await mkdtemp(join(tmpdir(), 'uiv-firefox-'));
  await createProfile(Product.FIREFOX, { path: profile, preferences: preferences(emulate, profile, mouse) });
  const stay = { darwin: ['--foreground'], win32: ['--wait-for-browser'] }[process.platform as string] ?? [];
  const firefox = launch({
    executablePath,
    args: [
      ...stay,
      ...(headless ? ['--headless'] : []),
      '--no-remote',
      '--profile',
      profile,
      '--remote-debugging-port=0',
      'about:blank',
    ],
    env: {
      ...process.env,
      MOZ_REMOTE_SETTINGS_DEVTOOLS: '1',
      MOZ_CRASHREPORTER_DISABLE: '1',
      ...(emulate.timezone && { TZ: emulate.timezone }),
    },
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  });
  const untie = tieToUiv(firefox.nodeProcess.pid, 'KILL', profile);
  async function stop(): Promise<void> {
    await untie();
    if (firefox.nodeProcess.pid !== undefined) await firefox.close();
    await rm(profile, { recursive: true, force: true, maxRetries: 5 });
  }
  try {
    const socket = await firefox.waitForLineOutput(WEBDRIVER_BIDI_WEBSOCKET_ENDPOINT_REGEX, START_MS);
    return await driveFirefox(`${socket}/session`, { launchedWith: emulate, stop });
  } catch (error) {
    await stop();
    throw error;
  }
}

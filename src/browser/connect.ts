// Browsers that run elsewhere: behind a DevTools or BiDi socket, or a WebDriver server such as a Selenium Grid.
import { request } from '../http/request.js';
import type { Engine } from '../model/index.js';
import { isLocalHost } from '../url/url.js';
import { withDeadline } from '../util/deadline.js';
import type { Browser } from './port.js';
import { callServer, newSession } from './webdriver/session.js';

const ANSWER_MS = 30_000;

const isLocalUrl = (url: string): boolean => isLocalHost(new URL(url).hostname);
const isSocket = (url: string): boolean => /^wss?:/.test(url);

/** Chromium's debugging port names its socket by the host that it was asked as. */
async function devToolsSocket(url: string): Promise<string | undefined> {
  const { status, body } = await request(`${url.replace(/\/+$/, '')}/json/version`, {
    timeoutMs: ANSWER_MS,
    maxBodyBytes: 64_000,
  });
  return status === 200 ? /"webSocketDebuggerUrl":\s*"([^"]+)"/.exec(body.toString())?.[1] : undefined;
}

async function connectChromium(url: string): Promise<Browser> {
  const { attachChromium, blinkSettings, FLAGS } = await import('./chromium/launch.js');
  const socket = isSocket(url) ? url : await devToolsSocket(url);
  if (socket) return attachChromium(socket);

  const args = ['--headless', ...FLAGS, blinkSettings()];
  const session = await newSession(url, {}, [
    { browserName: 'chrome', 'goog:chromeOptions': { args } },
    { browserName: 'MicrosoftEdge', 'ms:edgeOptions': { args } },
  ]);
  try {
    // A Grid passes the socket on; a bare chromedriver names the port on its own machine.
    const { 'se:cdp': passedOn, 'goog:chromeOptions': chrome, 'ms:edgeOptions': edge } = session.capabilities;
    const port = (chrome ?? edge ?? {}) as { debuggerAddress?: string };
    const own =
      passedOn ??
      (isLocalUrl(url) && port.debuggerAddress && (await devToolsSocket(`http://${port.debuggerAddress}`)));
    if (typeof own !== 'string' || !own) throw new Error('Its session offers no DevTools socket.');
    return await attachChromium(own, session.end);
  } catch (error) {
    await session.end();
    throw error;
  }
}

async function connectFirefox(url: string): Promise<Browser> {
  const [{ driveFirefox }, { firefoxPreferences }] = await Promise.all([
    import('./firefox/browser.js'),
    import('./firefox/launch.js'),
  ]);
  // Firefox prints its socket's address without the path that it needs.
  if (isSocket(url))
    return driveFirefox(new URL(url).pathname === '/' ? new URL('/session', url).href : url, {});

  const options = {
    args: ['--headless'],
    prefs: firefoxPreferences(),
    env: { MOZ_REMOTE_SETTINGS_DEVTOOLS: '1' },
  };
  const session = await newSession(url, {
    browserName: 'firefox',
    webSocketUrl: true,
    unhandledPromptBehavior: 'accept',
    'moz:firefoxOptions': options,
  });
  try {
    const { webSocketUrl } = session.capabilities;
    if (typeof webSocketUrl !== 'string') throw new Error('Its session offers no BiDi socket.');
    return await driveFirefox(webSocketUrl, { version: session.version, stop: session.end });
  } catch (error) {
    await session.end();
    throw error;
  }
}

async function connectWebKit(url: string): Promise<Browser> {
  const [{ driveWebKit }, { reachesProxy, remoteDriver }] = await Promise.all([
    import('./webdriver/browser.js'),
    import('./webdriver/remote.js'),
  ]);
  await callServer(`${url.replace(/\/+$/, '')}/status`, 'GET', undefined, { timeoutMs: ANSWER_MS });
  const takesProxy = isLocalUrl(url) && (await reachesProxy(url));
  return driveWebKit({
    product: 'A connected WebKit',
    playsDevices: takesProxy ? 'with its user agent' : 'and no more of it',
    driverFor: (options) => remoteDriver(url, takesProxy, options),
    oneTabAtATime: true,
  });
}

const CONNECTORS: Record<Engine, (url: string) => Promise<Browser>> = {
  chromium: connectChromium,
  firefox: connectFirefox,
  webkit: connectWebKit,
};

export const connectBrowser = (engine: Engine, url: string): Promise<Browser> =>
  isSocket(url)
    ? withDeadline(CONNECTORS[engine](url), ANSWER_MS, 'it did not answer')
    : CONNECTORS[engine](url);

// A WebDriver server whose browser uiv does not start, and so cannot set up.
import { OWN_PATH } from '../../model/index.js';
import { withDeadline } from '../../util/deadline.js';
import { logDropped } from '../../util/debug.js';
import type { TabOptions } from '../port.js';
import { startProxy } from '../proxy/server.js';
import { newSession } from './session.js';
import { type Driver, throughProxy } from './tab.js';

const PROBE_MS = 15_000;

/** A Grid needs a name to choose by. */
const WEBKITS = ['MiniBrowser', 'safari', 'Safari Technology Preview', 'Epiphany'].map((browserName) => ({
  browserName,
}));

export function remoteDriver(url: string, takesProxy: boolean, { emulate, device }: TabOptions): Driver {
  const kept = [
    emulate.colorScheme && 'colour scheme',
    emulate.timezone && 'time zone',
    device && 'pixel ratio',
  ].filter(Boolean);
  return {
    takesProxy,
    limits: kept.length > 0 ? [`This WebKit keeps its own ${kept.join(' and ')}.`] : [],
    startSession: (visitOptions) => newSession(url, visitOptions, WEBKITS),
  };
}

/** An address on this machine may still lead into a container, which has a loopback of its own. */
export async function reachesProxy(url: string): Promise<boolean> {
  const ignore = (): void => undefined;
  const proxy = await startProxy({
    insecure: false,
    headers: {},
    intercept: () => 'block',
    preload: () => '',
    requested: () => ({ responded: ignore, ended: ignore }),
    answered: ignore,
    happened: ignore,
  });
  const session = await newSession(url, throughProxy(proxy.address), WEBKITS).catch(
    logDropped('probing the WebDriver server'),
  );
  if (session)
    await withDeadline(
      session.send('POST', '/url', { url: `http://${proxy.address}${OWN_PATH}` }),
      PROBE_MS,
      'late',
    ).catch(logDropped('probing the WebDriver server'));
  await session?.end();
  proxy.close();
  return proxy.wasUsed();
}

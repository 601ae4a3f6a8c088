import { allOrLog } from '../../util/debug.js';
import type { Browser, Tab, TabOptions } from '../port.js';
import { type Driver, openWebDriverTab } from './tab.js';

export interface WebDriverSource extends Pick<Browser, 'product' | 'playsDevices'> {
  driverFor(options: TabOptions): Driver;
  oneTabAtATime?: true;
  stop?(): Promise<void>;
}

/** Opens a first tab, to learn the version and to fail now if it is going to. */
export async function driveWebKit(source: WebDriverSource): Promise<Browser> {
  const opening = new Set<Promise<Tab>>();
  let isOpen = true;
  function openTab(options: TabOptions): ReturnType<typeof openWebDriverTab> {
    const opened: ReturnType<typeof openWebDriverTab> = openWebDriverTab(
      source.driverFor(options),
      options,
    ).then((tab) => ({
      ...tab,
      close: () => tab.close().finally(() => opening.delete(opened)),
    }));
    opening.add(opened);
    return opened;
  }
  async function close(): Promise<void> {
    isOpen = false;
    await allOrLog(
      'closing a tab',
      [...opening].map(async (opened) => (await opened).close()),
    );
    await source.stop?.();
  }
  try {
    const first = await openTab({ emulate: {}, insecure: false, preload: '' });
    await first.close();
    return {
      engine: 'webkit',
      version: first.version,
      product: source.product,
      playsDevices: source.playsDevices,
      oneTabAtATime: source.oneTabAtATime,
      isConnected: () => isOpen,
      openTab,
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}

import { setMaxListeners } from 'node:events';
import type { Emulation } from '../../model/index.js';
import { withDeadline } from '../../util/deadline.js';
import { allOrLog, logDropped } from '../../util/debug.js';
import type { Browser } from '../port.js';
import { openBidi } from './bidi.js';
import { openFirefoxTab } from './tab.js';

const LEAVE_MS = 5000;

export interface Driving {
  /** Of a Firefox that uiv started. */
  launchedWith?: Emulation;
  /** Given where a WebDriver server has made the session already. */
  version?: string;
  stop?(): Promise<unknown>;
}

export async function driveFirefox(socketUrl: string, driving: Driving): Promise<Browser> {
  const gone = new AbortController();
  setMaxListeners(0, gone.signal);
  const connection = await openBidi(socketUrl, () => gone.abort(new Error('the browser ended')));
  const tabs = new Set<{ close(): Promise<void> }>();
  let { version } = driving;
  try {
    const alwaysMatch = { unhandledPromptBehavior: { default: 'accept' as never } };
    const made = version
      ? undefined
      : (await connection.send('session.new', { capabilities: { alwaysMatch } })).result.capabilities;
    if (made && made.browserName !== 'firefox') throw new Error(`It is ${made.browserName}, not Firefox.`);
    version ??= made?.browserVersion ?? '';
    await connection.send('session.subscribe', {
      events: ['browsingContext', 'network', 'log', 'script.message'],
    });
  } catch (error) {
    connection.dispose();
    throw error;
  }

  /** Another's browser is left as it was found. */
  async function leave(): Promise<void> {
    await allOrLog(
      'closing a tab',
      [...tabs].map((tab) => tab.close()),
    );
    if (!driving.version) await connection.send('session.end', {});
  }

  return {
    engine: 'firefox',
    version,
    product: 'Firefox',
    playsDevices: 'and no more of it',
    isConnected: () => !gone.signal.aborted,
    async openTab(options) {
      const tab = await openFirefoxTab(connection, gone.signal, options, driving.launchedWith);
      tabs.add(tab);
      return { ...tab, close: () => tab.close().finally(() => tabs.delete(tab)) };
    },
    async close() {
      if (!driving.launchedWith)
        await withDeadline(leave(), LEAVE_MS, 'late').catch(logDropped('leaving Firefox'));
      gone.abort(new Error('the browser was closed'));
      connection.dispose();
      await driving.stop?.();
    },
  };
}

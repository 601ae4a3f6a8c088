import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { tryConnect } from '../../http/request.js';
import { type Child, startChild } from '../child.js';

const START_MS = 30_000;
const POLL_MS = 20;
const PORT_TRIES = 3;

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Starts WebKitWebDriver or safaridriver. Another program may take the port first, so it is tried again. */
export async function startDriver(
  path: string,
  options: { env?: NodeJS.ProcessEnv; folder?: string; args: (port: number) => string[] },
): Promise<Child & { url: string }> {
  for (let attempt = 1; ; attempt++) {
    const port = await freePort();
    const child = startChild(path, options.args(port), { ...options, signal: 'KILL' });
    try {
      for (
        const untilMs = performance.now() + START_MS;
        (await tryConnect('localhost', port, START_MS)) !== 'open';
      ) {
        if (performance.now() > untilMs) throw new Error(`${path} did not listen on port ${port}.`);
        await Promise.race([child.ended, sleep(POLL_MS)]);
      }
      return { ...child, url: `http://localhost:${port}` };
    } catch (error) {
      await child.stop();
      if (attempt === PORT_TRIES || !/listen/i.test(String(error))) throw error;
    }
  }
}

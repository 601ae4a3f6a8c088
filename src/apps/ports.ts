import { createSocket } from 'node:dgram';
import { type AddressInfo, createServer } from 'node:net';
import { tryConnect } from '../http/request.js';
import type { Lifetime } from '../util/lifetime.js';

export const LOOPBACK = '127.0.0.1';

/** Listens for a moment. Gives the port, or the error's code. */
function tryListen(port: number): Promise<number | string | undefined> {
  return new Promise((resolve) => {
    const server = createServer((socket) => socket.destroy());
    server.on('error', (error: NodeJS.ErrnoException) => resolve(error.code));
    server.listen(port, LOOPBACK, () => {
      const bound = (server.address() as AddressInfo).port;
      server.close(() => resolve(bound));
    });
  });
}

/** Binding alone proves little: it succeeds beside a listener on ::1, and on macOS beside one on 0.0.0.0. */
export const isListening = async (port: number): Promise<boolean> =>
  (await tryConnect('localhost', port, 3000)) === 'open';

/**
 * Reserves a free port for this run. Seconds pass before an app listens, in which another uiv would find
 * the same port free. The UDP port of that number is the lock: the system releases it however uiv ends.
 */
export async function claimPort(port: number, lifetime: Lifetime): Promise<boolean> {
  let lock: ReturnType<typeof createSocket> | undefined;
  const release = (): void => {
    lock?.close();
    lock = undefined;
  };
  lifetime.defer(release);
  const lockError = await new Promise<string | undefined>((resolve) => {
    lock = createSocket('udp4').unref();
    lock.on('error', (error: NodeJS.ErrnoException) => resolve(error.code));
    lock.bind(port, LOOPBACK, () => resolve(undefined));
  });
  const isFree =
    lockError !== 'EADDRINUSE' && !(await isListening(port)) && (await tryListen(port)) !== 'EADDRINUSE';
  if (!isFree) release();
  return isFree;
}

/** Reserves the first of `preferred` that is free, else any free port. Undefined when none can be had. */
export async function claimAnyPort(
  preferred: number[],
  avoid: number[],
  lifetime: Lifetime,
): Promise<number | undefined> {
  for (let attempt = 0; attempt < preferred.length + 20; attempt++) {
    const port = preferred[attempt] ?? (await tryListen(0));
    if (typeof port !== 'number' || avoid.includes(port)) continue;
    // Windows reserves whole ranges for Hyper-V. Nothing listens there, and nothing may.
    if ((await claimPort(port, lifetime)) && (await tryListen(port)) === port) return port;
  }
  return undefined;
}

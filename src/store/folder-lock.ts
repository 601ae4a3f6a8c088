// The lock is a local socket that listens, since the system lets go of one however its process ends.
// A file with a process id would outlive a kill, travel in CI artifacts, and match a reused id.
import { once } from 'node:events';
import { realpath, rm } from 'node:fs/promises';
import { connect, createServer, type Server } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '../util/error.js';
import { sha256 } from '../util/hash.js';
import { codeOf } from './folder-entries.js';

/** Some versions of Node pad an abstract socket's name to this length and some do not. */
const SOCKET_NAME_BYTES = 108;

async function listen(address: string): Promise<Server | 'taken' | 'unsupported'> {
  const server = createServer((socket) => socket.destroy()).unref();
  try {
    await once(server.listen({ path: address, exclusive: true }), 'listening');
    return server;
  } catch (error) {
    return codeOf(error) === 'EADDRINUSE' ? 'taken' : 'unsupported';
  }
}

async function answers(address: string): Promise<boolean> {
  const socket = connect(address);
  try {
    await once(socket, 'connect');
    return true;
  } catch (error) {
    return codeOf(error) !== 'ECONNREFUSED' && codeOf(error) !== 'ENOENT';
  } finally {
    socket.destroy();
  }
}

async function acquire(name: string, platform: NodeJS.Platform): ReturnType<typeof listen> {
  if (platform === 'win32') return listen(`\\\\.\\pipe\\${name}`);
  if (platform === 'linux') return listen(`\0${name}`.padEnd(SOCKET_NAME_BYTES, '-'));
  // Elsewhere a socket is a file, which a killed process leaves behind.
  const file = join(tmpdir(), name);
  const first = await listen(file);
  if (first !== 'taken' || (await answers(file))) return first;
  await rm(file, { force: true });
  return listen(file);
}

type Release = () => Promise<void>;

/** Locks a path, which need not exist, against other runs on this machine. Undefined where one of them holds it. */
export async function tryLock(path: string, platform = process.platform): Promise<Release | undefined> {
  const lock = await acquire(`uiv-${sha256(path).slice(0, 24)}`, platform);
  if (lock === 'taken') return undefined;
  // A sandbox that forbids local sockets costs the lock, not the run.
  if (lock === 'unsupported') return () => Promise.resolve();
  return () => new Promise((resolve) => lock.close(() => resolve()));
}

/** Keeps other runs on this machine out of a folder, and returns the way to let them in again. */
export async function lockFolder(dir: string, platform = process.platform): Promise<Release> {
  const release = await tryLock(await realpath(dir), platform);
  if (release) return release;
  throw new InputError(
    `Another uiv run is using the run folder ${dir}.`,
    'Wait for it to finish, or use a different folder with --out.',
  );
}

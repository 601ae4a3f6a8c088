import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { listProcesses, type ProcessEntry } from './process-table.js';

export interface Listener {
  port: number;
  pid: number;
}

/** Another user's process cannot be looked into, and any process may end while it is read. */
function orElse<T>(read: () => T, fallback: T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}

function listenersFromProc(pids: number[]): Listener[] | undefined {
  const tables = ['tcp', 'tcp6'].map((file) => orElse(() => readFileSync(`/proc/net/${file}`, 'utf8'), ''));
  if (tables.join('') === '') return undefined;
  const portBySocket = new Map<string, number>();
  for (const line of tables.join('\n').split('\n')) {
    if (!line.includes(' 0A ')) continue; // The state "listening".
    const fields = line.trim().split(/\s+/);
    portBySocket.set(`socket:[${fields[9]}]`, Number.parseInt(fields[1]?.split(':')[1] ?? '', 16));
  }
  return pids.flatMap((pid) =>
    orElse(() => readdirSync(`/proc/${pid}/fd`), []).flatMap((fd) => {
      const port = portBySocket.get(orElse(() => readlinkSync(`/proc/${pid}/fd/${fd}`), ''));
      return port === undefined ? [] : [{ port, pid }];
    }),
  );
}

export function listenersWithLsof(pids: number[]): Listener[] | undefined {
  const { error, stdout } = spawnSync('lsof', ['-nP', '-iTCP', '-sTCP:LISTEN', '-Fpn'], {
    encoding: 'utf8',
    timeout: 5000,
  });
  if (error) return undefined;
  let pid = 0;
  return stdout.split('\n').flatMap((line) => {
    if (line.startsWith('p')) pid = Number(line.slice(1));
    return line.startsWith('n') && pids.includes(pid) ? [{ port: Number(line.split(':').at(-1)), pid }] : [];
  });
}

/** The TCP ports on which these processes listen, or undefined if the OS does not report them. */
export function listenersOf(processes: ProcessEntry[] | undefined): Listener[] | undefined {
  if (!processes) return undefined;
  const pids = processes.map(({ pid }) => pid);
  return process.platform === 'linux' ? listenersFromProc(pids) : listenersWithLsof(pids);
}

/** The process that listens on a port, where that can be seen. */
export function holderOf(port: number): ProcessEntry | undefined {
  const processes = listProcesses();
  const holder = listenersOf(processes)?.find((listener) => listener.port === port);
  return processes?.find(({ pid }) => pid === holder?.pid);
}

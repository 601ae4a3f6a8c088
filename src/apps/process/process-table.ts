import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

export interface ProcessEntry {
  pid: number;
  parentPid: number;
  groupId: number;
  /** Distinguishes this process from a later one that is given the same id. */
  startedAt: string;
  name: string;
}

function readFromProc(pid: string): ProcessEntry[] {
  let stat: string;
  try {
    stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  } catch {
    return []; // It ended after the folder was listed.
  }
  const nameEnd = stat.lastIndexOf(')');
  const fields = stat.slice(nameEnd + 2).split(' ');
  // A zombie still holds its sockets until its last thread ends.
  if (fields[0] === 'Z' && Number(fields[17]) <= 1) return [];
  const name = stat.slice(stat.indexOf('(') + 1, nameEnd);
  const [parentPid, groupId] = [Number(fields[1]), Number(fields[2])];
  return [{ pid: Number(pid), parentPid, groupId, startedAt: fields[19] ?? '', name }];
}

export function listProcessesWithPs(): ProcessEntry[] | undefined {
  const { status, stdout } = spawnSync('ps', ['-A', '-o', 'pid=,ppid=,pgid=,stat=,lstart=,comm='], {
    encoding: 'utf8',
    env: { ...process.env, LC_ALL: 'C' },
    timeout: 5000,
  });
  if (status !== 0) return undefined;
  return stdout.split('\n').flatMap((line) => {
    const [pid, parent, group, state, ...rest] = line.trim().split(/\s+/);
    if (!state || state.startsWith('Z')) return [];
    const [startedAt, name] = [rest.slice(0, 5).join(' '), rest.slice(5).join(' ')];
    return [{ pid: Number(pid), parentPid: Number(parent), groupId: Number(group), startedAt, name }];
  });
}

/** The live processes, or undefined if the OS does not report them. Synchronous, for exit handlers. */
export function listProcesses(): ProcessEntry[] | undefined {
  if (process.platform === 'win32') return undefined;
  if (process.platform !== 'linux') return listProcessesWithPs();
  try {
    return readdirSync('/proc').flatMap((entry) => (/^\d+$/.test(entry) ? readFromProc(entry) : []));
  } catch {
    return undefined;
  }
}

// Finds and ends a process with all that it has started.
import { setTimeout as sleep } from 'node:timers/promises';
import { listProcesses, type ProcessEntry } from './process-table.js';

const STOP_GRACE_MS = 5000;
const KILL_WAIT_MS = 2000;
const POLL_MS = 20;

export type StopSignal = 'SIGTERM' | 'SIGKILL';

/** Plain data, so that another process can take over. */
export interface ProcessGroup {
  leader: number;
  /** Members seen so far, by id and start time: one that leaves the group and loses its parent stays known. */
  seen: Record<number, string>;
  /** Once the group is empty, its id may be reused by an unrelated process. */
  ended: boolean;
}

function send(pid: number, signal: StopSignal | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false; // Already gone.
  }
}

/** The live processes, or undefined if the OS does not report them. It notes them in the group. */
export function membersOf(group: ProcessGroup): ProcessEntry[] | undefined {
  const table = listProcesses();
  if (!table) return undefined;
  const inGroup = group.ended ? [] : table.filter(({ groupId }) => groupId === group.leader);
  if (inGroup.length === 0 && !send(group.leader, 0)) group.ended = true;
  const known = table.filter(({ pid, startedAt }) => group.seen[pid] === startedAt);
  const members = new Set([...inGroup, ...known]);
  for (const { pid, startedAt } of members) {
    group.seen[pid] = startedAt;
    for (const entry of table) if (entry.parentPid === pid || entry.groupId === pid) members.add(entry);
  }
  return [...members];
}

export function signalGroup(group: ProcessGroup, signal: StopSignal): void {
  const strays = membersOf(group)?.filter(({ groupId }) => groupId !== group.leader) ?? [];
  if (!group.ended) send(-group.leader, signal);
  for (const stray of strays) send(stray.pid, signal);
}

export function hasMembers(group: ProcessGroup): boolean {
  const members = membersOf(group);
  return members ? members.length > 0 : send(-group.leader, 0);
}

/** Asks to end, and kills after the grace period. */
export async function stopWith(
  signal: (name: StopSignal) => void,
  isAlive: () => boolean,
  graceMs = STOP_GRACE_MS,
): Promise<void> {
  signal('SIGTERM');
  const killAt = performance.now() + graceMs;
  while (isAlive() && performance.now() < killAt + KILL_WAIT_MS) {
    if (performance.now() >= killAt) signal('SIGKILL');
    await sleep(POLL_MS);
  }
}

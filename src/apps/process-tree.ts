import { spawnSync, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import spawn from 'cross-spawn';
import { listProcesses, type ProcessEntry } from './process-table.js';

const STOP_GRACE_MS = 5000;
const KILL_WAIT_MS = 2000;
const POLL_MS = 20;
const IS_WINDOWS = process.platform === 'win32';

const unstopped = new Set<ProcessTree>();
const killUnstopped = (): void => unstopped.forEach((tree) => tree.kill());

function send(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false; // Already gone.
  }
}

/** A child and all that it starts. What has not been stopped when this process exits is killed then. */
export class ProcessTree {
  /** Members seen so far, by id and start time: one that leaves the group and loses its parent stays known. */
  readonly #seen = new Map<number, string>();
  /** Once the group is empty, its id may be given to a stranger. */
  #groupEnded = false;
  #stopped?: Promise<void>;

  /** The child must lead its own process group, as it does when it comes from `spawnTree`. */
  constructor(readonly child: ChildProcess) {
    if (unstopped.size === 0) process.on('exit', killUnstopped);
    unstopped.add(this);
    child.once('exit', () => this.members());
  }

  /** The tree's live processes, or undefined where the system does not tell. */
  members(): ProcessEntry[] | undefined {
    const table = listProcesses();
    if (!table) return undefined;
    const group = this.#groupEnded ? [] : table.filter(({ groupId }) => groupId === this.child.pid);
    if (group.length === 0 && !this.#childRuns()) this.#groupEnded = true;
    const known = table.filter(({ pid, startedAt }) => this.#seen.get(pid) === startedAt);
    const members = new Set([...group, ...known]);
    for (const { pid, startedAt } of members) {
      this.#seen.set(pid, startedAt);
      for (const entry of table) if (entry.parentPid === pid || entry.groupId === pid) members.add(entry);
    }
    return [...members];
  }

  /** Asks every process to end, and kills those that have not after the grace period. */
  stop(graceMs = STOP_GRACE_MS): Promise<void> {
    return (this.#stopped ??= this.#stop(graceMs));
  }

  /** Kills every process now, without waiting. */
  kill(): void {
    this.#signal('SIGKILL');
  }

  async #stop(graceMs: number): Promise<void> {
    this.#signal('SIGTERM');
    const killAt = performance.now() + graceMs;
    while (this.#isAlive() && performance.now() < killAt + KILL_WAIT_MS) {
      if (performance.now() >= killAt) this.kill();
      await sleep(POLL_MS);
    }
    // A process that escaped may still hold these, which would keep ours from exiting.
    for (const stream of this.child.stdio ?? []) setTimeout(() => stream?.destroy(), 200).unref();
    unstopped.delete(this);
    if (unstopped.size === 0) process.off('exit', killUnstopped);
  }

  #childRuns(): boolean {
    return this.child.pid !== undefined && this.child.exitCode === null && this.child.signalCode === null;
  }

  #isAlive(): boolean {
    if (this.child.pid === undefined) return false;
    if (this.#childRuns()) return true;
    const members = this.members();
    return members ? members.length > 0 : !IS_WINDOWS && send(-this.child.pid, 0);
  }

  #signal(signal: 'SIGTERM' | 'SIGKILL'): void {
    const { pid } = this.child;
    if (pid === undefined) return;
    if (IS_WINDOWS) {
      // Console programs ignore taskkill without /F, and /T finds children only while their parent lives.
      if (this.#childRuns()) spawnSync('taskkill', ['/pid', String(pid), '/T', '/F'], { windowsHide: true });
      return;
    }
    const strays = this.members()?.filter(({ groupId }) => groupId !== pid) ?? [];
    if (!this.#groupEnded) send(-pid, signal);
    for (const stray of strays) send(stray.pid, signal);
  }
}

/** Spawns a program in a process group of its own. As with `spawn`, listen for the child's `error`. */
export function spawnTree(command: string, args: string[], options: SpawnOptions = {}): ProcessTree {
  return new ProcessTree(spawn(command, args, { ...options, detached: !IS_WINDOWS, windowsHide: true }));
}

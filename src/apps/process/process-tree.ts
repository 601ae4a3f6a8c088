import { type ChildProcess, spawn, type SpawnOptions, spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import crossSpawn from 'cross-spawn';
import { logDropped } from '../../util/debug.js';
import { packageFile } from '../../util/package-file.js';
import {
  hasMembers,
  membersOf,
  type ProcessGroup,
  signalGroup,
  type StopSignal,
  stopWith,
} from './process-group.js';
import type { ProcessEntry } from './process-table.js';

const IS_WINDOWS = process.platform === 'win32';

const runningTrees = new Set<ProcessTree>();
const killRunningTrees = (): void => runningTrees.forEach((tree) => tree.kill());

/** In a group of its own, so that it outlives a signal to uiv's. */
function startWatchdog(): ChildProcess {
  const watchdog = spawn(process.execPath, [fileURLToPath(packageFile('dist/apps/process/watchdog.js'))], {
    detached: true,
    windowsHide: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    env: { ...process.env, NODE_OPTIONS: '' },
  });
  for (const emitter of [watchdog, watchdog.stdin]) emitter?.on('error', logDropped('running the watchdog'));
  watchdog.unref();
  return watchdog;
}

/** A child and all that it starts. What has not been stopped is ended when this process exits, or is killed. */
export class ProcessTree {
  /** Absent where the child could not be spawned. */
  readonly #group?: ProcessGroup;
  readonly #watchdog?: ChildProcess;
  #stopped?: Promise<void>;

  /** The child must lead its own process group, as it does when it comes from `spawnTree`. */
  constructor(readonly child: ChildProcess) {
    if (child.pid === undefined) return;
    const group = (this.#group = { leader: child.pid, seen: {}, ended: false as boolean });
    this.#watchdog = startWatchdog();
    this.#tellWatchdog();
    if (runningTrees.size === 0) process.on('exit', killRunningTrees);
    runningTrees.add(this);
    child.once('exit', () => {
      if (IS_WINDOWS) group.ended = true;
      if (!this.members()?.length && group.ended) this.#watchdog?.kill();
    });
  }

  /** The tree's live processes, or undefined if the OS does not report them. */
  members(): ProcessEntry[] | undefined {
    const members = this.#group && membersOf(this.#group);
    this.#tellWatchdog();
    return members;
  }

  /** Asks every process to end, and kills those that have not after the grace period. */
  stop(graceMs?: number): Promise<void> {
    return (this.#stopped ??= this.#stop(graceMs));
  }

  /** Kills every process now, without waiting. */
  kill(): void {
    this.#signal('SIGKILL');
  }

  #tellWatchdog(): void {
    if (!this.#watchdog?.killed) this.#watchdog?.stdin?.write(`${JSON.stringify(this.#group)}\n`);
  }

  async #stop(graceMs?: number): Promise<void> {
    // The watchdog must know the strays before their parents end.
    this.members();
    await stopWith(
      (signal) => this.#signal(signal),
      () => this.#isAlive(),
      graceMs,
    );
    this.#watchdog?.kill();
    // A process that escaped may still hold these, which would keep ours from exiting.
    for (const stream of this.child.stdio ?? []) setTimeout(() => stream?.destroy(), 200).unref();
    runningTrees.delete(this);
    if (runningTrees.size === 0) process.off('exit', killRunningTrees);
  }

  #childRuns(): boolean {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  #isAlive(): boolean {
    return this.#group !== undefined && (this.#childRuns() || (!IS_WINDOWS && hasMembers(this.#group)));
  }

  #signal(signal: StopSignal): void {
    if (!this.#group) return;
    if (!IS_WINDOWS) signalGroup(this.#group, signal);
    // Console programs ignore taskkill without /F, and /T finds children only while their parent lives.
    else if (this.#childRuns())
      spawnSync('taskkill', ['/pid', String(this.#group.leader), '/T', '/F'], { windowsHide: true });
  }
}

/** Spawns a program in a process group of its own. As with `spawn`, listen for the child's `error`. */
export function spawnTree(command: string, args: string[], options: SpawnOptions = {}): ProcessTree {
  // cross-spawn finds a program on Windows. Given a shell's line, it takes every exit code 1 for a missing program.
  const start = options.shell ? spawn : crossSpawn;
  return new ProcessTree(start(command, args, { ...options, detached: !IS_WINDOWS, windowsHide: true }));
}

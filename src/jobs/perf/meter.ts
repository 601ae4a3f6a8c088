// Keeps the measuring process. Lighthouse cannot be stopped from within, and a process can.
import { type ChildProcess, fork } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { FoundBrowser } from '../../browser/find.js';
import type { LoadOrder, LoadOutcome } from '../../capture/perf/order.js';
import { formatDuration } from '../../text/text.js';
import { untilAborted, withDeadline } from '../../util/deadline.js';
import { debugLine, logDropped } from '../../util/debug.js';
import { messageOf } from '../../util/error.js';
import type { Lifetime } from '../../util/lifetime.js';
import { packageFile } from '../../util/package-file.js';

const CHILD = packageFile('dist/jobs/perf/child.js');
const EXIT_MS = 2000;

export interface Meter {
  /** It rejects only when the run is aborted. */
  load(order: LoadOrder): Promise<LoadOutcome>;
  stop(): Promise<void>;
}

interface Running {
  child: ChildProcess;
  ended: Promise<void>;
  /** Holds the browser's profile. */
  dir: string;
}

function start(found: FoundBrowser, headless: boolean): Running {
  const dir = mkdtempSync(join(tmpdir(), 'uiv-'));
  const child = fork(CHILD, [JSON.stringify([found, headless, dir])], {
    env: { ...process.env, PUPPETEER_TMP_DIR: dir, TMPDIR: dir, TEMP: dir, TMP: dir },
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', process.env['UIV_DEBUG'] || process.env['DEBUG'] ? 'pipe' : 'ignore', 'ipc'],
  });
  // Only this process knows the secrets.
  if (child.stderr)
    createInterface(child.stderr).on('line', (line) => process.stderr.write(`${debugLine(line)}\n`));
  const ended = new Promise<void>((resolve) =>
    child.on('exit', () => resolve()).on('error', () => resolve()),
  );
  return { child, ended, dir };
}

async function end({ child, ended, dir }: Running): Promise<void> {
  if (child.connected) child.disconnect();
  // Its browser is on a pipe, and so ends with it even then.
  const lastResort = setTimeout(() => child.kill('SIGKILL'), EXIT_MS);
  await ended;
  clearTimeout(lastResort);
  await rm(dir, { recursive: true, force: true, maxRetries: 5 }).catch(logDropped('removing a profile'));
}

/** The process starts with the first load, and anew after one that hung or ended it. */
export function createMeter(
  found: FoundBrowser,
  headless: boolean,
  jobMs: number,
  lifetime: Lifetime,
): Meter {
  let running: Running | undefined;
  let stopping: Promise<void> | undefined;

  async function stop(): Promise<void> {
    if (running) stopping = end(running);
    running = undefined;
    await stopping;
  }
  lifetime.defer(stop);

  async function load(order: LoadOrder): Promise<LoadOutcome> {
    lifetime.signal.throwIfAborted();
    const { child, ended } = (running ??= start(found, headless));
    const answer = new Promise<LoadOutcome & { isLast?: true }>((resolve) => {
      child.once('message', (outcome) => resolve(outcome as LoadOutcome));
      void ended.then(() => resolve({ failure: 'the measuring process ended', isLast: true }));
      child.send(order, () => undefined);
    });
    const overtime = `it hung, and was stopped after ${formatDuration(jobMs)}, the limit of \`timeouts.job\``;
    const { isLast, ...outcome } = await withDeadline(
      untilAborted(answer, lifetime.signal),
      jobMs,
      overtime,
    ).catch((error: unknown) => ({ failure: messageOf(error), isLast: true }));
    if (isLast) await stop();
    lifetime.signal.throwIfAborted();
    return outcome;
  }

  return { load, stop };
}

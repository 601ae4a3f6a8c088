import { setTimeout as sleep } from 'node:timers/promises';
import { portOf, tryConnect } from '../http/request.js';
import type { AppInfo } from '../model/index.js';
import type { InfraError } from '../util/error.js';
import { appFailure, exitFailure, likelyFix } from './failure.js';
import { homeUrl, shownUrl, type Waiting } from './probe.js';
import type { ShellCommand } from './process/shell-command.js';

export interface RunningApp {
  info: AppInfo;
  insecure: boolean;
  /**
   * Undefined while the app is alive; else why it is gone. Asked when a visit fails, so that a dead app is
   * one finding.
   */
  diagnose(): Promise<InfraError | undefined>;
}

/** A dev server closes its port for a moment when it restarts, and a wrapper exits after its server. */
const RESTART_GRACE_MS = 1000;

async function diagnose({ side, url }: AppInfo, shell?: ShellCommand): Promise<InfraError | undefined> {
  const address = new URL(url);
  const giveUpAt = performance.now() + RESTART_GRACE_MS;
  do {
    if (shell?.hasExited()) return exitFailure(side, 'stopped during the run', shell, await shell.exited);
    if ((await tryConnect(address.hostname, portOf(address), 3000)) !== 'refused') return undefined;
    await sleep(50);
  } while (performance.now() < giveUpAt);
  const output = shell?.output() ?? '';
  const fix = likelyFix(side, output) ?? "Check the app's output to see why it stopped.";
  return appFailure(side, `stopped during the run: ${shownUrl(url)} refuses connections`, fix, output);
}

export async function runningApp(
  found: AppInfo,
  waiting: Waiting,
  shell?: ShellCommand,
): Promise<RunningApp> {
  const info = { ...found, url: await homeUrl(found.url, waiting) };
  return { info, insecure: waiting.settings.insecure, diagnose: () => diagnose(info, shell) };
}

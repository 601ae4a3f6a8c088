import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import type { AppSettings, Side } from '../model/index.js';
import { formatDuration, quote } from '../text/text.js';
import { type InstallStep, installSteps } from './detect/package-manager.js';
import type { Project } from './detect/project.js';
import { appFailure, exitFailure } from './failure.js';
import type { StartOptions } from './options.js';
import { fillPort, toolEnvironment } from './process/environment.js';
import { startShellCommand } from './process/shell-command.js';

/** Only there so that a command which never ends, such as a watcher, does not hang a run for good. */
const STEP_LIMIT_MS = 20 * 60_000;

interface Step extends InstallStep {
  doing: string;
  failed: string;
}

async function runStep(side: Side, step: Step, env: NodeJS.ProcessEnv, options: StartOptions): Promise<void> {
  const { lifetime } = options;
  lifetime.signal.throwIfAborted();
  options.onProgress(side, `${step.doing} with "${step.command}"`);
  const logPath = options.logFile(side).path;
  const shell = startShellCommand(step.command, {
    dir: step.dir,
    env,
    logPath,
    redact: options.redact,
    lifetime,
    keepInputOpen: false,
  });
  const limitMs = Math.max(STEP_LIMIT_MS, options.startTimeoutMs);
  const exit = await Promise.race([
    shell.exited,
    sleep(limitMs, undefined, { signal: lifetime.signal, ref: false }),
  ]);
  if (!exit) {
    const what = `${step.failed}: ${quote(step.command, 120)} did not end within ${formatDuration(limitMs)}`;
    throw appFailure(side, what, 'Use a command that exits, or raise `timeouts.start`.', shell.output());
  }
  if (exit.code !== 0) throw exitFailure(side, step.failed, shell, exit);
}

/** The last step begun in each folder. Two sides of one workspace must not write to it at once. */
const limitIn = new Map<string, LimitFunction>();

/** Installs and builds, as far as the settings ask for it. */
export async function prepare(
  side: Side,
  settings: AppSettings,
  project: Project,
  port: number,
  options: StartOptions,
): Promise<void> {
  const env = toolEnvironment(project, settings, port);
  const steps: Step[] = (settings.install ? installSteps(project, env) : []).map((step) => ({
    ...step,
    doing: 'Installing',
    failed: 'could not be installed',
  }));
  if (settings.install && steps.length === 0) {
    options.onProgress(
      side,
      'Nothing to install: found no package.json, requirements.txt, pyproject.toml or go.mod',
    );
  }
  if (settings.build) {
    const command = fillPort(settings.build, port);
    steps.push({ command, dir: project.dir, doing: 'Building', failed: 'could not be built' });
  }
  for (const step of steps) {
    const oneAtATime = limitIn.get(step.dir) ?? pLimit(1);
    limitIn.set(step.dir, oneAtATime);
    await oneAtATime(runStep, side, step, env, options);
  }
}

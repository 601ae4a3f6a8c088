import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import type { AppSettings, Side } from '../model/index.js';
import { formatDuration, quote } from '../text/text.js';
import { baseUrl } from '../url/url.js';
import { InfraError, messageOf, UivError } from '../util/error.js';
import { FRAMEWORKS } from './detect/frameworks.js';
import { installSteps } from './detect/package-manager.js';
import { type Project, readProject } from './detect/project.js';
import { appFailure, exitFailure, portTaken } from './failure.js';
import type { StartOptions, Step } from './options.js';
import {
  claimPorts,
  type CommandPlan,
  type ExternalPlan,
  isFolder,
  type Plan,
  planApp,
  projectAround,
  type StaticPlan,
} from './plan.js';
import { isListening, LOOPBACK } from './ports.js';
import { shownUrl, type Waiting } from './probe.js';
import { addressEnvironment, fillPort, ownEnvironment, toolEnvironment } from './process/environment.js';
import { startShellCommand } from './process/shell-command.js';
import { waitForResponse, waitUntilReady } from './ready.js';
import { runningApp, type RunningApp } from './running.js';
import { findFile } from './static/static-files.js';
import { serveFolder } from './static/static-server.js';

const waitingFor = ({ side, settings }: Plan, options: StartOptions): Waiting => ({
  side,
  settings,
  signal: options.lifetime.signal,
  timeoutMs: options.startTimeoutMs,
  busyTimeoutMs: options.busyStartTimeoutMs,
});

async function useExternal(plan: ExternalPlan, options: StartOptions): Promise<RunningApp> {
  const { side, settings, url, framework } = plan;
  const isReused = settings.dir !== undefined || settings.static !== undefined;
  options.onProgress(side, `${isReused ? 'Reusing the app at' : 'Waiting for'} ${shownUrl(url)}`);
  await waitForResponse(url, waitingFor(plan, options));
  const devServer = Boolean(framework && FRAMEWORKS[framework].devServer);
  return runningApp({ side, url, kind: 'external', framework, devServer }, waitingFor(plan, options));
}

async function startStatic(plan: StaticPlan, port: number, options: StartOptions): Promise<RunningApp> {
  const { side, settings, root } = plan;
  const isPrepared = settings.install || settings.build !== undefined;
  if (isPrepared) await prepare(side, settings, projectAround(plan), port, options);
  if (!isFolder(root)) {
    const fix = `Correct \`${side}.static\`, or set the command that builds the folder as \`${side}.build\`.`;
    throw new UivError(`there is no folder ${root}`, fix);
  }
  if (settings.spa && !findFile(root, '/')) {
    throw new UivError(
      `\`spa\` needs an index.html in ${root}`,
      `Point \`${side}.static\` at the built app.`,
    );
  }
  const url = new URL(baseUrl(settings.url ?? `http://${LOOPBACK}:${port}${settings.basePath ?? '/'}`));
  options.onProgress(side, `Serving ${root}`);
  const site = { root, basePath: url.pathname, spa: settings.spa };
  await serveFolder(site, url.hostname === '[::1]' ? '::1' : LOOPBACK, port, options.lifetime);
  if (settings.url) await waitForResponse(url.href, waitingFor(plan, options));
  const log = settings.build === undefined ? undefined : options.logFile(side).name;
  return runningApp(
    { side, url: url.href, kind: 'static', devServer: false, log },
    waitingFor(plan, options),
  );
}

async function startCommand(plan: CommandPlan, port: number, options: StartOptions): Promise<RunningApp> {
  const { side, settings, project, framework, launch } = plan;
  await prepare(side, settings, project, port, options);
  if (await isListening(port)) throw portTaken(side, port);

  const command = launch.commandFor(port);
  const log = options.logFile(side);
  const amongSeveral = launch.portBy === 'none';
  const env = {
    ...toolEnvironment(project, settings, port),
    ...(amongSeveral ? {} : addressEnvironment(project, settings, framework, port)),
  };
  options.onProgress(
    side,
    `Starting ${framework ? `${framework} ` : ''}with "${command}", from ${plan.origin}`,
  );
  const { lifetime } = options;
  const shell = startShellCommand(command, {
    dir: project.dir,
    env,
    logPath: log.path,
    redact: options.redact,
    lifetime,
    keepInputOpen: true,
  });

  // A server that was not given 127.0.0.1 may not answer to it: Next then never hydrates.
  const expectedUrl =
    settings.url ?? `http://${launch.setsHost ? LOOPBACK : 'localhost'}:${port}${settings.basePath ?? '/'}`;
  const mayMove = launch.portBy !== 'argument' && plan.namedPort === undefined && !settings.url;
  const search = mayMove
    ? { defaultPort: framework && FRAMEWORKS[framework].defaultPort, amongSeveral }
    : undefined;
  const url = await waitUntilReady(shell, { url: expectedUrl, port, search }, waitingFor(plan, options));
  const { devServer } = launch;
  return runningApp(
    { side, url, kind: 'started', command, framework, devServer, log: log.name },
    waitingFor(plan, options),
    shell,
  );
}

async function startApp(plan: Plan, ports: Map<Plan, number>, options: StartOptions): Promise<RunningApp> {
  const port = ports.get(plan) ?? 0;
  const app = await (plan.kind === 'external'
    ? useExternal(plan, options)
    : plan.kind === 'static'
      ? startStatic(plan, port, options)
      : startCommand(plan, port, options));
  options.onProgress(plan.side, `Ready at ${shownUrl(app.info.url)}`);
  return app;
}

/** Gives every failure the side that it belongs to. */
async function forSide<T>(side: Side, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof InfraError) throw error;
    throw appFailure(
      side,
      `cannot start: ${messageOf(error)}`,
      error instanceof UivError ? error.fix : undefined,
    );
  }
}

/**
 * Starts both apps side by side and waits until they answer. The lifetime stops them, also after a failure.
 * Rejects with an `infra/start` error as soon as either fails, or with the reason of the lifetime's signal.
 */
export async function startApps(
  apps: { target: AppSettings; source?: AppSettings },
  options: StartOptions,
): Promise<{ target: RunningApp; source?: RunningApp }> {
  const settled = new AbortController();
  const signal = AbortSignal.any([options.lifetime.signal, settled.signal]);
  const scoped: StartOptions = {
    ...options,
    lifetime: { signal, defer: (undo) => options.lifetime.defer(undo) },
  };
  const aborted = new Promise<never>((_, reject) =>
    signal.addEventListener('abort', () => reject(signal.reason)),
  );
  aborted.catch(() => {}); // It matters only while a question is open.
  const confirm = (question: string): Promise<boolean> => Promise.race([options.confirm(question), aborted]);
  try {
    signal.throwIfAborted();
    const source = apps.source && (await forSide('source', planApp('source', apps.source, confirm)));
    const target = await forSide('target', planApp('target', apps.target, confirm));
    const ports = await claimPorts(source ? [source, target] : [target], scoped.lifetime);
    const start = (plan: Plan): Promise<RunningApp> => forSide(plan.side, startApp(plan, ports, scoped));
    const [runningSource, runningTarget] = await Promise.all([source && start(source), start(target)]);
    return runningSource ? { target: runningTarget, source: runningSource } : { target: runningTarget };
  } catch (error) {
    options.lifetime.signal.throwIfAborted();
    throw error;
  } finally {
    settled.abort();
  }
}

/** Only there so that a command which never ends, such as a watcher, does not hang a run for good. */
const STEP_LIMIT_MS = 20 * 60_000;

async function runStep(side: Side, step: Step, env: NodeJS.ProcessEnv, options: StartOptions): Promise<void> {
  const { lifetime } = options;
  lifetime.signal.throwIfAborted();
  const failed = `could not be ${step.isBuild ? 'built' : 'installed'}`;
  options.onProgress(side, `${step.isBuild ? 'Building' : 'Installing'} with "${step.command}"`);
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
    const what = `${failed}: ${quote(step.command, 120)} did not end within ${formatDuration(limitMs)}`;
    throw appFailure(side, what, 'Use a command that exits, or raise `timeouts.start`.', shell.output());
  }
  if (exit.code !== 0) throw exitFailure(side, failed, shell, exit);
}

/** The last step begun in each folder. Two sides of one workspace must not write to it at once. */
const limitIn = new Map<string, LimitFunction>();

/** Installs and builds, as far as the settings ask for it. */
async function prepare(
  side: Side,
  settings: AppSettings,
  project: Project,
  port: number,
  options: StartOptions,
): Promise<void> {
  const env = toolEnvironment(project, settings, port);
  const projects = settings.packageDir ? [readProject(settings.packageDir), project] : [project];
  const steps = settings.install ? projects.flatMap((one) => installSteps(one, env)) : [];
  if (settings.install && steps.length === 0 && !settings.git)
    options.onProgress(side, 'Nothing to install: found no package.json or other list of dependencies');
  if (settings.build) {
    const command = fillPort(settings.build, port);
    steps.push({ command, dir: project.dir, isBuild: true, env: ownEnvironment(settings, port) });
  }
  const cache = side === 'source' ? options.sourceSteps : undefined;
  const { untimed = (work) => work() } = options;
  for (const step of steps) {
    const oneAtATime = limitIn.get(step.dir) ?? pLimit(1);
    limitIn.set(step.dir, oneAtATime);
    // With NODE_ENV=production, a fresh checkout would not get the tools that build it.
    const stepEnv = cache && !step.isBuild ? { ...env, NODE_ENV: undefined } : env;
    const run = (): Promise<void> => untimed(() => oneAtATime(runStep, side, step, stepEnv, options));
    await (cache ? cache(step, run) : run());
  }
}

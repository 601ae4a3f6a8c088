// Decides, before anything runs, what each side runs and on which port.
import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { portOf } from '../http/request.js';
import type { AppSettings, FrameworkName, Side } from '../model/index.js';
import { isLocalHost } from '../url/url.js';
import { UivError } from '../util/error.js';
import type { Lifetime } from '../util/lifetime.js';
import { findCommands, type FoundCommand } from './detect/find-command.js';
import { detectFramework, type Framework, FRAMEWORKS, PASSES_ARGUMENTS } from './detect/frameworks.js';
import { foldersUpFrom, type Project, readProject, scriptOf } from './detect/project.js';
import { appFailure, portTaken } from './failure.js';
import { claimAnyPort, claimPort, isListening, LOOPBACK } from './ports.js';
import { fillPort } from './process/environment.js';

interface Common {
  side: Side;
  settings: AppSettings;
  /** The port that it must have. */
  namedPort?: number;
}
export interface ExternalPlan extends Common {
  kind: 'external';
  url: string;
  framework?: FrameworkName;
}
export interface StaticPlan extends Common {
  kind: 'static';
  root: string;
}
export interface CommandPlan extends Common {
  kind: 'started';
  project: Project;
  framework?: FrameworkName;
  launch: Launch;
  origin: string;
}
export type Plan = ExternalPlan | StaticPlan | CommandPlan;
export type Confirm = (question: string) => Promise<boolean>;

export const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

const portNumber = (text = ''): number | undefined =>
  /^[1-9]\d*$/.test(text) && Number(text) < 65_536 ? Number(text) : undefined;

function namedPortOf({ port, url, env }: AppSettings): number | undefined {
  if (port !== undefined) return port;
  if (url && isLocalHost(new URL(url).hostname)) return portOf(new URL(url));
  return portNumber(env.PORT);
}

/** The project whose build makes a static folder, which may not exist yet. */
export function projectAround({ root, settings }: StaticPlan): Project {
  const hasManifest = (folder: string): boolean => existsSync(join(folder, 'package.json'));
  const around = foldersUpFrom(dirname(root));
  return readProject(settings.dir ?? [root, ...around].find(hasManifest) ?? around.find(isFolder) ?? root);
}

async function chooseCommand(
  side: Side,
  project: Project,
  framework: FrameworkName | undefined,
  confirm: Confirm,
): Promise<FoundCommand> {
  const commands = findCommands(project, framework);
  for (const found of commands) {
    const question = `Start the ${side} app with "${found.command}", which ${found.origin} suggests?`;
    if (!found.needsConsent || (await confirm(question))) return found;
  }
  const [declined] = commands;
  if (declined) {
    throw new UivError(
      `the only command found, "${declined.command}", comes from ${declined.origin} and was not agreed to`,
      `Set it as \`${side}.start\`, or run uiv with --yes.`,
    );
  }
  const orStatic = project.has('index.html') ? `, or serve the folder as it is with \`${side}.static\`` : '';
  throw new UivError(
    `no command for it was found in ${project.dir}`,
    `Set the command as \`${side}.start\`${orStatic}.`,
  );
}

export async function planApp(side: Side, settings: AppSettings, confirm: Confirm): Promise<Plan> {
  const { dir, url, start } = settings;
  const common = { side, settings, namedPort: namedPortOf(settings) };
  const external = (port = common.namedPort, framework = settings.framework): ExternalPlan => ({
    ...common,
    kind: 'external',
    url: url ?? `http://localhost:${port}/`,
    namedPort: port,
    framework,
  });
  const canReuse = async (port?: number): Promise<boolean> =>
    settings.reuse && port !== undefined && (await isListening(port));

  if (dir !== undefined && !isFolder(dir))
    throw new UivError(`there is no folder ${dir}`, `Correct \`${side}.dir\`.`);
  if (settings.static !== undefined) {
    return (await canReuse(common.namedPort))
      ? external()
      : { ...common, kind: 'static', root: settings.static };
  }
  if (dir === undefined) {
    if (url !== undefined || common.namedPort !== undefined) return external();
    throw new UivError('it has no `url`, `dir` or `static`', `Set one of them under \`${side}\`.`);
  }
  const project = readProject(dir);
  const framework = settings.framework ?? detectFramework(project);
  if (await canReuse(common.namedPort)) return external(common.namedPort, framework);
  const { command, origin } = start
    ? { command: start, origin: `${side}.start` }
    : await chooseCommand(side, project, framework, confirm);
  const launch = planLaunch(project, command, framework);
  if (common.namedPort === undefined && (await canReuse(launch.ownPort)))
    return external(launch.ownPort, framework);
  const namedPort = common.namedPort ?? (launch.portIsFixed ? launch.ownPort : undefined);
  return { ...common, kind: 'started', namedPort, project, framework, launch, origin };
}

const ownPortOf = (plan: Plan): number[] =>
  plan.kind === 'started' && plan.launch.ownPort !== undefined ? [plan.launch.ownPort] : [];

/** Reserves a port for each side that uiv runs. The source comes first in `plans`. */
export async function claimPorts(plans: Plan[], lifetime: Lifetime): Promise<Map<Plan, number>> {
  const ports = new Map<Plan, number>();
  // An app on the port of the other side, even of one that is down, would be compared with itself.
  const named = plans.flatMap(({ namedPort }) => namedPort ?? []);
  for (const [index, plan] of plans.filter(({ kind }) => kind !== 'external').entries()) {
    const { side, namedPort } = plan;
    if (namedPort === undefined) {
      // Where both apps have one port of their own, it goes to the one that is judged.
      const avoid = side === 'source' ? [...named, ...plans.slice(1).flatMap(ownPortOf)] : named;
      const port = await claimAnyPort([...ownPortOf(plan), 3000 + index], avoid, lifetime);
      if (port === undefined)
        throw appFailure(side, 'cannot start: no port is free', `Name one as \`${side}.port\`.`);
      ports.set(plan, port);
    } else if (named.length === 2 && named[0] === named[1]) {
      const what = `cannot have port ${namedPort}, which the ${side === 'source' ? 'target' : 'source'} app has too`;
      throw appFailure(
        side,
        what,
        'Give each app its own port, with {port} in `start` where a script names one.',
      );
    } else if (await claimPort(namedPort, lifetime)) ports.set(plan, namedPort);
    else throw portTaken(side, namedPort);
  }
  return ports;
}

// Reads a start command to learn how it can be given a port.

interface Launch {
  commandFor(port: number): string;
  /**
   * How the port reaches the server. An `argument` is sure to arrive. The `environment` may be ignored.
   * With `none` the command runs several programs, and PORT would move the wrong one.
   */
  portBy: 'argument' | 'environment' | 'none';
  /** The port that the command, its script or the framework's configuration names. */
  ownPort?: number;
  /** No other port than its own can be given. */
  portIsFixed: boolean;
  /** The command tells the server to listen on 127.0.0.1, and nothing expects it at `localhost`. */
  setsHost: boolean;
  devServer: boolean;
}

const RUNS_SCRIPT = /^(npm|pnpm|yarn|bun)(?: run(?:-script)?)? ([\w:.-]+)( .*)?$/;
const RUNS_SEVERAL =
  /(?<![\w-])(concurrently|npm-run-all|run-p|turbo|nx run-many|foreman|overmind)\b|(?<![&>])&(?![&>])/;
const NAMES_PORT = /(?:(?:^| )(?:--port|--server\.port|-p)[ =]|\bPORT=|runserver (?:\S+:)?)["']?(\d{2,5})\b/;
const NAMES_HOST = / (--host|--hostname|--binding|-H|-b)\b/;
const SERVES_A_BUILD =
  /\b(preview|(next|nuxt|nuxi) start|gatsby serve|remix-serve|react-router-serve|http-server)\b|(^|npx |&& )serve\b|\bnode \S*(build|dist|\.output|\.next)\b/;

/** The script's text, with that of the scripts which it merely calls. */
function expand(project: Project, command: string, depth = 0): string {
  const [, , name = '', rest = ''] = RUNS_SCRIPT.exec(command) ?? [];
  const script = depth < 5 && scriptOf(project, name);
  return script ? expand(project, script, depth + 1) + rest.replace(/^ --(?= |$)/, '') : command;
}

/** What goes between a command and added flags so that they reach the server; undefined if they cannot. */
function flagSeparator(project: Project, command: string): string | undefined {
  const [, manager, name = '', rest = ''] = RUNS_SCRIPT.exec(command) ?? [];
  const script = scriptOf(project, name);
  if (!script || /[;&]/.test(rest)) return command.startsWith('npm ') ? undefined : ' ';
  const own = manager === 'npm' && !/ --( |$)/.test(rest) ? ' -- ' : ' ';
  const [, innerManager, innerName = ''] = RUNS_SCRIPT.exec(script) ?? [];
  // Package managers disagree on whether a second `--` is passed on.
  const callsScript = scriptOf(project, innerName) !== undefined;
  return callsScript && innerManager === 'npm' && !/ --( |$)/.test(script) ? undefined : own;
}

function flagsFor(server: Framework, program: string, keepsPort: boolean): string[] {
  const keepsHost = NAMES_HOST.test(program) && !server.lastFlagWins;
  return [
    keepsPort ? undefined : server.portFlags,
    keepsHost ? undefined : server.hostFlags,
    / (--open|-o)\b/.test(program) ? server.noOpenFlag : undefined,
  ].filter((flags) => flags !== undefined);
}

export function planLaunch(project: Project, command: string, name?: FrameworkName): Launch {
  const framework = name && FRAMEWORKS[name];
  const text = expand(project, command.trim());
  const last = (text.split(/&&|;|\n/).at(-1) ?? '').trim();
  const program = last.replace(PASSES_ARGUMENTS, '');
  const runsSeveral = RUNS_SEVERAL.test(text);
  const server = [framework, ...Object.values(FRAMEWORKS)].find((each) => each?.serves?.test(program));
  const asWritten: Launch = {
    commandFor: (port) => fillPort(command, port),
    portBy: 'argument',
    portIsFixed: false,
    setsHost: false,
    devServer: Boolean((server ?? framework)?.devServer) && !SERVES_A_BUILD.test(last),
  };
  if (command.includes('{port}')) return asWritten;
  if (runsSeveral)
    return { ...asWritten, portBy: framework && !framework.readsPort ? 'none' : 'environment' };

  const ownPort = portNumber(NAMES_PORT.exec(last)?.[1]);
  const separator = flagSeparator(project, command.trim());
  if (!server || !separator || /[|<>#]/.test(program)) {
    return { ...asWritten, portBy: 'environment', ownPort, portIsFixed: ownPort !== undefined };
  }
  const configured = SERVES_A_BUILD.test(last) ? undefined : portNumber(server.configuredPort?.(project));
  const keepsPort = !server.lastFlagWins && (NAMES_PORT.test(program) || /\$\{?PORT\b/.test(program));
  const flags = flagsFor(server, program, keepsPort).join(' ');
  const whole = flags ? command.trim() + separator + flags.replace('{host}', LOOPBACK) : command;
  return {
    ...asWritten,
    commandFor: (port) => fillPort(whole, port),
    ownPort: ownPort ?? configured,
    portIsFixed: keepsPort && ownPort !== undefined,
    // A backend's CORS list has a fixed port under the name that the dev server prints.
    setsHost: flags.includes('{host}') && configured === undefined,
  };
}

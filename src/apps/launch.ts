// Reads a start command to learn how it can be given a port.
import type { FrameworkName } from '../model/index.js';
import { type Framework, FRAMEWORKS } from './detect/frameworks.js';
import { type Project, scriptOf } from './detect/project.js';
import { LOOPBACK } from './ports.js';
import { fillPort } from './process/environment.js';

export interface Launch {
  commandFor(port: number): string;
  /**
   * How the port reaches the server. An `argument` is sure to arrive. The `environment` may be ignored.
   * With `none` the command runs several programs, and PORT would move the wrong one.
   */
  portBy: 'argument' | 'environment' | 'none';
  /** The port that the command or its script names. */
  ownPort?: number;
  /** No other port than its own can be given. */
  portIsFixed: boolean;
  /** The command tells the server to listen on 127.0.0.1. */
  setsHost: boolean;
  devServer: boolean;
}

const RUNS_SCRIPT = /^(npm|pnpm|yarn|bun)(?: run(?:-script)?)? ([\w:.-]+)( .*)?$/;
const RUNS_SEVERAL =
  /(?<![\w-])(concurrently|npm-run-all|run-p|turbo|nx run-many|foreman|overmind)\b|(?<![&>])&(?![&>])/;
/** What may stand before a program and still hand it the arguments at the end of the line. */
const PASSES_ARGUMENTS =
  /^(\w+=("[^"]*"|'[^']*'|\S*) |(cross-env|env|exec|npx|bunx( --bun)?|(pnpm|yarn)( exec)?|(poetry|uv|pipenv) run) |(dotenvx?|doppler|infisical|op) (.* )?-- |(\.\/)?node_modules\/\.bin\/)+/;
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

  const named = Number(NAMES_PORT.exec(last)?.[1]);
  const ownPort = named > 0 && named < 65_536 ? named : undefined;
  const separator = flagSeparator(project, command.trim());
  if (!server || !separator || /[|<>#]/.test(program)) {
    return { ...asWritten, portBy: 'environment', ownPort, portIsFixed: ownPort !== undefined };
  }
  const keepsPort = !server.lastFlagWins && (NAMES_PORT.test(program) || /\$\{?PORT\b/.test(program));
  const flags = flagsFor(server, program, keepsPort).join(' ');
  const whole = flags ? command.trim() + separator + flags.replace('{host}', LOOPBACK) : command;
  return {
    ...asWritten,
    commandFor: (port) => fillPort(whole, port),
    ownPort,
    portIsFixed: keepsPort && ownPort !== undefined,
    setsHost: flags.includes('{host}'),
  };
}

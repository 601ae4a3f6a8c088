// Decides, before anything runs, what each side runs and on which port.
import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { portOf } from '../http/request.js';
import type { AppSettings, FrameworkName, Side } from '../model/index.js';
import { isLocalHost } from '../url/url.js';
import { UivError } from '../util/error.js';
import type { Lifetime } from '../util/lifetime.js';
import { findCommands, type FoundCommand } from './detect/find-command.js';
import { detectFramework } from './detect/frameworks.js';
import { foldersUpFrom, type Project, readProject } from './detect/project.js';
import { appFailure, portTaken } from './failure.js';
import { type Launch, planLaunch } from './launch.js';
import { claimAnyPort, claimPort, isListening } from './ports.js';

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

function namedPortOf({ port, url, env }: AppSettings): number | undefined {
  if (port !== undefined) return port;
  if (url && isLocalHost(new URL(url).hostname)) return portOf(new URL(url));
  return /^[1-9]\d*$/.test(env.PORT ?? '') && Number(env.PORT) < 65_536 ? Number(env.PORT) : undefined;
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

/** Reserves a port for each side that uiv runs. The source comes first in `plans`. */
export async function claimPorts(plans: Plan[], lifetime: Lifetime): Promise<Map<Plan, number>> {
  const ports = new Map<Plan, number>();
  // An app on the port of the other side, even of one that is down, would be compared with itself.
  const named = plans.flatMap(({ namedPort }) => namedPort ?? []);
  for (const [index, plan] of plans.filter(({ kind }) => kind !== 'external').entries()) {
    const { side, namedPort } = plan;
    if (namedPort === undefined) {
      const own = plan.kind === 'started' ? (plan.launch.ownPort ?? []) : [];
      const port = await claimAnyPort([own, 3000 + index].flat(), named, lifetime);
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

import { delimiter, join } from 'node:path';
import type { AppSettings, FrameworkName } from '../../model/index.js';
import { withoutRepositoryVariables } from '../../util/git.js';
import { FRAMEWORKS } from '../detect/frameworks.js';
import { pythonRoot, VIRTUAL_ENVIRONMENTS } from '../detect/package-manager.js';
import { foldersUpFrom, type Project } from '../detect/project.js';
import { LOOPBACK } from '../ports.js';

/** For every command, since a wrapper can hide which framework runs. */
const UNATTENDED = {
  BROWSER: 'none',
  DO_NOT_TRACK: '1',
  NEXT_TELEMETRY_DISABLED: '1',
  NUXT_TELEMETRY_DISABLED: '1',
  GATSBY_TELEMETRY_DISABLED: '1',
  ASTRO_TELEMETRY_DISABLED: '1',
  // Astro 7 detaches its dev server when it finds the variables of a coding agent.
  ASTRO_DEV_BACKGROUND: '0',
  ASTRO_DISABLE_UPDATE_CHECK: 'true',
  TURBO_TELEMETRY_DISABLED: '1',
  // Its daemon would outlive the run.
  NX_DAEMON: 'false',
  NG_CLI_ANALYTICS: 'false',
  npm_config_update_notifier: 'false',
  PYTHONUNBUFFERED: '1',
};

export const fillPort = (text: string, port: number): string => text.replaceAll('{port}', String(port));

export const ownEnvironment = ({ env }: AppSettings, port: number): Record<string, string> =>
  Object.fromEntries(Object.entries(env).map(([name, value]) => [name, fillPort(value, port)]));

/** The environment of an app's install and build. Its own tools come first on the path. */
export function toolEnvironment(project: Project, settings: AppSettings, port: number): NodeJS.ProcessEnv {
  const inherited = settings.git ? withoutRepositoryVariables(process.env) : process.env;
  const env: NodeJS.ProcessEnv = { ...inherited, ...UNATTENDED, ...ownEnvironment(settings, port) };
  // Windows spells it "Path", and a second spelling would hide the first.
  const pathName = Object.keys(env).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH';
  const pythonBin = process.platform === 'win32' ? 'Scripts' : 'bin';
  env[pathName] = [
    ...VIRTUAL_ENVIRONMENTS.map((folder) => join(pythonRoot(project.dir), folder, pythonBin)),
    ...foldersUpFrom(project.dir).map((folder) => join(folder, 'node_modules', '.bin')),
    env[pathName],
  ].join(delimiter);
  return env;
}

/** The variables that tell a server where to listen, except those that the scenario sets itself. */
export function addressEnvironment(
  project: Project,
  settings: AppSettings,
  framework: FrameworkName | undefined,
  port: number,
): NodeJS.ProcessEnv {
  // react-scripts 5 refuses to start when a package.json `proxy` meets a loopback HOST.
  const host = framework === 'cra' && project.manifest.proxy ? {} : { HOST: '{host}' };
  const templates = { PORT: '{port}', ...host, ...(framework && FRAMEWORKS[framework].env) };
  return Object.fromEntries(
    Object.entries(templates)
      .filter(([name]) => name === 'PORT' || !(name in settings.env))
      .map(([name, value]) => [name, fillPort(value, port).replace('{host}', LOOPBACK)]),
  );
}

import type { FrameworkName } from '../../model/index.js';
import type { Project } from './project.js';

export interface Framework {
  detect(project: Project): boolean;
  /** Its own command, for a project that names none. */
  command(project: Project): string | undefined;
  /** Matches a command that runs its server, and so takes the flags below. */
  serves?: RegExp;
  portFlags?: string;
  hostFlags?: string;
  /** A flag that the script already has can be overridden by giving it again. */
  lastFlagWins?: boolean;
  /** Overrides a script's `--open`, where BROWSER=none does not. */
  noOpenFlag?: string;
  /** It takes its port from the environment too, which reaches it through any wrapper. */
  readsPort?: boolean;
  /** Finds the port that the project's configuration fixes. */
  configuredPort?(project: Project): string | undefined;
  /** Where it listens when nothing tells it a port. */
  defaultPort?: number;
  /** Beside PORT and HOST, which every app gets. */
  env?: Record<string, string>;
  /** It compiles pages on demand. */
  devServer?: boolean;
  /** Its package.json, if it has one, mostly builds assets and does not serve the app. */
  scriptsBuildAssets?: boolean;
}

const IS_WINDOWS = process.platform === 'win32';
export const PYTHON = IS_WINDOWS ? 'python' : 'python3';

export const JAVA_BUILD_FILES = ['pom.xml', 'build.gradle', 'build.gradle.kts'];

/** What may stand before a program and still hand it the arguments at the end of the line. */
export const PASSES_ARGUMENTS =
  /^(\w+=("[^"]*"|'[^']*'|\S*) |(cross-env|env|exec|npx|bunx( --bun)?|(pnpm|yarn)( exec)?|(poetry|uv|pipenv) run) |(dotenvx?|doppler|infisical|op) (.* )?-- |(\.\/)?node_modules\/\.bin\/)+/;

const dependsOn =
  (...names: string[]) =>
  (project: Project): boolean =>
    names.some((name) => project.dependsOn(name));
const configFiles = (project: Project, tool: string): string[] =>
  project.list('.').filter((file) => new RegExp(`^${tool}\\.config\\.[cm]?[jt]s$`).test(file));
/** In a monorepo the dependencies may all be the root's, and only the tool's configuration is the app's own. */
const uses =
  (tool: string, ...packages: string[]) =>
  (project: Project): boolean =>
    dependsOn(tool, ...packages)(project) || configFiles(project, tool).length > 0;

/** The number in `server: { port: 5174 }`, and not that of a block inside it, such as `hmr`. */
const portUnder =
  (tool: string, key: string) =>
  (project: Project): string | undefined => {
    const code = project.read(...configFiles(project, tool)).replace(/^\s*\/\/.*/gm, '');
    const start = new RegExp(`\\b${key}["']?\\s*:\\s*\\{`).exec(code);
    let depth = 1;
    for (const [token, port] of start
      ? code.slice(start.index + start[0].length).matchAll(/[{}]|\bport["']?\s*:\s*(\d+)/g)
      : []) {
      depth += token === '{' ? 1 : token === '}' ? -1 : 0;
      if (depth === 0 || (port && depth === 1)) return port;
    }
    return undefined;
  };

const firstFile = (project: Project, files: string[]): string | undefined =>
  files.find((file) => project.has(file));

const PORT_AND_HOST = { portFlags: '--port {port}', hostFlags: '--host {host}' };
const VITE = {
  serves: /^vite( (dev|serve|preview))?( -|$)/,
  // Without --strictPort it moves to the next port when this one is busy.
  portFlags: '--port {port} --strictPort',
  hostFlags: '--host {host}',
  lastFlagWins: true,
  configuredPort: portUnder('vite', 'server'),
  defaultPort: 5173,
  devServer: true,
};

/** The project's wrapper script for a build tool, which a module finds in a folder above it. */
export function wrapperOr(tool: 'mvn' | 'gradle', project: Project): string {
  const wrapper = ['./', '../', '../../'].map((up) => `${up}${tool}w`).find((path) => project.has(path));
  return (IS_WINDOWS ? wrapper?.replaceAll('/', '\\') : wrapper) ?? tool;
}

const springCommand = (project: Project): string =>
  project.has('pom.xml')
    ? `${wrapperOr('mvn', project)} spring-boot:run`
    : // A daemon would run the app outside the process tree.
      `${wrapperOr('gradle', project)} bootRun --no-daemon`;

function goCommand(project: Project): string | undefined {
  const sources = project.list('.').filter((file) => file.endsWith('.go'));
  if (/^package main\b/m.test(project.read(...sources))) return 'go run .';
  const programs = project.list('cmd').filter((name) => /^[\w-]+$/.test(name));
  const program =
    programs.length === 1 ? programs[0] : programs.find((name) => /serve|web|app|api/.test(name));
  if (program) return `go run ./cmd/${program}`;
  return project.has('cmd/main.go') ? 'go run ./cmd' : undefined;
}

/** In order of detection: a framework comes before those that it is built on or ships with. */
export const FRAMEWORKS: Record<FrameworkName, Framework> = {
  next: {
    detect: uses('next'),
    command: () => 'next dev',
    serves: /^next( (dev|start)\b| -|$)/,
    portFlags: '--port {port}',
    // Given 127.0.0.1, it takes its middleware's rewrites for redirects to another host.
    hostFlags: '--hostname localhost',
    lastFlagWins: true,
    readsPort: true,
    devServer: true,
  },
  nuxt: {
    detect: uses('nuxt', 'nuxt3'),
    configuredPort: portUnder('nuxt', 'devServer'),
    command: () => 'nuxt dev',
    serves: /^nux[ti]( dev\b| -|$)/,
    ...PORT_AND_HOST,
    readsPort: true,
    devServer: true,
  },
  remix: {
    ...VITE,
    detect: dependsOn('@remix-run/dev', '@react-router/dev'),
    command: (project) => {
      if (project.dependsOn('@react-router/dev')) return 'react-router dev';
      return project.dependsOn('vite') ? 'remix vite:dev' : 'remix dev';
    },
    serves: /^(remix vite:dev|react-router dev)\b/,
    lastFlagWins: false,
  },
  gatsby: {
    detect: dependsOn('gatsby'),
    command: () => 'gatsby develop',
    serves: /^gatsby (develop|serve)\b/,
    ...PORT_AND_HOST,
    noOpenFlag: '--no-open',
    defaultPort: 8000,
    devServer: true,
  },
  astro: {
    detect: uses('astro'),
    configuredPort: portUnder('astro', 'server'),
    command: () => 'astro dev',
    serves: /^astro (dev|preview)\b/,
    ...PORT_AND_HOST,
    defaultPort: 4321,
    devServer: true,
  },
  sveltekit: { ...VITE, detect: dependsOn('@sveltejs/kit'), command: () => 'vite dev' },
  angular: {
    detect: (project) =>
      project.has('angular.json') ||
      project.dependsOn('@angular/cli') ||
      /"@(nx\/)?angular/.test(project.read('project.json')),
    configuredPort: (project) => /"port"\s*:\s*(\d+)/.exec(project.read('angular.json'))?.[1],
    command: () => 'ng serve',
    serves: /^ng (serve|s|dev)\b/,
    ...PORT_AND_HOST,
    noOpenFlag: '--no-open',
    defaultPort: 4200,
    devServer: true,
  },
  cra: {
    detect: dependsOn('react-scripts'),
    command: () => 'react-scripts start',
    readsPort: true,
    devServer: true,
  },
  django: {
    detect: (project) => /django/i.test(project.read('manage.py')),
    command: () => `${PYTHON} manage.py runserver`,
    serves: /^(python[\d.]* )?(\.\/)?manage\.py runserver\b/,
    portFlags: '{host}:{port}',
    defaultPort: 8000,
    scriptsBuildAssets: true,
  },
  flask: {
    detect: (project) =>
      /(^|["'])flask\b/im.test(project.read('requirements.txt', 'pyproject.toml', 'Pipfile')) ||
      /^(from|import) flask\b/m.test(project.read('app.py')),
    command: (project) => {
      const findsItself = firstFile(project, ['app.py', 'wsgi.py', '.flaskenv']);
      const entry = findsItself ? undefined : firstFile(project, ['main.py', 'server.py', 'run.py']);
      return `${PYTHON} -m flask ${entry ? `--app ${entry} ` : ''}run`;
    },
    serves: /^(python[\d.]* -m )?flask (.* )?run\b/,
    ...PORT_AND_HOST,
    lastFlagWins: true,
    readsPort: true,
    env: { FLASK_RUN_PORT: '{port}', FLASK_RUN_HOST: '{host}' },
    scriptsBuildAssets: true,
  },
  spring: {
    detect: (project) =>
      // A version catalog may give it any alias.
      /spring(framework)?[.-]?boot/i.test(project.read(...JAVA_BUILD_FILES, 'gradle/libs.versions.toml')),
    command: springCommand,
    readsPort: true,
    env: { SERVER_PORT: '{port}', SERVER_ADDRESS: '{host}' },
    scriptsBuildAssets: true,
  },
  rails: {
    detect: (project) =>
      project.has('bin/rails') || /^[ \t]*gem ["']rails["']/m.test(project.read('Gemfile')),
    command: () => 'bundle exec rails server',
    serves: /^(bundle exec |ruby )?(\.\/)?(bin\/)?rails (server|s)\b/,
    portFlags: '--port {port}',
    hostFlags: '--binding {host}',
    readsPort: true,
    env: { BINDING: '{host}' },
    scriptsBuildAssets: true,
  },
  laravel: {
    detect: (project) => project.has('artisan'),
    command: () => 'php artisan serve',
    serves: /^php artisan serve\b/,
    portFlags: '--port={port}',
    hostFlags: '--host={host}',
    readsPort: true,
    env: { SERVER_PORT: '{port}', SERVER_HOST: '{host}' },
    scriptsBuildAssets: true,
  },
  vite: {
    ...VITE,
    detect: uses('vite'),
    command: () => 'vite',
  },
  express: {
    detect: dependsOn('express'),
    command: (project) => {
      const usual = [
        'bin/www',
        'server.js',
        'app.js',
        'index.js',
        'src/server.js',
        'src/app.js',
        'src/index.js',
      ];
      const { main = '' } = project.manifest;
      const entry = firstFile(project, /^[\w./-]+$/.test(main) ? [main, ...usual] : usual);
      return entry && `node ${entry}`;
    },
    readsPort: true,
  },
  go: { detect: (project) => project.has('go.mod'), command: goCommand, readsPort: true },
};

export const detectFramework = (project: Project): FrameworkName | undefined =>
  (Object.keys(FRAMEWORKS) as FrameworkName[]).find((name) => FRAMEWORKS[name].detect(project));

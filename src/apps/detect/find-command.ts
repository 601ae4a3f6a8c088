import type { FrameworkName } from '../../model/index.js';
import { type Framework, FRAMEWORKS, PYTHON } from './frameworks.js';
import { findPackageManager, nxRoot } from './package-manager.js';
import { type Project, scriptOf } from './project.js';

export interface FoundCommand {
  command: string;
  /** Completes "from …". */
  origin: string;
  /** It comes from documentation, which was not written to be run automatically. */
  needsConsent?: boolean;
}

const README_COMMAND = new RegExp(
  `^(${[
    String.raw`(npm|pnpm|yarn|bun)( run)? (dev|develop|start|serve)\b`,
    String.raw`(node|deno run|bun)( -\S+)* \S*(serve|server|app|api|web|start|index|main)\.[cm]?[jt]s\b`,
    String.raw`python[\d.]* (-m (http\.server|flask .*run|uvicorn)|manage\.py runserver|(app|main|server|run)\.py)\b`,
    String.raw`(flask .*run|uvicorn|gunicorn|go run|cargo run|dotnet run|hugo serve(r)?|mkdocs serve)\b`,
    String.raw`php (-S|artisan serve)\b`,
    String.raw`(bundle exec |bin/)?(rails (s|server)|jekyll serve)\b`,
    String.raw`(\./)?(mvnw? spring-boot:run|gradlew? bootRun)\b`,
    String.raw`npx (serve|http-server)\b`,
  ].join('|')})`,
);

function fromScripts(project: Project, framework?: Framework): FoundCommand | undefined {
  const name = ['dev', 'start', 'serve'].find((candidate) => {
    const script = scriptOf(project, candidate);
    if (!script || !framework?.scriptsBuildAssets) return script;
    return /runserver|flask|gunicorn|python|artisan|rails|spring-boot|bootRun/.test(script);
  });
  if (!name) return undefined;
  return {
    command: `${findPackageManager(project).name} run ${name}`,
    origin: `the "${name}" script in package.json`,
  };
}

/** Nx's apps have targets in place of scripts. Its plugins infer the targets that project.json leaves out. */
function fromNx(project: Project, name?: FrameworkName): FoundCommand | undefined {
  const text = project.read('project.json');
  const app = /"name"\s*:\s*"([\w@/.-]+)"/.exec(text)?.[1];
  if (!app || nxRoot(project.dir) === undefined) return undefined;
  const target = /"(serve|dev)"\s*:\s*\{/.exec(text)?.[1] ?? (name === 'next' ? 'dev' : 'serve');
  // For a Node server, `--port` is the debugger's.
  const port = name && FRAMEWORKS[name].devServer ? ' --port={port}' : '';
  return { command: `nx run ${app}:${target}${port}`, origin: 'project.json' };
}

function fromProcfile(project: Project): FoundCommand | undefined {
  const line = /^web:[ \t]*(\S.*)$/m.exec(project.read('Procfile'))?.[1];
  if (!line) return undefined;
  // Filled in here because the Windows shell would not.
  const command = line.trim().replace(/\$PORT\b|\$\{PORT(:-\d+)?\}/g, '{port}');
  return { command, origin: 'the web process in Procfile' };
}

function fromMakefile(project: Project): FoundCommand | undefined {
  const rules = project.read('GNUmakefile', 'makefile', 'Makefile');
  const target = ['dev', 'start', 'serve', 'run'].find((name) =>
    new RegExp(`^${name} *:(?!:?=)`, 'm').test(rules),
  );
  return target ? { command: `make ${target}`, origin: `the "${target}" target in Makefile` } : undefined;
}

function fromReadme(project: Project): FoundCommand | undefined {
  const file = project.list('.').find((name) => /^readme(\.(md|markdown|txt|rst))?$/i.test(name));
  if (!file) return undefined;
  const code: string[] = [];
  let isFenced = false;
  for (const line of project.read(file).split('\n')) {
    if (/^\s*(```|~~~)/.test(line)) isFenced = !isFenced;
    else if (isFenced || /^( {4}|\t|\$ )/.test(line)) code.push(line);
    else code.push(...[...line.matchAll(/`([^`]+)`/g)].map((match) => match[1] ?? ''));
  }
  const command = code
    .map((line) => line.trim().replace(/^\$ |(?<!\s)\s+#.*$/g, ''))
    // What the user agrees to must be one plain command, shown as it is.
    .filter((line) => /^[\w ./:=@,+-]{1,200}$/.test(line) && README_COMMAND.test(line))
    .find((line) => {
      const script = /^(?:npm|pnpm|yarn|bun)(?: run)? ([\w:-]+)( |$)/.exec(line)?.[1];
      return !script || (script === 'develop' && scriptOf(project, script));
    });
  return command ? { command, origin: file, needsConsent: true } : undefined;
}

/** For a server that is built on none of the known frameworks. */
function fromEntryFile(project: Project): FoundCommand | undefined {
  const files = ['', 'app/', 'src/'].flatMap((folder) =>
    ['server', 'app', 'main', 'index'].flatMap((name) =>
      ['js', 'mjs', 'cjs', 'py', 'rs'].map((extension) => `${folder}${name}.${extension}`),
    ),
  );
  for (const file of files) {
    const text = project.read(file);
    const asgi = /^(\w+)(?:: *\w+)? *= *(?:FastAPI|Starlette)\(/m.exec(text)?.[1];
    const module = file.replace(/\.py$/, '').replace('/', '.');
    const command =
      (asgi && `${PYTHON} -m uvicorn ${module}:${asgi} --port {port}`) ||
      (file.endsWith('.py') && /\.serve_forever\(|\.run_app\(/.test(text) && `${PYTHON} ${file}`) ||
      (file.endsWith('js') && text.includes('.listen(') && `node ${file}`) ||
      (file === 'src/main.rs' && text !== '' && project.has('Cargo.toml') && 'cargo run');
    if (command) return { command, origin: file };
  }
  return undefined;
}

/** The commands that could start a project, best first. */
export function findCommands(project: Project, name?: FrameworkName): FoundCommand[] {
  const framework = name && FRAMEWORKS[name];
  const own = framework?.command(project);
  const entry = own ? undefined : fromEntryFile(project);
  const readme = fromReadme(project);
  const plain = (command = ''): string => command.replace(/^python3? (-m )?/, '');
  // Yarn's Plug'n'Play has no node_modules/.bin in which to find a tool.
  const runner = project.has('.pnp.cjs') && framework?.devServer ? 'yarn ' : '';
  return [
    fromScripts(project, framework),
    fromNx(project, name),
    fromProcfile(project),
    fromMakefile(project),
    // To ask about a command that uiv would run anyway would make a refusal count for nothing.
    plain(readme?.command) === plain(own || entry?.command) ? undefined : readme,
    own ? { command: runner + own, origin: `the defaults for ${name}` } : entry,
  ].filter((found) => found !== undefined);
}

// The steps that the other scripts share. Node's own modules only: this runs before anything is installed.
import { spawn } from 'node:child_process';
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));
export const uiv = join(root, 'dist', 'cli', 'main.js');

/** Set-up talks on stderr, which leaves stdout to the command that follows (`--json`, say). */
const ON_STDERR = ['inherit', 2, 2];

/** Gives the exit code. A signal is left to the child, which has its own clean-up to finish. */
async function run(command, args, options = {}) {
  const child = spawn(command, args, { cwd: root, stdio: 'inherit', ...options });
  let interruptedBy;
  const onSignal = (signal) => {
    interruptedBy = signal;
    // Ctrl-C reaches the whole foreground group by itself, and a second one would cut the clean-up short.
    if (signal !== 'SIGINT' || !(process.stdin.isTTY || process.stderr.isTTY)) child.kill(signal);
  };
  process.on('SIGINT', onSignal).on('SIGTERM', onSignal);
  const code = await new Promise((resolve) => {
    child.on('exit', (code, signal) => resolve(code ?? 128 + constants.signals[signal]));
    child.on('error', (error) => {
      console.error(`Could not run ${command}: ${error.message}`);
      resolve(1);
    });
  });
  process.off('SIGINT', onSignal).off('SIGTERM', onSignal);
  if (interruptedBy) process.exit(128 + constants.signals[interruptedBy]);
  return code;
}

export const node = (args, options) => run(process.execPath, args, options);

function npm(args, options) {
  const cli = process.env.npm_execpath;
  if (cli?.endsWith('npm-cli.js')) return node([cli, ...args], options);
  // On Windows npm is a batch file, which only a shell starts.
  if (process.platform === 'win32') return run(['npm', ...args].join(' '), [], { ...options, shell: true });
  return run('npm', args, options);
}

/** A linked node_modules belongs to another checkout, and `npm ci` would empty it there. */
export const modulesAreLinked = () =>
  lstatSync(join(root, 'node_modules'), { throwIfNoEntry: false })?.isSymbolicLink() ?? false;

const packagesOf = (file) => JSON.parse(readFileSync(join(root, file), 'utf8')).packages;

function modulesMatchLockfile() {
  try {
    // npm writes this record last, so an installation that was cut short has none.
    const installed = packagesOf('node_modules/.package-lock.json');
    return Object.entries(packagesOf('package-lock.json')).every(([path, { version, optional }]) => {
      if (path === '' || (optional && !installed[path])) return true;
      return installed[path]?.version === version && existsSync(join(root, path));
    });
  } catch {
    return false;
  }
}

/** npm leaves out of a lockfile the optional packages that its registry lacks, and `npm ci` then refuses it. */
function lockfileLacksOptionals() {
  if (!existsSync(join(root, 'package-lock.json'))) return true;
  const locked = packagesOf('package-lock.json');
  const names = new Set(Object.keys(locked).map((path) => path.split('node_modules/').at(-1)));
  return Object.values(locked).some(({ optionalDependencies = {} }) =>
    Object.keys(optionalDependencies).some((name) => !names.has(name)),
  );
}

export function installDependencies() {
  // Both keep to the locked versions, and neither writes the lockfile.
  const command = lockfileLacksOptionals() ? ['install', '--no-save'] : ['ci'];
  console.error('Installing dependencies');
  // The flags undo what an outer `npm install -g`, `npm pack --dry-run` or NODE_ENV hands down.
  const flags = [
    '--include=dev',
    '--include=optional',
    '--global=false',
    '--location=project',
    '--dry-run=false',
  ];
  return npm([...command, ...flags, '--prefix=.', '--no-audit', '--no-fund'], {
    stdio: ON_STDERR,
    env: { ...process.env, UIV_SKIP_PREPARE: '1' },
  });
}

export const build = () =>
  npm(['run', '--silent', '--global=false', '--prefix=.', 'build'], { stdio: ON_STDERR });

/** Dependencies, build and browsers. Gives the step that failed and its exit code, or undefined. */
export async function setUp(engines = ['chromium', 'firefox', 'webkit']) {
  const steps = {
    dependencies: () => (modulesAreLinked() || modulesMatchLockfile() ? 0 : installDependencies()),
    build,
    browser: () => node([uiv, 'doctor', '--install', ...engines], { stdio: ON_STDERR }),
  };
  for (const [step, action] of Object.entries(steps)) {
    const code = await action();
    if (code === 0) continue;
    console.error(`Set-up failed at: ${step}`);
    return { step, code };
  }
  return undefined;
}

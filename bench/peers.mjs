// What the benchmarks share: the tools that uiv is timed beside, one browser for all, and a stopwatch.
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import spawn from 'cross-spawn';
import { findBrowser } from '../dist/browser/find.js';

/** Outside the checkout, where a peer would find the project's packages in place of its own. */
const CACHE = join(tmpdir(), `uiv-bench-${userInfo().username}`);
const OUTPUT_SHOWN = 4000;

/** Runs a command to its end. Throws, with the end of its output, on an exit code that is not among `codes`. */
export async function timed(command, args, { cwd, env, codes = [0] } = {}) {
  const startedMs = performance.now();
  const child = spawn(command, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('utf8').on('data', (text) => (output += text));
  const [code] = await once(child, 'close');
  if (!codes.includes(code))
    throw new Error(`${[command, ...args].join(' ')} exited with ${code}:\n${output.slice(-OUTPUT_SHOWN)}`);
  return { seconds: (performance.now() - startedMs) / 1000, output };
}

/**
 * Installs `packages`, a map of names to exact versions, into a folder of their own, unless they are there already.
 * Gives that folder, and `bin(name)`, the path of a command that they bring.
 */
export async function installPeers(name, packages) {
  mkdirSync(CACHE, { recursive: true, mode: 0o700 });
  if (process.getuid && statSync(CACHE).uid !== process.getuid())
    throw new Error(`${CACHE} belongs to another user. Set TMPDIR to a folder of your own.`);
  const dir = join(CACHE, name);
  const [manifest, receipt] = [
    JSON.stringify({ private: true, dependencies: packages }),
    join(dir, 'installed.json'),
  ];
  if (!existsSync(receipt) || readFileSync(receipt, 'utf8') !== manifest) {
    console.error(`Installing ${Object.keys(packages).join(', ')} into ${dir}`);
    rmSync(dir, { recursive: true, force: true });
    mkdirSync(dir);
    writeFileSync(join(dir, 'package.json'), manifest);
    // Install scripts would download browsers of their own.
    await timed('npm', ['install', '--prefix=.', '--ignore-scripts', '--no-audit', '--no-fund'], {
      cwd: dir,
    });
    writeFileSync(receipt, manifest);
  }
  return { dir, bin: (command) => join(dir, 'node_modules', '.bin', command) };
}

/** The Chromium that uiv would use, and a line that tells of it and of the machine. */
export async function sharedBrowser() {
  const found = await findBrowser({ name: 'chromium' }, { headless: true });
  if (!found) throw new Error('No Chromium was found. Run `npm run setup`.');
  const { output } = await timed(found.executablePath, ['--version']);
  const browser = `Chromium ${/\d+(?=\.\d+\.\d+)/.exec(output)?.[0]}${found.headlessShell ? ' headless shell' : ''}`;
  return {
    executablePath: found.executablePath,
    machine: `${cpus().length} × ${cpus()[0]?.model.trim()}, Node ${process.versions.node}, ${browser}`,
  };
}

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

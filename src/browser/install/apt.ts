import { InfraError } from '../../util/error.js';
import { thisHost } from '../find-places.js';
import { findOnPath } from '../find.js';
import { type Finished, type InstallOptions, runProgram } from './process.js';

export type AptOutcome = 'installed' | 'no-package' | 'not-root';

const INSTALL_FLAGS = [
  '--yes',
  '--no-install-recommends',
  // A machine that has just booted is often still running its own apt.
  '--option=DPkg::Lock::Timeout=120',
  '--option=Dpkg::Options::=--force-confold',
  '--option=Dpkg::Use-Pty=0',
];

export const aptCommand = (packages: string[]): string =>
  `apt-get update && apt-get install ${packages.join(' ')}`;

const quietly = (options: InstallOptions): InstallOptions => ({ ...options, onOutput: () => {} });

export async function installWithApt(
  { oneOf, also }: { oneOf: string[]; also: string[] },
  options: InstallOptions,
): Promise<AptOutcome> {
  const host = thisHost(options.env);
  if (!findOnPath('apt-get', host) || !findOnPath('apt-cache', host)) return 'no-package';
  // Where apt is already known to offer only a stub, nobody should be asked for a password.
  if ((await choosePackage(oneOf, options)) === undefined && (await offersSnapStub(oneOf, options))) {
    return 'no-package';
  }
  const asRoot = await rootPrefix(options);
  if (!asRoot) return 'not-root';

  const aptGet = (...args: string[]): Promise<Finished> => {
    options.onOutput(`Running apt-get ${args.filter((arg) => !arg.startsWith('-')).join(' ')}`);
    return runProgram([...asRoot, 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', ...args], options);
  };
  const failure = (message: string, { lines }: Finished, name = oneOf[0] ?? ''): InfraError =>
    new InfraError(
      'infra/browser',
      message,
      `Fix what apt reports and try again, or run \`${aptCommand([name, ...also])}\` as root.`,
      lines.slice(-20).join('\n'),
    );

  // One broken source fails the update while the others still serve, so its result counts only later.
  const update = await aptGet('update');
  const chosen = await choosePackage(oneOf, options);
  if (chosen === undefined) {
    const updated = update.ok && !update.lines.some((line) => line.includes('Failed to fetch'));
    if (updated || (await offersSnapStub(oneOf, options))) return 'no-package';
    throw failure('apt-get could not update its package lists.', update);
  }
  const install = await aptGet('install', ...INSTALL_FLAGS, chosen, ...also);
  if (!install.ok) throw failure(`apt-get could not install ${chosen}.`, install, chosen);
  return 'installed';
}

/** The words that run a command as root, or undefined when there is no way to. */
async function rootPrefix(options: InstallOptions): Promise<string[] | undefined> {
  if (process.getuid?.() === 0) return [];
  const host = thisHost(options.env);
  if (!findOnPath('sudo', host)) return undefined;
  const attended = process.stdin.isTTY && process.stderr.isTTY && !host.env.CI;
  const sudo = attended ? ['sudo'] : ['sudo', '-n'];
  if (attended) options.onOutput('apt needs root: sudo may ask for your password.');
  return (await runProgram([...sudo, 'true'], options)).ok ? sudo : undefined;
}

async function offer(name: string, options: InstallOptions): Promise<'package' | 'snap-stub' | 'none'> {
  const { lines } = await runProgram(['apt-cache', 'show', '--no-all-versions', name], quietly(options));
  if (!lines.includes(`Package: ${name}`)) return 'none';
  return lines.some((line) => /^(Pre-)?Depends:.*\bsnapd\b/.test(line)) ? 'snap-stub' : 'package';
}

async function choosePackage(names: string[], options: InstallOptions): Promise<string | undefined> {
  for (const name of names) if ((await offer(name, options)) === 'package') return name;
  return undefined;
}

/** On Ubuntu `chromium` is a virtual package, provided by the stub `chromium-browser`. */
async function offersSnapStub(names: string[], options: InstallOptions): Promise<boolean> {
  for (const name of names.flatMap((name) => [name, `${name}-browser`])) {
    if ((await offer(name, options)) === 'snap-stub') return true;
  }
  return false;
}

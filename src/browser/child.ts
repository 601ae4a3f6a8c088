// The programs that an engine needs beside uiv. None may outlive it, even where uiv is killed outright.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { logDropped } from '../util/debug.js';

const KEPT_OUTPUT = 4000;

export interface Child {
  process: ChildProcess;
  /** The last of what it has printed. */
  output(): string;
  /** Rejects once the program has ended, with the last of its output. */
  ended: Promise<never>;
  /** Ends its whole process group. */
  stop: () => Promise<void>;
}

/**
 * Has a process group signalled, and a folder removed, when the returned function is called or uiv ends. A shell does
 * both once its input closes, which the system sees to however uiv ends.
 */
export function tieToUiv(
  groupId: number | undefined,
  signal: 'TERM' | 'KILL',
  folder = '',
): () => Promise<void> {
  if (groupId === undefined || process.platform === 'win32') return () => Promise.resolve();
  const script =
    'read -r _; kill -s "$1" -- "-$2"; [ -z "$3" ] || rm -rf -- "$3" || { sleep 1; rm -rf -- "$3"; }';
  const watcher = spawn('/bin/sh', ['-c', script, 'uiv-watcher', signal, String(groupId), folder], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    env: { PATH: '/usr/bin:/bin' },
  });
  const done = once(watcher, 'exit').catch(logDropped('watching a process group'));
  return async () => {
    watcher.stdin.destroy();
    await done;
  };
}

export function startChild(
  command: string,
  args: string[],
  { env, signal, folder }: { env?: NodeJS.ProcessEnv; signal: 'TERM' | 'KILL'; folder?: string },
): Child {
  const child = spawn(command, args, { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const end = tieToUiv(child.pid, signal, folder);
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (text) => (output = `${output}${text}`.slice(-KEPT_OUTPUT)));
  const ended = once(child, 'exit').then(([code, by]) => {
    throw new Error(`${output.trim()}\n${command} ended with ${code ?? by}.`.trim());
  });
  const gone = ended.catch(() => undefined);
  // At once, since the id of a group that has emptied may be given to a stranger.
  void gone.then(end);
  return {
    process: child,
    output: () => output,
    ended,
    async stop() {
      await Promise.all([end(), gone]);
      child.stdout.destroy();
      child.stderr.destroy();
    },
  };
}

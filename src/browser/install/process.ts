import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

export interface InstallOptions {
  signal?: AbortSignal;
  onOutput: (line: string) => void;
  env?: NodeJS.ProcessEnv;
}

export interface Finished {
  ok: boolean;
  lines: string[];
}

/** Runs a program to its end with no input, so that a question fails instead of waiting. */
export async function runProgram(
  [command = '', ...args]: string[],
  options: InstallOptions,
): Promise<Finished> {
  const { signal, onOutput, env = process.env } = options;
  signal?.throwIfAborted();
  // The C locale, since the output of apt is parsed.
  const child = spawn(command, args, {
    env: { ...env, LC_ALL: 'C' },
    stdio: ['ignore', 'pipe', 'pipe'],
    signal,
  });
  const lines: string[] = [];
  const record = (line: string): void => {
    if (!line.trim()) return;
    lines.push(line);
    onOutput(line);
  };
  for (const input of [child.stdout, child.stderr]) createInterface({ input }).on('line', record);
  const ok = await new Promise<boolean>((resolve) => {
    child.on('close', (code) => resolve(code === 0));
    child.on('error', (error) => {
      if (!signal?.aborted) record(error.message);
      // A grandchild may hold the pipes open, and they would keep uiv from exiting.
      child.stdout.destroy();
      child.stderr.destroy();
      resolve(false);
    });
  });
  signal?.throwIfAborted();
  return { ok, lines };
}

import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { logDropped } from '../../util/debug.js';
import type { Lifetime } from '../../util/lifetime.js';
import { type ProcessTree, spawnTree } from './process-tree.js';

export interface Exit {
  code: number | null;
  /** Completes "the command …". */
  description: string;
}

export interface ShellCommand {
  command: string;
  dir: string;
  tree: ProcessTree;
  /** Settles once it has exited and its last output is in. */
  exited: Promise<Exit>;
  hasExited(): boolean;
  /** Its recent output, as plain text. */
  output(): string;
}

export interface ShellOptions {
  dir: string;
  env: NodeJS.ProcessEnv;
  logPath: string;
  redact?: (text: string) => string;
  lifetime: Lifetime;
  /** Several dev servers exit when their input ends; an install should fail rather than wait at a prompt. */
  keepInputOpen: boolean;
}

const KEPT_OUTPUT_CHARS = 64_000;

const plainText = (text: string): string =>
  stripVTControlCharacters(text.replaceAll('\u001bc', ''))
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n\t]/gu, '');

function appendToLog(path: string, line: string): void {
  try {
    appendFileSync(path, `${line}\n`);
  } catch (error) {
    // A full disk must not crash the run from an event handler. The end of the output is kept in memory.
    logDropped("writing an app's log")(error);
  }
}

/** Runs a line in the system's shell, logs its output, and has the lifetime stop all that it starts. */
export function startShellCommand(command: string, options: ShellOptions): ShellCommand {
  const { lifetime, logPath, redact = (text) => text } = options;
  const clean = (text: string): string => redact(plainText(text));
  lifetime.signal.throwIfAborted();
  const started: { tree?: ProcessTree } = {};
  lifetime.defer(() => started.tree?.stop());
  appendToLog(logPath, clean(`$ ${command}`));
  const tree = (started.tree = spawnTree(command, [], {
    shell: true,
    cwd: options.dir,
    env: options.env,
    stdio: [options.keepInputOpen ? 'pipe' : 'ignore', 'pipe', 'pipe'],
  }));
  const { child } = tree;

  let recent = '';
  for (const input of [child.stdout, child.stderr]) {
    if (!input) continue;
    input
      .setEncoding('utf8')
      .on('data', (text: string) => (recent = (recent + text).slice(-KEPT_OUTPUT_CHARS)));
    createInterface({ input, crlfDelay: Infinity }).on('line', (line) => appendToLog(logPath, clean(line)));
  }

  const closed = new Promise((resolve) => child.once('close', resolve));
  const exited = new Promise<Exit>((resolve) => {
    child.on('error', (error) => resolve({ code: null, description: `could not be run (${error.message})` }));
    child.on('exit', (code, signal) => {
      const description = code === null ? `was ended by ${signal}` : `exited with code ${code}`;
      // A child that it left behind can hold the pipes open for ever.
      void Promise.race([closed, sleep(200)]).then(() => resolve({ code, description }));
    });
  });
  return {
    command,
    dir: options.dir,
    tree,
    exited,
    hasExited: () => child.pid === undefined || child.exitCode !== null || child.signalCode !== null,
    output: () => clean(recent),
  };
}

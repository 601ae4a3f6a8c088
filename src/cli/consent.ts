import { createInterface } from 'node:readline';
import { type Engine, ENGINE_LABELS } from '../model/index.js';

export interface Terminal {
  input: NodeJS.ReadableStream & { isTTY?: boolean };
  output: NodeJS.WritableStream & { isTTY?: boolean };
  env: NodeJS.ProcessEnv;
}

export type InstallAnswer = 'install' | 'all' | 'skip' | 'cancel' | 'no-terminal';

const ownTerminal = (): Terminal => ({ input: process.stdin, output: process.stderr, env: process.env });

/** Some CI services give a job a TTY, although no user is there to answer. */
export const isInteractive = ({ input, output, env } = ownTerminal()): boolean =>
  Boolean(input.isTTY && output.isTTY) && /^(|0|false)$/i.test(env.CI ?? '');

/** True only for a typed yes. Enter alone, Ctrl-C, the end of input and no terminal all mean no. */
export async function confirm(question: string, terminal = ownTerminal()): Promise<boolean> {
  if (!isInteractive(terminal)) return false;
  return (await choose(`${question} [y/N] `, { yes: ['y'], no: ['n', ''] }, terminal)) === 'yes';
}

export async function askToInstall(engine: Engine, terminal = ownTerminal()): Promise<InstallAnswer> {
  if (!isInteractive(terminal)) return 'no-terminal';
  const label = ENGINE_LABELS[engine];
  terminal.output.write(
    [
      `uiv needs ${label}, but it was not found.`,
      `  1  Install ${label}`,
      '  2  Install all browsers: Chromium, Firefox and WebKit',
      `  3  Skip ${label} for this run`,
      '  4  Cancel',
      '',
    ].join('\n'),
  );
  // A bare Enter selects nothing: it may have been typed while uiv was starting, so it is not consent.
  const choices = {
    install: ['1', 'i', 'y', 'yes'],
    all: ['2', 'a'],
    skip: ['3', 's'],
    cancel: ['4', 'c', 'n', 'no', 'q'],
  };
  return (await choose('Choose 1, 2, 3 or 4: ', choices, terminal)) ?? 'cancel';
}

/** Asks until the answer is a choice or one of its short forms. Undefined on Ctrl-C or the end of input. */
async function choose<Choice extends string>(
  prompt: string,
  choices: Record<Choice, string[]>,
  { input, output }: Terminal,
): Promise<Choice | undefined> {
  if (!input.readable) return undefined;
  const lines = createInterface({ input, output, prompt });
  lines.on('SIGINT', () => lines.close());
  let open = true;
  lines.on('close', () => (open = false));
  try {
    lines.prompt();
    for await (const line of lines) {
      const answer = line.trim().toLowerCase();
      const names = Object.keys(choices) as Choice[];
      const choice = names.find((name) => name === answer || choices[name].includes(answer));
      if (choice) return choice;
      if (open) lines.prompt();
    }
    output.write('\n');
    return undefined;
  } finally {
    lines.close();
  }
}

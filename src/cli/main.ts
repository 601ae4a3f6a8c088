#!/usr/bin/env node
// Each command's code is imported only when it runs, which keeps `--help` and `validate` quick.
import { Command, CommanderError } from 'commander';
import { messageOf, UivError } from '../model/error.js';
import { VERSION } from '../model/version.js';
import type { RunFlags } from '../scenario/flags.js';
import { BAD_INPUT, EXIT_CODES } from './exit-code.js';
import { addRunFlags } from './run-flags.js';

const EXAMPLES = `
Examples:
  uiv run scenarios/migration.yaml
  uiv run --source-url http://localhost:3000 --target-url http://localhost:3001

Exit codes:
  0  nothing blocks            2  bad flags or scenario
  1  a finding blocks          3  inconclusive: the run could not gather evidence`;

let exitCode = 0;

const program = new Command('uiv')
  .description(
    'Shows that a change or migration broke nothing in a web app, and names the cause where it did.',
  )
  .version(VERSION)
  .exitOverride()
  .showHelpAfterError('Add --help to see what the command takes.')
  .addHelpText('afterAll', EXAMPLES);

addRunFlags(program.command('run'))
  .description('check an app, by itself or against a source')
  .argument('[scenario...]', 'scenario files (default: uiv.yaml, else the URL flags)')
  .action(async (files: string[], flags: RunFlags) => {
    exitCode = await (await import('./run.js')).runCommand(files, flags);
  });

program
  .command('validate')
  .description('check scenario files, and start nothing')
  .argument('<scenario...>', 'scenario files')
  .action(async (files: string[]) => {
    exitCode = await (await import('./validate.js')).validateCommand(files);
  });

program
  .command('doctor')
  .description('say what is installed, what is missing and how to get it')
  .option('--install [browser...]', 'install what is missing')
  .action(async (options: { install?: true | string[] }) => {
    exitCode = await (await import('./doctor.js')).doctorCommand(options);
  });

function explain(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : BAD_INPUT;
  if (error instanceof UivError) {
    process.stderr.write(`${[error.message, error.mend].filter(Boolean).join('\n')}\n`);
    return BAD_INPUT;
  }
  const debugging = process.env['UIV_DEBUG'] && error instanceof Error;
  process.stderr.write(
    `uiv could not go on: ${debugging ? error.stack : `${messageOf(error)}\nUIV_DEBUG=1 adds the stack.`}\n`,
  );
  return EXIT_CODES.inconclusive;
}

// A reader that stops early, such as `head`, is no reason to leave apps running.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
// Node's own exit code for a crash is 1, which would read as a finding.
process.on('uncaughtException', (error) => process.exit(explain(error)));

await program.parseAsync().catch((error: unknown) => (exitCode = explain(error)));
// The deadlines of abandoned visits would keep the process alive.
await Promise.all(
  [process.stdout, process.stderr].map((stream) => new Promise((flushed) => stream.write('', flushed))),
);
process.exit(exitCode);

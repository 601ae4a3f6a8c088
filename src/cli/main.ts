#!/usr/bin/env node
// Each command's code is imported only when it runs, which keeps `--help` and `validate` quick.
import { Command, CommanderError } from 'commander';
import type { RunFlags } from '../scenario/flags.js';
import { messageOf, UivError } from '../util/error.js';
import { VERSION } from '../util/package-file.js';
import type { ApproveFlags } from './approve.js';
import { BAD_INPUT, EXIT_CODES } from './exit-code.js';
import type { InitFlags } from './init.js';
import type { ReportFlags } from './report.js';
import { addRunFlags, briefOption, collect } from './run-flags.js';

const EXAMPLES = `
Examples:
  uiv run --against main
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
  .showHelpAfterError('Run with --help for usage.')
  .addHelpText('afterAll', EXAMPLES);

addRunFlags(program.command('run'))
  .description('check an app, on its own or against a source app')
  .argument(
    '[scenario...]',
    'scenario files (default: uiv.yaml, else the URL flags, else the app in this folder)',
  )
  .action(async (files: string[], flags: RunFlags) => {
    exitCode = await (await import('./run.js')).runCommand(files, flags);
  });

program
  .command('validate')
  .description('validate scenario files without running them')
  .argument('[scenario...]', 'scenario files (default: uiv.yaml)')
  .action(async (files: string[]) => {
    exitCode = await (await import('./validate.js')).validateCommand(files);
  });

program
  .command('routes')
  .description('discover the routes of the apps and print the route registry')
  .argument(
    '[scenario]',
    'a scenario file (default: uiv.yaml, else the URL flags, else the app in this folder)',
  )
  .option('--out <file>', 'save the registry, for `routes: FILE` or `uiv run --routes FILE`')
  .option('--url, --target-url <url>', 'the app, already running')
  .option('--source-url <url>', 'URL of the running app that it replaces')
  .option('--against <revision>', 'the git branch, tag or commit that it replaces')
  .option('--port <port>', "the target's port")
  .option('--source-port <port>', "the source's port")
  .option('--remote', 'allow URLs that are not on this machine')
  .option('--route <glob>', 'list only the routes that match (repeatable)', collect)
  .option('--depth <links>', 'max crawl depth, in links (default: 3)')
  .option('--workers <count>', 'max pages to visit at once (default: based on CPU cores)')
  .option('--yes', 'install a missing browser without asking')
  .action(async (file: string | undefined, flags: RunFlags) => {
    exitCode = await (await import('./routes.js')).routesCommand(file, flags);
  });

program
  .command('report')
  .description('rebuild reports from stored runs without a browser, and merge shards')
  .argument('[dir...]', 'a run folder, the folders of all shards, or their parent folder (default: .uiv)')
  .option('--out <dir>', "output folder (default: the run's own folder, or .uiv for shards)")
  .option('--open', 'serve the HTML report, and open it')
  .option('--scenario <file>', "apply this file's rules, gate, threshold and accepted findings")
  .option('--fail-on <severity>', 'the lowest severity that fails the run: block or warn')
  .option('--allow-inconclusive', 'exit 0 when the run is inconclusive (evidence is missing)')
  .option('--json', 'print only the JSON report on stdout')
  .addOption(briefOption())
  .action(async (dirs: string[], flags: ReportFlags) => {
    exitCode = await (await import('./report.js')).reportCommand(dirs, flags);
  });

program
  .command('review')
  .description('serve the HTML report, to accept findings and approve pages in it')
  .argument('[dir]', 'the run folder (default: .uiv)')
  .option('--scenario <file>', "the scenario whose accepted file and baseline to write (default: the run's)")
  .action(async (dir: string | undefined, flags: { scenario?: string }) => {
    exitCode = await (await import('./review.js')).reviewCommand(dir, flags);
  });

program
  .command('approve')
  .description("make the last run's captures the baseline, or accept its findings")
  .argument('[scenario]', "the scenario file (default: the last run's)")
  .option('--route <glob>', 'approve only the routes that match (repeatable)', collect)
  .option('--finding <id>', 'accept this finding without changing the baseline (repeatable)', collect)
  .option('--all', 'accept every finding that can be accepted, without changing the baseline')
  .option('--reason <text>', 'why the findings are accepted')
  .option('--yes', 'do not ask where the run is from another branch or system')
  .option('--out <dir>', "the run's folder, as given to `uiv run` (default: .uiv)")
  .action(async (file: string | undefined, flags: ApproveFlags) => {
    exitCode = await (await import('./approve.js')).approveCommand(file, flags);
  });

program
  .command('init')
  .description('detect the project, and write a scenario and an npm script')
  .option(
    '--against <revision>',
    'compare with this git branch, and fail on every change until it is accepted',
  )
  .option('--ci <system>', 'also write a pipeline: github or gitlab')
  .option('--shards <count>', 'spread the pipeline over this many machines')
  .option(
    '--from <file>',
    'convert backstop.json, .pa11yci, lighthouserc, a DevTools recording, .migrate-config.yaml or Markdown',
  )
  .option('--yes', 'run the file of --from, if it is JavaScript')
  .action(async (flags: InitFlags) => {
    exitCode = await (await import('./init.js')).initCommand(flags);
  });

program
  .command('doctor')
  .description('show what is installed, what is missing and how to install it')
  .option('--install [browser...]', 'install what is missing')
  .action(async (options: { install?: true | string[] }) => {
    exitCode = await (await import('./doctor.js')).doctorCommand(options);
  });

function explain(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : BAD_INPUT;
  if (error instanceof UivError) {
    process.stderr.write(`${[error.message, error.fix].filter(Boolean).join('\n')}\n`);
    return BAD_INPUT;
  }
  const debugging = process.env['UIV_DEBUG'] && error instanceof Error;
  process.stderr.write(
    `uiv could not go on: ${debugging ? error.stack : `${messageOf(error)}\nSet UIV_DEBUG=1 for a stack trace.`}\n`,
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

import { type Command, InvalidArgumentError } from 'commander';
import { CHECK_NAMES } from '../model/scenario/scenario.js';

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function once(value: string, earlier?: string): string {
  if (earlier === undefined || earlier === value) return value;
  throw new InvalidArgumentError('It is given twice, with different values.');
}

/** Makes `command.opts()` a RunFlags. The values are checked with the scenario, so that all problems show at once. */
export function addRunFlags(command: Command): Command {
  const given = new Set<string>();
  for (const name of ['headless', 'no-headless']) {
    command.on(`option:${name}`, () => {
      if (given.add(name).size < 2) return;
      command.error('--headless and --no-headless contradict each other. Leave out one of the two.', {
        exitCode: 2,
      });
    });
  }
  return command
    .option('--url, --target-url <url>', 'the app to check, already running', once)
    .option('--source-url <url>', 'the app to compare it with, already running', once)
    .option('--port <port>', "the target's port")
    .option('--source-port <port>', "the source's port")
    .option('--remote', 'allow URLs that are not on this machine')
    .option('--out <dir>', 'the folder for reports and screenshots (default: .uiv)')
    .option('--route <glob>', 'check only the routes that match; may be repeated', collect)
    .option('--routes <file>', 'check the routes that `uiv routes --out` saved, and discover none')
    .option('--depth <links>', 'how many links the crawl follows in a row (default: 3)')
    .option('--only <checks>', `run only these, a comma list of: ${CHECK_NAMES.join(', ')}`, collect)
    .option('--skip <checks>', 'leave out these checks, a comma list', collect)
    .option('--visual', 'compare screenshots at desktop, tablet and mobile size')
    .option('--a11y', 'check accessibility, even where the scenario turns it off')
    .option('--perf', 'measure performance against the budgets, and run Lighthouse')
    .option('--cross-browser', 'check in Chromium, Firefox and WebKit, and on an iPhone 14 Pro and a Pixel 7')
    .option('--full', 'run every check, at five viewports, in three engines and on six devices')
    .option(
      '--threshold <share>',
      'how much of a page may change: strict, normal, relaxed, loose or a percentage',
    )
    .option('--headless', 'hide the browser (default)')
    .option('--no-headless', 'show the browser')
    .option('--fail-on <severity>', 'the lowest severity that fails the run: block (default) or warn')
    .option('--allow-inconclusive', 'exit 0 when the run could not gather evidence')
    .option('--workers <count>', 'how many pages to visit at once (default: by core count)')
    .option('--shard <i/n>', 'check one of n parts, for `uiv report` to merge', once)
    .option('--last-failed', 'check only what failed, or was not reached, in the last run')
    .option('--renew', "capture an older baseline's pages under today's conditions, for `uiv approve`")
    .option('--changed-since <ref>', 'skip the run if nothing served has changed since this commit', once)
    .option('--json', 'print the JSON report, and nothing else, on stdout')
    .option('--yes', 'install a missing browser, and run a command from the README, without asking');
}

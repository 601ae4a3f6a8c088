import { type Command, InvalidArgumentError, Option } from 'commander';
import { CHECK_NAMES } from '../model/names.js';

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function once(value: string, earlier?: string): string {
  if (earlier === undefined || earlier === value) return value;
  throw new InvalidArgumentError('The flag was given twice with different values.');
}

export const briefOption = (): Option =>
  new Option('--brief', 'print only what is needed to fix the findings that warn or block').conflicts('json');

/** Makes `command.opts()` a RunFlags. The values are checked with the scenario, so that all problems show at once. */
export function addRunFlags(command: Command): Command {
  const given = new Set<string>();
  for (const name of ['headless', 'no-headless']) {
    command.on(`option:${name}`, () => {
      if (given.add(name).size < 2) return;
      command.error('--headless and --no-headless cannot be used together. Remove one of them.', {
        exitCode: 2,
      });
    });
  }
  return command
    .option('--url, --target-url <url>', 'URL of the running app to check', once)
    .option('--source-url <url>', 'URL of the running app to compare with', once)
    .option('--against <revision>', 'compare the working tree with a git branch, tag or commit', once)
    .option(
      '--revisit',
      'against a revision, also visit the pages whose files are unchanged since the last run',
    )
    .option('--port <port>', "the target's port")
    .option('--source-port <port>', "the source's port")
    .option('--remote', 'allow URLs that are not on this machine')
    .option('--out <dir>', 'the folder for reports and screenshots (default: .uiv)')
    .option('--route <glob>', 'check only the routes that match (repeatable)', collect)
    .option('--routes <file>', 'check the routes saved by `uiv routes --out`, and skip discovery')
    .option('--depth <links>', 'max crawl depth, in links (default: 3)')
    .option('--only <checks>', `run only these checks, comma-separated: ${CHECK_NAMES.join(', ')}`, collect)
    .option('--skip <checks>', 'skip these checks, comma-separated', collect)
    .option('--visual', 'compare screenshots at desktop, tablet and mobile size')
    .option('--a11y', 'check accessibility, even if the scenario disables it')
    .option('--perf', 'measure performance against the budgets, and run Lighthouse')
    .option('--explore', 'operate the controls of each page, even on a remote app or with nothing to compare')
    .option('--cross-browser', 'check in Chromium, Firefox and WebKit, and on an iPhone 14 Pro and a Pixel 7')
    .option('--full', 'run every check, at five viewports, in three engines and on six devices')
    .option(
      '--threshold <limit>',
      'how much of a page may change: strict, normal, relaxed, loose or a percentage',
    )
    .option('--headless', 'hide the browser (default)')
    .option('--no-headless', 'show the browser')
    .option('--fail-on <severity>', 'the lowest severity that fails the run: block (default) or warn')
    .option('--allow-inconclusive', 'exit 0 when the run is inconclusive (evidence is missing)')
    .option('--workers <count>', 'max pages to visit at once (default: based on CPU cores)')
    .option('--shard <i/n>', 'check one of n parts, for `uiv report` to merge', once)
    .option('--last-failed', 'check only what failed or was not reached in the last run')
    .option(
      '--renew',
      "recapture an older baseline's pages with the current capture conditions, for `uiv approve`",
    )
    .option('--save-har <file>', "save the reference's API calls, for `network.replay`", once)
    .option('--changed-since <ref>', 'skip the run if no change since this commit affects the app', once)
    .option('--json', 'print only the JSON report on stdout')
    .addOption(briefOption())
    .option('--yes', 'install a missing browser, and run a command from the README, without asking');
}

import { resolve } from 'node:path';
import { plainText } from '../report/plain-text.js';
import { describeFindings, verdictLabel } from '../report/shared/wording.js';
import { serveReview } from '../run/serve-review.js';
import { openReview } from '../stored-run/review.js';
import { readStoredRun } from '../stored-run/run-file.js';
import { findScenario } from './approve.js';
import { serveUntilStopped } from './report.js';

export async function reviewCommand(dir = '.uiv', flags: { scenario?: string } = {}): Promise<number> {
  await readStoredRun(
    dir,
    'Run `uiv run` first, or name its folder. `uiv report` merges the folders of shards.',
  );
  const review = await openReview(resolve(dir), await findScenario(flags.scenario, { out: dir }));
  const say = (lead: string): void => {
    const report = review.report();
    process.stdout.write(`${plainText(`${lead}${verdictLabel(report)}. ${describeFindings(report)}`)}\n`);
  };
  say('');
  await serveUntilStopped(() => serveReview(resolve(dir), review, (done) => say(`${done} `)), process.stdout);
  return 0;
}

// From a pair of captures to its judgement, with no browser.
import type { CheckContext } from '../checks/check.js';
import { isComparable } from '../judge/evidence.js';
import { type JudgedPage, judgePage } from '../judge/page.js';
import type { Capture } from '../model/page/capture.js';
import type { Pair } from '../model/page/comparison.js';
import type { JudgingSettings } from '../model/report/stored-run.js';
import { captureFile } from '../store/file-name.js';
import type { RunFolder } from '../store/run-folder.js';
import { comparePair } from '../compare/compare.js';

const saveCapture = (folder: RunFolder, capture: Capture): Promise<void> =>
  folder.write(captureFile(capture.side, capture.place), JSON.stringify(capture));

/** Stores the captures too. Their screenshots are in the run folder already. */
export async function judgeCaptures(
  { scenario, folder }: { scenario: JudgingSettings; folder: RunFolder },
  pair: Pair,
  context: CheckContext,
): Promise<JudgedPage> {
  const { target, reference } = pair;
  await Promise.all([saveCapture(folder, target), reference && saveCapture(folder, reference)]);
  const comparison =
    reference && isComparable(pair, context)
      ? await comparePair(target, reference, context, folder)
      : undefined;
  return judgePage({ ...pair, comparison }, context, scenario.gate);
}

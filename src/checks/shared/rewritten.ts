// A page that is another one, on which a list of what changed would be a list of all that it says.
import { type Comparison, type Difference, type Side, textOf } from '../../model/index.js';
import { wordsOf } from '../../text/text.js';

const MAX_SHARED = 0.3;
/** With fewer, the changes themselves say more. */
const MIN_LOST_WORDS = 20;
const MIN_NEW_WORDS = 10;

/** The percentage of its words that a rewritten page shares with the reference. Nothing for any other page. */
export function sharedIfRewritten(comparison: Comparison): number | undefined {
  const changedOn = (side: Side, kind: Difference['kind']): number =>
    comparison.differences.reduce((sum, difference) => {
      if (difference.kind === kind)
        return sum + wordsOf(textOf(comparison[side], difference[side] ?? -1)).length;
      const runs = difference.kind === 'text' ? (difference.changes ?? []) : [];
      return runs
        .map((run) => (side === 'source' ? run.from : run.to))
        .reduce((all, [start, end]) => all + end - start, sum);
    }, 0);
  const [lost, gained] = [changedOn('source', 'missing'), changedOn('target', 'extra')];
  if (lost < MIN_LOST_WORDS || gained < MIN_NEW_WORDS) return undefined;
  const [before, after] = [comparison.source, comparison.target].map(
    (outline) => wordsOf(textOf(outline, 0)).length,
  );
  const shared = Math.max(0, 1 - (lost + gained) / ((before ?? 0) + (after ?? 0)));
  return shared < MAX_SHARED ? Math.round(100 * shared) : undefined;
}

// The flags by which a process takes only a share of a run.
import type { Scenario } from '../../model/index.js';
import type { RunFlags } from '../flags.js';
import { type Problem, problemAt, shown } from '../problems.js';

const MAX_SHARDS = 1000;

export function readShare(
  { shard, lastFailed }: RunFlags,
  problems: Problem[],
): Pick<Scenario, 'shard' | 'lastFailed'> {
  if (shard === undefined) return { lastFailed };
  const [, index = 0, count = 0] = (/^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(shard) ?? []).map(Number);
  if (index < 1 || index > count || count > MAX_SHARDS) {
    const fix = `Write I/N, such as 2/3: I counts from 1 to N, and N is at most ${MAX_SHARDS}.`;
    problems.push(problemAt('--shard', `--shard: "${shown(shard)}" is not a shard`, fix));
  }
  if (lastFailed)
    problems.push(
      problemAt('--shard', '--shard and --last-failed cannot be used together', 'Remove one of them.'),
    );
  return { shard: { index, count } };
}

import { statSync } from 'node:fs';
import type { Scenario } from '../../model/scenario.js';
import type { Field } from '../field.js';
import type { RunFlags } from '../flags.js';
import type { ScenarioInput } from '../input.js';
import { problemAt, type Problem, shown } from '../problems.js';

const MOST_SHARDS = 1000;

/** `--source-url` beats the file's baseline, as flags do. */
export function readBaseline({ baseline, source }: Partial<ScenarioInput>, root: Field): string | undefined {
  if (baseline === undefined || root.at('source').flag) return undefined;
  const field = root.at('baseline');
  const dir = field.resolvePath(baseline);
  if (source) field.refuse('stands in place of `source`', 'Keep one of the two.');
  else if (isFile(dir)) field.refuse('is a file, or lies under one', 'Name a folder, such as ./baselines.');
  return dir;
}

function isFile(path: string): boolean {
  try {
    return !statSync(path).isDirectory();
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ENOTDIR';
  }
}

export function readShare(
  { shard, lastFailed }: RunFlags,
  problems: Problem[],
): Pick<Scenario, 'shard' | 'lastFailed'> {
  if (shard === undefined) return { lastFailed };
  const [, index = 0, count = 0] = (/^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(shard) ?? []).map(Number);
  if (index < 1 || index > count || count > MOST_SHARDS) {
    const mend = `Write I/N, such as 2/3: I counts from 1 to N, and N is at most ${MOST_SHARDS}.`;
    problems.push(problemAt('--shard', `--shard: "${shown(shard)}" is not a shard`, mend));
  }
  if (lastFailed)
    problems.push(
      problemAt('--shard', '--shard and --last-failed contradict each other', 'Leave out one of the two.'),
    );
  return { shard: { index, count } };
}

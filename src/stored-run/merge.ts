// Makes one run of its shards, and refuses a set that would leave anything out or count it twice.
import { isDeepStrictEqual } from 'node:util';
import { listSome } from '../text/text.js';
import { InputError } from '../util/error.js';
import { groupBy } from '../util/group-by.js';
import type { StoredRun } from './run-file.js';

export interface RunInFolder {
  dir: string;
  run: StoredRun;
}

const SAME_RUN = 'Run every shard with the same scenario, flags and uiv.';

/** What the shards of one run have in common. Each name completes "They differ in". */
const COMMON: Record<string, (run: StoredRun) => unknown> = {
  'the number of shards': ({ terms }) => terms.shard?.count,
  'the version of uiv': ({ about }) => about.environment.uiv,
  "the scenario's name": ({ scenario }) => scenario.name,
  'their settings': ({ scenario, terms, conditions }) => [
    { ...scenario, routes: undefined },
    { ...terms, shard: undefined },
    conditions,
  ],
  'the commit': ({ commit }) => commit,
};

const uniqueBy = <Item>(items: Item[], keyOf: (item: Item) => string): Item[] =>
  [...groupBy(items, keyOf).values()].map(([item]) => item);

function requireSame(
  [first, ...rest]: RunInFolder[],
  what: string,
  read: (run: StoredRun) => unknown,
  fix: string,
): void {
  const other = first && rest.find(({ run }) => !isDeepStrictEqual(read(run), read(first.run)));
  if (other)
    throw new InputError(
      `${first.dir} and ${other.dir} are not shards of one run: they differ in ${what}.`,
      fix,
    );
}

function requireEachOnce(shards: RunInFolder[], count: number): void {
  const byIndex = groupBy(shards, ({ run }) => run.terms.shard?.index);
  for (const [index, same] of byIndex) {
    if (same.length > 1)
      throw new InputError(
        `Shard ${index}/${count} is repeated: ${listSome(same.map(({ dir }) => dir))}.`,
        'Name each shard once.',
      );
  }
  const missing = Array.from({ length: count }, (_, index) => index + 1).filter(
    (index) => !byIndex.has(index),
  );
  if (missing.length === 0) return;
  const names = listSome(
    missing.map((index) => `${index}/${count}`),
    10,
  );
  throw new InputError(
    missing.length > 1 ? `Shards ${names} are missing.` : `Shard ${names} is missing.`,
    `Name the run folders of all ${count}: with a shard missing, unchecked pages would pass.`,
  );
}

/** In the order of their numbers. A run that was never split stands alone. */
export function checkedShards(runs: RunInFolder[]): RunInFolder[] {
  const whole = runs.find(({ run }) => !run.terms.shard);
  if (whole && runs.length === 1) return runs;
  if (whole) {
    throw new InputError(
      `${whole.dir} contains a full run, not a shard, so it cannot be merged.`,
      'Pass only that folder, or pass the folders of `uiv run --shard I/N`.',
    );
  }
  for (const [what, read] of Object.entries(COMMON)) requireSame(runs, what, read, SAME_RUN);
  const planned = runs
    .filter(({ run }) => !endedBeforePlanning(run))
    .sort((a, b) => byLongestPlan(a.run, b.run));
  const longest = planned[0]?.run.plan ?? [];
  requireSame(
    planned,
    'their routes, flows or requests',
    // One that ended during the crawl has planned only the beginning.
    ({ plan, infraErrors }) => (infraErrors.length > 0 ? [...plan, ...longest.slice(plan.length)] : plan),
    'Find the routes once with `uiv routes --out FILE`, and give every shard `--routes FILE`.',
  );
  requireEachOnce(runs, runs[0]?.run.terms.shard?.count ?? 0);
  return runs.toSorted((a, b) => (a.run.terms.shard?.index ?? 0) - (b.run.terms.shard?.index ?? 0));
}

/** Its plan may be partial or empty, so it is ignored. */
const endedBeforePlanning = ({ infraErrors, reached }: StoredRun): boolean =>
  infraErrors.length > 0 && reached.length === 0;

const byLongestPlan = (a: StoredRun, b: StoredRun): number =>
  b.plan.length - a.plan.length || Math.sign(b.reached.length) - Math.sign(a.reached.length);

/** Its lists of pages and files are the first shard's alone: judging it rebuilds them. */
export function merged(runs: [StoredRun, ...StoredRun[]]): StoredRun {
  const ranked = runs.toSorted(byLongestPlan);
  const lead = ranked.find((run) => !endedBeforePlanning(run)) ?? ranked[0] ?? runs[0];
  const abouts = runs.map(({ about }) => about);
  const browsers = abouts.flatMap(({ environment }) => environment.browsers);
  return {
    ...lead,
    terms: { ...lead.terms, shard: undefined },
    system: [...new Set(runs.map(({ system }) => system))].join(', '),
    about: {
      ...lead.about,
      startedAt: abouts.map(({ startedAt }) => startedAt).sort()[0] ?? lead.about.startedAt,
      durationMs: Math.max(...abouts.map(({ durationMs }) => durationMs)),
      environment: {
        ...lead.about.environment,
        browsers: uniqueBy(browsers, ({ name, version }) => name + version),
      },
      discovery: lead.about.discovery && {
        ...lead.about.discovery,
        absent: abouts.flatMap(({ discovery }) => discovery?.absent ?? []),
      },
      skipped: abouts.every(({ skipped }) => skipped),
    },
    infraErrors: uniqueBy(
      runs.flatMap(({ infraErrors }) => infraErrors),
      ({ rule, message }) => rule + message.replace(/\d+/g, '#'),
    ),
    reached: runs.flatMap(({ reached }) => reached),
  };
}

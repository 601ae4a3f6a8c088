// One app's runs, as the report gives them.
import type { PerfRecord, Resource, Sample, SideResult, SizeKind, Statistic } from '../../model/index.js';
import { PHASES, SIZE_KINDS } from '../../model/index.js';
import { type Budgets, scoreOf } from './metrics.js';
import { statisticIn, statisticOf, typicalSample } from './statistics.js';

const LARGEST = 5;

const isOfKind = ({ type, thirdParty }: Resource, kind: SizeKind): boolean =>
  kind === 'total' || (kind === 'thirdParty' ? thirdParty === true : type === kind);

/** Nothing where no load gave numbers. */
export function sideResult(record: PerfRecord | undefined, budgets: Budgets): SideResult | undefined {
  const typical = typicalSample(record, 'transfer');
  if (!record || !typical) return undefined;
  const { samples, failures, lighthouse, devServer } = record;
  const table = <Key extends string>(
    keys: readonly Key[],
    read: (sample: Sample, key: Key) => number,
  ): Record<Key, Statistic> =>
    Object.fromEntries(
      keys.map((key) => [key, statisticOf(samples.map((sample) => read(sample, key)))]),
    ) as Record<Key, Statistic>;
  return {
    runs: samples.length,
    failures,
    devServer,
    score: scoreOf(budgets, (name) => statisticIn(record, name)),
    phases: table(PHASES, ({ phases }, phase) => phases[phase]),
    sizes: table(SIZE_KINDS, ({ resources }, kind) =>
      resources.reduce((sum, resource) => sum + (isOfKind(resource, kind) ? resource.bytes : 0), 0),
    ),
    largest: typical.resources
      .toSorted((a, b) => b.bytes - a.bytes)
      .slice(0, LARGEST)
      .map(({ url, type, bytes }) => ({ url, type, bytes })),
    largestPaint: typicalSample(record, 'lcp')?.largestPaint,
    shift: typicalSample(record, 'cls')?.shift,
    interaction: typicalSample(record, 'inp')?.interaction,
    lighthouse,
  };
}

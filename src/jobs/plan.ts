// The plan of a run, and the part of it that `--shard` or `--last-failed` leaves to this process.
import type { Where } from '../model/place.js';
import type { Shard } from '../model/scenario/scenario.js';
import type { Secrets } from '../store/secrets.js';
import type { JobOfKind, PlannedJob } from './kinds.js';

/** What stays together: a route at every viewport and in every engine, a flow, or all HTTP requests, of which one may read what another wrote. */
export const unitOf = ({ flow, method, route }: Where): string =>
  flow === undefined ? (method === undefined ? `route ${route}` : 'requests') : `flow ${flow}`;

export interface Ledger {
  /** Every job that was offered, the other shards' too. */
  plan: PlannedJob[];
  /** Enters jobs in the plan, and returns those to run, with no secret in their places. Every shard must offer the same, in the same order. */
  take<Kind extends keyof JobOfKind>(kind: Kind, jobs: JobOfKind[Kind][]): JobOfKind[Kind][];
  /** There are jobs, but all are other shards'. */
  isIdle(): boolean;
}

/** Units are dealt out in turn, which spreads a site's slow section over all shards. */
export function createLedger(secrets: Secrets, shard?: Shard, onlyUnits?: ReadonlySet<string>): Ledger {
  const plan: PlannedJob[] = [];
  const turns = new Map<string, number>();
  return {
    plan,
    isIdle: () => turns.size > 0 && turns.size < (shard?.index ?? 0),
    take: (kind, jobs) =>
      jobs
        .map((job) => secrets.named(job))
        .filter((job) => {
          const unit = unitOf(job.place);
          if (onlyUnits && !onlyUnits.has(unit)) return false;
          plan.push({ kind, job } as PlannedJob);
          const turn = turns.get(unit) ?? turns.size;
          turns.set(unit, turn);
          return !shard || turn % shard.count === shard.index - 1;
        }),
  };
}

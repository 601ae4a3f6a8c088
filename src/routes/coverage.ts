// What discovery has settled: the pages that a route already covers on each app, and what it left out.
import { type DroppedRoutes, type DropReason, MAX_NAMED_DROPS, type Side } from '../model/index.js';
import { groupBy } from '../util/group-by.js';
import { addressKey, pageKey } from './address.js';

const MAX_VARIANTS = 3;

export interface Coverage {
  cover(path: string, sides?: Side[]): void;
  covers(path: string, side: Side): boolean;
  /** Whether a page has had its share of query strings. `from` is the page that links to this one. */
  isSpareVariant(path: string, from?: string): boolean;
  countVariant(path: string, from?: string): void;
  drop(path: string, reason: DropReason): void;
  /** For a page that was left out at first, and then reached by a shorter way. */
  undrop(path: string): void;
  dropped(): DroppedRoutes[];
}

export function createCoverage(): Coverage {
  const covered = new Set<string>();
  const variants = new Map<string, number>();
  const drops = new Map<string, { path: string; reason: DropReason }>();
  const isVariant = (path: string): boolean => addressKey(path) !== pageKey(path);
  // A variant may lead on to one more, so that a "next" link is followed and a grid of filters is not.
  const quotaOf = (path: string, from = ''): [key: string, most: number] =>
    isVariant(from) && pageKey(from) === pageKey(path)
      ? [addressKey(from), 1]
      : [pageKey(path), MAX_VARIANTS];
  return {
    cover(path, sides = ['source', 'target']) {
      for (const side of sides) covered.add(`${side} ${addressKey(path)}`);
    },
    covers: (path, side) => covered.has(`${side} ${addressKey(path)}`),
    isSpareVariant(path, from) {
      const [key, most] = quotaOf(path, from);
      return isVariant(path) && (variants.get(key) ?? 0) >= most;
    },
    countVariant(path, from) {
      const [key] = quotaOf(path, from);
      if (isVariant(path)) variants.set(key, (variants.get(key) ?? 0) + 1);
    },
    drop(path, reason) {
      if (!drops.has(addressKey(path))) drops.set(addressKey(path), { path, reason });
    },
    undrop: (path) => void drops.delete(addressKey(path)),
    dropped: () =>
      [...groupBy([...drops.values()], ({ reason }) => reason)].map(([reason, same]) => ({
        reason,
        count: same.length,
        paths: same.slice(0, MAX_NAMED_DROPS).map(({ path }) => path),
      })),
  };
}

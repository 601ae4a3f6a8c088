import { availableParallelism, cpus } from 'node:os';
import pLimit, { type LimitFunction } from 'p-limit';

const SAMPLE_MS = 400;
/** Of all cores together. */
const MIN_IDLE_SHARE = 0.25;

export interface Pool {
  /** Work begins in the order in which it was added. After a failure none does, and all that waits rejects. */
  add<T>(work: () => Promise<T>): Promise<T>;
  /** Aborted with the first failure. */
  failure: AbortSignal;
}

function poolOf(limit: LimitFunction): Pool {
  const failure = new AbortController();
  return {
    failure: failure.signal,
    add: (work) =>
      limit(async () => {
        failure.signal.throwIfAborted();
        return work().catch((error: unknown) => {
          failure.abort(error);
          throw error;
        });
      }),
  };
}

export const createPool = (concurrency: number): Pool => poolOf(pLimit(concurrency));

/** Returns a function that gives the share of time for which the cores were idle since its last call. */
function idleMeter(): () => number {
  let [idleBefore, totalBefore] = [0, 0];
  return () => {
    const all = cpus().map(({ times }) => times);
    const idle = all.reduce((sum, times) => sum + times.idle, 0);
    const total = all.flatMap((times) => Object.values(times)).reduce((sum, ms) => sum + ms, 0);
    const share = (idle - idleBefore) / (total - totalBefore);
    [idleBefore, totalBefore] = [idle, total];
    return share;
  };
}

/**
 * Starts with a worker for each core, and adds one, up to `max`, whenever the cores have time to spare. On busy cores
 * another worker gains nothing, and its tabs must compile the app's scripts anew.
 */
export function createGrowingPool(
  max: number,
  ended: AbortSignal,
  cores = availableParallelism(),
  idleShare = idleMeter(),
): Pool {
  const limit = pLimit(Math.min(max, cores));
  idleShare();
  const timer = setInterval(() => {
    // A system that does not tell gives no number.
    const isBusy = idleShare() < MIN_IDLE_SHARE;
    if (ended.aborted || limit.concurrency >= max) clearInterval(timer);
    else if (limit.pendingCount > 0 && !isBusy) limit.concurrency++;
  }, SAMPLE_MS).unref();
  return poolOf(limit);
}

export function mapInPool<Item, Result>(
  items: Item[],
  concurrency: number,
  work: (item: Item, index: number) => Promise<Result>,
): Promise<Result[]> {
  const pool = createPool(concurrency);
  return Promise.all(items.map((item, index) => pool.add(() => work(item, index))));
}

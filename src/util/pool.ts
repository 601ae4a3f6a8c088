import pLimit from 'p-limit';

export interface Pool {
  /** Work begins in the order in which it was added. After a failure none does, and all that waits rejects. */
  add<T>(work: () => Promise<T>): Promise<T>;
  /** Aborted with the first failure. */
  failure: AbortSignal;
}

export function createPool(concurrency: number): Pool {
  const limit = pLimit(concurrency);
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

export function mapInPool<Item, Result>(
  items: Item[],
  concurrency: number,
  work: (item: Item, index: number) => Promise<Result>,
): Promise<Result[]> {
  const pool = createPool(concurrency);
  return Promise.all(items.map((item, index) => pool.add(() => work(item, index))));
}

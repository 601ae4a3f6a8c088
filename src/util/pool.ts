/** Works through the items, so many at once. After a failure no new item is begun, and the failure is thrown. */
export async function inPool<Item>(
  items: Item[],
  workers: number,
  work: (item: Item, index: number) => Promise<void>,
): Promise<void> {
  let next = 0;
  let failed = false;
  const worker = async (): Promise<void> => {
    while (!failed && next < items.length) {
      const index = next++;
      await work(items[index] as Item, index).catch((error: unknown) => {
        failed = true;
        throw error;
      });
    }
  };
  await Promise.all(Array.from({ length: workers }, worker));
}

export interface Pool {
  /** Work begins in the order in which it was added. After a failure none does, and all that waits rejects. */
  add<T>(work: () => Promise<T>): Promise<T>;
  /** Rejects with the first failure. */
  failed: Promise<never>;
}

/** For work that is not all known at the start. */
export function createPool(workers: number): Pool {
  const waiting: (() => void)[] = [];
  const failure = new AbortController();
  const failed = new Promise<never>((_, reject) =>
    failure.signal.addEventListener('abort', () => reject(failure.signal.reason)),
  );
  failed.catch(() => undefined);
  let busy = 0;
  return {
    failed,
    async add(work) {
      if (busy < workers) busy++;
      else await new Promise<void>((begin) => waiting.push(begin));
      try {
        failure.signal.throwIfAborted();
        return await work();
      } catch (error) {
        failure.abort(error);
        throw error;
      } finally {
        const next = waiting.shift();
        if (next) next();
        else busy--;
      }
    },
  };
}

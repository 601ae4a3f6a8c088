export class DeadlineError extends Error {}

/** Rejects with `reason` when the work takes too long. The work itself goes on, until what it waits for is closed. */
export function withDeadline<T>(work: Promise<T>, timeoutMs: number, reason: string): Promise<T> {
  let timer: ReturnType<typeof setTimeout>;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new DeadlineError(reason)), timeoutMs);
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

/** Rejects with the signal's reason as soon as it aborts. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    signal.addEventListener('abort', abort, { once: true });
    if (signal.aborted) abort();
    work
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', abort))
      .catch(reject);
  });
}

export interface PausableTimer {
  /** The clock stands still while any such work goes on. */
  pausedFor: <T>(work: () => Promise<T>) => Promise<T>;
  cancel: () => void;
}

export function pausableTimer(timeoutMs: number, onTimeout: () => void): PausableTimer {
  let [leftMs, since, pauses] = [timeoutMs, Date.now(), 0];
  let timer = setTimeout(onTimeout, leftMs);
  function pause(): void {
    if (pauses++ > 0) return;
    clearTimeout(timer);
    leftMs -= Date.now() - since;
  }
  function resume(): void {
    if (--pauses > 0) return;
    since = Date.now();
    timer = setTimeout(onTimeout, Math.max(0, leftMs));
  }
  return {
    pausedFor: (work) => (pause(), work().finally(resume)),
    cancel: pause,
  };
}

// Taken before the page's scripts and uiv's own clock can replace them.
export const native = {
  Promise,
  Date,
  MutationObserver,
  stringify: JSON.stringify,
  setTimeout: window.setTimeout.bind(window),
  clearTimeout: window.clearTimeout.bind(window),
  requestAnimationFrame: window.requestAnimationFrame.bind(window),
  cancelAnimationFrame: window.cancelAnimationFrame.bind(window),
  requestIdleCallback: window.requestIdleCallback?.bind(window) as Window['requestIdleCallback'] | undefined,
  postTask: window.scheduler?.postTask.bind(window.scheduler) as Scheduler['postTask'] | undefined,
  now: performance.now.bind(performance),
  addEventListener: window.addEventListener.bind(window),
  scrollTo: window.scrollTo.bind(window),
  MessageChannel,
  fetch: window.fetch.bind(window),
};

const IDLE_CAP_MS = 500;

export const delay = (ms: number): Promise<void> =>
  new native.Promise((resolve) => native.setTimeout(resolve, ms));

export const within = (ms: number, work: Promise<unknown>): Promise<unknown> =>
  native.Promise.race([work.catch(() => undefined), delay(ms)]);

let channel: MessageChannel | undefined;
const queued: (() => void)[] = [];

/** Runs work as a task of its own, so that what it throws is the page's uncaught error. */
export function inNewTask(work?: () => void): Promise<void> {
  if (!channel) {
    channel = new native.MessageChannel();
    channel.port1.onmessage = () => queued.shift()?.();
  }
  return new native.Promise((resolve) => {
    for (const task of work ? [work, resolve] : [resolve]) {
      queued.push(task);
      channel?.port2.postMessage(0);
    }
  });
}

/** Resolves once a frame is drawn and its observers are told. A frame that is out of sight draws none. */
export async function nextFrame(): Promise<void> {
  await within(
    window === top ? 1000 : 50,
    new native.Promise((resolve) => native.requestAnimationFrame(resolve)),
  );
  await inNewTask();
}

/** Resolves when no task is waiting: frameworks render in many small ones that touch nothing until the last. */
export function idle(): Promise<unknown> {
  const { postTask, requestIdleCallback } = native;
  // After a frame Chromium often begins no idle period at all, and a callback waits for its time-out.
  if (postTask)
    return within(
      IDLE_CAP_MS,
      postTask(() => undefined, { priority: 'background' }),
    );
  if (!requestIdleCallback) return delay(10);
  return new native.Promise((resolve) => requestIdleCallback(resolve, { timeout: IDLE_CAP_MS }));
}

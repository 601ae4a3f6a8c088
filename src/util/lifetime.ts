import { setMaxListeners } from 'node:events';
import { logDropped } from './debug.js';

/** What a stage that starts something needs from the run that owns it. */
export interface Lifetime {
  /** Aborted on a signal or at the run's time limit. */
  signal: AbortSignal;
  /** Registers an undo, before its set-up. Undos run in reverse order, however the run ends. */
  defer(undo: () => void | Promise<void>): void;
}

export interface OwnedLifetime extends Lifetime {
  abort(reason: unknown): void;
  /** Runs every undo, the latest first. One that fails does not keep the others from running. */
  end(): Promise<void>;
}

export function createLifetime(): OwnedLifetime {
  const controller = new AbortController();
  // Every call in flight listens.
  setMaxListeners(0, controller.signal);
  const undos: (() => void | Promise<void>)[] = [];
  return {
    signal: controller.signal,
    abort: (reason) => controller.abort(reason),
    defer: (undo) => void undos.push(undo),
    async end() {
      controller.abort(new Error('The run has ended'));
      for (let undo = undos.pop(); undo; undo = undos.pop())
        await Promise.resolve().then(undo).catch(logDropped('cleaning up'));
    },
  };
}

import { setMaxListeners } from 'node:events';
import type { Lifetime } from '../model/lifetime.js';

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
        await Promise.resolve()
          .then(undo)
          .catch(() => undefined);
    },
  };
}

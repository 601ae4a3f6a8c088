import { constants } from 'node:os';

export interface Interruption {
  signal: AbortSignal;
  /** 128 and the signal's number, once one has come. */
  exitCode(): number | undefined;
}

/** A terminal's Ctrl-C reaches uiv twice under `npm run`, which passes it on. */
const REPEAT_MS = 1000;

/** The first signal lets the run stop its apps and report. A later one ends uiv at once, and its exit hooks kill the apps. */
export function catchSignals(): Interruption {
  const controller = new AbortController();
  let first: { exitCode: number; atMs: number } | undefined;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(name, () => {
      first ??= { exitCode: 128 + constants.signals[name], atMs: performance.now() };
      if (performance.now() - first.atMs > REPEAT_MS) process.exit(first.exitCode);
      controller.abort();
    });
  }
  return { signal: controller.signal, exitCode: () => first?.exitCode };
}

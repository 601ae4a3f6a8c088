/** What a stage that starts something needs from the run that owns it. */
export interface Lifetime {
  /** Aborted on a signal or at the run's time limit. */
  signal: AbortSignal;
  /** Registers an undo, before its set-up. Undos run in reverse order, however the run ends. */
  defer(undo: () => void | Promise<void>): void;
}

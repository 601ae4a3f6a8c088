import type { Side } from '../model/index.js';
import type { Lifetime } from '../util/lifetime.js';

/** An install or build command, with all that decides its result. */
export interface Step {
  command: string;
  dir: string;
  isPython?: true;
  isBuild?: true;
  env?: Record<string, string>;
}

/** Calls `run` unless the step's result is there already. */
export type StepCache = (step: Step, run: () => Promise<void>) => Promise<void>;

export interface StartOptions {
  lifetime: Lifetime;
  startTimeoutMs: number;
  busyStartTimeoutMs?: number;
  /** Where this side's output goes: the absolute file (its folder exists), and its name for AppInfo.log. */
  logFile(side: Side): { path: string; name: string };
  /** Takes the secrets of its environment out of what a command prints. */
  redact?: (text: string) => string;
  sourceSteps?: StepCache;
  /** Runs work that does not count toward the run's time limit. */
  untimed?: (work: () => Promise<void>) => Promise<void>;
  onProgress(side: Side, message: string): void;
  confirm(question: string): Promise<boolean>;
}

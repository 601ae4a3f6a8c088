import type { Side } from '../model/index.js';
import type { Lifetime } from '../util/lifetime.js';

export interface StartOptions {
  lifetime: Lifetime;
  startTimeoutMs: number;
  /** Where this side's output goes: the absolute file (its folder exists), and its name for AppInfo.log. */
  logFile(side: Side): { path: string; name: string };
  /** Takes the secrets of its environment out of what a command prints. */
  redact?: (text: string) => string;
  onProgress(side: Side, message: string): void;
  confirm(question: string): Promise<boolean>;
}

import type { Engine } from '../model/scenario/scenario.js';

export interface RunOptions {
  /** Stops the run. What has finished is still reported. */
  signal?: AbortSignal;
  /** Shows the task list on stderr. */
  progress?: boolean;
  /** Agrees to everything that uiv would ask. */
  yes?: boolean;
  confirm?: (question: string) => Promise<boolean>;
  askToInstall?: (engine: Engine) => Promise<'install' | 'all' | 'skip' | 'cancel' | 'no-terminal'>;
  onInstallOutput?: (line: string) => void;
}

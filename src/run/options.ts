import type { InstallConsent } from '../browser/install/obtain.js';

export interface RunOptions extends InstallConsent {
  /** Stops the run. What has finished is still reported. */
  signal?: AbortSignal;
  /** Shows the task list on stderr. */
  progress?: boolean;
  confirm?: (question: string) => Promise<boolean>;
}

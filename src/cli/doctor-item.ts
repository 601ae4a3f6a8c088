import { messageOf, UivError } from '../model/error.js';
import type { InstallOptions } from '../browser/install-process.js';

/** One line of `uiv doctor`. Only `missing` and `broken` keep uiv from running. */
export interface Item {
  name: string;
  status: 'ok' | 'note' | 'missing' | 'broken';
  detail: string;
  output?: string;
  mend?: string;
  /** Present where `--install` may mend it. */
  install?: (options: InstallOptions) => Promise<void>;
}

export const blocks = ({ status }: Item): boolean => status === 'missing' || status === 'broken';

export const brokenBy = (name: string, error: unknown): Item => ({
  name,
  status: 'broken',
  detail: messageOf(error),
  mend: error instanceof UivError ? error.mend : undefined,
});

import type { InstallOptions } from '../browser/install/process.js';
import { messageOf, UivError } from '../util/error.js';

/** One line of `uiv doctor`. Only `missing` and `broken` keep uiv from running. */
export interface Item {
  name: string;
  status: 'ok' | 'note' | 'missing' | 'broken';
  detail: string;
  output?: string;
  fix?: string;
  /** Present where `--install` may fix it. */
  install?: (options: InstallOptions) => Promise<void>;
}

export const blocks = ({ status }: Item): boolean => status === 'missing' || status === 'broken';

export const brokenBy = (name: string, error: unknown): Item => ({
  name,
  status: 'broken',
  detail: messageOf(error),
  fix: error instanceof UivError ? error.fix : undefined,
});

import { createHash } from 'node:crypto';

/** Finding ids are made with it, so it must never change. */
export const shortHash = (text: string): string =>
  createHash('sha256').update(text).digest('hex').slice(0, 10);

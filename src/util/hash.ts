import { type BinaryLike, createHash } from 'node:crypto';

/** In hex, as is `sha256`. */
export const sha1 = (data: BinaryLike): string => createHash('sha1').update(data).digest('hex');

export const sha256 = (data: BinaryLike): string => createHash('sha256').update(data).digest('hex');

/** Finding ids are made with it, so it must never change. */
export const shortHash = (data: BinaryLike): string => sha256(data).slice(0, 10);

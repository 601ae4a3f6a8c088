// Paths with forward slashes, which are the same on every system.
import { isAbsolute, relative, sep } from 'node:path';

export const pathFrom = (dir: string, path: string): string => relative(dir, path).replaceAll(sep, '/');

/** Undefined for a path outside `dir`. */
export function pathInside(dir: string, path: string): string | undefined {
  const inner = pathFrom(dir, path);
  return inner.split('/')[0] === '..' || isAbsolute(inner) ? undefined : inner;
}

// Names inside a run folder, and what stands at them. Nothing here follows a symbolic link.
import { lstatSync } from 'node:fs';
import { join } from 'node:path';

export type EntryKind = 'absent' | 'file' | 'folder' | 'other';

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

/** Whether a forward-slash name stays inside the folder on every system. Windows drops a last dot or space. */
export const isInside = (name: string): boolean =>
  name.split('/').every((part) => /^[^\\:\p{Cc}]*[^\\:\p{Cc}. ]$/u.test(part));

/** `a` and `a/b` for `a/b/c`. */
export function parentsOf(name: string): string[] {
  const parts = name.split('/');
  return parts.slice(1).map((_, index) => parts.slice(0, index + 1).join('/'));
}

/** A link is `other`, and so is whatever lies behind a link or a file. */
export function kindOf(dir: string, name: string): EntryKind {
  for (const step of [...parentsOf(name), name]) {
    const stats = lstatSync(join(dir, step), { throwIfNoEntry: false });
    if (!stats) return 'absent';
    if (!stats.isDirectory()) return step === name && stats.isFile() ? 'file' : 'other';
  }
  return 'folder';
}

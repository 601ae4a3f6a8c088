import { readFile } from 'node:fs/promises';
import { InputError, messageOf } from '../util/error.js';
import { codeOf } from './folder-entries.js';

export interface FileKind {
  /** Such as `baseline file`. */
  noun: string;
  /** The newest format that this uiv reads. */
  format: number;
  /** What to do about a damaged one. */
  fix: string;
}

export const RUN_FOLDER_FIX = 'Copy the whole run folder again, or repeat the run.';

/** The kind of a file that holds a run's evidence. */
export const inRunFolder = (noun: string, format: number): FileKind => ({
  noun,
  format,
  fix: RUN_FOLDER_FIX,
});

export const damaged = (path: string, { noun, fix }: Omit<FileKind, 'format'>, why: string): InputError =>
  new InputError(`The ${noun} ${path} is damaged: ${why}.`, fix);

/** Reads an object that uiv wrote, and refuses one that is torn, or from a later format. */
export async function readVersioned<Content extends object>(path: string, kind: FileKind): Promise<Content> {
  const text = await readFile(path, 'utf8').catch((error: unknown) => {
    const why = codeOf(error) === 'ENOENT' ? 'is missing' : `cannot be read (${messageOf(error)})`;
    throw new InputError(`The ${kind.noun} ${path} ${why}.`, kind.fix);
  });
  let content: { format?: unknown };
  try {
    content = Object(JSON.parse(text.replace(/^\uFEFF/, ''))) as object;
  } catch {
    throw damaged(path, kind, /^<{7} /m.test(text) ? 'it contains a merge conflict' : 'it is not valid JSON');
  }
  if (typeof content.format !== 'number') throw damaged(path, kind, 'it has no `format`');
  if (content.format > kind.format) {
    throw new InputError(
      `A newer uiv wrote the ${kind.noun} ${path} (format ${content.format}; this one reads ${kind.format}).`,
      'Update uiv.',
    );
  }
  return content as Content;
}

/** JSON with a line for each key and for each item of a list, so that a diff shows just what changed. */
export function diffableJson(value: unknown, indent = ''): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const inner = `${indent}  `;
  const [open, close, lines] = Array.isArray(value)
    ? ['[', ']', value.map((item) => JSON.stringify(item ?? null))]
    : [
        '{',
        '}',
        Object.entries(value)
          .filter(([, item]) => item !== undefined)
          .map(([key, item]) => `${JSON.stringify(key)}: ${diffableJson(item, inner)}`),
      ];
  if (lines.length === 0) return open + close;
  return `${open}\n${inner}${lines.join(`,\n${inner}`)}\n${indent}${close}`;
}

import { open } from 'node:fs/promises';
import { InputError } from '../util/error.js';
import { damaged, type FileKind, RUN_FOLDER_FIX } from './json-file.js';

const PNG_END = 'IEND';
const PNG_END_OFFSET = 8;

/** Refuses a PNG that was cut short, without decoding it. */
export async function requireWholePicture(
  path: string,
  kind: Omit<FileKind, 'format'> = { noun: 'screenshot', fix: RUN_FOLDER_FIX },
): Promise<void> {
  const file = await open(path).catch(() => {
    throw new InputError(`The ${kind.noun} ${path} is missing.`, kind.fix);
  });
  try {
    const textAt = async (position: number, length: number): Promise<string> =>
      (await file.read(Buffer.alloc(length), 0, length, position)).buffer.toString('latin1');
    const { size } = await file.stat();
    if ((await textAt(Math.max(0, size - PNG_END_OFFSET), PNG_END.length)) === PNG_END) return;
    if ((await textAt(0, 30)).includes('git-lfs'))
      throw damaged(path, { ...kind, fix: 'Run `git lfs pull`.' }, 'it is a Git LFS pointer');
    throw damaged(path, kind, 'it is not a complete PNG');
  } finally {
    await file.close();
  }
}

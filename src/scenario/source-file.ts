import { createReadStream } from 'node:fs';
import { resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { InputError, messageOf } from '../util/error.js';

export interface SourceFile {
  /** As the user named it. */
  name: string;
  path: string;
  /** Without a byte order mark, and with every line ending in \n. */
  text: string;
  lineStarts: number[];
}

/** Lines and columns count from 1. */
export interface Position {
  line: number;
  column: number;
}

const MAX_BYTES = 1024 * 1024;

const READ_ERRORS: Record<string, string> = {
  ENOENT: 'there is no such file. Check the path.',
  ENOTDIR: 'there is no such file. Check the path.',
  EISDIR: 'this is a folder. Name the scenario file in it.',
  EACCES: 'permission denied. Check its permissions.',
};

/** Without its byte order mark, which tells UTF-16 from UTF-8. */
export const decodeText = (bytes: Buffer): string =>
  new TextDecoder({ fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)]).decode(bytes);

export async function readSourceFile(name: string, cwd: string): Promise<SourceFile> {
  const path = resolve(cwd, name);
  // A stream stops at the limit even on a pipe, which has no size to ask for.
  const bytes = await buffer(createReadStream(path, { end: MAX_BYTES })).catch(
    (error: NodeJS.ErrnoException) => {
      throw new InputError(`${name}: ${READ_ERRORS[error.code ?? ''] ?? messageOf(error)}`);
    },
  );
  if (bytes.length > MAX_BYTES) {
    throw new InputError(`${name}: the file is over 1 MB, the limit for a scenario. Split it into several.`);
  }

  const text = decodeText(bytes).replace(/\r\n?/g, '\n');
  const lineStarts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  const file = { name, path, text, lineStarts };

  const undecodable = text.replaceAll('\0', '\ufffd').indexOf('\ufffd');
  if (undecodable >= 0) {
    const { line, column } = positionAt(file, undecodable);
    throw new InputError(
      `${name}:${line}:${column}: this is not UTF-8 text. Save the file with the encoding UTF-8.`,
    );
  }
  return file;
}

export function positionAt({ lineStarts }: SourceFile, offset: number): Position {
  let index = 0;
  for (let after = lineStarts.length; after - index > 1;) {
    const middle = (index + after) >> 1;
    if ((lineStarts[middle] ?? 0) <= offset) index = middle;
    else after = middle;
  }
  return { line: index + 1, column: offset - (lineStarts[index] ?? 0) + 1 };
}

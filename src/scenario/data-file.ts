// Files that a scenario names and that hold data, such as a HAR or a saved login.
import { readFileSync, statSync } from 'node:fs';
import { messageOf } from '../util/error.js';
import { lineOfJsonError } from '../util/json.js';
import type { Field } from './field.js';
import { decodeText } from './source-file.js';

const MAX_MB = 100;

/** `part` names a file that the key's own file refers to. Undefined where the key was refused. */
export function readDataFile(name: string, field: Field, part?: string): Buffer | undefined {
  const path = field.resolvePath(name);
  const refuse = (complaint: string, fix?: string): void =>
    field.refuse(part ? `refers to ${part}, which ${complaint}` : complaint, fix);
  try {
    const stats = statSync(path);
    if (!stats.isFile()) refuse('is a folder', 'Give the path of a file.');
    else if (stats.size > MAX_MB * 1e6) refuse(`is over the limit of ${MAX_MB} MB`, 'Make it smaller.');
    else return readFileSync(path);
  } catch (error) {
    if (!/ENOENT|ENOTDIR/.test(messageOf(error))) refuse(`cannot be read (${messageOf(error)})`);
    else
      refuse(
        'is not an existing file',
        part ? 'Keep them together.' : 'Paths are relative to the scenario file.',
      );
  }
  return undefined;
}

/** `fix` says how such a file is made. Undefined where the key was refused. */
export function readJsonFile(name: string, field: Field, fix: string): unknown {
  const bytes = readDataFile(name, field);
  if (!bytes) return undefined;
  const text = decodeText(bytes);
  try {
    return JSON.parse(text);
  } catch (error) {
    const line = lineOfJsonError(text, error);
    field.refuse(
      text.trim() === '' ? 'is empty' : `is not valid JSON${line ? `, at its line ${line}` : ''}`,
      fix,
    );
    return undefined;
  }
}

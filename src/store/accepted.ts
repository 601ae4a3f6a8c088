// The findings that `uiv approve --finding` accepted, in a YAML file that is committed and reviewed.
import { readFile, rename, writeFile } from 'node:fs/promises';
import { dump, FAILSAFE_SCHEMA, load } from 'js-yaml';
import type { Acceptance, Scope } from '../model/index.js';
import { InputError, messageOf } from '../util/error.js';
import { codeOf } from './folder-entries.js';
import { damaged } from './json-file.js';

const FORMAT = 2;
const KIND = { noun: 'file of accepted findings', fix: 'Fix it, or restore it from git.' };
const HEADER =
  '# Findings accepted with `uiv approve --finding`. Delete an entry to have it reported again.\n';

const isText = (value: unknown): value is string => typeof value === 'string' && value.trim() !== '';

const isScope = (value: unknown): value is Scope =>
  value?.constructor === Object &&
  Object.values(value).every((values) => Array.isArray(values) && values.every(isText));

function parse(path: string, text: string): Record<string, unknown> {
  try {
    // Every value is text: an id such as 1234e56789 must not be read as a number.
    return /^\s*[^#\s]/m.test(text)
      ? (Object(load(text, { schema: FAILSAFE_SCHEMA })) as Record<string, unknown>)
      : {};
  } catch (error) {
    throw damaged(path, KIND, messageOf(error).split('\n')[0] ?? '');
  }
}

export async function readAccepted(path: string): Promise<Acceptance[]> {
  const text = await readFile(path, 'utf8').catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT') return '';
    throw new InputError(`${path} cannot be read (${messageOf(error)}).`);
  });
  const { format, accepted } = parse(path, text);
  if (Number(format) > FORMAT)
    throw new InputError(
      `A newer uiv wrote ${path} (format ${String(format)}; this one reads ${FORMAT}).`,
      'Update uiv.',
    );
  if (!accepted) return [];
  if (!Array.isArray(accepted)) throw damaged(path, KIND, '`accepted` is not a list');
  return accepted.map((item: unknown, index) => {
    const {
      id,
      rule,
      message,
      reason,
      covers = [message],
      only = {},
      format: own = format,
    } = Object(item) as Record<string, unknown>;
    if (!isScope(only))
      throw damaged(
        path,
        KIND,
        `\`only\` of entry ${index + 1} must hold lists, such as \`routes: [/cart]\``,
      );
    const scope = Number(own) >= 2 ? only : undefined;
    if (isText(id) && isText(rule) && isText(message) && isText(reason) && Array.isArray(covers))
      return { id, rule, message, reason, covers: covers.filter(isText), scope };
    throw damaged(path, KIND, `entry ${index + 1} needs an id, a rule, a message and a reason`);
  });
}

export async function writeAccepted(path: string, acceptances: Acceptance[]): Promise<void> {
  const accepted = acceptances
    // In a fixed order, so that two branches seldom add at the same line.
    .toSorted((a, b) => (`${a.rule} ${a.id}` < `${b.rule} ${b.id}` ? -1 : 1))
    .map(({ covers, scope, ...entry }) => ({
      ...entry,
      ...(covers.some((seen) => seen !== entry.message) && { covers }),
      ...(scope ? Object.keys(scope).length > 0 && { only: scope } : { format: 1 }),
    }));
  try {
    await writeFile(`${path}.tmp`, HEADER + dump({ format: FORMAT, accepted }, { lineWidth: -1 }));
    await rename(`${path}.tmp`, path);
  } catch (error) {
    throw new InputError(`Cannot write ${path} (${messageOf(error)}).`);
  }
}

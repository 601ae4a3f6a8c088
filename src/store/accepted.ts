// The findings that `uiv approve --finding` accepted, in a YAML file that is committed and reviewed.
import { readFile, rename, writeFile } from 'node:fs/promises';
import { dump, FAILSAFE_SCHEMA, load } from 'js-yaml';
import { type Acceptance, baselineOfAll, type Scope, scopeOfAll } from '../model/index.js';
import { firstLineOf, InputError, messageOf } from '../util/error.js';
import { groupBy } from '../util/group-by.js';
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
    throw damaged(path, KIND, firstLineOf(error));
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
  const entries = accepted.map((item: unknown, index): Acceptance => {
    const {
      id,
      rule,
      message,
      reason,
      covers = [message],
      only = {},
      baseline,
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
      return {
        id,
        rule,
        message,
        reason,
        covers: covers.filter(isText),
        scope,
        baseline: Array.isArray(baseline) ? baseline.filter(isText) : undefined,
      };
    throw damaged(path, KIND, `entry ${index + 1} needs an id, a rule, a message and a reason`);
  });
  return [...groupBy(entries, ({ id, scope }) => `${id} ${scope === undefined}`).values()].map(joinEntries);
}

/** A merge keeps both lines where two branches accepted the same finding. */
function joinEntries(same: [Acceptance, ...Acceptance[]]): Acceptance {
  const [first] = same;
  if (same.length === 1) return first;
  return {
    ...first,
    reason: [...new Set(same.map(({ reason }) => reason))].join('; '),
    covers: [...new Set(same.flatMap(({ covers }) => covers))],
    scope: first.scope && scopeOfAll(same),
    baseline: baselineOfAll(same),
  };
}

export async function writeAccepted(path: string, acceptances: Acceptance[]): Promise<void> {
  const accepted = acceptances
    // In a fixed order, so that two branches seldom add at the same line.
    .toSorted((a, b) => (`${a.rule} ${a.id}` < `${b.rule} ${b.id}` ? -1 : 1))
    .map(({ covers, scope, baseline, ...entry }) => ({
      ...entry,
      ...(covers.some((seen) => seen !== entry.message) && { covers }),
      ...(scope ? Object.keys(scope).length > 0 && { only: scope } : { format: 1 }),
      ...(baseline && { baseline }),
    }))
    // One line each, since git's union merge would mix the lines of two longer entries.
    .map((entry) => `  - ${dump(entry, { flowLevel: 0, lineWidth: -1 })}`);
  try {
    await writeFile(`${path}.tmp`, `${HEADER}format: ${FORMAT}\naccepted:\n${accepted.join('')}`);
    await rename(`${path}.tmp`, path);
  } catch (error) {
    throw new InputError(`Cannot write ${path} (${messageOf(error)}).`, 'It is unchanged.');
  }
}

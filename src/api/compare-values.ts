// How the values in two apps' JSON replies differ. Lost fields and changed types are left to the shapes.
import { diffArrays } from 'diff';
import type { ValueChange } from '../model/index.js';
import { isSecretParameter, REDACTED } from '../text/secret-names.js';
import { escapeRegExp, truncate } from '../text/text.js';
import { isTimestamp, isUuid } from '../url/identity.js';
import { isData, shapeChanges, shapeOf } from '../util/json-shape.js';
import { isObject } from '../util/json.js';

const MAX_DEPTH = 50;
/** Beyond this many edits, two lists are compared item by item. */
const MAX_EDITS = 500;
const MAX_SHOWN_LENGTH = 80;
/** A time this near to the call is the time of the call. */
const NOW_MS = 60_000;

/** `field` is the path as shapes spell it, `$.items[].price`; `path` has the indexes, `items[2].price`. */
interface At {
  field: string;
  path: string;
  depth: number;
}

interface Difference extends At {
  kind: ValueChange['kind'];
  from?: unknown;
  to?: unknown;
}

interface Noise {
  skips(field: string): boolean;
  /** Lists whose order varies. */
  unordered: Set<string>;
}

const ROOT: At = { field: '$', path: '', depth: 0 };

const inside = ({ field, path, depth }: At, key: string | number): At => ({
  field: typeof key === 'number' || isData(key) ? `${field}[]` : `${field}.${key}`,
  path: typeof key === 'number' ? `${path}[${key}]` : path ? `${path}.${key}` : key,
  depth: depth + 1,
});

/** Equal for values that differ only in noise, or in the order of their keys. */
function fingerprint(value: unknown, at: At, noise: Noise): string {
  if (noise.skips(at.field) || at.depth > MAX_DEPTH) return '';
  if (Array.isArray(value)) {
    const items = value.map((item, index) => fingerprint(item, inside(at, index), noise));
    return `[${(noise.unordered.has(at.field) ? items.sort() : items).join()}]`;
  }
  if (!isObject(value)) return JSON.stringify(value);
  const keys = Object.keys(value).filter((key) => !noise.skips(inside(at, key).field));
  return `{${keys
    .sort()
    .map((key) => `${key}:${fingerprint(value[key], inside(at, key), noise)}`)
    .join()}}`;
}

/** How many of two records' fields are equal. */
const likeness = (a: unknown, b: unknown): number =>
  isObject(a) && isObject(b) ? Object.keys(a).filter((key) => a[key] === b[key]).length : 0;

/** Each item of the shorter run is paired with the most alike of the longer, in order. The rest were lost or gained. */
function diffRuns(lost: Item[], gained: Item[], at: At, noise: Noise): Difference[] {
  const [fewer, more] = lost.length <= gained.length ? [lost, gained] : [gained, lost];
  const twins = new Map<Item, Item>();
  let next = 0;
  for (const [index, item] of fewer.entries()) {
    const choices = more.slice(next, Math.min(next + MAX_EDITS, more.length - (fewer.length - index) + 1));
    const scores = choices.map(({ value }) => likeness(item.value, value));
    next += scores.indexOf(Math.max(...scores));
    const twin = more[next++] as Item;
    twins.set(item, twin).set(twin, item);
  }
  return [
    ...lost.flatMap((item): Difference[] => {
      const twin = twins.get(item);
      return twin
        ? diff(item.value, twin.value, inside(at, twin.index), noise)
        : [{ ...at, kind: 'lost', from: item.value }];
    }),
    ...gained.flatMap((item): Difference[] =>
      twins.has(item) ? [] : [{ ...at, kind: 'gained', to: item.value }],
    ),
  ];
}

interface Item {
  value: unknown;
  index: number;
  print: string;
}

function diffLists(before: unknown[], after: unknown[], at: At, noise: Noise): Difference[] {
  const sorted = (items: Item[]): Item[] => items.toSorted((a, b) => (a.print < b.print ? -1 : 1));
  const itemsOf = (list: unknown[]): Item[] => {
    const items = list.map((value, index) => ({
      value,
      index,
      print: fingerprint(value, inside(at, index), noise),
    }));
    return noise.unordered.has(at.field) ? sorted(items) : items;
  };
  const [own, other] = [itemsOf(before), itemsOf(after)];
  const printOf = (items: Item[]): string => items.map(({ print }) => print).join();
  if (printOf(own) === printOf(other)) return [];
  if (printOf(sorted(own)) === printOf(sorted(other))) return [{ ...at, kind: 'reordered' }];
  const runs = diffArrays(own, other, {
    comparator: (a, b) => a.print === b.print,
    maxEditLength: MAX_EDITS,
  });
  if (!runs) return diffRuns(own, other, at, noise);
  return runs.flatMap(({ removed, added, value }, index) => {
    const next = runs[index + 1];
    if (removed) return diffRuns(value, next?.added ? next.value : [], at, noise);
    return added && !runs[index - 1]?.removed ? diffRuns([], value, at, noise) : [];
  });
}

function diff(before: unknown, after: unknown, at: At, noise: Noise): Difference[] {
  if (before === after || noise.skips(at.field) || at.depth > MAX_DEPTH) return [];
  if (Array.isArray(before) && Array.isArray(after)) return diffLists(before, after, at, noise);
  if (!isObject(before) || !isObject(after)) return [{ ...at, kind: 'changed', from: before, to: after }];
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((key) =>
    diff(before[key], after[key], inside(at, key), noise),
  );
}

/** A name alone matches at any depth, and `*` stands for any one name. JSONPath's spelling works too. */
function ignoring(patterns: string[]): (field: string) => boolean {
  const sources = patterns.map((pattern) => {
    const path = pattern.replace(/^(\$\.\.|\*\*\.)/, '').replace(/\[(\*|\d+)\]/g, '[]');
    const source = escapeRegExp(path).replaceAll('\\*', '[^.[]*');
    return path.startsWith('$') ? `^${source}$` : `${path.startsWith('[') ? '' : '\\.'}${source}$`;
  });
  const pattern = new RegExp(sources.join('|') || '(?!)');
  return (field) => pattern.test(field);
}

function isNow(value: unknown): boolean {
  const text = String(value);
  if (!isTimestamp(text)) return false;
  const timeMs = /^[\d.]+$/.test(text) ? Number(text) * (Number(text) < 1e11 ? 1000 : 1) : Date.parse(text);
  return Math.abs(timeMs - Date.now()) < NOW_MS;
}

function shown(value: unknown, name: string, redact: (text: string) => string): string | undefined {
  const hide = (key: string, item: unknown): unknown =>
    typeof item === 'string' && isSecretParameter(key || name, item) ? REDACTED : item;
  return value === undefined ? undefined : truncate(redact(JSON.stringify(value, hide)), MAX_SHOWN_LENGTH);
}

export interface ValueComparison {
  /** Each app's replies to one request. Only a read is sent twice. */
  source: unknown[];
  target: unknown[];
  ignore: string[];
  /** A write makes up ids, and cannot be repeated to show which. */
  isWrite: boolean;
  redact: (text: string) => string;
}

export function valueChanges({ source, target, ignore, isWrite, redact }: ValueComparison): ValueChange[] {
  const isIgnored = ignoring(ignore);
  const reshaped = shapeChanges(shapeOf(source[0]), shapeOf(target[0])).map(({ path }) =>
    path === 'the body' ? '$' : `$${path.startsWith('[') ? '' : '.'}${path}`,
  );
  const varying = new Set(reshaped);
  const noise: Noise = { skips: (field) => varying.has(field) || isIgnored(field), unordered: new Set() };
  for (const [first, second] of [source, target].filter((replies) => replies.length > 1)) {
    for (const { field, kind } of diff(first, second, ROOT, noise))
      (kind === 'reordered' ? noise.unordered : varying).add(field);
  }
  const isMadeUp = ({ field, from, to }: Difference): boolean =>
    [from, to].every(isNow) ||
    (isWrite && (/(\.|_)id$|Id$/.test(field) || [from, to].every((value) => isUuid(String(value)))));
  // What is made up must not keep a list's items from being paired, so the replies are compared twice.
  for (const { field } of diff(source[0], target[0], ROOT, noise).filter(isMadeUp)) varying.add(field);
  return diff(source[0], target[0], ROOT, noise).map(({ field, path, kind, from, to }) => {
    const name = path.split('.').at(-1) ?? '';
    return {
      kind,
      field: redact(field.replace(/^\$\.?/, '')),
      path: redact(path),
      from: shown(from, name, redact),
      to: shown(to, name, redact),
    };
  });
}

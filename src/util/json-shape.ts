import { jsonTypeOf } from './json.js';

/** The types in a JSON value by path, such as `items[].price: number`. Several are joined by `|`. It holds no values. */
export type Shape = Record<string, string>;

export interface ShapeChange {
  path: string;
  /** Absent where the field is new. */
  from?: string;
  /** Absent where the field is lost. */
  to?: string;
}

const MAX_PATHS = 500;
const MAX_ITEMS = 100;
const DEEPEST = 10;
const ROOT = '$';

/** An object that is keyed by ids or dates is a collection, and its keys are data. */
export const isData = (key: string): boolean => /^\d|^(?=.*\d)[\w-]{12,}$/.test(key);

export function shapeOf(json: unknown): Shape {
  const types = new Map<string, Set<string>>();
  function walk(value: unknown, path: string, depth: number): void {
    if (!types.has(path) && types.size >= MAX_PATHS) return;
    types.set(path, (types.get(path) ?? new Set<string>()).add(jsonTypeOf(value)));
    if (typeof value !== 'object' || value === null || depth >= DEEPEST) return;
    const entries = Array.isArray(value)
      ? value.slice(0, MAX_ITEMS).map((item): [string, unknown] => ['0', item])
      : Object.entries(value);
    for (const [key, item] of entries) walk(item, isData(key) ? `${path}[]` : `${path}.${key}`, depth + 1);
  }
  walk(json, ROOT, 0);
  return Object.fromEntries([...types].map(([path, seen]) => [path, [...seen].sort().join('|')]));
}

const parentOf = (path: string): string => path.replace(/(\[\]|\.[^.]*?)$/, '');

const withoutNull = (types: string | undefined): string | undefined =>
  types
    ?.split('|')
    .filter((type) => type !== 'null')
    .join('|');

/** The outermost changes. Null and an empty list say nothing of what could be there, and so are no change. */
export function shapeChanges(before: Shape, after: Shape): ShapeChange[] {
  const isCut = Object.keys(before).length >= MAX_PATHS || Object.keys(after).length >= MAX_PATHS;
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((path) => {
    const [from, to] = [withoutNull(before[path]), withoutNull(after[path])];
    if (from === to || from === '' || to === '') return [];
    if (from === undefined || to === undefined) {
      const parent = parentOf(path);
      const bothHaveParent = [before, after].every((shape) => shape[parent]?.includes('object'));
      if (path.endsWith('[]') || !bothHaveParent || isCut) return [];
    }
    return [{ path: path === ROOT ? 'the body' : path.replace(/^\$\.?/, ''), from, to }];
  });
}

export const describeShapeChange = ({ path, from, to }: ShapeChange): string =>
  from === undefined
    ? `${path} is new`
    : to === undefined
      ? `${path} is lost`
      : `${path} is ${to}, was ${from}`;

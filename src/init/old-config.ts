// Reads another tool's settings key by key, so that unread keys can be listed.
import { CORE_SCHEMA, load, mergeTag } from 'js-yaml';
import { quote } from '../text/text.js';
import { fillRoutePattern, parseRoutePattern } from '../url/route-pattern.js';
import { firstLineOf, InputError } from '../util/error.js';
import { isObject } from '../util/json.js';

export function parseYaml(text: string, file: string): unknown {
  try {
    return load(text, { schema: CORE_SCHEMA.withTags(mergeTag) });
  } catch (error) {
    throw new InputError(`${file} is not valid YAML: ${firstLineOf(error)}`);
  }
}

export interface OldConfig {
  /** Looks without taking. Keys are joined by dots. */
  peek(path: string): unknown;
  /** The first of these keys that holds text, a number or a boolean. */
  scalar(...paths: string[]): string | number | boolean | undefined;
  /** A lone value is a list of one. */
  list(path: string): unknown[];
  entries(path: string): [string, unknown][];
  /** Lists something as not converted. */
  giveUp(path: string, why: string): void;
  /** What was given up, then every key that was never taken. */
  unconverted(): string[];
}

/** Deeper than any real setting; also bounds a recursive alias. */
const MAX_DEPTH = 3;

export function oldConfig(root: Record<string, unknown>): OldConfig {
  const taken = new Set<string>();
  const givenUp: string[] = [];
  const peek = (path: string): unknown =>
    path.split('.').reduce<unknown>((value, key) => (isObject(value) ? value[key] : undefined), root) ??
    undefined;
  const take = (path: string): unknown => taken.add(path) && peek(path);
  const untaken = (value: unknown, path: string[]): string[] => {
    if (taken.has(path.join('.')) || value === null) return [];
    if (!isObject(value) || path.length === MAX_DEPTH) return [`${path.join('.')}: cannot be converted`];
    return Object.entries(value).flatMap(([key, item]) => untaken(item, [...path, key]));
  };
  return {
    peek,
    scalar(...paths) {
      const path = paths.find((candidate) =>
        ['string', 'number', 'boolean'].includes(typeof peek(candidate)),
      );
      return path === undefined ? undefined : (take(path) as string | number | boolean);
    },
    list: (path) => (isObject(peek(path)) ? [] : [take(path) ?? []].flat()),
    entries: (path) => (isObject(peek(path)) ? Object.entries(take(path) as object) : []),
    giveUp(path, why) {
      taken.add(path);
      givenUp.push(`${path}: ${why}`);
    },
    unconverted: () => [...givenUp, ...untaken(root, [])],
  };
}

/** The paths in a list of routes. An item may be a mapping with a `path`. */
export function routesIn(old: OldConfig, key: string): string[] {
  return old.list(key).flatMap((item) => {
    const { path, ...rest } = isObject(item) ? item : { path: item };
    const shown = typeof path === 'string' ? quote(path) : 'an item';
    if (typeof path !== 'string' || /\s|\*|:\/\//.test(path.trim())) {
      old.giveUp(key, `${shown} is not a path`);
      return [];
    }
    const route = path.trim().replace(/^\/?/, '/');
    if (fillRoutePattern(parseRoutePattern(route), new Map()) === undefined) {
      old.giveUp(key, `${shown} needs \`params\``);
      return [];
    }
    if (Object.keys(rest).length > 0) old.giveUp(key, `${Object.keys(rest).join(', ')} of ${shown}`);
    return [route];
  });
}

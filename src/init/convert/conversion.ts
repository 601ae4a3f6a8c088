// What the converters of other tools' settings share: reading keys, turning URLs into an app and its routes, and
// listing what has no place.
import { fileURLToPath } from 'node:url';
import { quote } from '../../text/text.js';
import { isLocalHost } from '../../url/url.js';
import { groupBy } from '../../util/group-by.js';
import { isObject } from '../../util/json.js';
import { tidied } from '../draft.js';

export type Settings = Record<string, unknown>;

export interface Conversion {
  /** Turns a path of the old file into one from the new scenario's folder. */
  rebase(path: string): string;
  /** What the user should know or check. */
  notes: Set<string>;
  /** The keys of the old file that have no place. */
  unconverted: [key: string, why: string][];
}

export const settingsOf = (value: unknown): Settings => (isObject(value) ? value : {});

/** Templates leave these in every key that is not used. */
const isEmpty = (value: unknown): boolean =>
  value === undefined ||
  value === null ||
  value === '' ||
  (typeof value === 'object' && Object.keys(value).length === 0);

/** Reads one object of the old file. A key that is not taken, or has another type, is listed by `finish`. */
export interface Reader {
  text(key: string): string | undefined;
  number(key: string): number | undefined;
  flag(key: string): boolean | undefined;
  /** A lone value is a list of one. */
  list(...keys: string[]): unknown[];
  texts(...keys: string[]): string[];
  object(key: string): Settings;
  /** Lists a key that was taken, and has no place after all. */
  giveUp(key: string, why: string): void;
  /** `reasons` has, by key, why it is not converted. */
  finish(reasons?: Record<string, string>): void;
}

export function readerOf(value: unknown, prefix: string, { unconverted }: Conversion): Reader {
  const left = new Map(Object.entries(settingsOf(value)).filter(([, item]) => !isEmpty(item)));
  function take<T>(key: string, read: (item: unknown) => T | undefined): T | undefined {
    const result = left.has(key) ? read(left.get(key)) : undefined;
    if (result !== undefined) left.delete(key);
    return result;
  }
  const giveUp = (key: string, why: string): void => void unconverted.push([`${prefix}${key}`, why]);
  const isText = (item: unknown): item is string => typeof item === 'string';
  return {
    text: (key) =>
      take(key, (item) => (isText(item) || typeof item === 'number' ? String(item).trim() : undefined)),
    number: (key) => take(key, (item) => (/^\s*\d*\.?\d+\s*$/.test(String(item)) ? Number(item) : undefined)),
    flag: (key) => take(key, (item) => (typeof item === 'boolean' ? item : undefined)),
    list: (...keys) => keys.flatMap((key) => take(key, (item) => [item].flat()) ?? []),
    texts: (...keys) =>
      keys
        .flatMap(
          (key) =>
            take(key, (item) => ([item].flat().every(isText) ? ([item].flat() as string[]) : undefined)) ??
            [],
        )
        .filter(Boolean),
    object: (key) => take(key, (item) => (isObject(item) ? item : undefined)) ?? {},
    giveUp,
    finish(reasons = {}) {
      for (const key of left.keys())
        giveUp(
          key,
          (Object.hasOwn(reasons, key) && reasons[key]) || 'uiv has no such setting, or not with this value',
        );
    },
  };
}

export const WAITS_BY_ITSELF = 'uiv waits until the page is quiet';

/** Such as `1280x720`. Undefined without a width. */
export function sizeOf(viewport: unknown, usualHeight = 720): string | undefined {
  const { width, height = usualHeight } = settingsOf(viewport);
  const pixels = [width, height].map((length) => Math.round(Number(length)));
  return pixels.every((length) => length > 0) ? pixels.join('x') : undefined;
}

/** Gives each name once: a second `Home` is `Home 2`. */
export function createNamer(): (wanted: string) => string {
  const given = new Set<string>();
  return (wanted) => {
    let name = wanted;
    for (let number = 2; given.has(name); number++) name = `${wanted} ${number}`;
    given.add(name);
    return name;
  };
}

/** A user who sends these headers, as the scenario's default. */
export function userWith(headers: Settings, { notes }: Conversion): Settings {
  if (Object.keys(headers).length === 0) return {};
  notes.add(
    'The headers are under `auth`. Replace any secret there with ${A_VARIABLE} before you commit the file.',
  );
  return { auth: { visitor: { headers } }, as: 'visitor' };
}

// Other tools list whole URLs, and a scenario has one app with paths.

const LOCAL_FILES = 'file:';

function locate(address: string, rebase: Conversion['rebase']): { origin: string; path: string } | undefined {
  const hasHost =
    /^(localhost|[\w-]+(\.[\w-]+)*(?=:\d)|(\d+\.){3}\d+|(www\.[\w.-]+|[\w.-]+\.(com|org|net|gov|edu|io|dev|test)))(:\d+)?([/?#]|$)/i;
  const url = hasHost.test(address) ? `http://${address}` : address;
  if (/^https?:\/\//i.test(url)) {
    if (!URL.canParse(url)) return undefined;
    const { origin, pathname, search, hash } = new URL(url);
    return { origin, path: `${pathname}${search}${hash}` };
  }
  const [, name = '', rest = ''] = /^([^?#]*)(.*)$/s.exec(url) ?? [];
  const file = rebase(/^file:\/\/\//i.test(name) ? fileURLToPath(name) : name.replace(/^file:(\/\/)?/i, ''));
  const isInProject = name !== '' && !file.startsWith('..') && !file.includes(':');
  return isInProject ? { origin: LOCAL_FILES, path: `/${file.replace(/^\.$/, '')}${rest}` } : undefined;
}

export interface Site {
  /** The scenario's entry for the app. Undefined where no address names one. */
  app?: string | Settings;
  /** Undefined for an address of another site. */
  pathOf(address: string): string | undefined;
  /** The same as a route, whose path has parameters unless they are escaped. It lists an address that it cannot take. */
  routeOf(address: string): string | undefined;
}

/** The app is the site that most of the addresses are on. `key` says where they stand in the old file. */
export function siteOf(addresses: string[], key: string, conversion: Conversion): Site {
  const { unconverted, notes } = conversion;
  const place = (address: string): ReturnType<typeof locate> =>
    locate(address, (path) => conversion.rebase(path));
  const byOrigin = groupBy(
    addresses.flatMap((address) => place(address) ?? []),
    ({ origin }) => origin,
  );
  const [origin] = [...byOrigin].toSorted(([, a], [, b]) => b.length - a.length).map(([name]) => name);
  const isRemote = origin !== undefined && origin !== LOCAL_FILES && !isLocalHost(new URL(origin).hostname);
  if (addresses.some((address) => /^https?:\/\/[^/]*@/i.test(address)))
    unconverted.push([key, 'a name and password in a URL belong under `auth`, as `basic`']);
  if (origin === LOCAL_FILES) notes.add('The pages are local files, so uiv serves this folder.');
  const pathOf = (address: string): string | undefined => {
    const found = place(address);
    return found?.origin === origin ? found?.path : undefined;
  };
  return {
    app: origin === LOCAL_FILES ? { static: '.' } : isRemote ? { url: origin, remote: true } : origin,
    pathOf,
    routeOf(address) {
      const path = pathOf(address);
      if (path && !/^[^?#]*\*/.test(path))
        return path.replace(/^[^?]*/, (head) =>
          head.replace(/(?<=\/):|[$[\]{}\\ ]|,(?=\/)|;(?=\/)/g, encodeURIComponent),
        );
      const why = path
        ? 'is a glob, not a page'
        : place(address)
          ? 'is on another site, which needs a scenario of its own'
          : 'is not a URL, nor a file in this folder';
      unconverted.push([key, `${quote(address.replace(/\/\/[^/]*@/, '//'), 200)} ${why}`]);
      return undefined;
    },
  };
}

/** A route with no settings is written as its path. */
export const routeEntry = (path: string, settings: Settings): string | Settings =>
  tidied(settings) === undefined ? path : { path, ...settings };

export async function axeRuleIds(): Promise<Set<string>> {
  const { default: axe } = await import('axe-core');
  return new Set(axe.getRules().map(({ ruleId }) => ruleId));
}

// Routes that a migration plan names, in Markdown, YAML or JSON.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { RoutePriority } from '../../model/index.js';
import { firstLineOf } from '../../util/error.js';
import type { DeclaredRoute, Warn } from './declared.js';
import { listFiles } from './project-files.js';

const USUAL_NAMES = '{,docs/}{migration,MIGRATION}{_,-}{plan,PLAN}.{md,yaml,yml,json}';
const PATH = /(?<=^|[\s|`'"(*→>])\/(?![/*])(?:[\p{L}\d_.~%:$=&?#!/{}[\]-]*)/gu;
/** A plan speaks of files and folders too. */
const FILE_PATH =
  /^\/(src|usr|etc|var|tmp|opt|bin|dev|Users|home\/[^/]+|node_modules|components|lib|public|dist)\/|\/\.|\.(?!html?$|php$|aspx?$|jsp$)[a-z]\w*$/;
const PRIORITY = /\b(critical|high|medium|low)\b/i;
const RETIRED = /\b(removed?|dropped|deleted?|retired|out of scope)\b/i;
const ROUTE_KEY = /routes?$|paths?$|pages?$|urls?$|^(to|new|target)$/i;
const OLD_KEY = /^(from|old|source|legacy)([_-]?(route|path|url))?$/i;
/** Aliases let a small YAML file stand for a huge or endless one. */
const MAX_VALUES = 200_000;

function asRoute(text: string): string | undefined {
  const path = text.replace(/(?<![.:?!])[.:?!]+$/, '').replace(/\{(\w+)\}/g, '[$1]');
  return /^\/\S*$/.test(path) && !/[*{}]/.test(path) && !FILE_PATH.test(path.replace(/[?#].*/, ''))
    ? path
    : undefined;
}

const priorityIn = (text: string): RoutePriority | undefined =>
  PRIORITY.exec(text)?.[1]?.toLowerCase() as RoutePriority | undefined;

function fromMarkdown(text: string): DeclaredRoute[] {
  // A block of code shows how, in paths that need not be routes.
  const prose = text.replace(/^(```|~~~) *(?!(?:te?xt|ya?ml)\b)\w[^]*?^\1/gm, '');
  let tableRenames = false;
  return prose.split('\n').flatMap((line): DeclaredRoute[] => {
    const isRow = line.trimStart().startsWith('|');
    const found = [...line.matchAll(PATH)].filter(
      // A lone slash between words is punctuation.
      ({ 0: path, index }) =>
        path !== '/' || /(^\s*([-*+]|\d+\.)?|[|`'"(:→>])\s*$/.test(line.slice(0, index)),
    );
    const paths = found.flatMap(([path]) => asRoute(path) ?? []);
    const words = line.replace(PATH, ' ');
    if (!isRow) tableRenames = false;
    else if (/\b(old|source|legacy|before|from)\b.*\|.*\b(new|target|after|to)\b/i.test(words))
      tableRenames = true;
    if (/\b(POST|PUT|PATCH|DELETE)\s+`?\//.test(line)) return [];
    const priority = priorityIn(words);
    const [before, after] = paths;
    const between = line.slice(found[0]?.index, found[1]?.index);
    if (
      before &&
      after &&
      paths.length === 2 &&
      (tableRenames || /→|[-=]>|\b(becomes|(renamed|moves?|moved) to)\b/.test(between))
    )
      return [{ path: after, sourcePath: before === after ? undefined : before, priority, files: [] }];
    return RETIRED.test(words) ? [] : paths.map((path) => ({ path, priority, files: [] }));
  });
}

function fromData(data: unknown): DeclaredRoute[] {
  const routes: DeclaredRoute[] = [];
  let room = MAX_VALUES;
  const routeOf = (value: unknown): string | undefined =>
    typeof value === 'string' ? asRoute(value) : undefined;
  function read(value: unknown, key: string, depth: number): void {
    if (--room < 0 || depth > 100) throw new Error('it is too large, or refers to itself');
    const path = ROUTE_KEY.test(key) ? routeOf(value) : undefined;
    if (path) routes.push({ path, files: [] });
    if (Array.isArray(value)) return value.forEach((item) => read(item, key, depth + 1));
    if (typeof value !== 'object' || value === null) return;
    const entries = Object.entries(value);
    const isOwn = ([name, item]: [string, unknown]): boolean =>
      routeOf(item) !== undefined && !name.startsWith('/');
    const old = entries.find((entry) => isOwn(entry) && OLD_KEY.test(entry[0]));
    const priority = priorityIn(String(entries.find(([name]) => name === 'priority')?.[1]));
    const current = entries.filter(
      (entry) => isOwn(entry) && entry !== old && (ROUTE_KEY.test(entry[0]) || ROUTE_KEY.test(key)),
    );
    for (const [, item] of current)
      routes.push({
        path: routeOf(item) ?? '',
        sourcePath: current.length === 1 ? routeOf(old?.[1]) : undefined,
        priority,
        files: [],
      });
    for (const [name, item] of entries) {
      const [named, renamed] = [asRoute(name), routeOf(item)];
      if (named) routes.push({ path: renamed ?? named, sourcePath: renamed && named, files: [] });
      if (typeof item === 'object') read(item, name, depth + 1);
    }
  }
  read(data, Array.isArray(data) ? 'routes' : '', 0);
  return routes;
}

/** The plans that go by a usual name in a folder. */
export const findArtifacts = async (dir: string): Promise<string[]> =>
  (await listFiles(dir, [USUAL_NAMES])).map((name) => join(dir, name));

export async function readArtifactRoutes(file: string, warn: Warn): Promise<DeclaredRoute[]> {
  try {
    const text = (await readFile(file, 'utf8')).replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
    if (/\.json$/i.test(file)) return fromData(JSON.parse(text));
    if (/\.ya?ml$/i.test(file)) return fromData((await import('js-yaml')).load(text));
    return fromMarkdown(text);
  } catch (error) {
    warn(`${file} could not be read (${firstLineOf(error)}), so its routes are not known.`);
    return [];
  }
}

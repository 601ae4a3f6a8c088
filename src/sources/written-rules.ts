// Finds a built CSS rule among the style sheets that the author wrote. A production build of Vite has no maps for CSS.
import { existsSync, realpathSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join, sep } from 'node:path';
import type { AtRule, Container, Rule } from 'postcss';
import type { BuiltDeclaration } from '../model/index.js';
import { stableSelector } from '../text/generated-names.js';
import { logDropped } from '../util/debug.js';
import { groupBy } from '../util/group-by.js';
import { pathFrom } from '../util/path.js';
import { readManifest } from '../util/project-files.js';

const MAX_FILES = 3000;
const MAX_FILE_BYTES = 500_000;
const MAX_TOTAL_BYTES = 10_000_000;
/** Nested lists of selectors multiply. */
const MAX_SELECTORS = 200;

export const COMPONENT_FILE = /\.(vue|svelte|astro)$/;
const BUILT_FOLDERS = 'node_modules,dist,build,out,coverage,vendor,storybook-static';

export interface WrittenFile {
  file: string;
  text: string;
}

interface WrittenRule {
  file: string;
  /** The arguments of the media queries and mixins around it. */
  conditions: string[];
  declarations: { property: string; value: string; line: number }[];
  /** The first line that brings in declarations from elsewhere. */
  mixinLine?: number;
}

/** By selector. */
export type WrittenRules = Map<string, WrittenRule[]>;

/** One spelling for a selector before and after a minifier and a component's compiler. */
const keyOf = (selector: string): string =>
  stableSelector(selector)
    .replace(/:(?:deep|global|slotted)\(([^()]*)\)/g, ' $1')
    .replace(/["']|:(?=:)|\*(?=[:.[])/g, '')
    .replace(/\s+/g, ' ')
    .replace(/ ?([>+~,]) ?/g, '$1')
    .trim();

/** Each style block, after as many line breaks as came before it. */
function sheetsIn({ file, text }: WrittenFile): string[] {
  if (!COMPONENT_FILE.test(file)) return [text];
  return [...text.matchAll(/^[ \t]*<style\b[^>]{0,200}>/gm)].map(({ 0: tag, index }) => {
    const start = index + tag.length;
    const end = text.indexOf('</style', start);
    return text.slice(0, start).replace(/[^\n]+/g, '') + text.slice(start, Math.max(start, end));
  });
}

const nested = (parents: string[], { selectors }: Rule): string[] =>
  parents.length === 0
    ? selectors
    : parents
        .flatMap((parent) =>
          selectors.map((own) =>
            own.includes('&') ? own.replaceAll('&', () => parent) : `${parent} ${own}`,
          ),
        )
        .slice(0, MAX_SELECTORS);

function* rulesIn(
  file: string,
  block: Container,
  selectors: string[],
  conditions: string[],
): Generator<[string, WrittenRule]> {
  const rule: WrittenRule = { file, conditions, declarations: [] };
  // Next and Create React App put a CSS module's name before its classes.
  const module = /([^/]+)\.module\.\w+$/.exec(file)?.[1];
  for (const selector of selectors) {
    yield [keyOf(selector), rule];
    if (module) yield [keyOf(selector).replaceAll('.', `.${module}_`), rule];
  }
  for (const node of block.nodes ?? []) {
    const line = node.source?.start?.line ?? 1;
    if (node.type === 'decl') rule.declarations.push({ property: node.prop, value: node.value, line });
    else if (node.type === 'rule') yield* rulesIn(file, node, nested(selectors, node), conditions);
    else if (node.type !== 'atrule' || /^(mixin|function|keyframes)$/.test(node.name)) continue;
    else if (node.nodes) yield* rulesIn(file, node, selectors, [...conditions, ...conditionOf(node)]);
    else if (/^(include|extend|apply)$/.test(node.name)) rule.mixinLine ??= line;
  }
}

const conditionOf = ({ name, params }: AtRule): string[] => (/^(media|include)$/.test(name) ? [params] : []);

/** A file that cannot be parsed is left out. */
export async function indexRules(files: WrittenFile[]): Promise<WrittenRules> {
  if (files.length === 0) return new Map();
  const { parse } = await import('postcss-scss');
  const rules = files.flatMap((written) =>
    sheetsIn(written).flatMap((sheet) => {
      try {
        return [...rulesIn(written.file, parse(sheet, { map: false }), [], [])];
      } catch (error) {
        return logDropped(`parsing ${written.file}`)(error) ?? [];
      }
    }),
  );
  return new Map(
    [...groupBy(rules, ([key]) => key)].map(([key, same]) => [key, same.map(([, rule]) => rule)]),
  );
}

/** The folders of the packages that an app takes from its own workspace. They are linked, not installed. */
function workspacePackagesOf(dir: string): string[] {
  try {
    const { dependencies, devDependencies } = readManifest(dir);
    return Object.keys({ ...dependencies, ...devDependencies }).flatMap((name) => {
      const places = createRequire(join(dir, 'package.json')).resolve.paths(name) ?? [];
      const link = places.map((place) => join(place, name)).find(existsSync);
      const folder = link && realpathSync(link);
      return folder && !folder.split(sep).includes('node_modules') ? [folder] : [];
    });
  } catch (error) {
    return logDropped('finding workspace packages')(error) ?? [];
  }
}

/** The style sheets and components of a project and its workspace packages, without what was built or installed. */
export async function readWrittenFiles(given: string): Promise<WrittenFile[]> {
  const { glob } = await import('tinyglobby');
  const dir = realpathSync(given);
  async function namesIn(folder: string): Promise<string[]> {
    const found = await glob('**/*.{css,scss,less,pcss,vue,svelte,astro}', {
      cwd: folder,
      deep: 10,
      followSymbolicLinks: false,
      ignore: [`**/{${BUILT_FOLDERS}}/**`, '**/*.min.css'],
    });
    return found.sort().map((name) => pathFrom(dir, join(folder, name)));
  }
  const names = [...new Set((await Promise.all([dir, ...workspacePackagesOf(dir)].map(namesIn))).flat())];
  const files: WrittenFile[] = [];
  let bytes = 0;
  for (const file of names.slice(0, MAX_FILES)) {
    const { size } = await stat(join(dir, file));
    if (size > MAX_FILE_BYTES || bytes + size > MAX_TOTAL_BYTES) continue;
    bytes += size;
    const text = await readFile(join(dir, file), 'utf8');
    // A minified sheet is a build's, in whichever folder.
    if (!file.endsWith('.css') || size < 200 * text.split('\n').length) files.push({ file, text });
  }
  return files;
}

const numbersIn = (conditions: string[]): string => (conditions.join().match(/\d+/g) ?? []).sort().join();

const plainValue = (value: string): string => value.toLowerCase().replace(/\s|!important|\b0(?=\.)/g, '');

/** A minifier joins longhands into their shorthand. */
const isRelated = (a: string, b: string): boolean =>
  a === b ||
  (!a.startsWith('--') && !/radius/.test(a + b) && (a.startsWith(`${b}-`) || b.startsWith(`${a}-`)));

/** `file:line` of the declaration. Nothing where two files fit equally well, since a guess would mislead. */
export function findWritten(
  rules: WrittenRules,
  built: BuiltDeclaration,
  mayBeIn: (file: string) => boolean,
): string | undefined {
  const candidates = [
    ...new Set(built.selectors.flatMap((selector) => rules.get(keyOf(selector)) ?? [])),
  ].flatMap((rule) => {
    const { file, conditions, declarations } = rule;
    if (!mayBeIn(file) || conditions.length > 0 !== built.conditions.length > 0) return [];
    const own =
      declarations.findLast(({ property }) => property === built.property) ??
      declarations.findLast(({ property }) => isRelated(property, built.property));
    const line = own?.line ?? rule.mixinLine;
    if (line === undefined) return [];
    const shared = declarations.filter(({ property }) => built.properties.includes(property)).length;
    // The strongest sign comes first.
    const signs = [
      Number(own !== undefined),
      Number(numbersIn(conditions) === numbersIn(built.conditions)),
      Number(own !== undefined && plainValue(own.value) === plainValue(built.value)),
      shared / (declarations.length + built.properties.length - shared),
    ];
    return [{ file, line, score: signs.reduce((score, sign) => 2 * score + sign) }];
  });
  const top = Math.max(...candidates.map(({ score }) => score));
  const best = candidates.filter(({ score }) => score === top);
  const last = best.at(-1);
  return last && best.every(({ file }) => file === last.file) ? `${last.file}:${last.line}` : undefined;
}

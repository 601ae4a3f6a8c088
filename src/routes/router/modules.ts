// Parses a project's scripts on demand, and finds the file behind an import. No script is run.
import { readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { createPathsMatcher, parseTsconfig } from 'get-tsconfig';
import type { Node, Program } from 'oxc-parser';
import { logDropped } from '../../util/debug.js';
import { messageOf } from '../../util/error.js';
import type { Warn } from '../sources/declared.js';
import { listFiles } from '../sources/project-files.js';

const EXTENSIONS = ['ts', 'tsx', 'js', 'jsx', 'mjs', 'cjs', 'mts', 'cts'];
const NOT_SOURCE = [
  '{dist,build,out,public,static,coverage,vendor,e2e,cypress,test,tests}/**',
  '**/{__tests__,__mocks__}/**',
  '**/*.{test,spec,stories,cy,min,d}.*',
];
/** A larger script is a bundle or data. */
const MAX_BYTES = 1_000_000;

export interface Module {
  file: string;
  program: Program;
  /** Every node, parents first. */
  nodes: Node[];
  /** The file that an import names, where it is the project's own. */
  locate(specifier: string): string | undefined;
  load(specifier: string): Module | undefined;
}

export function childrenOf(node: Node): Node[] {
  return Object.values(node)
    .flat()
    .filter((value): value is Node => typeof (value as Node | null)?.type === 'string');
}

export function nodesIn(root: Node): Node[] {
  const nodes: Node[] = [];
  const stack = [root];
  for (let node = stack.pop(); node; node = stack.pop()) {
    nodes.push(node);
    for (const child of childrenOf(node).reverse()) stack.push(child);
  }
  return nodes;
}

function sizeOf(file: string): number | undefined {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats?.isFile() ? stats.size : undefined;
  } catch {
    return undefined;
  }
}

/** The paths that an import may stand for, by `paths` and `baseUrl`. A build takes tsconfig.app.json where there is one. */
function aliasesOf(dir: string): (specifier: string) => string[] {
  const matchers = ['tsconfig.app.json', 'tsconfig.json', 'jsconfig.json'].flatMap((name) => {
    const path = resolve(dir, name);
    try {
      return (sizeOf(path) && createPathsMatcher({ path, config: parseTsconfig(path) })) || [];
    } catch (error) {
      // It may extend a file that only a build or an install makes.
      logDropped(`reading ${name}`)(error);
      return [];
    }
  });
  return (specifier) => matchers.flatMap((match) => match(specifier)).map((path) => resolve(path));
}

function locate(dir: string, aliased: string[], from: string, specifier: string): string | undefined {
  // The usual aliases stand for the project or its src folder.
  const inProject = specifier.replace(/^[@~#]\//, '');
  const bases = specifier.startsWith('.')
    ? [resolve(dirname(from), specifier)]
    : [...aliased, ...['src', 'app', '.'].map((folder) => join(dir, folder, inProject))];
  return bases
    .flatMap((base) => [
      base,
      ...[base.replace(/\.[cm]?jsx?$/, ''), join(base, 'index')].flatMap((stem) =>
        EXTENSIONS.map((extension) => `${stem}.${extension}`),
      ),
    ])
    .find((file) => sizeOf(file) !== undefined);
}

/** The scripts under `dir` whose text matches `hint`, and whose path, less its extension, matches `stem`. Those that they import are parsed when asked for. */
export async function parseModules(dir: string, hint: RegExp, warn: Warn, stem = '**/*'): Promise<Module[]> {
  const textOf = (file: string): string => {
    try {
      return (sizeOf(file) ?? 0) > MAX_BYTES ? '' : readFileSync(file, 'utf8');
    } catch (error) {
      warn(`${file} could not be read (${messageOf(error)}), so its routes are not known.`);
      return '';
    }
  };
  const names = await listFiles(dir, [`${stem}.{${EXTENSIONS.join(',')}}`], NOT_SOURCE);
  const files = names.map((name) => join(dir, name)).filter((file) => hint.test(textOf(file)));
  if (files.length === 0) return [];

  const { parseSync } = await import('oxc-parser');
  const aliases = aliasesOf(dir);
  const modules = new Map<string, Module | undefined>();
  function parse(file: string): Module | undefined {
    const text = textOf(file);
    const { program, errors } = parseSync(file, text, {
      // Many projects write JSX in .js files.
      lang: /\.[cm]?ts$/.test(file) ? 'ts' : file.endsWith('.tsx') || /@flow\b/.test(text) ? 'tsx' : 'jsx',
      preserveParens: false,
    });
    const [error] = errors;
    // After a slight fault the parser still gives the whole tree.
    if (error && program.body.length === 0) {
      const line = text.slice(0, error.labels[0]?.start).split('\n').length;
      warn(`${file}:${line} could not be parsed (${error.message}), so its routes are not known.`);
      return undefined;
    }
    const find = (specifier: string): string | undefined => locate(dir, aliases(specifier), file, specifier);
    return {
      file,
      program,
      nodes: nodesIn(program),
      locate: find,
      load: (specifier) => moduleAt(find(specifier)),
    };
  }
  function moduleAt(file: string | undefined): Module | undefined {
    if (!file || !/\.[cm]?[jt]sx?$/.test(file)) return undefined;
    if (!modules.has(file)) modules.set(file, parse(file));
    return modules.get(file);
  }
  return files.flatMap((file) => moduleAt(file) ?? []);
}

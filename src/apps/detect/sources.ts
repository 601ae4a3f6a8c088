// The code of a project that could be part of its server, as text. Nothing is run.
import { statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { globSync } from 'tinyglobby';
import { JAVA_BUILD_FILES } from './frameworks.js';
import { readText } from '../../util/project-files.js';

export interface SourceText {
  /** From the project's folder, with forward slashes. */
  file: string;
  text: string;
}

export const MANIFESTS = ['package.json', 'go.mod', 'requirements.txt', 'pyproject.toml', 'Cargo.toml'];

const MAX_SOURCES = 3000;
/** A larger file is a bundle or data. */
const MAX_BYTES = 300_000;
const NOT_THE_APP = [
  '**/{node_modules,vendor,venv,site-packages,__pycache__,coverage,testdata,fixtures,__fixtures__,__tests__,__mocks__}/**',
  '{,src/}{test,tests,spec,e2e,cypress,mock,mocks}/**',
  '{dist,build,out,target,example,examples,demo,demos,samples,playground,bench,benches,benchmark,benchmarks,scripts,tools}/**',
  '**/*.{test,spec,stories,min,d,config}.*',
  '**/{test,test_*,*_test,conftest}.*',
];

const depthOf = (file: string): number => file.split('/').length;

/** Nearest first, without tests, examples, build output and dependencies. */
export const findFiles = (dir: string, globs: string[], deep = 7): string[] =>
  globSync(globs, {
    cwd: dir,
    ignore: NOT_THE_APP,
    deep,
    followSymbolicLinks: false,
    expandDirectories: false,
  }).sort((a, b) => depthOf(a) - depthOf(b) || (a < b ? -1 : 1));

const PROJECT_FILES = [...MANIFESTS, ...JAVA_BUILD_FILES, 'manage.py', 'Gemfile', 'artisan', 'project.json'];

/** Folders below this one that have a manifest of their own. */
export const innerProjects = (dir: string): string[] => [
  ...new Set(findFiles(dir, [`{*,*/*}/{${PROJECT_FILES.join(',')}}`], 3).map((file) => posix.dirname(file))),
];

export function readSources(dir: string): SourceText[] {
  const inner = innerProjects(dir);
  return findFiles(dir, ['**/*.{js,mjs,cjs,ts,mts,cts,py,go,rs}', 'bin/www'])
    .filter((file) => !inner.some((folder) => file.startsWith(`${folder}/`)))
    .slice(0, MAX_SOURCES)
    .filter((file) => (statSync(join(dir, file), { throwIfNoEntry: false })?.size ?? 0) <= MAX_BYTES)
    .map((file) => ({
      file,
      // A library's comments often show a server that uses it.
      text: readText(join(dir, file)).replace(/^[ \t]*(\/\/|\/?\*|#(?!\[)|>>>).*$/gm, ''),
    }));
}

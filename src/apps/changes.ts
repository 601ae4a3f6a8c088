// Which files a change touches, and whether the app can serve any of them.
import { execFile } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { promisify } from 'node:util';
import picomatch from 'picomatch';
import { quote } from '../text/text.js';
import { InputError } from '../util/error.js';
import { readProject } from './detect/project.js';

/** What is on neither list counts as served: to run in vain costs minutes, to skip wrongly costs the truth. */
const isNeverServed = picomatch(
  [
    '**/{.github,.circleci,.vscode,.idea,.husky,.changeset,.uiv}/**',
    '**/{.gitignore,.gitattributes,.gitlab-ci.yml,.editorconfig,.prettier*,.eslint*,eslint.config.*,CODEOWNERS}',
    '{test,tests,spec,e2e,cypress}/**',
    '**/{__tests__,__snapshots__}/**',
    '**/*.{test,spec}.{js,jsx,mjs,cjs,ts,tsx}',
    '**/{*_test.go,test_*.py,*_test.py}',
    '{README,CHANGELOG,CONTRIBUTING,LICENSE,LICENCE,NOTICE,SECURITY,CODE_OF_CONDUCT}{,.md,.txt,.rst}',
  ],
  { dot: true },
);
const isProse = picomatch(['*.{md,rst}', '{doc,docs}/**/*.{md,rst,txt}', '**/README.md']);
const RENDERS_PROSE =
  /markdown|marked|mdx|remark|astro|gatsby|vitepress|vuepress|docusaurus|eleventy|nextra|nuxt\/content|docsify|mkdocs|sphinx|goldmark/i;

async function git(dir: string, ...words: string[]): Promise<string> {
  const { stdout } = await promisify(execFile)('git', words, { cwd: dir, maxBuffer: 100_000_000 });
  return stdout;
}

/** Absolute paths: what differs from the commit at which HEAD left `ref`, uncommitted and new files too. */
export async function changedFiles(dir: string, ref: string): Promise<string[]> {
  const up = await git(dir, 'rev-parse', '--show-cdup').catch(() => {
    throw new InputError(`--changed-since needs git, and ${dir} to be in a repository.`);
  });
  const root = join(realpathSync(dir), up.trim());
  const base = await git(root, 'merge-base', '--end-of-options', ref, 'HEAD').catch(() => {
    throw new InputError(
      `--changed-since: ${quote(ref)} is not a commit that shares history with HEAD.`,
      'Check the name. In a shallow clone, fetch that branch and its history first.',
    );
  });
  const lists = await Promise.all([
    git(root, 'diff', '--name-only', '--no-renames', '-z', base.trim(), '--'),
    git(root, 'ls-files', '--others', '--exclude-standard', '-z'),
  ]);
  // Through `dir` as it was given, so that they equal the paths of routes' files where a link leads there.
  return lists
    .flatMap((list) => list.split('\0').filter(Boolean))
    .map((file) => join(dir, relative(realpathSync(dir), join(root, file))));
}

export function servedAmong(files: string[], dir: string): string[] {
  const manifests = readProject(dir).read('package.json', 'requirements.txt', 'pyproject.toml', 'go.mod');
  const rendersProse = RENDERS_PROSE.test(manifests);
  return files.filter((file) => {
    const near = relative(dir, file)
      .replaceAll(sep, '/')
      .replace(/^(\.\.\/)+/, '');
    return !isNeverServed(near) && (rendersProse || !isProse(near));
  });
}

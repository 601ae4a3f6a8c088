// Which of the files that a change touches the app can serve.
import picomatch from 'picomatch';
import { pathFrom } from '../util/path.js';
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

export function servedAmong(files: string[], dir: string): string[] {
  const manifests = readProject(dir).read('package.json', 'requirements.txt', 'pyproject.toml', 'go.mod');
  const rendersProse = RENDERS_PROSE.test(manifests);
  return files.filter((file) => {
    const near = pathFrom(dir, file).replace(/^(\.\.\/)+/, '');
    return !isNeverServed(near) && (rendersProse || !isProse(near));
  });
}

import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

/** What each folder of src/ may import, beside itself. `:types` allows `import type` alone. */
const MAY_IMPORT = {
  model: '',
  http: 'model',
  'in-page': 'model',
  scenario: 'model http',
  apps: 'model http',
  routes: 'model http',
  browser: 'model http',
  compare: 'model http',
  store: 'model http',
  report: 'model http',
  api: 'model http store',
  capture: 'model http browser store in-page:types',
  checks: 'model http compare:types',
  judge: 'model http checks',
  run: 'model http api in-page:types scenario apps routes browser compare store report capture checks judge',
  init: 'model scenario apps',
  cli: 'model http init run scenario report browser store',
};

/** These do no I/O, and so take from outside the project only what computes. */
const PURE_FOLDERS = ['checks', 'judge'];
const PURE_MODULES = [
  'node:crypto',
  'node:path',
  'node:url',
  'node:util',
  'diff',
  'fastest-levenshtein',
  'picomatch',
];

const STATIC_IMPORT = /^(?:import|export)\s+(type\s+)?(?:[\w\s,*$]*(?:\{[^}]*\})?\s*from\s*)?'([^']+)'/gm;
const CALLED_IMPORT = /(typeof\s+)?\b(?:import|require)\(\s*'([^']+)'/g;

/** The rules that one file breaks. `file` is relative to src/. */
function faultsIn(file, source) {
  const folder = file.split('/')[0];
  if (!(folder in MAY_IMPORT)) return [`${file}: ${folder} is not in the table of folders`];
  const allowed = [folder, ...MAY_IMPORT[folder].split(' ')];
  const pure = PURE_FOLDERS.includes(folder);

  const isAllowed = (specifier, typesOnly) => {
    if (specifier.startsWith('.')) {
      const target = posix.join(posix.dirname(file), specifier).split('/')[0];
      // Data that ships beside the code, such as a schema.
      if (target === '..') return specifier.endsWith('.json');
      if (pure && target === 'http') return typesOnly;
      return allowed.includes(target) || (typesOnly && allowed.includes(`${target}:types`));
    }
    if (/^(puppeteer|@puppeteer\/)/.test(specifier)) return folder === 'browser';
    if (pure) return typesOnly || PURE_MODULES.includes(specifier);
    // A page has none of Node's modules.
    return folder !== 'in-page' || typesOnly || !specifier.startsWith('node:');
  };

  const faults = [...source.matchAll(STATIC_IMPORT), ...source.matchAll(CALLED_IMPORT)]
    .filter(([, typesOnly, specifier]) => !isAllowed(specifier, Boolean(typesOnly)))
    .map(([, , specifier]) => `${file} may not import ${specifier}`);
  // Strings and comments go first: a rule's description may well speak of console.error.
  const code = source.replace(
    /\/\*[^]*?\*\/|\/\/.*|'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|`(?:\\.|[^`\\])*`/g,
    '',
  );
  const io = pure && /(?<![.\w])(fetch\(|process\.\w+|console\.(?:log|info|warn|error)\()/.exec(code);
  return io ? [...faults, `${file} may not use ${io[1]}`] : faults;
}

test('every import in src/ points the allowed way', () => {
  const src = fileURLToPath(new URL('../src', import.meta.url));
  const files = readdirSync(src, { recursive: true, encoding: 'utf8' })
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => file.endsWith('.ts') && file.includes('/'));
  expect(files).toContain('cli/main.ts');
  expect(files.flatMap((file) => faultsIn(file, readFileSync(join(src, file), 'utf8')))).toEqual([]);
});

test('the table has no cycle: a folder imports only those above it', () => {
  const folders = Object.keys(MAY_IMPORT);
  for (const [index, folder] of folders.entries()) {
    const targets = MAY_IMPORT[folder].replaceAll(':types', '').split(' ').filter(Boolean);
    expect(folders.slice(0, index)).toEqual(expect.arrayContaining(targets));
  }
});

test.each([
  ['model/a.ts', "import {\n  one,\n  two,\n} from '../run/b.js';"],
  ['run/deep/a.ts', "export * from '../../cli/b.js';"],
  ['report/a.ts', "const b = await import('../browser/b.js');"],
  ['capture/a.ts', "import { walk } from '../in-page/b.js';"],
  ['capture/a.ts', "import type { Page } from 'puppeteer-core';"],
  ['in-page/a.ts', "import '../http/b.js';"],
  ['checks/a.ts', "import fs, { readFileSync } from 'node:fs';"],
  ['checks/a.ts', "import { get } from '../http/b.js';"],
  ['judge/a.ts', 'await fetch(url);'],
  ['util/a.ts', ''],
])('%s is refused for %j', (file, source) => {
  expect(faultsIn(file, source)).toHaveLength(1);
});

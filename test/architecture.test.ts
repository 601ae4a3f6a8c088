import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { CHECK_NAMES } from '../src/model/names.js';

/** What each folder of src/ may import, beside itself. `:types` allows `import type` alone. */
const MAY_IMPORT = {
  util: '',
  text: '',
  url: '',
  model: '',
  http: '',
  'in-page': '',
  sources: 'http',
  scenario: 'http',
  apps: 'http',
  routes: 'http',
  browser: 'http',
  compare: '',
  store: '',
  api: 'http store',
  capture: 'http sources:types browser store in-page:types',
  checks: 'http:types compare:types',
  judge: 'checks',
  report: 'checks',
  reference: 'store',
  revision: 'apps store',
  jobs: 'http sources scenario apps routes browser compare store api capture checks judge reference',
  'stored-run': 'store report api checks judge jobs',
  run: 'http scenario apps routes browser store report capture judge reference revision jobs stored-run',
  init: 'scenario apps browser store revision',
  cli: 'http scenario browser store report stored-run run init',
};

/** Every folder below one of these may import it. */
const BASICS = ['util', 'text', 'url', 'model'];

const MAX_FILES_IN_FOLDER = 22;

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
  const basics = BASICS.includes(folder) ? BASICS.slice(0, BASICS.indexOf(folder)) : BASICS;
  const allowed = [folder, ...basics, ...MAY_IMPORT[folder].split(' ')];
  const pure = PURE_FOLDERS.includes(folder);

  const isAllowed = (specifier, typesOnly) => {
    if (specifier.startsWith('.')) {
      const target = posix.join(posix.dirname(file), specifier).split('/')[0];
      // Data that ships beside the code, such as a schema.
      if (target === '..') return specifier.endsWith('.json');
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

/** The first circle among these files, which map to their source. Type imports count. */
function circleIn(sources) {
  const done = new Set();
  function visit(file, trail) {
    if (trail.includes(file)) return [...trail.slice(trail.indexOf(file)), file];
    if (done.has(file) || !sources.has(file)) return undefined;
    done.add(file);
    const source = sources.get(file);
    for (const [, , specifier] of [...source.matchAll(STATIC_IMPORT), ...source.matchAll(CALLED_IMPORT)]) {
      const circle = visit(posix.join(posix.dirname(file), specifier).replace(/\.js$/, '.ts'), [
        ...trail,
        file,
      ]);
      if (circle) return circle;
    }
    return undefined;
  }
  return [...sources.keys()].map((file) => visit(file, [])).find(Boolean);
}

const SRC = fileURLToPath(new URL('../src', import.meta.url));
const SOURCES = new Map(
  readdirSync(SRC, { recursive: true, encoding: 'utf8' })
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => file.endsWith('.ts') && file.includes('/'))
    .map((file) => [file, readFileSync(join(SRC, file), 'utf8')]),
);

test('every import in src/ points the allowed way', () => {
  expect([...SOURCES.keys()]).toContain('cli/main.ts');
  expect([...SOURCES].flatMap(([file, source]) => faultsIn(file, source))).toEqual([]);
});

test('no files import each other in a circle', () => {
  expect(circleIn(SOURCES)).toBeUndefined();
});

test('a circle is found where one of its imports is of types alone', () => {
  const sources = new Map([
    ['run/a.ts', "import { b } from './deep/b.js';"],
    ['run/deep/b.ts', "import type { A } from '../a.js';"],
  ]);
  expect(circleIn(sources)).toEqual(['run/a.ts', 'run/deep/b.ts', 'run/a.ts']);
});

test('a folder fits on a screen', () => {
  const folders = [...SOURCES.keys()].map((file) => posix.dirname(file));
  const countIn = (folder) => folders.filter((one) => one === folder).length;
  expect([...new Set(folders)].filter((folder) => countIn(folder) > MAX_FILES_IN_FOLDER)).toEqual([]);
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
  ['util/a.ts', "import type { B } from '../model/b.js';"],
  ['misc/a.ts', ''],
])('%s is refused for %j', (file, source) => {
  expect(faultsIn(file, source)).toHaveLength(1);
});

const CHECK = `(?:${[...CHECK_NAMES, 'infra'].join('|')})`;
const RULE_PATTERNS = [
  // A regular expression that starts with a check's name, or a prefix in quotes.
  new RegExp(String.raw`\^[(\w|]*\b${CHECK}[\w|)]*\\/|(?:With|includes|slice|replace)\('${CHECK}/'`),
  /\brule\.(?:startsWith|endsWith|includes|match|split|slice|replace)\(/,
  /\.(?:test|exec)\([\w?.]*\brule\b/,
  /checkOf\([\w.]+\) [!=]==|[!=]== checkOf\(|includes\(checkOf\(/,
];
/** This reads the user's own `rules`, which are patterns. So does `userPattern` in judge/waivers.ts. */
const USER_RULES = ['scenario/sections/rules.ts'];
const matchesRuleIds = (source) =>
  RULE_PATTERNS.some((pattern) => pattern.test(source.replace('userPattern.test(', '')));

test('only checks/ matches rule ids by pattern', () => {
  const others = [...SOURCES].filter(([file]) => !file.startsWith('checks/') && !USER_RULES.includes(file));
  expect(others.filter(([, source]) => matchesRuleIds(source)).map(([file]) => file)).toEqual([]);
});

test.each([
  String.raw`const ERRORS = /^(console|network)\//;`,
  "id.startsWith('a11y/')",
  "finding.rule.endsWith('threshold')",
  'ERRORS.test(fact.rule)',
  "checkOf(rule) !== 'infra'",
])('%s matches rule ids by pattern', (source) => {
  expect(matchesRuleIds(source)).toBe(true);
});

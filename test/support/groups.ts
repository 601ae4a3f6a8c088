// Sorts the test files into those that may start a browser and the rest, by what they import.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';

/** A file in the `unit` group that starts a browser by any other way fails: see refuse-browsers.ts. */
const STARTS_BROWSERS = [
  'test/support/cli.ts',
  'src/browser/launch.ts',
  'src/cli/doctor.ts',
  'scripts/launch-chromium.mjs',
  'puppeteer-core',
];
const NO_BROWSER = 'test/support/no-browser.ts';

const importsOf = (root, file) =>
  [
    ...readFileSync(join(root, file), 'utf8').matchAll(/(?:^import|^(?:import|export|\}).* from) '(.+)';$/gm),
  ].map(([, name]) =>
    name.startsWith('.') ? posix.join(posix.dirname(file), name).replace(/\.js$/, '.ts') : name,
  );

function mayStartBrowser(root, testFile) {
  const reached = new Set([testFile]);
  for (const file of reached) {
    if (file.startsWith('test/') && file !== NO_BROWSER && existsSync(join(root, file)))
      for (const imported of importsOf(root, file)) reached.add(imported);
  }
  return STARTS_BROWSERS.some((name) => reached.has(name));
}

export function testGroups(root) {
  const groups = { unit: [], browser: [] };
  for (const name of readdirSync(join(root, 'test'), { recursive: true, encoding: 'utf8' })) {
    const file = `test/${name.replaceAll('\\', '/')}`;
    if (file.endsWith('.test.ts')) groups[mayStartBrowser(root, file) ? 'browser' : 'unit'].push(file);
  }
  return groups;
}

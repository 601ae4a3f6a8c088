import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { RULE_IDS } from '../support/captures.js';

const here = new URL('.', import.meta.url);
const files = readdirSync(here).filter((name) => name.endsWith('.test.ts'));
const read = (name) => readFileSync(new URL(name, here), 'utf8');
const rows = files.flatMap((name) => [...read(name).matchAll(/^rule\(\s*'(.+?)'/gm)]).map(([, id]) => id);

/** A row that no entry of the registry names stands for its family, such as `a11y/*` or that of every check's `not-run`. */
const entryOf = (id) =>
  [id, id.replace(/^[^/]+/, '*'), id.replace(/[^/]+$/, '*')].find((name) => RULE_IDS.includes(name));

test('every rule has a row in a table under test/rules', () => {
  const covered = new Set(rows.map(entryOf));
  expect(RULE_IDS.filter((id) => !covered.has(id))).toEqual([]);
});

test('the tables reach the code through test/support/captures.ts alone', () => {
  expect(files.filter((name) => /from '[./]+src\//.test(read(name)))).toEqual([]);
});

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import { CORE_SCHEMA, load as parseYaml, mergeTag } from 'js-yaml';
import { expect, it } from 'vitest';
import { addRunFlags } from '../../src/cli/run-flags.js';
import type { Schema } from '../../src/scenario/canonical-schema.js';
import { SCENARIO_SCHEMA } from '../../src/scenario/schema.js';
import { editorAccepts, load, TARGET } from './project.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const read = (page: string) => readFileSync(join(root, page), 'utf8');
const pages = [
  'README.md',
  'SKILL.md',
  'scenarios/README.md',
  ...readdirSync(join(root, 'docs'), { recursive: true, encoding: 'utf8' }).map((name) => join('docs', name)),
].filter((page) => page.endsWith('.md') && existsSync(join(root, page)));

/** A block that sets `target` several times shows alternatives, each a scenario of its own. */
const alternatives = (text: string) =>
  (text.match(/^target:/gm) ?? []).length > 1
    ? text.split(/^(?=target:)/m).filter((part) => part.includes('target:'))
    : [text];

// The word after `yaml` in the fence: none for a scenario, `fragment` for one with no target, `other` for the rest.
const examples = pages.flatMap((page) =>
  [...read(page).matchAll(/^( *)```ya?ml\b *(.*)\n([^]*?)^ *```/gm)].flatMap((match) =>
    alternatives(match[3].replace(new RegExp(`^${match[1]}`, 'gm'), '')).map((text) => ({
      where: `${page}:${match.input.slice(0, match.index).split('\n').length}`,
      kind: match[2],
      text,
    })),
  ),
);

it.each(examples)('the example at $where is valid', async ({ kind, text }) => {
  expect(['', 'fragment', 'other']).toContain(kind);
  const whole = kind === 'fragment' ? TARGET + text : text;
  const data = parseYaml(whole, { schema: CORE_SCHEMA.withTags(mergeTag) });
  if (kind === 'other') return;

  // An example names its reader's files, which are not here, and may name secrets that only they have.
  const env = Object.fromEntries([...text.matchAll(/\$\{(\w+)\}/g)].map(([, name]) => [name, 'localhost']));
  const problems = await load(whole, { env }).then(
    () => [],
    (error: Error) => error.message.split('\n'),
  );
  expect(problems.filter((problem) => !/is not (a|an existing) (folder|file)\b/.test(problem))).toEqual([]);
  expect(editorAccepts(data)).toBe(true);
});

function missingFrom(page: string, names: (string | undefined)[]) {
  const words = new Set(
    read(page)
      .match(/`[^`\n]+`/g)
      ?.join(' ')
      .match(/[\w$-]+/g),
  );
  return names.filter((name) => !words.has(name ?? ''));
}

it('the scenario reference names every key', () => {
  const keys = [SCENARIO_SCHEMA, ...Object.values<Schema>(SCENARIO_SCHEMA.definitions ?? {})].flatMap(
    (schema) => Object.keys(schema.properties ?? {}),
  );
  expect(missingFrom('docs/scenario.md', keys)).toEqual([]);
});

it('the command line page names every flag of uiv run', () => {
  const flags = addRunFlags(new Command()).options.map((option) => option.long);
  expect(missingFrom('docs/cli.md', flags)).toEqual([]);
});

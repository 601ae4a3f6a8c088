import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { CHECK_NAMES } from '../../src/model/names.js';
import { FRAMEWORK_NAMES, REPORT_FORMATS } from '../../src/model/scenario/scenario.js';
import type { Schema } from '../../src/scenario/canonical-schema.js';
import { dereference, SCENARIO_SCHEMA } from '../../src/scenario/schema.js';
import { InputError } from '../../src/util/error.js';
import { editorAccepts, load, publishedSchema } from './project.js';

const everySchema = (value: unknown): Schema[] =>
  typeof value === 'object' && value ? [value, ...Object.values(value).flatMap(everySchema)] : [];

it('has a current input type', () => {
  const script = fileURLToPath(new URL('../../scripts/generate-input-type.mjs', import.meta.url));
  const { status, stderr } = spawnSync(process.execPath, [script, '--check'], { encoding: 'utf8' });
  expect(status, stderr).toBe(0);
});

it('names the same frameworks, checks and formats as the model', () => {
  const { app, checks, format } = SCENARIO_SCHEMA.definitions ?? {};
  expect(app.properties?.framework.enum).toEqual(FRAMEWORK_NAMES);
  expect(Object.keys(checks.properties ?? {})).toEqual(CHECK_NAMES);
  expect(format.enum).toEqual(REPORT_FORMATS);
});

it('lets editors accept each choice in any case', () => {
  const anyCase = (word: string) => word.replace(/[a-z]/gi, (c) => `[${c.toUpperCase()}${c.toLowerCase()}]`);
  const choices = everySchema(publishedSchema).filter((schema) => schema.anyOf?.[0]?.enum);
  expect(choices.length).toBeGreaterThan(5);
  for (const { anyOf: [strict, loose] = [] } of choices) {
    expect(loose.pattern).toBe(`^\\s*(${strict.enum?.map(anyCase).join('|')})\\s*$`);
  }
});

it.each([
  {},
  { target: 'a', viewport: [] },
  { target: { install: 'false' } },
  { target: 'a', checks: { visual: 'false' } },
  { target: 'a', viewports: ['huge'] },
  { target: 'a', routes: [{ priority: 'low' }] },
  { target: 'a', timeouts: { job: 'soon' } },
])('lets editors refuse %j', (data) => {
  expect(editorAccepts(data)).toBe(false);
});

it('ends in a scenario or a located problem, whatever stands under the known keys', async () => {
  const words = [
    '',
    '/',
    '/:a',
    '[a]',
    'app',
    '1',
    '0',
    'true',
    '5%',
    '1x1',
    'localhost:1',
    'chromium',
    '${A}',
    '%',
    '\\',
  ];
  const junk = fc.oneof(
    fc.constantFrom(...words),
    fc.jsonValue({ maxDepth: 1 }),
    fc.string({ unit: 'binary' }),
  );
  const valueFor = (reference: Schema): fc.Arbitrary<unknown> => {
    const { properties, items } = dereference(reference);
    if (items) return fc.oneof(junk, fc.array(valueFor(items), { maxLength: 3 }));
    if (!properties) return junk;
    const keys = Object.fromEntries(
      Object.entries(properties).map(([key, schema]) => [key, valueFor(schema)]),
    );
    return fc.oneof(
      { weight: 1, arbitrary: junk },
      { weight: 4, arbitrary: fc.record(keys, { requiredKeys: [] }) },
    );
  };
  await fc.assert(
    fc.asyncProperty(valueFor(SCENARIO_SCHEMA), async (data) => {
      const lines = await load(JSON.stringify(data), { env: { A: 'a' } }).then(
        () => [],
        (error) => (error instanceof InputError ? error.message.split('\n') : Promise.reject(error)),
      );
      expect(lines.filter((line) => !/^(uiv\.yaml:1:\d+: |… and)/.test(line))).toEqual([]);
    }),
    { numRuns: 100, seed: 1 },
  );
});

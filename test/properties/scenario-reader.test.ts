import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { dump, load as parseYaml } from 'js-yaml';
import { expect, test } from 'vitest';
import { InputError } from '../../src/util/error.js';
import { load, publishedSchema } from '../scenario/project.js';
import { ROOT } from '../support/no-browser.js';

fc.configureGlobal({ seed: 9, numRuns: 100 });

/** The demo's scenario, less what names a file. */
const SOUND = {
  ...parseYaml(readFileSync(join(ROOT, 'scenarios/migration.yaml'), 'utf8')),
  source: 'http://localhost:3000',
  target: { dir: 'app', start: 'node server.mjs', env: { MODE: 'test' } },
  api: { requests: ['GET /a', { request: 'POST /b', expect: { status: 201, schema: { type: 'object' } } }] },
  network: { block: ['/ads/**'], mock: [{ url: '/api/me', body: 'x' }] },
  emulate: { locale: 'en-GB', timezone: 'Europe/London' },
  rules: [{ rule: 'console/error', ignore: 'Known' }],
  discover: { depth: 2, exclude: ['/admin/**'] },
  viewports: ['desktop', '400x300'],
  timeouts: { start: '5s' },
};

async function acceptedOrLocated(content) {
  const error = await load(content).then(
    () => undefined,
    (refusal) => refusal,
  );
  if (error === undefined) return;
  expect(error).toBeInstanceOf(InputError);
  for (const line of error.message.split('\n'))
    expect(line).toMatch(/^uiv\.yaml:\d+:\d+: \S|^… and \d+ more/);
}

const keysIn = (schema) =>
  Object(schema) === schema
    ? [...Object.keys(schema.properties ?? {}), ...Object.values(schema).flatMap(keysIn)]
    : [];
const key = fc.constantFrom(...new Set(keysIn(publishedSchema)), '__proto__', 'constructor', 'toString');
const AWKWARD = [
  '',
  ' ',
  '/',
  '//',
  '/:id',
  '/(',
  '/[',
  '/%',
  '**',
  '!',
  '${A}',
  '${',
  'http://',
  'http://[',
  'http://a:99999',
  'GET',
  '0x0',
  '1e999s',
  '-1',
  'app',
  '\0',
  'constructor',
  '__proto__',
];
const { value } = fc.letrec((again) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(...AWKWARD, null, true, 0, -1, 1.5, 1e21),
    fc.string(),
    fc.array(again('value'), { maxLength: 3 }),
    fc.dictionary(key, again('value'), { maxKeys: 3 }),
  ),
}));
const pathsIn = (node) =>
  Object(node) === node
    ? Object.entries(node).flatMap(([name, child]) => [
        [name],
        ...pathsIn(child).map((path) => [name, ...path]),
      ])
    : [];

test('the scenario that these tests damage is sound', async () => {
  expect((await load(dump(SOUND))).flows).toHaveLength(1);
});

test('any value in any place is accepted, or refused with its line and column', () =>
  fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...pathsIn(SOUND)),
      fc.option(key, { freq: 2 }),
      value,
      (path, sibling, wrong) => {
        const scenario = structuredClone(SOUND);
        const parent = path.slice(0, -1).reduce((node, name) => node[name], scenario);
        Object.defineProperty(parent, sibling ?? path.at(-1), { value: wrong, enumerable: true });
        return acceptedOrLocated(JSON.stringify(scenario, null, 1));
      },
    ),
    { examples: [[['api'], null, '\0']] },
  ));

test('so is any slip of the keyboard', () => {
  const typed = fc.constantFrom(
    '',
    '\n',
    '\t',
    '  ',
    ': ',
    '- ',
    '? ',
    '&a ',
    '*a',
    '<<: ',
    '!!int ',
    '---\n',
    '|',
    '>',
    '#',
    '%',
    '"',
    "'",
    '[',
    ']',
    '{',
    '}',
    ',',
    '\\',
    '\u2028',
    '\ufeff',
  );
  const text = dump(SOUND, { flowLevel: 3 });
  const slip = fc.tuple(fc.noBias(fc.nat(text.length)), fc.nat(12), typed);
  return fc.assert(
    fc.asyncProperty(fc.array(slip, { minLength: 1, maxLength: 3 }), (slips) =>
      acceptedOrLocated(
        slips.reduce((all, [at, cut, added]) => all.slice(0, at) + added + all.slice(at + cut), text),
      ),
    ),
  );
});

test('so are any bytes', () => fc.assert(fc.asyncProperty(fc.uint8Array(), acceptedOrLocated)));

/** Pairs of one setting: spelled out, and in some other way. */
const either = (full, ...others) => fc.constantFrom(full, ...others).map((other) => [full, other]);
const oneOrList = (item) => either([item], item);
const SETTINGS = {
  name: fc
    .string({ unit: 'grapheme' })
    .map((text) => `A${text.replace(/[$\ufffd]/g, '')}z`)
    .chain((name) => either(name, ` ${name} `)),
  target: fc
    .integer({ min: 3000, max: 3999 })
    .chain((port) =>
      either(
        { url: `http://localhost:${port}` },
        `http://localhost:${port}`,
        `localhost:${port}`,
        `HTTP://LocalHost:${port}/`,
      ),
    ),
  routes: fc.stringMatching(/^\/[a-z]{0,8}$/).chain((path) => either([{ path }], [path], path, { path })),
  viewports: fc.oneof(oneOrList('640x480'), either(['mobile'], 'Mobile', [' MOBILE '])),
  browsers: either([{ name: 'firefox' }], ['firefox'], 'Firefox'),
  workers: fc
    .integer({ min: 1, max: 8 })
    .chain((count) => either(count, String(count), `\${UNSET:-${count}}`)),
  timeouts: fc
    .integer({ min: 1, max: 9 })
    .chain((n) => either({ job: `${n}m` }, { job: `${60 * n}s` }, { job: `${60_000 * n}ms` })),
  checks: fc.oneof(
    either({ a11y: { enabled: false } }, { a11y: false }),
    either({ visual: { threshold: 'strict' } }, { visual: 'strict' }),
  ),
};
const layout = fc.oneof(
  fc.constant(JSON.stringify),
  fc
    .record({
      indent: fc.integer({ min: 2, max: 6 }),
      flowLevel: fc.integer({ min: -1, max: 2 }),
      sortKeys: fc.boolean(),
      forceQuotes: fc.boolean(),
    })
    .map((options) => (data) => `# A comment\n---\n${dump(data, options)}`),
);
const saving = fc.constantFrom(
  (text) => text,
  (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
);

test('equivalent spellings, layouts and encodings give equal scenarios', () =>
  fc.assert(
    fc.asyncProperty(
      fc.record(SETTINGS, { requiredKeys: ['target'] }),
      layout,
      saving,
      async (settings, write, save) => {
        const [full, other] = [0, 1].map((which) =>
          Object.fromEntries(Object.entries(settings).map(([name, pair]) => [name, pair[which]])),
        );
        expect(await load(save(write(other)))).toEqual(await load(dump(full)));
      },
    ),
    { numRuns: 50 },
  ));

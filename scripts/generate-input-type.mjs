// Writes src/scenario/input.ts from the scenario schema, and src/model/names.ts from the schema and the checks' rules.
// With --check it only says whether those files are current.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { transform } from 'esbuild';
import { compile } from 'json-schema-to-typescript';
import { format, resolveConfig } from 'prettier';

const pathOf = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const read = (path) => readFileSync(pathOf(path), 'utf8');

// From the source, not from dist/: the build needs the type that this script writes.
const { code } = await transform(read('src/scenario/canonical-schema.ts'), { loader: 'ts' });
const { canonicalSchema, lastOfRef } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
const { definitions, ...root } = canonicalSchema(JSON.parse(read('schemas/scenario.schema.json')));

/** Keeps only what shapes a type. An object that has a definition becomes a named interface. */
function shapeOf(schema, title) {
  if (schema.$ref) {
    const name = lastOfRef(schema);
    if (!definitions[name].properties) return shapeOf(definitions[name]);
    return { $ref: schema.$ref };
  }
  const { type, required, items, properties, additionalProperties } = schema;
  if (!type) return { tsType: 'unknown' };
  return JSON.parse(
    JSON.stringify({
      title,
      type,
      required,
      enum: schema.enum,
      items: items && shapeOf(items),
      properties:
        properties &&
        Object.fromEntries(Object.entries(properties).map(([key, value]) => [key, shapeOf(value)])),
      additionalProperties: additionalProperties && shapeOf(additionalProperties),
    }),
  );
}

const objects = Object.entries(definitions).filter(([, schema]) => schema.properties);
const shape = {
  ...shapeOf(root, 'ScenarioInput'),
  definitions: Object.fromEntries(objects.map(([name, schema]) => [name, shapeOf(schema, `${name}Input`)])),
};
const bannerComment = `// Generated from schemas/scenario.schema.json by scripts/generate-input-type.mjs. Do not edit.
// A valid scenario with its shorthands spelled out, before defaults.`;
await output(
  'src/scenario/input.ts',
  await compile(shape, 'ScenarioInput', { bannerComment, format: false }),
);

// A rule is declared by its id as a key. The checks cannot be imported, since they are built with this type.
const rules = readdirSync(pathOf('src/checks'), { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.ts'))
  .flatMap((file) => [
    ...read(`src/checks/${file}`).matchAll(/^\s*(?:rules: \{ )?'([\w-]+)\/([\w*-]+)': /gm),
  ]);
const idsOf = (check) => {
  const names = [...new Set(rules.filter((rule) => rule[1] === check).map((rule) => rule[2]))].sort();
  return `\`${check}/\${${names.includes('*') ? 'string' : names.map((name) => `'${name}'`).join(' | ')}}\``;
};
await output(
  'src/model/names.ts',
  `// Generated from the scenario's schema and src/checks/ by scripts/generate-input-type.mjs. Do not edit.
export const CHECK_NAMES = ${JSON.stringify(Object.keys(definitions.checks.properties))} as const;
export type CheckName = (typeof CHECK_NAMES)[number];

export type RuleId = \`\${CheckName}/not-run\` | ${[...new Set(rules.map((rule) => rule[1]))].sort().map(idsOf).join(' | ')};`,
);

async function output(path, text) {
  const source = await format(text, { ...(await resolveConfig(pathOf(path))), parser: 'typescript' });
  if (!process.argv.includes('--check')) writeFileSync(pathOf(path), source);
  else if (read(path) !== source) {
    console.error(`${path} is out of date. Run: node scripts/generate-input-type.mjs`);
    process.exitCode = 1;
  }
}

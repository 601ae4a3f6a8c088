// Writes src/scenario/input.ts from the scenario schema. With --check it only says whether that file is current.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { transform } from 'esbuild';
import { compile } from 'json-schema-to-typescript';
import { format, resolveConfig } from 'prettier';

const pathOf = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const read = (path) => readFileSync(pathOf(path), 'utf8');
const OUTPUT = 'src/scenario/input.ts';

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
const source = await format(await compile(shape, 'ScenarioInput', { bannerComment, format: false }), {
  ...(await resolveConfig(pathOf(OUTPUT))),
  parser: 'typescript',
});

if (!process.argv.includes('--check')) writeFileSync(pathOf(OUTPUT), source);
else if (read(OUTPUT) !== source) {
  console.error(`${OUTPUT} is out of date. Run: node scripts/generate-input-type.mjs`);
  process.exitCode = 1;
}

import { readFileSync } from 'node:fs';
import { packageFile } from '../util/package-file.js';
import { canonicalSchema, lastOfRef, type Schema } from './canonical-schema.js';

export const SCENARIO_SCHEMA = canonicalSchema(
  JSON.parse(readFileSync(packageFile('schemas/scenario.schema.json'), 'utf8')) as Schema,
);

export const dereference = (schema: Schema): Schema =>
  schema.$ref ? dereference(SCENARIO_SCHEMA.definitions?.[lastOfRef(schema)] ?? {}) : schema;

/** Undefined for a key that the schema does not know. A schema without a type takes any key. */
export function schemaOfKey(schema: Schema, key: string): Schema | undefined {
  const { type, properties = {}, additionalProperties } = dereference(schema);
  if (Object.hasOwn(properties, key)) return properties[key];
  return type === undefined ? {} : additionalProperties || undefined;
}

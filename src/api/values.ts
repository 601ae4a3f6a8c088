// Makes up values that fit a schema. The same schema always gives the same value.
import { lenientPattern, type Validate } from '../http/json-schema.js';
import type { Definitions, JsonSchema } from '../model/index.js';

export interface Schemas {
  definitions: Definitions;
  validate: Validate;
}

interface Making {
  definitions: Definitions;
  useExamples: boolean;
  /** Ends a schema that requires itself. */
  room: number;
  guessed: boolean;
}

const MAX_VALUES = 500;
const DEEPEST = 12;
const MAX_TEXT_LENGTH = 10_000;

/** Addresses are reserved ones, so that an app which uses them reaches nobody. */
const FORMATS: Record<string, string> = {
  email: 'uiv@example.test',
  uri: 'https://example.test/',
  url: 'https://example.test/',
  hostname: 'example.test',
  ipv4: '192.0.2.1',
  ipv6: '2001:db8::1',
  uuid: '00000000-0000-4000-8000-000000000001',
  date: '2030-01-15',
  time: '10:00:00Z',
  'date-time': '2030-01-15T10:00:00Z',
  duration: 'P1D',
  byte: 'dWl2',
  password: 'Uiv-example-1',
};

/** One schema for a reference, an `allOf`, and the first of its alternatives. */
export function flatten(schema: JsonSchema, definitions: Definitions, seen = new Set<string>()): JsonSchema {
  if (schema.$ref) {
    if (seen.has(schema.$ref)) return {};
    return flatten(definitions[schema.$ref] ?? {}, definitions, seen.add(schema.$ref));
  }
  const { allOf = [], anyOf, oneOf, ...own } = schema;
  const choice = (anyOf ?? oneOf)?.find(({ type }) => type !== 'null');
  const parts = [...allOf, ...(choice ? [choice] : [])].map((part) => flatten(part, definitions, seen));
  return [...parts, own].reduce((merged, part) => ({
    ...merged,
    ...part,
    required: [...new Set([...(merged.required ?? []), ...(part.required ?? [])])],
    properties: (merged.properties ?? part.properties) && { ...merged.properties, ...part.properties },
  }));
}

export const typeIn = ({ type, properties, items }: JsonSchema): string | undefined =>
  [type].flat().find((each) => each !== 'null') ?? (properties ? 'object' : items ? 'array' : undefined);

const numberAt = (schema: JsonSchema, keyword: string): number | undefined =>
  typeof schema[keyword] === 'number' ? schema[keyword] : undefined;

function makeNumber(schema: JsonSchema, isInteger: boolean): number {
  const [above, below] = [numberAt(schema, 'exclusiveMinimum'), numberAt(schema, 'exclusiveMaximum')];
  const low = above ?? numberAt(schema, 'minimum') ?? -Infinity;
  const high = below ?? numberAt(schema, 'maximum') ?? Infinity;
  const step = numberAt(schema, 'multipleOf') ?? 1;
  const [first, last] = [Math.ceil(low / step) * step, Math.floor(high / step) * step];
  const candidates = [step, first, first + step, last, last - step, ...(isInteger ? [] : [(low + high) / 2])];
  const fits = (value: number): boolean =>
    Number.isFinite(value) && value >= low && value <= high && value !== above && value !== below;
  return candidates.find(fits) ?? 1;
}

function makeText(schema: JsonSchema, name: string): string {
  const shortest = Math.min(numberAt(schema, 'minLength') ?? 0, MAX_TEXT_LENGTH);
  const longest = numberAt(schema, 'maxLength') ?? Infinity;
  const byName = /(email|password|url|uuid)$/i.exec(name)?.[1]?.toLowerCase();
  const usual =
    FORMATS[schema.format ?? ''] ?? FORMATS[byName ?? ''] ?? (/(^|_)id$|Id$/.test(name) ? '1' : 'example');
  const fitted = usual.padEnd(shortest, 'x').slice(0, longest);
  if (!schema.pattern) return fitted;
  const lengths = Array.from({ length: 24 }, (_, index) => shortest + index + (shortest > 0 ? 0 : 1));
  const runs = lengths
    .filter((length) => length <= longest)
    .flatMap((length) => ['1', 'a', 'A'].map((letter) => letter.repeat(length)));
  const pattern = lenientPattern(schema.pattern);
  return [fitted, ...Object.values(FORMATS), ...runs].find((text) => pattern.test(text)) ?? fitted;
}

function makeObject(schema: JsonSchema, making: Making, depth: number): object {
  const { properties = {}, required = [] } = schema;
  const writable = Object.keys(properties).filter(
    (name) => !flatten(properties[name] ?? {}, making.definitions)['readOnly'],
  );
  // A body of optional fields alone would be empty, which shows little.
  const wanted = Math.max(
    numberAt(schema, 'minProperties') ?? 0,
    depth === 0 && required.length === 0 ? 5 : 0,
  );
  const names = [...new Set([...required, ...writable])].slice(0, Math.max(required.length, wanted));
  return Object.fromEntries(
    names.map((name) => [name, make(properties[name] ?? {}, name, making, depth + 1)]),
  );
}

function make(reference: JsonSchema, name: string, making: Making, depth: number): unknown {
  if (making.room-- <= 0 || depth > DEEPEST) return null;
  const schema = flatten(reference, making.definitions);
  const offered = making.useExamples ? [schema.examples?.[0], schema['default']] : [];
  const given = [schema['const'], ...offered, schema.enum?.[0]].find(
    (value) => value !== undefined && value !== null,
  );
  if (given !== undefined) return given;
  const type = typeIn(schema);
  if (type === 'object') return makeObject(schema, making, depth);
  making.guessed = true;
  if (type === 'array') {
    const length = Math.min(numberAt(schema, 'minItems') ?? (depth < 3 ? 1 : 0), MAX_VALUES);
    const items = schema.prefixItems ?? Array.from({ length }, () => schema.items || {});
    return items.map((item) => make(item, name, making, depth + 1));
  }
  if (type === 'integer' || type === 'number') return makeNumber(schema, type === 'integer');
  if (type === 'boolean') return false;
  return schema.type === 'null' ? null : makeText(schema, name);
}

/** Undefined where the schema cannot be compiled, and so says neither. */
export function fits({ validate }: Schemas, schema: JsonSchema, value: unknown): boolean | undefined {
  try {
    return validate(schema, value).length === 0;
  } catch {
    return undefined;
  }
}

/** An example that fits, else a value made of those in the schema, else a guess. Undefined where none fits. */
export function validValue(
  schemas: Schemas,
  { schema, examples, name = '' }: { schema: JsonSchema; examples: unknown[]; name?: string },
): { value: unknown; guessed: boolean } | undefined {
  const example = examples.find((value) => fits(schemas, schema, value));
  if (example !== undefined) return { value: example, guessed: false };
  for (const useExamples of [true, false]) {
    const making = { definitions: schemas.definitions, useExamples, room: MAX_VALUES, guessed: false };
    const value = make(schema, name, making, 0);
    if (fits(schemas, schema, value)) return { value, guessed: making.guessed };
  }
  return undefined;
}

// Turns the schemas of OpenAPI 2.0 to 3.2 and of JSON Schema draft 4 on, cycles and all, into one plain dialect.
import type { Definitions, JsonSchema } from '../../model/index.js';
import { isObject } from '../../util/json.js';

/** A request leaves out what is `readOnly`, a response what is `writeOnly`. `exact` is a schema of the user's own. */
export type Use = 'request' | 'response' | 'exact';
export type Convert = (schema: unknown, use: Use) => JsonSchema;

const ONE = [
  'items',
  'additionalProperties',
  'unevaluatedProperties',
  'unevaluatedItems',
  'propertyNames',
  'contains',
  'not',
  'if',
  'then',
  'else',
];
const LISTS = ['allOf', 'anyOf', 'oneOf', 'prefixItems'];
const MAPS = ['properties', 'patternProperties', 'dependentSchemas'];
const PLAIN =
  /^(type|enum|const|default|format|pattern|multipleOf|uniqueItems|dependentRequired|(exclusiveM|m)(in|ax)imum|(min|max)(Length|Items|Properties|Contains))$/;

function plainKeywords(source: Record<string, unknown>): JsonSchema {
  const schema: JsonSchema = Object.fromEntries(Object.entries(source).filter(([key]) => PLAIN.test(key)));
  for (const [bound, exclusive] of [
    ['minimum', 'exclusiveMinimum'],
    ['maximum', 'exclusiveMaximum'],
  ] as const) {
    if (typeof schema[exclusive] !== 'boolean') continue;
    schema[exclusive] = schema[exclusive] ? schema[bound] : undefined;
  }
  if (schema.type === 'file') [schema.type, schema.format] = ['string', 'binary'];
  const examples = [source['example'], ...(Array.isArray(source['examples']) ? source['examples'] : [])];
  if (examples.some((example) => example !== undefined))
    schema.examples = examples.filter((example) => example !== undefined);
  return schema;
}

type Source = Record<string, unknown>;

const membersOf = ({ allOf }: Source): Source[] => (Array.isArray(allOf) ? allOf.filter(isObject) : []);

/** A schema and all that it takes in by `allOf`. A set also visits what is added to it on the way. */
function partsOf(source: Source): Source[] {
  const parts = new Set([source]);
  for (const part of parts) for (const member of membersOf(part)) parts.add(member);
  return [...parts];
}

/** One part of an `allOf` may require a field that another marks as `writeOnly`, so each loses it from `required`. */
function withoutAbsentFields(source: Source, flag: 'readOnly' | 'writeOnly'): Source {
  const isFlagged = (field: unknown): boolean =>
    isObject(field) && partsOf(field).some((part) => part[flag] === true);
  const absent = new Set<unknown>(
    partsOf(source).flatMap(({ properties }) =>
      Object.entries(properties ?? {}).flatMap(([name, field]) => (isFlagged(field) ? name : [])),
    ),
  );
  const requiresOne = ({ required }: Source): boolean =>
    Array.isArray(required) && required.some((name) => absent.has(name));
  const without = (part: Source, trail: Source[]): Source =>
    partsOf(part).some(requiresOne)
      ? {
          ...part,
          required: requiresOne(part)
            ? (part['required'] as unknown[]).filter((name) => !absent.has(name))
            : part['required'],
          allOf:
            part['allOf'] &&
            membersOf(part).flatMap((member) =>
              trail.includes(member) ? [] : without(member, [...trail, member]),
            ),
        }
      : part;
  return without(source, [source]);
}

function convertOne(written: Source, use: Use, refer: Convert): JsonSchema {
  const original =
    use === 'exact' ? written : withoutAbsentFields(written, use === 'request' ? 'readOnly' : 'writeOnly');
  const source = Array.isArray(original['items'])
    ? { ...original, prefixItems: original['items'], items: original['additionalItems'] }
    : original;
  const schema = plainKeywords(source);
  // `additionalProperties: false` stays as it is, since its error then names the field.
  const inner = (value: unknown): JsonSchema | false => value !== false && refer(value, use);
  for (const key of ONE) if (source[key] !== undefined) schema[key] = inner(source[key]);
  for (const key of LISTS)
    if (Array.isArray(source[key])) schema[key] = source[key].map((each) => refer(each, use));
  for (const key of MAPS) {
    const map = source[key];
    if (isObject(map))
      schema[key] = Object.fromEntries(Object.entries(map).map(([name, each]) => [name, refer(each, use)]));
  }
  if (Array.isArray(source['required'])) schema.required = source['required'];
  if (use === 'request' && source['readOnly'] === true) schema['readOnly'] = true;
  // Documents use oneOf for alternatives that overlap, and leave it to a discriminator to tell them apart.
  if (use !== 'exact' && schema.oneOf && !schema.anyOf)
    [schema.anyOf, schema.oneOf] = [schema.oneOf, undefined];
  if (source['nullable'] !== true && source['x-nullable'] !== true) return schema;
  const isSimple = typeof schema.type === 'string' && !LISTS.some((key) => schema[key]);
  return isSimple
    ? {
        ...schema,
        type: [schema.type as string, 'null'],
        enum: schema.enum && [...new Set([...schema.enum, null])],
      }
    : { anyOf: [schema, { type: 'null' }] };
}

/** Takes schemas whose `$ref`s are resolved. Each that has schemas inside is added to `definitions`, once. */
export function schemaConverter(definitions: Definitions): Convert {
  const names = {
    request: new Map<object, string>(),
    response: new Map<object, string>(),
    exact: new Map<object, string>(),
  };
  // A queue, since the chain of references in a large document is deeper than the stack.
  const waiting: (() => void)[] = [];
  let count = Object.keys(definitions).length;
  const refer: Convert = (source, use) => {
    if (!isObject(source)) return source === false ? { not: {} } : {};
    if (![...ONE, ...LISTS, ...MAPS].some((key) => key in source)) return convertOne(source, use, refer);
    const name = names[use].get(source) ?? `s${count++}`;
    if (!names[use].has(source)) waiting.push(() => (definitions[name] = convertOne(source, use, refer)));
    names[use].set(source, name);
    return { $ref: name };
  };
  return (source, use) => {
    const schema = refer(source, use);
    while (waiting.length > 0) waiting.pop()?.();
    return schema;
  };
}

// Holds JSON values against schemas, and says in words how they differ.
import formats from 'ajv-formats';
import { Ajv2020, type ErrorObject } from 'ajv/dist/2020.js';
import type { Definitions, JsonSchema } from '../model/index.js';
import { listSome, truncate } from '../text/text.js';
import { jsonTypeOf } from '../util/json.js';

/** Each way in which the value breaks the schema, as a clause. Throws for a schema that cannot be compiled. */
export type Validate = (schema: JsonSchema, value: unknown) => string[];

const MAX_VIOLATIONS = 10;

/** Patterns are written for every language. One that JavaScript cannot read forbids nothing. */
export function lenientPattern(pattern: string): RegExp {
  for (const flags of ['u', '']) {
    try {
      return new RegExp(pattern, flags);
    } catch {
      // The next reading may do.
    }
  }
  return /(?:)/;
}

/** Values stay out of it: they may be secret, and they differ between runs. */
function describe({ instancePath, keyword, params, message, data }: ErrorObject): string {
  const path = instancePath
    .replace(/\/\d+(?=\/|$)/g, '[]')
    .replaceAll('/', '.')
    .replace(/^\./, '');
  const field = (name: unknown): string => [path, String(name)].filter(Boolean).join('.');
  const subject = path || 'the body';
  if (keyword === 'required') return `${field(params['missingProperty'])} is missing`;
  if (keyword === 'additionalProperties') return `${field(params['additionalProperty'])} is not declared`;
  if (keyword === 'type')
    return `${subject} is ${jsonTypeOf(data)}, not ${String(params['type']).replaceAll(',', ' or ')}`;
  if (keyword === 'anyOf') return `${subject} fits none of its alternatives`;
  if (keyword !== 'enum') return `${subject} ${message}`;
  return `${subject} is none of ${listSome((params['allowedValues'] as unknown[]).map((each) => JSON.stringify(each)))}`;
}

export function createValidator(definitions: Definitions): Validate {
  const ajv = new Ajv2020({
    strict: false,
    allErrors: true,
    verbose: true,
    logger: false,
    meta: false,
    validateSchema: false,
    // 19.99 is no multiple of 0.01 in binary.
    multipleOfPrecision: 6,
    code: { regExp: Object.assign(lenientPattern, { code: 'lenientPattern' }) },
  });
  formats.default(ajv);
  // Most servers leave out the zone, and their clients cope.
  ajv.addFormat('date-time', formats.default.get('iso-date-time'));
  ajv.addFormat('time', formats.default.get('iso-time'));
  for (const [name, schema] of Object.entries(definitions)) ajv.addSchema(schema, name);
  return (schema, value) => {
    const validate = ajv.compile(schema);
    if (validate(value)) return [];
    const clauses = new Set((validate.errors ?? []).map((error) => truncate(describe(error), 200)));
    return [...clauses].slice(0, MAX_VIOLATIONS);
  };
}

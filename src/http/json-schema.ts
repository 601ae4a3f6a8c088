// Holds JSON values against schemas, and says in words how they differ.
import formats from 'ajv-formats';
import { Ajv2020, type ErrorObject } from 'ajv/dist/2020.js';
import type { Definitions, JsonSchema } from '../model/index.js';
import { listSome, truncate } from '../text/text.js';
import { jsonTypeOf } from '../util/json.js';

/** Each way in which the value breaks the schema, as a clause. Throws for a schema that cannot be compiled. */
export type Validate = (schema: JsonSchema, value: unknown) => string[];

const MAX_VIOLATIONS = 10;

/** Java's, Ruby's and PCRE's own syntax, which JavaScript would read without an error, and as something else. */
const FOREIGN = /\\[pPhHQRGXKeVN]|\\x\{|\[:\^?[a-z]+:\]|&&/;
const ESCAPES: Record<string, string> = { A: '^', z: '$', Z: '(?=\\n?$)' };

/** Patterns are written for every language. One that JavaScript cannot read, or would misread, forbids nothing. */
export function lenientPattern(written: string): RegExp {
  const literal = /^\/((?:\^|\\A).*)\/([im]*)$/s.exec(written);
  const [, inline = '', body = ''] = /^(?:\(\?([ims]+)\))?(.*)$/s.exec(literal?.[1] ?? written) ?? [];
  const own = [...new Set(`${inline}${literal?.[2] ?? ''}`)].join('');
  // Other languages allow a backslash before any punctuation, and a Unicode pattern here does not.
  const pattern = body.replace(
    /\\([AzZ]|[^\da-zA-Z])/g,
    (_, letter: string) => ESCAPES[letter] ?? `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  for (const flags of FOREIGN.test(pattern) ? ['u'] : ['u', '']) {
    try {
      return new RegExp(pattern, `${own}${flags}`);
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
  // ajv's own refuse localhost and private addresses, which is where a checked app runs.
  ajv.addFormat('url', (text) => URL.canParse(text));
  ajv.addFormat('email', /^[^\s@]+@[^\s@]+$/);
  for (const [name, schema] of Object.entries(definitions)) ajv.addSchema(schema, name);
  return (schema, value) => {
    const validate = ajv.compile(schema);
    if (validate(value)) return [];
    const clauses = new Set((validate.errors ?? []).map((error) => truncate(describe(error), 200)));
    return [...clauses].slice(0, MAX_VIOLATIONS);
  };
}

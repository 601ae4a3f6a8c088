// Spoils valid input, one fault at a time, and only in ways that the document forbids.
import type { JsonSchema, Parameter, RequestBody } from '../model/index.js';
import { BROKEN_JSON, isJsonType } from '../model/index.js';
import type { Values } from './encode.js';
import { fits, flatten, type Schemas, typeIn } from './values.js';

export interface InvalidRequest {
  variant: string;
  values?: Values;
  bodyValue?: unknown;
  /** Sent as it is. */
  rawBody?: string;
  tentative?: boolean;
}

const MAX_PER_KIND = 5;
const NOT_A_NUMBER = 'not-a-number';

/** Frameworks turn "5" into 5 and 5 into "5", so it is one that none would convert. */
function wrongValue(schema: JsonSchema): unknown {
  const type = typeIn(schema);
  if (type === 'string' || type === 'array') return { unexpected: true };
  return type && (type === 'integer' || type === 'number' ? NOT_A_NUMBER : 'unexpected');
}

export function invalidParameters(schemas: Schemas, all: Parameter[], values: Values): InvalidRequest[] {
  const parameters = all.filter((each) => each.in === 'query' || each.in === 'path');
  const missing = parameters
    .filter(
      (each) =>
        each.required &&
        each.in === 'query' &&
        flatten(each.schema, schemas.definitions)['default'] === undefined,
    )
    .map((each) => ({
      variant: `without the parameter ${each.name}`,
      values: new Map([...values].filter(([other]) => other !== each)),
    }));
  const mistyped = parameters
    .filter(({ schema }) => /^(integer|number)$/.test(typeIn(flatten(schema, schemas.definitions)) ?? ''))
    .filter(({ schema }) => fits(schemas, schema, NOT_A_NUMBER) === false)
    .map((each) => ({
      variant: `with a wrong type for the parameter ${each.name}`,
      values: new Map(values).set(each, NOT_A_NUMBER),
      // To fall back on the default is a sound answer to `?page=x`.
      tentative: !each.required,
    }));
  return [...missing.slice(0, MAX_PER_KIND), ...mistyped.slice(0, MAX_PER_KIND)];
}

export function invalidBodies(
  schemas: Schemas,
  { mediaType, schema }: RequestBody,
  valid: unknown,
): InvalidRequest[] {
  const isJson = isJsonType(mediaType);
  const broken = isJson ? [{ variant: BROKEN_JSON, rawBody: '{"broken": ' }] : [];
  if (typeof valid !== 'object' || valid === null || Array.isArray(valid)) return broken;
  const { required = [], properties = {} } = flatten(schema, schemas.definitions);
  const fieldOf = (name: string): JsonSchema => flatten(properties[name] ?? {}, schemas.definitions);
  const forbidden = (spoilt: InvalidRequest[]): InvalidRequest[] =>
    spoilt.filter(({ bodyValue }) => fits(schemas, schema, bodyValue) === false).slice(0, MAX_PER_KIND);
  const missing = required
    .filter((name) => fieldOf(name)['default'] === undefined)
    .map((name) => ({
      variant: `without the field ${name}`,
      bodyValue: Object.fromEntries(Object.entries(valid).filter(([key]) => key !== name)),
    }));
  const mistyped = Object.keys(valid)
    .map((name) => ({ name, wrong: wrongValue(fieldOf(name)) }))
    // In a form everything is text.
    .filter(
      ({ name, wrong }) =>
        wrong !== undefined && !fieldOf(name)['readOnly'] && (isJson || wrong === NOT_A_NUMBER),
    )
    .map(({ name, wrong }) => ({
      variant: `with a wrong type for the field ${name}`,
      bodyValue: { ...valid, [name]: wrong },
    }));
  return [...forbidden(missing), ...forbidden(mistyped), ...broken];
}

// The requests for one operation: valid, invalid, and without login.
import type { JsonSchema, Operation, Parameter, RequestBody, RequestFacts } from '../model/index.js';
import { BROKEN_JSON, isJsonType, isRead } from '../model/index.js';
import { encodeBody, encodeParameters, isSendable, type Values } from './encode.js';
import type { RequestJob } from './job.js';
import { fits, flatten, type Schemas, typeIn, validValue } from './values.js';

interface OperationInput {
  values: Values;
  bodyValue?: unknown;
  guessed: boolean;
  /** What no valid value was found for. */
  lacks?: string;
}

function inputFor(schemas: Schemas, { body, method }: Operation, parameters: Parameter[]): OperationInput {
  const input: OperationInput = { values: new Map(), guessed: false };
  for (const parameter of parameters) {
    const found = validValue(schemas, parameter);
    if (found) input.values.set(parameter, found.value);
    else if (parameter.required) input.lacks ??= `the parameter ${parameter.name}`;
    input.guessed ||= found?.guessed === true || !parameter.required;
  }
  if (!body || isRead(method)) return input;
  const found = validValue(schemas, body);
  if (!found || !encodeBody(body.mediaType, found.value, []))
    return { ...input, lacks: `its ${body.mediaType} body` };
  return { ...input, bodyValue: found.value, guessed: input.guessed || found.guessed };
}

function uploadsOf({ body }: Operation, { definitions }: Schemas): string[] {
  return Object.entries(flatten(body?.schema ?? {}, definitions).properties ?? {})
    .filter(
      ([, field]) => flatten(flatten(field, definitions).items || field, definitions).format === 'binary',
    )
    .map(([name]) => name);
}

/** For `/users/{id}/posts`, where the API also has `GET /users`. Never for a write, which must not find real data. */
function lookupFor({ method, path }: Operation, sentPath: string, all: Operation[]): RequestJob['lookup'] {
  const [, list, field] = /^([^{]*)\/\{([^}]*)\}(\/[^{]*)?$/.exec(path) ?? [];
  const listing = all.find((other) => other.method === 'GET' && other.path.replace(/\/$/, '') === list);
  if (!isRead(method) || !listing || field === undefined) return undefined;
  const before = `${list}/`;
  return { list: listing.path, field, before, after: sentPath.slice(before.length).replace(/^[^/?]*/, '') };
}

/** `all` are the API's operations, and each one's path is whole. `as` is the login for a secured one. */
export function generateRequests(
  operation: Operation,
  all: Operation[],
  schemas: Schemas,
  as?: string,
): RequestJob[] {
  const { method, body, responses, secured } = operation;
  const parameters = operation.parameters.filter(isSendable);
  const input = inputFor(
    schemas,
    operation,
    parameters.filter(({ required }) => required),
  );
  const namesRecord = operation.path.includes('{');
  const hasInput = namesRecord || input.values.size > 0 || input.bodyValue !== undefined;
  const wantsJson = Object.values(responses ?? {}).some(({ schema }) => schema);

  function job(
    facts: Partial<RequestFacts> & Pick<RequestFacts, 'purpose'>,
    changes: Partial<InvalidRequest> = {},
  ): RequestJob {
    const { values = input.values, bodyValue = input.bodyValue, rawBody } = changes;
    const { path, headers } = encodeParameters(operation, values);
    const content =
      body && bodyValue !== undefined
        ? encodeBody(body.mediaType, bodyValue, uploadsOf(operation, schemas))
        : undefined;
    const isValid = facts.purpose === 'valid';
    return {
      request: {
        method,
        path,
        operation: `${method} ${operation.path}`,
        as: secured || !responses ? as : undefined,
        statuses: responses && Object.keys(responses).length > 0 ? Object.keys(responses) : undefined,
        secured,
        namesRecord,
        input: hasInput ? (input.guessed ? 'guessed' : 'examples') : undefined,
        ...facts,
      },
      headers: {
        ...(wantsJson && { accept: 'application/json, */*;q=0.5' }),
        ...(content && { 'content-type': content.type }),
        ...headers,
      },
      body: rawBody ?? content?.body,
      responses: isValid ? responses : undefined,
      lookup: facts.purpose === 'invalid' ? undefined : lookupFor(operation, path, all),
    };
  }

  const valid = job({ purpose: 'valid' });
  const anonymous = secured ? [job({ purpose: 'anonymous', variant: 'without login', as: undefined })] : [];
  if (input.lacks) {
    const withheld = `uiv finds no valid value for ${input.lacks}. Give it an example, or list the request.`;
    return [{ ...valid, withheld }, ...anonymous];
  }
  if (secured && !as)
    return [{ ...valid, withheld: 'It needs a login. Name one as `api.as`.' }, ...anonymous];

  const { values } = inputFor(
    schemas,
    operation,
    parameters.filter((each) => each.required || each.in === 'query'),
  );
  const full =
    isRead(method) && values.size > input.values.size
      ? [job({ purpose: 'valid', variant: 'with its optional parameters', input: 'guessed' }, { values })]
      : [];
  const spoilt = [
    ...invalidParameters(schemas, parameters, input.values),
    ...(body && input.bodyValue !== undefined ? invalidBodies(schemas, body, input.bodyValue) : []),
  ];
  const invalid = spoilt.map((each) =>
    job({ purpose: 'invalid', variant: each.variant, tentative: each.tentative }, each),
  );
  // What should be refused goes first: after a valid DELETE there is nothing left to refuse.
  return isRead(method) ? [valid, ...full, ...invalid, ...anonymous] : [...anonymous, ...invalid, valid];
}

// Spoils valid input, one fault at a time, and only in ways that the document forbids.

interface InvalidRequest {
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

function invalidParameters(schemas: Schemas, all: Parameter[], values: Values): InvalidRequest[] {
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

function invalidBodies(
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

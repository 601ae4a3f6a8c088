import { statSync } from 'node:fs';
import { relative } from 'node:path';
import type { ApiSettings, Definitions, JsonSchema, ListedRequest, Operation } from '../../model/index.js';
import { withFirstSlash } from '../../url/url-glob.js';
import { messageOf } from '../../util/error.js';
import { isObject } from '../../util/json.js';
import type { Field } from '../field.js';
import type { ApiInput, RequestInput } from '../input.js';
import { readOperations } from '../openapi/operations.js';
import { DocumentError, readOpenApi, resolveReferences } from '../openapi/read.js';
import { type Convert, schemaConverter } from '../openapi/schemas.js';
import { didYouMean, shown } from '../problems.js';
import { readDuration } from './limits.js';

const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'];

/** Reads the file that a key names, or the value that it holds, and refuses the key for each fault in it. */
async function readDocument<T>(
  value: string | object,
  field: Field,
  read: (source: string | object) => Promise<T>,
): Promise<T | undefined> {
  if (typeof value === 'string' && /^https?:\/\//i.test(value)) {
    field.refuse('is a URL, but uiv reads only local files', 'Download the document and use its path.');
    return undefined;
  }
  const source = typeof value === 'string' ? field.resolvePath(value) : value;
  if (typeof source === 'string' && !statSync(source, { throwIfNoEntry: false })?.isFile()) {
    field.refuse('is not an existing file', 'Paths are relative to the scenario file.');
    return undefined;
  }
  try {
    return await read(source);
  } catch (error) {
    if (!(error instanceof DocumentError)) throw error;
    const name = typeof source === 'string' ? shown(relative('.', source), 200) : 'the schema';
    for (const fault of error.faults) field.refuse(`cannot be used. ${name}${fault}`);
    return undefined;
  }
}

async function readSchema(
  value: unknown,
  field: Field,
  convert: Convert,
  definitions: Definitions,
): Promise<JsonSchema | undefined> {
  if (typeof value !== 'string' && !isObject(value)) {
    field.refuse('is not a JSON Schema', 'Name its file, or write it here as a mapping.');
    return undefined;
  }
  const document = await readDocument(value, field, resolveReferences);
  if (document === undefined) return undefined;
  const schema = convert(document, 'exact');
  try {
    (await import('../../http/json-schema.js')).createValidator(definitions)(schema, null);
  } catch (error) {
    field.refuse(`is not a valid JSON Schema: ${shown(messageOf(error), 200)}`);
  }
  return schema;
}

function readLine(text: string, field: Field): Pick<ListedRequest, 'method' | 'path'> {
  const [, word = 'GET', path = ''] = /^(?:([a-z]+)\s+)?(.*)$/is.exec(text) ?? [];
  const method = word.toUpperCase();
  if (!METHODS.includes(method))
    field.refuse(
      'does not start with an HTTP method',
      didYouMean(method, METHODS) ?? 'Write it like `GET /api/users`.',
    );
  else if (METHODS.includes(path.toUpperCase()))
    field.refuse('has no path', 'Write it like `GET /api/users`.');
  else if (/^([a-z]+:\/\/|[\w.-]+:\d{2,5}(\/|$))/i.test(path))
    field.refuse('has a URL instead of a path', "Write only what follows the app's URL, such as /api/users.");
  else if (/^[^?]*(\{\w+\}|\/:\w)/.test(path))
    field.refuse('has a parameter in its path', 'Replace it with a value.');
  return { method, path: path.startsWith('/') ? path : `/${path}` };
}

function readRequest(input: RequestInput, schema: JsonSchema | undefined, field: Field): ListedRequest {
  const { json, body, headers = {}, expect = {}, covers = [] } = input;
  if (json !== undefined && body !== undefined)
    field.refuse('has both `json` and `body`', 'Keep only one of them.');
  for (const [name, value] of Object.entries(headers))
    if (/[^\t -~]/.test(value))
      field.at('headers', name).refuse('is not one line of ASCII text', 'Encode it as the API expects.');
  return {
    ...readLine(input.request, field.at('request')),
    headers: {
      ...(json !== undefined && { 'content-type': 'application/json' }),
      ...Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value])),
    },
    body: json === undefined ? body : JSON.stringify(json),
    expect: {
      status: (expect.status ?? []).map((status) => status.toLowerCase()),
      schema,
      withinMs:
        expect.within === undefined ? undefined : readDuration(expect.within, field.at('expect', 'within')),
    },
    as: input.as,
    covers,
  };
}

function withBasePath(operations: Operation[], basePath: string | undefined): Operation[] {
  if (basePath === undefined) return operations;
  return operations.map((operation) => ({
    ...operation,
    basePath: `/${basePath}/`.replace(/\/+/g, '/').slice(0, -1),
  }));
}

export async function readApi(input: ApiInput, field: Field): Promise<ApiSettings> {
  const definitions: Definitions = {};
  const convert = schemaConverter(definitions);
  const requests: ListedRequest[] = [];
  for (const [index, request] of (input.requests ?? []).entries()) {
    const at = field.at('requests', index);
    const given = request.expect?.schema;
    const schema =
      given === undefined
        ? undefined
        : await readSchema(given, at.at('expect', 'schema'), convert, definitions);
    requests.push(readRequest(request, schema, at));
  }
  const document = input.openapi && (await readDocument(input.openapi, field.at('openapi'), readOpenApi));
  if (input.ignore && input.compare !== 'values' && !field.at('compare').refused)
    field.at('ignore').refuse('has no effect, since values are not compared', 'Add `compare: values`.');
  return {
    requests,
    values: input.compare === 'values' ? { ignore: input.ignore ?? [] } : undefined,
    operations: document ? withBasePath(readOperations(document, convert), input.basePath) : undefined,
    definitions,
    writes: input.writes ?? false,
    as: input.as,
    exclude: (input.exclude ?? []).map(withFirstSlash),
  };
}

// The `api` section of a scenario, with its OpenAPI file read into plain data.

/** JSON Schema 2020-12. A `$ref` is the name of one of the definitions. */
export interface JsonSchema {
  $ref?: string;
  type?: string | string[];
  format?: string;
  pattern?: string;
  examples?: unknown[];
  enum?: unknown[];
  required?: string[];
  properties?: Record<string, JsonSchema>;
  items?: JsonSchema;
  prefixItems?: JsonSchema[];
  allOf?: JsonSchema[];
  anyOf?: JsonSchema[];
  oneOf?: JsonSchema[];
  [keyword: string]: unknown;
}

export type Definitions = Record<string, JsonSchema>;

export interface Parameter {
  name: string;
  in: 'path' | 'query' | 'header' | 'cookie';
  required: boolean;
  schema: JsonSchema;
  examples: unknown[];
  /** As OpenAPI 3 names them, or `json`. */
  style: string;
  explode: boolean;
}

export interface RequestBody {
  mediaType: string;
  schema: JsonSchema;
  examples: unknown[];
}

export interface DeclaredResponse {
  /** Of its JSON. */
  schema?: JsonSchema;
  /** Where it declares several JSON types, each one's own. `schema` then allows any of them. */
  byType?: Record<string, JsonSchema>;
  /** It declares nothing but JSON. */
  jsonOnly: boolean;
}

export interface Operation {
  method: string;
  /** Such as `/users/{id}`. */
  path: string;
  /** The path of its server's URL, without a last slash. The host is never used. */
  basePath: string;
  parameters: Parameter[];
  body?: RequestBody;
  /** By `200`, `4xx` or `default`. Absent for a route that was found in code. */
  responses?: Record<string, DeclaredResponse>;
  secured: boolean;
}

export interface RequestExpectation {
  /** Any of these, each like `200` or `4xx`. */
  status: string[];
  schema?: JsonSchema;
  withinMs?: number;
}

export interface ListedRequest {
  method: string;
  path: string;
  headers: Record<string, string>;
  body?: string;
  as?: string;
  expect: RequestExpectation;
  covers: string[];
}

export interface ApiSettings {
  requests: ListedRequest[];
  /** Absent where there is no OpenAPI file. */
  operations?: Operation[];
  definitions: Definitions;
  writes: boolean;
  /** The login for secured operations. */
  as?: string;
  /** Globs over the paths of operations, for which nothing is generated. */
  exclude: string[];
  /** Present where values are compared, with the fields to leave out. */
  values?: { ignore: string[] };
}

export const isRead = (method: string): boolean => method === 'GET' || method === 'HEAD';

/** A content type without its parameters. */
export const mediaTypeOf = (contentType: string): string =>
  contentType.replace(/;.*/s, '').trim().toLowerCase();

export const isJsonType = (mediaType: string): boolean => /[/+]json\s*(;|$)/i.test(mediaType);

/** The one of `200`, `2xx` and `default` that stands for a status, the most exact first. */
export const statusKey = (status: number, keys: string[]): string | undefined =>
  [String(status), `${Math.floor(status / 100)}xx`, 'default'].find((key) => keys.includes(key));

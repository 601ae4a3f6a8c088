// Reads the operations of a valid OpenAPI 2.0 to 3.2 document whose `$ref`s are resolved.
import type { DeclaredResponse, JsonSchema, Operation, Parameter, RequestBody } from '../../model/index.js';
import { isJsonType, mediaTypeOf } from '../../model/index.js';
import { withoutFragment } from '../../url/url.js';
import { groupBy } from '../../util/group-by.js';
import { isObject } from '../../util/json.js';
import { OTHER_METHODS } from './normalise.js';
import type { Convert } from './schemas.js';

interface Media {
  schema?: unknown;
  example?: unknown;
  examples?: Record<string, { value?: unknown } | undefined>;
}
type MediaTypes = Record<string, Media>;
interface RawParameter extends Media {
  name: string;
  in: string;
  required?: boolean;
  content?: MediaTypes;
  style?: string;
  explode?: boolean;
  collectionFormat?: string;
  'x-example'?: unknown;
}
/** What a document, a path and an operation may each say, the innermost winning. */
interface Level {
  servers?: { url: string; variables?: Record<string, { default: string }> }[];
  security?: Record<string, unknown>[];
  consumes?: string[];
  produces?: string[];
  parameters?: RawParameter[];
  requestBody?: { content?: MediaTypes };
  responses?: Record<string, { schema?: unknown; content?: MediaTypes }>;
}
export interface OpenApiDocument extends Level {
  swagger?: string;
  basePath?: string;
  paths?: Record<string, Level & Record<string, Level | undefined>>;
}

const METHODS = ['get', 'head', 'options', 'post', 'put', 'patch', 'delete'];
const SWAGGER_STYLES: Record<string, string> = {
  ssv: 'spaceDelimited',
  pipes: 'pipeDelimited',
  tsv: 'tabDelimited',
};

const examplesOf = ({ example, examples = {} }: Media): unknown[] =>
  [example, ...Object.values(examples).map((each) => each?.value)].filter((value) => value !== undefined);

function basePathOf([server]: Level['servers'] = []): string {
  const url = (server?.url ?? '').replace(
    /\{([^}]*)\}/g,
    (_, name: string) => server?.variables?.[name]?.default ?? '',
  );
  const path = url.replace(
    /^([a-z][a-z\d+.-]*:)?\/\/[^/]*|^[\w-]+(\.[\w.-]+|(?=:\d))(:\d+)?|^\.(?=\/|$)|[?#].*/gi,
    '',
  );
  return `/${path}`.replace(/\/+/g, '/').replace(/\/$/, '');
}

function readParameter(raw: RawParameter, isSwagger: boolean, convert: Convert): Parameter {
  const [media] = Object.values(raw.content ?? {});
  const usualStyle = raw.in === 'query' || raw.in === 'cookie' ? 'form' : 'simple';
  const style = media ? 'json' : (raw.style ?? SWAGGER_STYLES[raw.collectionFormat ?? ''] ?? usualStyle);
  return {
    name: raw.name,
    in: raw.in as Parameter['in'],
    required: raw.required === true || raw.in === 'path',
    schema: convert(isSwagger ? raw : (media ?? raw).schema, 'request'),
    examples: examplesOf(isSwagger ? { example: raw['x-example'] } : (media ?? raw)),
    style,
    explode: isSwagger ? raw.collectionFormat === 'multi' : (raw.explode ?? style === 'form'),
  };
}

/** A 2.0 operation's body, as 3.0 would write it. */
function swaggerContent(parameters: RawParameter[], consumes: string[] = []): MediaTypes {
  const body = parameters.find((each) => each.in === 'body');
  if (body)
    return Object.fromEntries(
      (consumes.length > 0 ? consumes : ['*/*']).map((type) => [type, { schema: body.schema }]),
    );
  const fields = parameters.filter((each) => each.in === 'formData');
  if (fields.length === 0) return {};
  const schema = {
    type: 'object',
    required: fields.filter(({ required }) => required).map(({ name }) => name),
    properties: Object.fromEntries(fields.map((field) => [field.name, field])),
  };
  return {
    [consumes.find((type) => type.includes('form')) ?? 'application/x-www-form-urlencoded']: { schema },
  };
}

function readBody(content: MediaTypes, convert: Convert): RequestBody | undefined {
  const types = Object.keys(content);
  const type = types.find(isJsonType) ?? types.find((each) => /form|\*\/\*/.test(each)) ?? types[0];
  const media = type && content[type];
  if (!media) return undefined;
  const mediaType = /^\*\/\*|\*\+json/.test(type) ? 'application/json' : type;
  return { mediaType, schema: convert(media.schema, 'request'), examples: examplesOf(media) };
}

function readResponses(
  { responses = {}, produces }: Level,
  convert: Convert,
): Record<string, DeclaredResponse> {
  const entries = Object.entries(responses).filter(([status]) => !status.startsWith('x-'));
  return Object.fromEntries(
    entries.map(([status, { schema, content }]) => {
      const isData = isObject(schema) && !['string', 'file'].includes(schema['type'] as string);
      const usual = [isData ? 'application/json' : '*/*'];
      const types = content ? Object.keys(content) : produces?.length ? produces : usual;
      const json = types.some(isJsonType) ? types.filter(isJsonType) : types.filter((each) => each === '*/*');
      const schemaOf = (type: string): JsonSchema | undefined => {
        const declared = content ? content[type]?.schema : schema;
        // Generators write a string of bytes for any download, JSON too.
        const isFile = isObject(declared) && (declared['type'] === 'file' || declared['format'] === 'binary');
        return declared && !isFile ? convert(declared, 'response') : undefined;
      };
      const anyOf = (some: string[]): JsonSchema | undefined => {
        const schemas = (content ? some : some.slice(0, 1)).map(schemaOf);
        return schemas.length > 1 && schemas.some(Boolean)
          ? { anyOf: schemas.map((each) => each ?? {}) }
          : schemas[0];
      };
      // Types that differ in a parameter alone, such as a version, are alternatives.
      const byType = [...groupBy(json, mediaTypeOf)].map(([type, same]) => [type, anyOf(same) ?? {}]);
      const response = anyOf(json);
      return [
        status.toLowerCase(),
        {
          schema: response,
          byType: byType.length > 1 ? Object.fromEntries(byType) : undefined,
          jsonOnly: response !== undefined && types.every(isJsonType),
        },
      ];
    }),
  );
}

const operationsIn = (item: Record<string, Level | undefined>): [string, Level | undefined][] => [
  ...METHODS.map((method): [string, Level | undefined] => [method, item[method]]),
  ...Object.entries((item[OTHER_METHODS] ?? {}) as Record<string, Level>),
];

export function readOperations(document: OpenApiDocument, convert: Convert): Operation[] {
  const isSwagger = document.swagger !== undefined;
  const paths = Object.entries(document.paths ?? {}).filter(([path]) => path.startsWith('/'));
  return paths.flatMap(([path, item]) =>
    operationsIn(item).flatMap(([method, own]): Operation[] => {
      if (!own) return [];
      const { security = [], consumes, produces } = { ...document, ...own };
      const all = [...(item.parameters ?? []), ...(own.parameters ?? [])];
      const parameters = [...new Map(all.map((each) => [`${each.in} ${each.name}`, each])).values()];
      const content = isSwagger ? swaggerContent(parameters, consumes) : own.requestBody?.content;
      const servers = [own, item, document].find((level) => level.servers?.length)?.servers;
      return [
        {
          method: method.toUpperCase(),
          // Documents tell two operations on one path apart by a fragment.
          path: withoutFragment(path),
          basePath: basePathOf(isSwagger ? [{ url: document.basePath ?? '' }] : servers),
          parameters: parameters
            .filter((each) => each.in !== 'body' && each.in !== 'formData')
            .map((each) => readParameter(each, isSwagger, convert)),
          body: readBody(content ?? {}, convert),
          responses: readResponses({ responses: own.responses, produces }, convert),
          // An empty requirement among them makes login optional.
          secured: security.length > 0 && security.every((each) => Object.keys(each).length > 0),
        },
      ];
    }),
  );
}

// Rewrites what the validator would refuse and uiv can do without: empty annotations, and what is new in OpenAPI 3.2.
import { isObject } from '../../util/json.js';

type Node = Record<string, unknown>;

/** Where a path keeps the operations whose methods 3.1 lacks, by method. */
export const OTHER_METHODS = 'x-uiv-other-methods';

/** YAML reads a key with nothing after it as null. */
const MAY_BE_EMPTY =
  /^(summary|title|operationId|tags|parameters|externalDocs|deprecated|termsOfService|contact|license|servers|security|components|examples|headers)$/;
/** Under these keys stand names that the author chose. */
const NAMED =
  /^(properties|patternProperties|schemas|definitions|\$defs|paths|responses|content|headers|examples|parameters|requestBodies|pathItems|webhooks|securitySchemes)$/;
/** Under these stands data. */
const DATA = /^(example|value|dataValue|default|enum|const|x-.*)$/;

/** They describe streams, logins and the document's own address, none of which uiv uses. */
const NEW_IN_3_2 =
  /^(\$self|itemSchema|itemEncoding|prefixEncoding|serializedValue|deviceAuthorization|oauth2MetadataUrl)$/;

/** `key` is the nearest key above that the specification gives. */
function from32(node: Node, key: string): void {
  const drop = (...names: string[]): void => names.forEach((name) => delete node[name]);
  if ('dataValue' in node) node['value'] = node['dataValue'];
  drop('dataValue', ...Object.keys(node).filter((name) => NEW_IN_3_2.test(name)));
  if (/^(paths|pathItems|webhooks)$/.test(key)) {
    const others = {
      ...(isObject(node['query']) && { QUERY: node['query'] }),
      ...(node['additionalOperations'] as Node),
    };
    drop('query', 'additionalOperations');
    node[OTHER_METHODS] = others;
  }
  if (key === 'tags') drop('summary', 'parent', 'kind');
  if (key === 'servers') drop('name');
  if (key === 'content') drop('description');
  if (key === 'components') drop('mediaTypes');
  if (key === 'securitySchemes') drop('deprecated');
  if (key === 'responses') Object.assign(node, { description: node['description'] ?? '' });
  if (key === 'responses') drop('summary');
  if (key === 'parameters' && node['style'] === 'cookie') node['style'] = 'form';
  if (key === 'parameters' && node['in'] !== 'query') drop('allowReserved');
  if (key !== 'parameters' || node['in'] !== 'querystring') return;
  // A whole query as a form is what 3.1 calls an exploded object.
  const [media] = Object.values(node['content'] ?? {}) as (Node | undefined)[];
  drop('content');
  Object.assign(node, { in: 'query', style: 'form', explode: true, schema: media?.['schema'] ?? {} });
}

/** Changes a document whose `$ref`s are resolved, in place. False where there was nothing to change. */
export function normalise(document: Node): boolean {
  const is32 = /^3\.2\b/.test(String(document['openapi']));
  let isChanged = is32;
  if (is32) document['openapi'] = '3.1.0';
  const seen = new Set<unknown>();
  // A stack, since a large document's references are deeper than the call stack.
  const waiting: [node: unknown, key: string][] = [[document, '']];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const [node, key] = next;
    if (!isObject(node) || seen.has(node)) continue;
    seen.add(node);
    if (is32 && !('$ref' in node)) from32(node, key);
    for (const [inner, value] of Object.entries(node)) {
      if (value === null && (inner === 'description' || MAY_BE_EMPTY.test(inner))) {
        isChanged = true;
        // A response must have a description, and the document a title.
        if (/^(description|title)$/.test(inner)) node[inner] = '';
        else delete node[inner];
      } else if (DATA.test(inner)) continue;
      else if (Array.isArray(value)) for (const item of value) waiting.push([item, inner]);
      else if (!NAMED.test(inner)) waiting.push([value, inner]);
      else for (const item of Object.values(value ?? {})) waiting.push([item, inner]);
    }
  }
  return isChanged;
}

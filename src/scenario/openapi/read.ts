// Parses OpenAPI documents and JSON Schemas. Nothing here reaches the network.
import type { ParserOptions } from '@readme/openapi-parser';
import { oneLine } from '../../text/text.js';
import { messageOf } from '../../util/error.js';
import { isObject } from '../../util/json.js';
import { loadPrecompiled } from '../../util/package-file.js';
import { shown } from '../problems.js';
import { positionAt, readSourceFile } from '../source-file.js';
import { childOf, type TreeNode } from '../tree.js';
import { parseTree } from '../yaml-tree.js';
import { normalise } from './normalise.js';
import type { OpenApiDocument } from './operations.js';

/** What is wrong with a document, each fault as `place: what`. */
export class DocumentError extends Error {
  constructor(readonly faults: string[]) {
    super(faults.join('\n'));
  }
}

const MAX_ERRORS = 5;
/** Spec violations that do not prevent sending requests. */
const TOLERATED = {
  'array-without-items': 'warning',
  'duplicate-non-request-body-parameters': 'warning',
  'duplicate-operation-id': 'warning',
  'invalid-security-scheme-properties': 'warning',
  'non-optional-path-parameters': 'warning',
  'path-parameters-not-in-parameters': 'warning',
  'path-parameters-not-in-path': 'warning',
} as const;
const OPTIONS = {
  // The parser hands this on to its resolver, which then declines every URL.
  resolve: { http: { canRead: false } },
  timeoutMs: 30_000,
  validate: {
    errors: { codeFrames: false },
    rules: { openapi: TOLERATED, swagger: { ...TOLERATED, 'unknown-required-schema-property': 'warning' } },
  },
} as ParserOptions;

const keysOf = (pointer: string): string[] =>
  pointer
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));

/** Where a fault is written: at the pointer that its message starts with, or at the `$ref` that it quotes. */
async function lineOf(path: string, message: string): Promise<string> {
  try {
    const file = await readSourceFile(path, '.');
    const quoted =
      /(#\/[^"\s]+|https?:\/\/[^"\s]+)"/.exec(message)?.[1] ?? /([^\\/\s:']+)'$/.exec(message)?.[1];
    let offset = quoted ? file.text.indexOf(quoted) : -1;
    if (message.startsWith('/')) {
      let node: TreeNode | undefined = parseTree(file, []);
      for (const key of keysOf(message.split(' ')[0] ?? '')) {
        const origin = node?.kind === 'map' ? node.entries.get(key)?.keyOrigin : childOf(node, key)?.origin;
        offset = Number(origin ?? offset);
        node = childOf(node, key);
      }
    }
    if (offset < 0) return /\((\d+:\d+)\)/.exec(message)?.[0].replace('(', ':').replace(')', '') ?? '';
    const { line, column } = positionAt(file, offset);
    return `:${line}:${column}`;
  } catch {
    return ''; // The file is too large for the scenario's reader. The message still has the pointer.
  }
}

function explain(message: string): string {
  const url = /Unable to resolve \$ref pointer "(https?:[^"]*)"/.exec(message)?.[1];
  if (url)
    return `the $ref ${url} is remote, and uiv does not fetch remote files. Save that file next to this one`;
  if (message.includes('not a valid API definition')) return 'it has no `openapi` or `swagger` key';
  return oneLine(message.split('\n\n')[0] ?? '')
    .replace(/^\/\S*/, (pointer) => keysOf(pointer).join('.') || 'the document')
    .replace(/^Error parsing \S+ /, '')
    .replace(/\.$/, '');
}

async function documentError(source: string | object, messages: string[]): Promise<DocumentError> {
  const faults = [...new Set(messages)].slice(0, MAX_ERRORS).map(async (message) => {
    const line = typeof source === 'string' ? await lineOf(source, message) : '';
    return `${line}: ${shown(explain(message), 300)}`;
  });
  return new DocumentError(await Promise.all(faults));
}

/** Takes a file's path, or a value, whose `$ref`s then cannot name files. Throws a DocumentError. */
export async function resolveReferences(source: string | object): Promise<unknown> {
  const { dereference } = await import('@readme/openapi-parser');
  return dereference(structuredClone(source) as string, OPTIONS).catch(async (error: unknown) => {
    throw await documentError(source, [messageOf(error)]);
  });
}

/** By the official schema, as the build compiled it. The parser would compile it anew, which takes half a second. */
function matchesOfficialSchema(document: Record<string, unknown>): boolean {
  const version = /^(2\.0|3\.[01])\b/.exec(String(document['openapi'] ?? document['swagger']))?.[0];
  return version !== undefined && loadPrecompiled<(data: unknown) => boolean>(`openapi-${version}`)(document);
}

async function faultsOf(source: string | object): Promise<string[]> {
  const { validate } = await import('@readme/openapi-parser');
  return validate(structuredClone(source) as string, OPTIONS).then(
    (result) => (result.valid ? [] : result.errors.map(({ message }) => message)),
    (error: unknown) => [messageOf(error)],
  );
}

async function validationFaults(source: string | object): Promise<string[]> {
  const { dereference } = await import('@readme/openapi-parser');
  const options: ParserOptions = { ...OPTIONS, dereference: { circular: 'ignore' } };
  const document: unknown = await dereference(structuredClone(source) as string, options).catch(
    () => undefined,
  );
  if (!isObject(document)) return faultsOf(source);
  const isChanged = normalise(document);
  return matchesOfficialSchema(document) ? [] : faultsOf(isChanged ? document : source);
}

export async function readOpenApi(source: string | object): Promise<OpenApiDocument> {
  const faults = await validationFaults(source);
  if (faults.length > 0) throw await documentError(source, faults);
  const document = await resolveReferences(source);
  if (isObject(document)) normalise(document);
  return document as OpenApiDocument;
}

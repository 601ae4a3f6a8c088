// What an API call sends, as names and values that are safe to store and steady enough to compare.
import type { RequestStart } from '../browser/port.js';
import type { RequestRecord } from '../model/index.js';

const MAX_ENTRIES = 100;
export const CACHE_BUSTER = /^(_+|_?t|ts|timestamp|cb|cachebust(er)?|nocache|rand(om)?|\d+)$/i;
/** Secrets, and what a server or a clock makes up: only their type is kept. */
const UNSTEADY_NAME =
  /pass|pwd|token|secret|key|auth|session|csrf|card|cv[cv]|nonce|sig|hash|code|time|date|at$|id$/i;
const UNSTEADY_VALUE = /\d{5}|\d\.\d{3}|\d:\d\d|[\da-f]{8}-|(?=\w{0,39}\d)\w{8}|.{41}/is;

function shown(name: string, value: unknown): string {
  if (value === null) return 'null';
  const text = JSON.stringify(value);
  return UNSTEADY_NAME.test(name) || UNSTEADY_VALUE.test(text) ? `a ${typeof value}` : text;
}

/** The plain values in a parsed body, each with its dotted path. */
export function* leavesOf(value: unknown, path = ''): Generator<[path: string, value: unknown]> {
  if (typeof value !== 'object' || value === null) yield [path, value];
  else for (const [key, item] of Object.entries(value)) yield* leavesOf(item, path ? `${path}.${key}` : key);
}

export function parseBody(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    const parts = [
      ...body.matchAll(/^Content-Disposition: form-data; name="([^"]*)".*\r\n(?:.+\r\n)*\r\n(.*)/gim),
    ];
    if (parts.length > 0) return Object.fromEntries(parts.map(([, name, value]) => [name, value]));
    return /^[^=&\s]+=/.test(body) ? Object.fromEntries(new URLSearchParams(body)) : body;
  }
}

function operationOf({ operationName, query }: Record<string, unknown>): string | undefined {
  if (typeof operationName === 'string' && operationName !== '') return operationName;
  const document =
    typeof query === 'string'
      ? /^\s*(?:(?:query|mutation|subscription)\s*(?!\s)(?:(\w+)\b|(?!\w))[^{]*)?\{\s*(\w+)/.exec(query)
      : null;
  return document ? (document[1] ?? document[2]) : undefined;
}

export function describeCall({ url, body }: RequestStart): Pick<RequestRecord, 'payload' | 'operation'> {
  const query = Object.fromEntries(
    [...new URL(url).searchParams].filter(([name]) => !CACHE_BUSTER.test(name)),
  );
  const sent = body ? parseBody(body) : {};
  const fields = { ...query, ...(typeof sent === 'object' ? sent : { body: sent }) };
  const operation = operationOf(fields);
  const entries = new Map<string, string>();
  // A GraphQL document is worded by the client library; its variables are the payload.
  const payload = operation ? { variables: (fields as { variables?: unknown }).variables ?? {} } : fields;
  for (const [path, value] of leavesOf(payload)) {
    if (entries.size >= MAX_ENTRIES) break;
    entries.set(path || 'body', shown(path, value));
  }
  return { operation, payload: entries.size > 0 ? Object.fromEntries(entries) : undefined };
}

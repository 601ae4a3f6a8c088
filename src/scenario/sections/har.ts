// Reads the calls of a HAR 1.2 file, as uiv, Playwright and the browsers' own tools write it.
import { dirname, join } from 'node:path';
import type { RecordedCall } from '../../model/index.js';
import { isObject } from '../../util/json.js';
import { readDataFile, readJsonFile } from '../data-file.js';
import type { Field } from '../field.js';

const SAVE_FIX = "Save one with `uiv run --save-har FILE`, or with Playwright's `recordHar`.";

/** The app's own markup and code are what is being compared, even where a script fetches them. */
const PART_OF_THE_APP =
  /html|javascript|ecmascript|css|wasm|x-component|^(image|font|audio|video)\/|event-stream/i;
/** The body is stored decoded, and each app is allowed to read it, whatever its origin. */
const STALE_HEADER =
  /^(:|content-(length|encoding)$|transfer-encoding$|connection$|keep-alive$|access-control-allow-)/;

interface Content {
  text?: string;
  mimeType?: string;
  encoding?: string;
  size?: number;
  /** Playwright's `content: 'attach'` puts each body in a file beside the HAR. */
  _file?: string;
}

interface Entry {
  pageref?: string;
  _user?: string;
  request: { method: string; url: string; postData?: Content };
  response: { status: number; headers?: { name: string; value: string }[]; content?: Content };
}

function isEntry(entry: unknown): entry is Entry {
  const { request, response } = isObject(entry) ? entry : {};
  return (
    isObject(request) &&
    typeof request['method'] === 'string' &&
    typeof request['url'] === 'string' &&
    isObject(response) &&
    Number.isInteger(response['status']) &&
    [response['headers'] ?? []].every((headers) => Array.isArray(headers) && headers.every(isObject))
  );
}

/** A call that failed has the status 0 or -1. A preflight is answered without the file. */
const isCall = ({ request, response: { status, content } }: Entry): boolean =>
  /^https?:/.test(request.url) &&
  URL.canParse(request.url) &&
  request.method !== 'OPTIONS' &&
  status >= 200 &&
  status < 600 &&
  !PART_OF_THE_APP.test(content?.mimeType ?? '') &&
  // Each Storybook must read its own list of stories.
  !(request.url.endsWith('/index.json') && String(content?.text).includes('"importPath"'));

function callOf(entry: Entry, bytesOf: (content?: Content) => Buffer | undefined): RecordedCall[] {
  const { request, response, pageref: visit, _user: user } = entry;
  const { content = {} } = response;
  const body = bytesOf(content);
  // A reply that came from the cache has the status 304, and the cached body if any.
  if (!body?.length && (response.status === 304 || (content.size ?? 0) > 0)) return [];
  const headers = (response.headers ?? [])
    .map(({ name, value }) => [String(name).toLowerCase(), String(value).split('\n')[0] ?? ''] as const)
    .filter(([name]) => !STALE_HEADER.test(name));
  return [
    {
      method: request.method.toUpperCase(),
      url: request.url,
      sent: bytesOf(request.postData)?.toString() || undefined,
      visit,
      user,
      status: response.status === 304 ? 200 : response.status,
      headers: {
        ...(content.mimeType && { 'content-type': String(content.mimeType) }),
        ...Object.fromEntries(headers),
        // A repeated call must come back to uiv for its next reply.
        'cache-control': 'no-store',
      },
      body: body?.toString('base64') ?? '',
      encoding: 'base64',
    },
  ];
}

export function readHar(name: string, field: Field): RecordedCall[] {
  if (/\.zip$/i.test(name)) {
    field.refuse('is a zip archive', 'Unpack it, and name the .har file in it.');
    return [];
  }
  const file = readJsonFile(name, field, SAVE_FIX);
  if (file === undefined) return [];
  const entries = isObject(file) && isObject(file['log']) ? file['log']['entries'] : undefined;
  if (!Array.isArray(entries)) {
    field.refuse('is not a HAR file: it has no `log.entries`', SAVE_FIX);
    return [];
  }
  const broken = entries.findIndex((entry) => !isEntry(entry));
  if (broken >= 0) {
    field.refuse(`is not a HAR file: its entry ${broken + 1} lacks a method, a URL or a status`, SAVE_FIX);
    return [];
  }
  function bytesOf(content?: Content): Buffer | undefined {
    const { text, encoding, _file: attached } = content ?? {};
    if (typeof text === 'string' && text !== '')
      return Buffer.from(text, encoding === 'base64' ? 'base64' : 'utf8');
    const isBeside = typeof attached === 'string' && /^[\w.-]+$/.test(attached);
    return isBeside ? readDataFile(join(dirname(name), attached), field, attached) : undefined;
  }
  const calls = (entries as Entry[]).filter(isCall).flatMap((entry) => callOf(entry, bytesOf));
  if (calls.length === 0)
    field.refuse('holds no API call with its reply', `${SAVE_FIX} It must include the content.`);
  return calls;
}

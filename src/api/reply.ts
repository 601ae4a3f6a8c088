// Keeps of a response what judging needs. A successful body is never stored, only its shape.
import { brotliDecompressSync, unzipSync } from 'node:zlib';
import type { Validate } from '../http/json-schema.js';
import type { HttpResponse } from '../http/request.js';
import {
  type DeclaredResponse,
  isJsonType,
  mediaTypeOf,
  type Reply,
  type Sight,
  statusKey,
} from '../model/index.js';
import { oneLine, truncate } from '../text/text.js';
import { messageOf } from '../util/error.js';
import { shapeOf } from '../util/json-shape.js';
import { parseJson } from '../util/json.js';
import type { RequestJob } from './job.js';

export const MAX_BODY_BYTES = 20 * 1024 * 1024;
export const MAX_SIGHT_LENGTH = 1000;

export function textOf({ body, headers }: HttpResponse): string {
  const unpack = { gzip: unzipSync, deflate: unzipSync, br: brotliDecompressSync }[
    headers['content-encoding'] ?? ''
  ];
  try {
    return new TextDecoder().decode(unpack ? unpack(body, { maxOutputLength: MAX_BODY_BYTES }) : body);
  } catch {
    return '';
  }
}

/** Those that error pages use to quote a stack. */
const ENTITIES: Record<string, string> = {
  nbsp: ' ',
  amp: '&',
  lt: '<',
  gt: '>',
  quot: '"',
  '#39': "'",
  '#x27': "'",
};

const wordsOf = (html: string): string =>
  oneLine(
    html
      .slice(0, 200_000)
      .replace(/<(script|style|head|nav)\b[^]*?<\/\1>|<[^<>]*>/gi, ' ')
      .replace(/&(nbsp|amp|lt|gt|quot|#39|#x27);/g, (all, name: string) => ENTITIES[name] ?? all),
  );

export const sightOf = (body: string): Sight => ({
  hasPasswordField: /<input\b[^<>]*type=["']?password/i.test(body),
  text: truncate(wordsOf(body), MAX_SIGHT_LENGTH),
});

function readBody(
  text: string,
  mediaType: string,
  declared: DeclaredResponse | undefined,
  validate: Validate,
): Partial<Reply> {
  if (!isJsonType(mediaType)) {
    const found = text === '' ? 'empty' : mediaType || 'of no stated type';
    return declared?.jsonOnly ? { violations: [`the body is ${found}, not JSON`] } : {};
  }
  const json = parseJson(text);
  if (json === undefined && text === '')
    return declared?.jsonOnly ? { violations: ['the body is empty'] } : {};
  if (json === undefined) return { violations: ['the body is labelled JSON, but does not parse'] };
  const schema = declared?.byType?.[mediaType] ?? declared?.schema;
  try {
    return { shape: shapeOf(json), violations: schema && validate(schema, json) };
  } catch (error) {
    return { shape: shapeOf(json), unread: `Its schema cannot be used: ${messageOf(error)}` };
  }
}

export function replyOf(
  response: HttpResponse,
  durationMs: number,
  { request, responses = {} }: RequestJob,
  validate: Validate,
): Reply {
  const { status, headers } = response;
  const text = textOf(response);
  const mediaType = mediaTypeOf(headers['content-type'] ?? '');
  const refresh = /url=['"]?([^'"]*)/i.exec(String(headers['refresh']))?.[1];
  const isRedirect = status >= 300 && status < 400;
  const reply: Reply = {
    status,
    durationMs,
    mediaType,
    location: (isRedirect ? headers.location : undefined) ?? refresh,
    excerpt:
      status >= 400 ? (mediaType.includes('html') ? wordsOf(text) : oneLine(text.slice(0, 5000))) : undefined,
  };
  if (request.method === 'HEAD' || status === 204 || status === 205 || isRedirect) return reply;
  const declared = responses[statusKey(status, Object.keys(responses)) ?? ''];
  if (!response.truncated) return { ...reply, ...readBody(text, mediaType, declared, validate) };
  return declared?.schema ? { ...reply, unread: 'Its body is a stream, or larger than 20 MB.' } : reply;
}

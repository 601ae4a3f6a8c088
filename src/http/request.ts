import { lookup as dnsLookup } from 'node:dns';
import { request as httpRequest, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { connect, type LookupFunction } from 'node:net';
import { formatDuration, oneLine } from '../text/text.js';
import { messageOf } from '../util/error.js';

export interface RequestOptions {
  /** For the whole exchange, the body included. */
  timeoutMs: number;
  /** When it aborts, the request rejects with its reason. */
  signal?: AbortSignal;
  /** Accepts a certificate that cannot be verified. */
  insecure?: boolean;
  method?: string;
  headers?: Record<string, string>;
  body?: string | Buffer;
  /** Reads the body up to this size. Left out, the body is not downloaded. */
  maxBodyBytes?: number;
}

export interface HttpResponse {
  status: number;
  headers: IncomingHttpHeaders;
  /** As sent: no compression is asked for, and none is undone. Empty without `maxBodyBytes`. */
  body: Buffer;
  /** The body went on past `maxBodyBytes`, or is a stream that never ends and so is not read. */
  truncated: boolean;
}

export type RequestFailure = 'refused' | 'unknown-host' | 'certificate' | 'not-tls' | 'timeout' | 'broken';

/** No complete answer came. The message is a clause, such as "the connection was refused". */
export class RequestError extends Error {
  constructor(
    readonly failure: RequestFailure,
    message: string,
  ) {
    super(message);
  }
}

// Browsers resolve these names themselves, to both families and IPv6 first. The system may know neither.
const lookup: LookupFunction = (hostname, options, done) => {
  if (!/(^|\.)localhost\.?$/i.test(hostname)) return dnsLookup(hostname, options, done);
  setImmediate(done, null, [
    { address: '::1', family: 6 },
    { address: '127.0.0.1', family: 4 },
  ]);
};
// Node's 250 ms for each family is too short on a busy machine.
export const EITHER_FAMILY = { lookup, autoSelectFamily: true, autoSelectFamilyAttemptTimeout: 1000 };

export function classify(error: unknown): RequestError {
  const causes = (error instanceof AggregateError ? error.errors : [error]) as NodeJS.ErrnoException[];
  const has = (code: RegExp): boolean => causes.some((cause) => code.test(cause.code ?? ''));
  const detail = oneLine(messageOf(causes.at(-1)));
  if (has(/^ETIMEDOUT$/)) return new RequestError('timeout', 'the connection timed out');
  if (has(/^ECONNREFUSED$/)) return new RequestError('refused', 'the connection was refused');
  if (has(/^(ENOTFOUND|EAI_)/)) return new RequestError('unknown-host', 'the host name is not known');
  if (has(/CERT|UNABLE_TO_VERIFY|INVALID_CA|INVALID_PURPOSE/)) {
    return new RequestError('certificate', `its certificate is not trusted (${detail.split(';')[0]})`);
  }
  if (/wrong version number|packet length too long/.test(detail)) {
    return new RequestError('not-tls', 'the server does not speak HTTPS');
  }
  return new RequestError('broken', `the connection failed (${detail})`);
}

const STREAM = /^(text\/event-stream|multipart\/x-mixed-replace)/i;

async function readBody(response: IncomingMessage, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > maxBytes) break;
  }
  return Buffer.concat(chunks);
}

/** One HTTP or HTTPS exchange. It follows no redirect, and any status is an answer. */
export async function request(url: string | URL, options: RequestOptions): Promise<HttpResponse> {
  const { signal, timeoutMs, maxBodyBytes } = options;
  signal?.throwIfAborted();
  const send = new URL(url).protocol === 'https:' ? httpsRequest : httpRequest;
  const length = options.body === undefined ? {} : { 'content-length': Buffer.byteLength(options.body) };
  const outgoing = send(url, {
    ...EITHER_FAMILY,
    agent: false,
    method: options.method,
    headers: { accept: '*/*', 'user-agent': 'uiv', ...length, ...options.headers },
    rejectUnauthorized: !options.insecure,
    maxHeaderSize: 256 * 1024,
  });
  let timedOut = false;
  const cancel = (): void => void outgoing.destroy(new Error('cancelled'));
  const timer = setTimeout(() => {
    timedOut = true;
    cancel();
  }, timeoutMs);
  signal?.addEventListener('abort', cancel);
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      outgoing.on('response', resolve).on('upgrade', resolve).on('error', reject).end(options.body);
    });
    const isEndless = response.statusCode === 101 || STREAM.test(response.headers['content-type'] ?? '');
    const body =
      maxBodyBytes === undefined || isEndless ? Buffer.alloc(0) : await readBody(response, maxBodyBytes);
    // A body that ends with its connection looks complete when it is cancelled.
    if (timedOut || signal?.aborted) throw new Error('cancelled');
    return {
      status: response.statusCode ?? 0,
      headers: response.headers,
      body: body.subarray(0, maxBodyBytes),
      truncated: isEndless || body.length > (maxBodyBytes ?? 0),
    };
  } catch (error) {
    signal?.throwIfAborted();
    throw timedOut
      ? new RequestError('timeout', `no answer came within ${formatDuration(timeoutMs)}`)
      : classify(error);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', cancel);
    outgoing.destroy();
  }
}

/** Opens a connection and closes it again, sending nothing. */
export function tryConnect(host: string, port: number, timeoutMs: number): Promise<'open' | RequestFailure> {
  return new Promise((resolve) => {
    const socket = connect({
      ...EITHER_FAMILY,
      host: host.replace(/^\[|\]$/g, ''),
      port,
      timeout: timeoutMs,
    });
    const finish = (outcome: 'open' | RequestFailure): void => {
      socket.destroy();
      resolve(outcome);
    };
    socket.on('connect', () => finish('open'));
    socket.on('timeout', () => finish('timeout'));
    socket.on('error', (error) => finish(classify(error).failure));
  });
}

export const portOf = (url: URL): number => Number(url.port || (url.protocol === 'https:' ? 443 : 80));

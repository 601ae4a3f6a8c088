// One request on its way from the browser to its server, and the answer on its way back.
import {
  type Agent,
  type IncomingHttpHeaders,
  type IncomingMessage,
  request as httpRequest,
  type ServerResponse,
} from 'node:http';
import { request as httpsRequest } from 'node:https';
import { pipeline, Transform } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { classify, EITHER_FAMILY } from '../../http/request.js';
import type { ResourceType } from '../../model/index.js';
import { logAndReturn } from '../../util/debug.js';
import type { RequestListener, RequestStart, TabOptions } from '../port.js';
import { allowingHeaders, bytesOf, isPreflight, requestType } from '../request-type.js';
import { admitPreload, injectPreload } from './inject.js';

const MAX_BODY_SIZE = 5_000_000;
const HOP_HEADERS = [
  'connection',
  'keep-alive',
  'proxy-connection',
  'transfer-encoding',
  'alt-svc',
  'strict-transport-security',
];
const DECODERS: Record<string, () => Transform> = {
  gzip: createUnzip,
  deflate: createUnzip,
  br: createBrotliDecompress,
};

export interface Forwarding extends Pick<TabOptions, 'intercept'> {
  agents: Record<'http:' | 'https:', Agent>;
  /** Set on every request. */
  headers: Record<string, string>;
  requested(request: RequestStart): RequestListener;
  /** Sees each answer's headers before the browser does. */
  answered(request: RequestStart, status: number, headers: IncomingHttpHeaders): void;
}

const without = (headers: IncomingHttpHeaders, names: string[]): IncomingHttpHeaders =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !names.includes(name)));

/** The browser would ask where to save it. */
export const isDownload = (headers: IncomingHttpHeaders): boolean =>
  /^attachment/i.test(headers['content-disposition'] ?? '') ||
  /^application\/(octet-stream|zip|gzip|pdf|msword|vnd\.(ms-|openxml))|^text\/csv/i.test(
    headers['content-type'] ?? '',
  );

/** Changes the headers to fit, and returns what the body must pass through. */
function rewritersFor(type: ResourceType, url: URL, headers: IncomingHttpHeaders): Transform[] {
  const isPage =
    (type === 'document' || type === 'frame') && /^text\/html/i.test(headers['content-type'] ?? 'text/html');
  const isBitmap = type === 'image' && !/svg|jpeg/.test(headers['content-type'] ?? '');
  const encoding = headers['content-encoding'];
  const decoder = DECODERS[encoding ?? ''];
  if (!(isPage || isBitmap || type === 'api') || (encoding && !decoder)) return [];
  delete headers['content-length'];
  delete headers['content-encoding'];
  for (const name of isPage ? ['content-security-policy', 'content-security-policy-report-only'] : [])
    if (headers[name]) headers[name] = admitPreload(String(headers[name]), url.origin);
  return [...(decoder ? [decoder()] : []), ...(isPage ? [injectPreload()] : isBitmap ? [stillImage()] : [])];
}

function relay(
  start: RequestStart,
  answer: IncomingMessage,
  response: ServerResponse,
  listener?: RequestListener,
): void {
  const { statusCode: status = 0 } = answer;
  // What the browser took from its cache would go unseen.
  const headers = {
    ...without(answer.headers, HOP_HEADERS),
    'cache-control': 'no-store',
  } as IncomingHttpHeaders;
  const kept: Buffer[] = [];
  let bytes = 0;
  listener?.responded({
    status,
    contentType: headers['content-type'] ?? '',
    headers: Object.fromEntries(Object.entries(answer.headers).map(([name, value]) => [name, String(value)])),
    body: () => Promise.resolve(bytes < MAX_BODY_SIZE ? Buffer.concat(kept).toString() : undefined),
  });
  if ((start.type === 'document' || start.type === 'frame') && status < 300 && isDownload(headers)) {
    listener?.ended('aborted');
    return void response.writeHead(204).end(() => answer.destroy());
  }
  const hasBody =
    start.method !== 'HEAD' && status !== 204 && status !== 304 && headers['content-length'] !== '0';
  const rewriters = hasBody ? rewritersFor(start.type, new URL(start.url), headers) : [];
  response.writeHead(status, headers).flushHeaders();
  answer.once('error', (error) => listener?.ended('failed', classify(error).message));
  pipeline([answer, ...rewriters, response], (error) => listener?.ended(error ? 'aborted' : 'finished'));
  if (start.type === 'api')
    (rewriters.at(-1) ?? answer).on(
      'data',
      (chunk: Buffer) => (bytes += chunk.length) < MAX_BODY_SIZE && kept.push(chunk),
    );
}

export async function forward(
  url: URL,
  request: IncomingMessage,
  response: ServerResponse,
  forwarding: Forwarding,
): Promise<void> {
  const { method = 'GET' } = request;
  const asked = request.headers as Record<string, string>;
  const body = await buffer(request);
  const type = requestType(url.href, asked);
  const start: RequestStart = {
    method,
    url: url.href,
    type,
    body: body.length > 0 ? body.toString('utf8', 0, MAX_BODY_SIZE) : undefined,
  };
  const listener = isPreflight(method, asked) ? undefined : forwarding.requested(start);
  const decision = forwarding.intercept?.(start) ?? 'continue';
  if (decision === 'block') {
    listener?.ended('blocked');
    return refuse(response);
  }
  if (decision !== 'continue' && 'status' in decision) {
    const [{ status, headers }, bytes] = [decision, bytesOf(decision)];
    response.writeHead(status, { ...allowingHeaders(asked), ...headers }).end(bytes);
    listener?.responded({
      status,
      contentType: headers['content-type'] ?? '',
      body: () => Promise.resolve(bytes.toString()),
    });
    return listener?.ended('finished');
  }

  const headers = {
    ...without(asked, HOP_HEADERS),
    ...forwarding.headers,
    ...(body.length > 0 && { 'content-length': String(body.length) }),
    'accept-encoding': 'gzip, br',
    ...(decision !== 'continue' && decision.addHeaders),
  };
  const send = (): void => {
    const agent = forwarding.agents[url.protocol as 'http:'];
    const outgoing = (url.protocol === 'https:' ? httpsRequest : httpRequest)(url, {
      ...EITHER_FAMILY,
      method,
      headers,
      agent,
      maxHeaderSize: 256 * 1024,
    });
    response.once('close', () => {
      if (!response.headersSent) listener?.ended('aborted');
      outgoing.destroy();
    });
    outgoing.once('response', (answer) => {
      forwarding.answered(start, answer.statusCode ?? 0, answer.headers);
      relay(start, answer, response, listener);
    });
    outgoing.on('error', (error: NodeJS.ErrnoException) => {
      if (response.headersSent || response.destroyed) return;
      // The server closed a kept connection just as it was used again, which a browser too would try once more.
      if (outgoing.reusedSocket && error.code === 'ECONNRESET') return send();
      listener?.ended('failed', classify(error).message);
      refuse(response);
    });
    outgoing.end(body);
  };
  send();
}

/** With no answer at all, the browser would take it for a stale connection, and ask again. */
function refuse(response: ServerResponse): void {
  response.socket?.end('refused\r\n\r\n');
}

const SNIFFED_BYTES = 64;

const mayMove = (start: Buffer): boolean =>
  /^GIF8|^RIFF[^]{4}WEBPVP8X[^]*ANIM|^\x89PNG[^]*acTL/.test(start.toString('latin1', 0, SNIFFED_BYTES));

async function firstFrame(image: Buffer): Promise<Buffer> {
  const { default: sharp } = await import('sharp');
  return sharp(image).png({ compressionLevel: 1 }).toBuffer().catch(logAndReturn('freezing an image', image));
}

/** WebKit has no setting that stops an animated image, so it is given the first frame alone. It goes by content, not by type. */
function stillImage(): Transform {
  let held: Buffer[] | undefined = [];
  let isAnimated = false;
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      if (!held) return done(null, chunk);
      held.push(chunk);
      if (isAnimated) return done();
      const start = Buffer.concat(held);
      isAnimated = mayMove(start);
      if (isAnimated || start.length < SNIFFED_BYTES) return done();
      held = undefined;
      done(null, start);
    },
    flush(done) {
      const image = held && Buffer.concat(held);
      if (image && isAnimated) firstFrame(image).then((still) => done(null, still), done);
      else done(null, image);
    },
  });
}

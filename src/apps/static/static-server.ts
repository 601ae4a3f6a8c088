import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import { extname, join } from 'node:path';
import sirv from 'sirv';
import type { Lifetime } from '../../util/lifetime.js';
import { contentTypeOf, findFile, isFile } from './static-files.js';

export interface StaticSite {
  root: string;
  /** The URL path under which the folder appears. It ends in a slash. */
  basePath: string;
  spa: boolean;
}

function sendText(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(text);
}

function sendNotFound(root: string, response: ServerResponse): void {
  const page = join(root, '404.html');
  if (!isFile(page)) return sendText(response, 404, 'Not found');
  const body = readFileSync(page);
  response.writeHead(404, { 'content-type': contentTypeOf(page) }).end(body);
}

/** A missing script or image must stay a 404, though a route such as /users/a.b has a dot too. */
const asksForPage = (request: IncomingMessage, path: string): boolean =>
  extname(path) === '' || (request.headers.accept ?? '').includes('text/html');

/** sirv misreads any other form of range, and a server is free to ignore one. */
function isPlainRange(range: string): boolean {
  const [, from, to] = /^bytes=(\d{1,15})-(\d{0,15})$/.exec(range) ?? [];
  return from !== undefined && (to === '' || Number(to) > Number(from));
}

function handlerFor({ root, basePath, spa }: StaticSite): RequestListener {
  // In `dev` mode it reads the folder at each request, and not all of it at the start.
  const sendFile = sirv(root, { dev: true, extensions: [] });
  return (request, response) => {
    if (request.method !== 'GET' && request.method !== 'HEAD') {
      return sendText(response.setHeader('allow', 'GET, HEAD'), 405, 'Method not allowed');
    }
    const { pathname, search } = new URL(`http://host${request.url?.replace(/^\/*/, '/')}`);
    // With two slashes in front, a location would name another host.
    const redirect = (to: string): void =>
      void response
        .writeHead(301, { location: to.replace(/^\/+/, '/') + search, 'cache-control': 'no-store' })
        .end();
    if (`${pathname}/` === basePath) return redirect(basePath);
    if (!pathname.startsWith(basePath)) return sendNotFound(root, response);

    const path = decodeURIComponent(pathname.slice(basePath.length - 1));
    const found =
      findFile(root, path) ?? (spa && asksForPage(request, path) ? findFile(root, '/') : undefined);
    if (!found) return sendNotFound(root, response);
    if (found === 'add-slash') return redirect(`${pathname}/`);
    if (found === 'drop-slash') return redirect(pathname.replace(/(?<!\/)\/+$/, ''));

    const type = contentTypeOf(join(root, found.file));
    if (type) response.setHeader('content-type', type);
    if (!isPlainRange(request.headers.range ?? '')) delete request.headers.range;
    request.url = encodeURI(found.file);
    sendFile(request, response, () => sendNotFound(root, response));
  };
}

/** Answers some requests itself, and leaves the others to `files`. */
export type Wrapper = (files: RequestListener) => RequestListener;

export async function serveFolder(
  site: StaticSite,
  host: string,
  port: number,
  lifetime: Lifetime,
  wrap: Wrapper = (files) => files,
): Promise<void> {
  lifetime.signal.throwIfAborted();
  const handle = handlerFor(site);
  const files: RequestListener = (request, response) => {
    try {
      handle(request, response);
    } catch (error) {
      if (response.headersSent) response.destroy();
      else if (error instanceof URIError) sendText(response, 400, 'Bad request');
      else sendText(response, 500, 'The file could not be read');
    }
  };
  const server = createServer(wrap(files));
  lifetime.defer(async () => {
    const closed = new Promise((resolve) => server.close(resolve));
    server.closeAllConnections();
    await closed;
  });
  await once(server.listen(port, host), 'listening');
}

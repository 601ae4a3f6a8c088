// Small real servers for tests.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { extname } from 'node:path';

const TYPES = {
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.xml': 'application/xml',
};

/** A page with no fault of its own. */
export const page = (body = '', { head = '', title = 'Page' } = {}) =>
  `<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>${title}</title>${head}</head><body><main><h1>${title}</h1>${body}</main></body></html>`;

/** A handler that answers with a status and headers, late if asked. */
export const reply =
  (status, body = '', headers = {}, delayMs = 0) =>
  (_request, response) =>
    setTimeout(
      () => response.writeHead(status, { 'content-type': 'text/html; charset=utf-8', ...headers }).end(body),
      delayMs,
    );

export const json = (value, status = 200, delayMs = 0) =>
  reply(status, JSON.stringify(value), { 'content-type': 'application/json' }, delayMs);

export const redirect = (location) => reply(302, '', { location });

/** `files` maps a path to its body, or to a handler `(request, response)`. `*` answers every other path. */
export const handlerFor = (files) => (request, response) => {
  const path = decodeURIComponent(new URL(request.url, 'http://localhost').pathname);
  const file = files[path] ?? files['*'] ?? reply(404, 'Not found');
  if (typeof file === 'function') file(request, response);
  else
    response.writeHead(200, { 'content-type': TYPES[extname(path)] ?? 'text/html; charset=utf-8' }).end(file);
};

export async function serveSite(files, host = '127.0.0.1') {
  const requests = [];
  const handle = handlerFor(files);
  const server = createServer((request, response) => {
    requests.push(`${request.method} ${request.url}`);
    handle(request, response);
  });
  await once(server.listen(0, host), 'listening');
  const { port } = server.address();
  const url = `http://${host.includes(':') ? `[${host}]` : host}:${port}`;
  return { url, port, server, requests, close: () => server.close().closeAllConnections() };
}

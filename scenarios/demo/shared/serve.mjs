import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { readCart } from './cart.mjs';
import { fileReply } from './files.mjs';
import { notFound, refuse } from './replies.mjs';
import { accountOf } from './sessions.mjs';

const HOST = '127.0.0.1';

async function readRequest(incoming) {
  const url = new URL(`http://${incoming.headers.host}${incoming.url}`);
  const cookies = (incoming.headers.cookie ?? '').split(/;\s*/).map((pair) => pair.split('='));
  return {
    method: incoming.method === 'HEAD' ? 'GET' : incoming.method,
    origin: url.origin,
    path: url.pathname,
    id: /\/(\d+)/.exec(url.pathname)?.[1],
    query: url.searchParams,
    cookies: Object.fromEntries(cookies),
    body: await text(incoming),
  };
}

function route({ files, routes }, request) {
  const { method, path } = request;
  if (method === 'GET' && files[path]) return fileReply(path, files[path]);
  const handler = routes[`${method} ${path}`] ?? routes[`${method} ${path.replace(/\/\d+/, '/:id')}`];
  if (handler) return handler(request);
  return path.startsWith('/api/') ? refuse(404, 'No such endpoint') : notFound();
}

function answer(app, request) {
  const reply = route(app, request);
  if (!reply.page) return reply;
  const visitor = { signedIn: Boolean(accountOf(request)), cartCount: readCart(request).count };
  const headers = { 'content-type': 'text/html; charset=utf-8' };
  return { status: reply.status, headers, body: app.render({ ...reply.page, visitor }) };
}

/** Serves an app, `{ name, files, routes, render }`, on loopback at PORT. */
export function serve(app) {
  const server = createServer((incoming, outgoing) => {
    void readRequest(incoming)
      .then((request) => answer(app, request))
      .catch((error) => {
        console.error(error);
        return refuse(500, 'Something went wrong');
      })
      .then(({ status, headers, body }) => outgoing.writeHead(status, headers).end(body));
  });
  server.listen(Number(process.env.PORT ?? 3000), HOST, () => {
    console.log(`Afterglow (${app.name}) is at http://${HOST}:${server.address().port}`);
  });
}

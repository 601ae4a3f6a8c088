// A proxy on loopback for one tab. Classic WebDriver tells nothing of requests, and runs no script before a page's own.
import { once } from 'node:events';
import { createServer, Agent as HttpAgent, type IncomingMessage, type ServerResponse } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import { type AddressInfo, connect, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { text } from 'node:stream/consumers';
import { connect as connectTls, createServer as createTlsServer, TLSSocket } from 'node:tls';
import { EITHER_FAMILY, portOf } from '../../http/request.js';
import { OWN_PATH, type PageEvent, RECORDER } from '../../model/index.js';
import { logAndReturn } from '../../util/debug.js';
import { selfSignedCertificate } from './certificate.js';
import { forward, type Forwarding } from './forward.js';
import { PRELOAD_PATH } from './inject.js';

const TLS_HANDSHAKE = 0x16;

export interface ProxyOptions extends Omit<Forwarding, 'agents'> {
  /** The browser accepts the proxy's certificate for any site, so it is the proxy that judges the site's. */
  insecure: boolean;
  preload(): string;
  /** What a page had to tell as it was left. */
  happened(happening: PageEvent): void;
}

export interface Proxy {
  /** As `host:port`. */
  address: string;
  /** Whether a browser has asked through it yet. */
  wasUsed(): boolean;
  close(): void;
}

function urlOf({ url = '', headers, socket }: IncomingMessage): URL {
  return new URL(
    url.startsWith('/') ? `${socket instanceof TLSSocket ? 'https' : 'http'}://${headers.host}${url}` : url,
  );
}

function tunnelWebSocket(request: IncomingMessage, client: Duplex, head: Buffer, insecure: boolean): void {
  const url = urlOf(request);
  const address = { ...EITHER_FAMILY, host: url.hostname.replace(/^\[|\]$/g, ''), port: portOf(url) };
  const servername = /^[\d.]+$|:/.test(address.host) ? undefined : address.host;
  const server = /^(https|wss):/.test(url.protocol)
    ? connectTls({ ...address, servername, rejectUnauthorized: !insecure })
    : connect(address);
  const headers = request.rawHeaders
    .map((part, index) => (index % 2 === 0 ? `${part}: ` : `${part}\r\n`))
    .join('');
  server.write(`${request.method} ${url.pathname}${url.search} HTTP/1.1\r\n${headers}\r\n`);
  server.write(head);
  server.on('error', () => client.destroy());
  client.on('error', () => undefined).on('close', () => server.destroy());
  client.pipe(server).pipe(client);
}

export async function startProxy(options: ProxyOptions): Promise<Proxy> {
  const agents = {
    'http:': new HttpAgent({ keepAlive: true }),
    'https:': new HttpsAgent({ keepAlive: true, rejectUnauthorized: !options.insecure }),
  };
  const sockets = new Set<Socket>();
  let wasUsed = false;

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = urlOf(request);
    wasUsed ||= !request.url?.startsWith('/');
    const isOwn = url.pathname.startsWith(OWN_PATH) || url.host === address;
    if (!isOwn) return forward(url, request, response, { ...options, agents });
    if (request.method === 'POST')
      for (const happening of JSON.parse(await text(request)) as PageEvent[]) options.happened(happening);
    const isScript = url.pathname === PRELOAD_PATH;
    response.writeHead(200, {
      'content-type': `text/${isScript ? 'javascript' : 'html'}; charset=utf-8`,
      'cache-control': 'no-store',
    });
    response.end(
      isScript
        ? `document.currentScript.remove();if (!window.${RECORDER}) {${options.preload()}\n}`
        : '<!doctype html><link rel="icon" href="data:,">',
    );
  }

  const server = createServer(
    { requestTimeout: 0, keepAliveTimeout: 0, maxHeaderSize: 256 * 1024 },
    (request, response) => {
      answer(request, response).catch((error: unknown) =>
        logAndReturn('proxying a request', response)(error).destroy(),
      );
    },
  );
  const secure = createTlsServer(selfSignedCertificate(), (socket) => server.emit('connection', socket));
  server.on('connection', (socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));
  server.on('upgrade', (request, client, head) => tunnelWebSocket(request, client, head, options.insecure));
  server.on('connect', (_request, client) => {
    client.on('error', () => undefined).write('HTTP/1.1 200 OK\r\n\r\n');
    client.once('readable', () => {
      const first = client.read() as Buffer | null;
      if (!first) return;
      client.unshift(first);
      (first[0] === TLS_HANDSHAKE ? secure : server).emit('connection', client);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = `127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    address,
    wasUsed: () => wasUsed,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
      for (const agent of Object.values(agents)) agent.destroy();
    },
  };
}

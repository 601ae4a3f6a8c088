// A page that writes by every channel, and a server that notes each write that arrives.
import { createHash } from 'node:crypto';
import { page, serveSite } from '../support/site.js';

/** By its button's name, what each click does. */
export const CHANNELS = {
  Fetch: "fetch('/write/fetch', { method: 'PUT', body: '{}' })",
  Request: "const xhr = new XMLHttpRequest(); xhr.open('POST', '/write/xhr'); xhr.send('a=1')",
  Form: 'document.forms.plain.submit()',
  Window: 'document.forms.blank.requestSubmit()',
  Beacon: "navigator.sendBeacon('/write/beacon', 'a')",
  Socket: "socket.send('write')",
  Worker: "worker.postMessage('go')",
  Late: "new Worker('/late.js')",
  Shared: "shared.port.postMessage('go')",
  Service: "navigator.serviceWorker.ready.then(({ active }) => active.postMessage('go'))",
  Popup: "open('/write/popup')",
  Frame: "document.querySelector('iframe').contentWindow.fetch('/write/frame', { method: 'POST' })",
  Shelf: "fetch('/rpc', { method: 'POST', body: 'write' })",
  Mutation: "fetch('/rpc', { method: 'POST', body: JSON.stringify({ query: 'mutation { write }' }) })",
  Tidy: "location = '/items/7/delete'",
  Leave: "fetch('/accounts/logout/')",
  Reload: "fetch('/rpc', { method: 'POST', body: 'list' })",
  Query: "fetch('/rpc', { method: 'POST', body: JSON.stringify({ query: 'query { list }' }) })",
};

const workerWrites = (name) => `fetch('/write/${name}', { method: 'POST' }); socket.send('write')`;
const SOCKET = "const socket = new WebSocket('ws://' + location.host + '/socket');";

export async function serveWritingSite() {
  const [writes, reads] = [[], []];
  const site = await serveSite({
    '/': page(`${Object.keys(CHANNELS)
      .map((name) => `<p><button type="button" id="${name}" class="${name}">${name}</button></p>`)
      .join('')}
<input type="search" aria-label="Search" onblur="fetch('/write/blur', { method: 'POST' })">
<form name="plain" method="post" action="/write/form"></form>
<form name="blank" method="post" action="/write/window" target="_blank"></form>
<iframe title="Frame" srcdoc="Frame"></iframe>
<script>${SOCKET}
const [worker, shared] = [new Worker('/worker.js'), new SharedWorker('/shared.js')];
navigator.serviceWorker.register('/service.js');
fetch('/rpc', { method: 'POST', body: 'list' });
${Object.entries(CHANNELS)
  .map(([name, code]) => `document.getElementById('${name}').onclick = () => { ${code} };`)
  .join('\n')}</script>`),
    '/worker.js': `${SOCKET} onmessage = () => { ${workerWrites('worker')}; postMessage('done') }; postMessage('ready');`,
    '/late.js': "fetch('/write/late', { method: 'POST' }).catch(() => {}); postMessage('done')",
    '/shared.js': `${SOCKET} onconnect = ({ ports }) => (ports[0].onmessage = () => { ${workerWrites('shared')} });`,
    '/service.js': "onmessage = () => fetch('/write/service', { method: 'POST' }).catch(() => {});",
    async '/rpc'(request, response) {
      const body = Buffer.concat(await request.toArray()).toString();
      (body.includes('write') ? writes : reads).push(`POST /rpc ${body}`);
      response.end('{}');
    },
    '*'(request, response) {
      if (/write|delete|logout/.test(request.url)) writes.push(`${request.method} ${request.url}`);
      response.writeHead(404).end();
    },
  });
  const sockets = [];
  site.server.on('upgrade', ({ headers }, socket) => {
    const key = `${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
    const accept = createHash('sha1').update(key).digest('base64');
    socket.write(
      `HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
    );
    // 0x81 begins a text message.
    socket.on('data', (frame) => frame[0] === 0x81 && writes.push('socket')).on('error', () => undefined);
    sockets.push(socket);
  });
  const close = () => (sockets.forEach((socket) => socket.destroy()), site.close());
  return { ...site, writes, reads, openSockets: () => sockets.length, close };
}

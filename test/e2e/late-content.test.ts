// Content that comes late or does not stay. Each page is served by a source and a target, in one run.
import { createHash } from 'node:crypto';
import { beforeAll, expect, test } from 'vitest';
import { alarms, findingsOn, rulesOf, runScenario } from '../support/cli.js';
import { json, page, serveSite } from '../support/site.js';

const slot = (code, markup = '<p id="slot">Starting</p>') =>
  page(`${markup}<script>
    const show = (text) => Object.assign(document.getElementById('slot'), { textContent: text, ariaBusy: null, className: '' });
    const socket = (path) => new WebSocket('ws://' + location.host + path);
    const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
    const toast = (text) => { const box = document.createElement('div'); box.role = 'alert'; box.textContent = text;
      document.querySelector('main').append(box); setTimeout(() => box.remove(), 2500); };
    ${code}</script>`);
const BUSY = '<div id="slot" aria-busy="true"></div>';
const SKELETON = '<div id="slot" class="skeleton" style="min-height:20px"></div>';

async function serveApp(isTarget) {
  const balance = isTarget ? 'Balance 95' : 'Balance 40';
  const stream = (event) => (_, response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(':\n\n');
    setTimeout(() => response.write(`event: ${event}\ndata: ${balance}\n\n`), 700);
  };
  const site = await serveSite({
    '/guarded': slot(`const realNow = () => new Event('now').timeStamp, start = realNow();
      const late = setTimeout(() => { if (realNow() - start < 2900) { line.close(); show('Timed out early'); } }, 2950);
      const line = socket('/2200'); line.onmessage = ({ data }) => { clearTimeout(late); show(data); line.close(); };`),
    '/named-event': slot(
      "new EventSource('/events').addEventListener('balance', ({ data, target }) => { show(data); target.close(); });",
    ),
    '/streamed-fetch': slot(`fetch('/events').then(async ({ body }) => {
      for (const reader = body.pipeThrough(new TextDecoderStream()).getReader(); ; ) {
        const found = /data: (.*)/.exec((await reader.read()).value); if (found) show(found[1]); } });`),
    '/events': stream('balance'),
    '/worker': slot(
      "new Worker('/worker.js').onmessage = ({ data, target }) => { show(data); if (data !== 'Ready') target.terminate(); };",
    ),
    '/worker.js': `postMessage('Ready'); setTimeout(() => postMessage('${balance}'), 700);`,
    '/mocked/':
      slot(`navigator.serviceWorker.oncontrollerchange = async () => show(await (await fetch('balance')).text());
      navigator.serviceWorker.register('mock.js');`),
    '/mocked/mock.js': `const after = (ms) => new Promise((done) => setTimeout(done, ms));
      oninstall = (event) => event.waitUntil(after(500)); onactivate = (event) => event.waitUntil(clients.claim());
      onfetch = (event) => event.request.url.endsWith('/balance') && event.respondWith(after(400).then(() => new Response('${balance}')));`,
    '/long-timer': slot(`setTimeout(() => show('${balance}'), 6000);`, SKELETON),
    '/slower': slot(
      `(async () => { for (;;) await sleep(250); })();
      fetch('/stock').then((reply) => reply.json()).then(async (text) => { await sleep(250); show(text); });`,
      BUSY,
    ),
    '/stock': json('Seven left', 200, isTarget ? 5500 : 0),
    '/quota': page(
      '<div role="progressbar" aria-label="Disk" aria-valuenow="40" style="height:9px"></div><progress aria-label="Mail" value="0.4"></progress>',
    ),
    '/decorated': page(
      `<progress aria-label="Sample"></progress><p>${'A page about progress bars. '.repeat(10)}</p>`,
    ),
    '/stuck': slot('', SKELETON),
    '/chatty': slot("socket('/chatty');"),
    '/hot-reload': slot("socket('/ws');"),
    '/breaks': slot(
      isTarget
        ? "setTimeout(() => { document.body.replaceChildren(); throw new Error('Session lost'); }, 4000);"
        : '',
    ),
    '/toast': slot(isTarget ? "toast('Could not load your orders');" : ''),
    '/ordinary': slot(
      `toast('Sync failed'); ${isTarget ? "toast('Welcome back'); setTimeout(() => document.body.replaceChildren(), 900_000); setTimeout(() => fetch('/log-out'), 5000);" : ''}`,
    ),
    '/button': slot(
      "const line = socket('/echo'); line.onmessage = ({ data }) => show(data);",
      '<p id="slot">Starting</p><button onclick="line.send(1)">Ask</button>',
    ),
  });
  site.server.on('upgrade', ({ headers, url }, line) => {
    const accept = createHash('sha1')
      .update(`${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`)
      .digest('base64');
    const say = (text) => line.writable && line.write(Buffer.from([0x81, text.length, ...Buffer.from(text)]));
    line
      .on('error', () => {})
      .write(
        `HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
      );
    line.on('data', ([head]) =>
      head === 0x88 ? line.end(Buffer.from([0x88, 0])) : setTimeout(say, 900, balance),
    );
    if (url === '/2200') setTimeout(say, 2200, balance);
    if (url === '/ws') say('{"type":"hot"}');
    if (url === '/chatty' || url === '/ws') setInterval(() => say(String(Date.now())), 300).unref();
  });
  return site;
}

const CHANGED = ['/guarded', '/named-event', '/streamed-fetch', '/worker', '/mocked/', '/long-timer'];
const SOUND = ['/slower', '/quota', '/decorated', '/chatty', '/hot-reload', '/ordinary'];
let report, requests;

beforeAll(async () => {
  const [source, target] = await Promise.all([serveApp(false), serveApp(true)]);
  ({ report } = await runScenario({
    source: source.url,
    target: target.url,
    routes: [...CHANGED, ...SOUND, '/stuck', '/breaks', '/toast'],
    flows: {
      stuck: [{ goto: '/stuck?flow' }, { snapshot: 'stuck' }],
      ask: [{ goto: '/button' }, { click: { button: 'Ask' } }, { snapshot: 'answer' }],
    },
    checks: { a11y: false },
    workers: 3,
  }));
  requests = target.requests;
  source.close();
  target.close();
});

const messages = (findings) => findings.map(({ message }) => message).join('\n');

test.each([...CHANGED, '/button'])('a changed text that comes late is named on %s', (route) => {
  expect(messages(alarms(report, route))).toMatch(/40.*95/);
});

test.each(SOUND)('%s raises no alarm', (route) => {
  expect(messages(alarms(report, route))).toBe('');
});

test("a socket that never falls silent is given up on, and a development server's is not listened to", () => {
  expect(messages(findingsOn(report, '/chatty'))).toContain('still sending');
  expect(messages(findingsOn(report, '/hot-reload'))).not.toMatch(/still sending|Still open/);
});

test('a timer that breaks the page after its capture is found', () => {
  expect(rulesOf(alarms(report, '/breaks'))).toEqual(['console/uncaught', 'content/turns-blank']);
});

test('a later timer sends nothing, and is listed as unchecked', () => {
  expect(requests).not.toContain('GET /log-out');
  expect(messages(findingsOn(report, '/ordinary'))).toContain('unchecked');
});

test('an error that shows for a moment on the target alone is found', () => {
  expect(alarms(report, '/toast')).toMatchObject([
    {
      rule: 'content/passing-error',
      severity: 'warn',
      message: expect.stringContaining('Could not load your orders'),
    },
  ]);
});

test('two skeletons that nothing fills are no evidence', () => {
  expect(alarms(report, '/stuck')).toMatchObject([
    { rule: 'load/still-loading', message: expect.stringContaining('a skeleton') },
  ]);
});

test("a flow's snapshot of a page that is still loading says so", () => {
  const inFlow = alarms(report).filter(({ occurrences }) => occurrences.some(({ flow }) => flow === 'stuck'));
  expect(rulesOf(inFlow)).toEqual(['load/still-loading']);
});

// One run, with a planted regression on each route.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { beforeAll, expect, test } from 'vitest';
import { runScenario, uiv } from '../support/cli.js';
import { handlerFor, page, reply, serveSite } from '../support/site.js';
import { KB, perfFindings } from './support.js';

const TEXT = `<p>${'Lamps for long evenings, made by hand. '.repeat(25)}</p>`.repeat(5);
const padding = (kb) => `/*${'x'.repeat(kb * KB)}*/`;
const BANNER = `<script>setTimeout(() => document.body.insertAdjacentHTML('afterbegin',
  '<div class="banner" style="height: 200px; background: gold">Sale</div>'), 900)</script>`;

/** Every way by which a click could write. */
const WRITES = `
const socket = new WebSocket('ws://' + location.host + '/socket');
const worker = new Worker('/worker.js');
save.onclick = () => {
  fetch('/write/fetch', { method: 'POST', keepalive: true }).catch(() => {});
  navigator.sendBeacon('/write/beacon');
  new Image().src = '/write/image';
  worker.postMessage('go');
  socket.send('write');
  open('/write/window');
  Object.assign(document.createElement('a'), { href: '/write/link', target: '_blank' }).click();
  Object.assign(document.createElement('a'), { href: '/write/download', download: '' }).dispatchEvent(new MouseEvent('click'));
  document.forms[0].requestSubmit();
  addEventListener('pagehide', () => fetch('/write/late', { method: 'POST', keepalive: true }));
  location.href = '/write/navigation';
};`;

const noise = { type: 'gaussian', mean: 128, sigma: 40 };
const hero = await sharp({ create: { width: 700, height: 300, channels: 3, background: 'grey', noise } })
  .jpeg()
  .toBuffer();

const app = (isNew) => ({
  '/bundle': page(`${TEXT}<script src="/app.${isNew ? '9f8e7d6c' : '1a2b3c4d'}.js"></script>`, {
    head: '<link rel="stylesheet" href="/site.css">',
  }),
  '*': reply(200, padding(isNew ? 240 : 40), { 'content-type': 'text/javascript' }),
  '/site.css': padding(isNew ? 20 : 100),
  '/hero': page('<img alt="Evening" src="/hero.jpg" width="700" height="300">'),
  '/hero.jpg': reply(200, hero, { 'content-type': 'image/jpeg' }, isNew ? 1000 : 0),
  // The picture comes just before the banner, and is taller, but moves nothing.
  '/banner': page(`<img alt="Dusk" src="/dusk.jpg" width="700" height="300">${TEXT}${isNew ? BANNER : ''}`),
  '/dusk.jpg': reply(200, hero, { 'content-type': 'image/jpeg' }, 400),
  '/click': page(`<form action="/write/form" method="post"></form><button id="save">Save</button>
    <button onclick="for (;;);">Delete account</button><button id="menu"><b>Menu</b></button><script src="/menu.js"></script>`),
  '/menu.js': `${WRITES} menu.onclick = () => { for (const end = performance.now() + ${isNew ? 300 : 0}; performance.now() < end; ); };`,
  '/worker.js': "onmessage = () => fetch('/write/worker', { method: 'POST' });",
});

let run;
const [loads, writes] = [[], []];

beforeAll(async () => {
  const serve = async (side) => {
    const handle = handlerFor(app(side === 'target'));
    const site = await serveSite({
      '*'(request, response) {
        if (request.url === '/bundle') loads.push(side);
        if (request.url.startsWith('/write/')) writes.push(request.url);
        handle(request, response);
      },
    });
    site.server.on(
      'upgrade',
      acceptSocket((data) => data[0] === 0x81 && writes.push('socket')),
    );
    return site;
  };
  const [source, target] = [await serve('source'), await serve('target')];
  const routes = ['/bundle', '/hero', '/banner', '/click'];
  run = await runScenario(
    { source: source.url, target: target.url, routes, checks: { perf: { lighthouse: false } } },
    { flags: ['--only', 'perf'] },
  );
  for (const site of [source, target]) site.close();
}, 600_000);

const acceptSocket = (onData) => (request, socket) => {
  const key = createHash('sha1')
    .update(`${request.headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`)
    .digest('base64');
  socket.on('error', () => undefined).on('data', onData);
  socket.write(
    `HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${key}\r\n\r\n`,
  );
};

const about = (route, metric) =>
  perfFindings(run.report, route).find(({ details }) => details?.metric === metric);
const resultOf = (route) => run.report.perf.find((result) => result.route === route);

test('a larger bundle and a smaller style sheet are named, and equal times give nothing', () => {
  expect(perfFindings(run.report, '/bundle').map(({ severity, message }) => [severity, message])).toEqual([
    ['warn', expect.stringMatching(/^JavaScript rose .*: \/app.9f8e7d6c.js grew by 200 KB$/)],
    ['info', expect.stringMatching(/^CSS fell .*: \/site.css shrank by 80 KB$/)],
  ]);
});

test('a late hero is named as the LCP element, with its file', () => {
  expect(about('/hero', 'lcp').message).toMatch(
    /the largest element is image "Evening" \(hero.jpg\), and \/hero.jpg took 1/,
  );
});

test('a late banner is named with what it pushed', () => {
  expect(about('/banner', 'cls')).toMatchObject({
    severity: 'block',
    message: expect.stringContaining('div.banner "Sale" pushed main'),
  });
});

test('a slow handler is named with its button and its script', () => {
  expect(about('/click', 'inp').message).toMatch(
    /the handlers of button "Menu" ran for \d{3} ms, in \/menu.js$/,
  );
  expect(run.code).toBe(1);
});

test('the clicks reach no server, and a page with nothing to click has no INP', () => {
  expect(resultOf('/click').metrics.inp.source.runs.length).toBeGreaterThanOrEqual(3);
  expect(writes).toEqual([]);
  expect(resultOf('/hero').metrics.inp).toEqual({ status: 'unmeasured', max: 200 });
});

test('the apps take turns, and no load is served from a cache', () => {
  const { metrics, target } = resultOf('/bundle');
  expect(loads.slice(-6)).toEqual(['source', 'target', 'source', 'target', 'source', 'target']);
  expect(Math.min(...metrics.js.target.runs)).toBeGreaterThan(240 * KB);
  expect(target.largest.map(({ url }) => url)).toEqual(['/app.9f8e7d6c.js', '/site.css', '/bundle']);
  expect(target.phases.total.median).toBe(metrics.load.target.median);
});

test('the reports have the tables and the chart, and the stored run gives the same again', async () => {
  const read = (name) => readFileSync(join(run.dir, name), 'utf8');
  expect(read('report.md')).toMatch(
    /\| JavaScript \| 40.2 KB \| 240 KB \| \+200 KB \(\+\d+%\) \| 500 KB or \+30% \| ⚠️ Worse \|/,
  );
  expect(read('report.html')).toContain('aria-label="48% of the budget"');
  const { report } = await uiv(['report', '.uiv'], { cwd: run.cwd });
  expect([report.perf, report.findings]).toEqual([run.report.perf, run.report.findings]);
});

// Pages that hang, crash or mislead a browser tool. They share one run, which also shows that none harms another.
import { createHash } from 'node:crypto';
import { beforeAll, expect, test } from 'vitest';
import { alarms, findingsOn, pageOf, rulesOf, runScenario } from '../support/cli.js';
import { page, redirect, reply, serveSite } from '../support/site.js';

const never = () => {};
const script = (code) => `<script>${code}</script>`;
const strict = { 'content-security-policy': "default-src 'none'; require-trusted-types-for 'script'" };
const coldPage = (name) =>
  page(
    `<script type="module" src="/${name}.js" onerror="if (!sessionStorage.again) { sessionStorage.again = 1; location.reload(); }"></script>`,
  );
let coldRequests = 0;

const files = {
  '/': page(),
  '/font': page('', {
    head: '<style>@font-face { font-family: Late; src: url(/late.woff2) } h1 { font-family: Late }</style>',
  }),
  '/late.woff2': never,
  '/open': page(script("fetch('/poll'); new WebSocket(`ws://${location.host}/socket`);")),
  '/poll': never,
  '/confirm': page(
    script(
      "setTimeout(() => confirm('Stay signed in?'), 500); onbeforeunload = (event) => event.preventDefault();",
    ),
  ),
  '/loop': page(script('setTimeout(() => { for (;;); }, 10)')),
  '/crash': page(
    script('setTimeout(() => { const kept = []; for (;;) kept.push(new Array(3e7).fill(0.5)); })'),
  ),
  '/redirects': redirect('/redirects'),
  '/endless': (_, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).write(page().slice(0, -14)),
  '/reloads': page(script('setTimeout(() => location.reload(), 20)')),
  '/cold': coldPage('cold'),
  '/cold.js': (request, response) =>
    reply(coldRequests++ === 0 ? 504 : 200, '', { 'content-type': 'text/javascript' })(request, response),
  '/lasting': coldPage('lasting'),
  '/lasting.js': reply(504),
  '/fade': page('<p>Fades in</p>', {
    head: '<style>p { animation: fade 2s } @keyframes fade { from { color: #fff } }</style>',
  }),
  '/fade-by-script': page(
    `<p>Fades in</p>${script("const t = performance.now(); (function step() { const part = Math.min(1, (performance.now() - t) / 2000); document.querySelector('p').style.opacity = part; if (part < 1) requestAnimationFrame(step); })()")}`,
  ),
  '/fades-too-far': page('<p>Fades out</p>', {
    head: '<style>p { animation: fade 2s forwards } @keyframes fade { to { color: #ddd } }</style>',
  }),
  '/shadow': page(
    `<outer-card></outer-card>${script("const outer = document.querySelector('outer-card').attachShadow({ mode: 'open' }); outer.innerHTML = '<inner-row></inner-row>'; outer.firstChild.attachShadow({ mode: 'closed' }).innerHTML = '<button style=\"padding: 20px\"></button>';")}`,
  ),
  '/framed': page('<iframe title="Inner" src="/frame"></iframe>'),
  '/frame': '<!doctype html><html lang="en"><title>Inner</title><input>',
  '/policy': reply(200, page('<p class="ad">Masked</p>'), strict),
  '/policy-broken': reply(200, page(`${script('1')}<input>`), strict),
  '/stores': page(
    script(
      "if (localStorage.seen || sessionStorage.seen || document.cookie || window.name) console.error('State leaked'); const store = () => { localStorage.seen = sessionStorage.seen = window.name = 1; document.cookie = 'seen=1'; }; store(); onpagehide = store;",
    ),
  ),
  '/loader': page(
    script(
      'window.define = () => { throw new Error("axe used the module loader") }; define.amd = {}; Array.prototype.toJSON = () => "broken";',
    ),
  ),
};

const STORING = Array.from({ length: 8 }, (_, index) => `/stores?visit=${index}`);
let report;

beforeAll(async () => {
  const site = await serveSite(files);
  site.server.on('upgrade', (request, socket) => {
    const accept = createHash('sha1')
      .update(`${request.headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`)
      .digest('base64');
    socket
      .on('error', never)
      .write(
        `HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
      );
  });
  const routes = Object.keys(files).filter((path) => !/\.|^\/(poll|frame|stores)$/.test(path));
  const scenario = {
    routes: [...STORING, ...routes],
    checks: { visual: { mask: ['.ad'] } },
    timeouts: { navigation: '15s' },
    retries: 0,
    workers: 3,
  };
  ({ report } = await runScenario({ target: site.url, ...scenario }));
  site.close();
});

const notes = (route) =>
  findingsOn(report, route)
    .map(({ message }) => message)
    .join('\n');

test.each([
  '/',
  '/font',
  '/open',
  '/confirm',
  '/cold',
  '/fade',
  '/fade-by-script',
  '/policy',
  '/loader',
  ...STORING,
])('%s is checked, with no alarm', (route) => {
  expect(alarms(report, route)).toEqual([]);
  expect(pageOf(report, route).status).toBe('checked');
});

test('what never answered is named', () => {
  expect(notes('/font')).toContain('Still open when the page was captured: /late.woff2');
  expect(notes('/open')).toContain('Still open when the page was captured: /poll and /socket');
  expect(notes('/open')).not.toContain('reached its cap');
});

test('a late dialog is answered and recorded', () => {
  expect(notes('/confirm')).toContain('confirm "Stay signed in?"');
});

test.each([
  ['/loop', /looping/],
  ['/crash', /crashed|looping/],
  ['/redirects', /redirects in a loop/],
  ['/endless', /body had not ended/],
  ['/reloads', /keeps reloading/],
])('%s fails, with the reason', (route, reason) => {
  expect(alarms(report, route)).toMatchObject([
    { rule: 'load/navigation-failed', message: expect.stringMatching(reason) },
  ]);
  expect(pageOf(report, route).status).toBe('failed');
});

test('a module that keeps answering 504 blocks', () => {
  expect(alarms(report, '/lasting')).toMatchObject([
    { rule: 'network/5xx', severity: 'block', message: 'Script /lasting.js answered 504' },
  ]);
});

test('contrast is measured where a fade ends', () => {
  expect(rulesOf(alarms(report, '/fades-too-far'))).toEqual(['a11y/color-contrast']);
});

test('a nameless button two shadow roots deep is found, with a path through both hosts', () => {
  const [finding, ...others] = alarms(report, '/shadow');
  expect(others).toEqual([]);
  expect(finding.rule).toBe('a11y/button-name');
  expect(finding.occurrences[0].elements[0].selector).toBe('outer-card >>> inner-row >>> button');
});

test('axe looks into frames', () => {
  expect(
    alarms(report, '/framed')
      .find(({ rule }) => rule === 'a11y/label')
      .occurrences.find(({ route }) => route === '/framed').elements[0].selector,
  ).toBe('iframe >>> input');
});

test('a page under a strict policy has its own violations reported', () => {
  expect(rulesOf(alarms(report, '/policy-broken'))).toEqual(['a11y/label', 'console/error']);
  expect(alarms(report, '/policy-broken').find(({ rule }) => rule === 'console/error').details.class).toBe(
    'security',
  );
});

// What every adapter owes the code above the port. The same tests run in each engine.
import { once } from 'node:events';
import { createServer as createHttpsServer } from 'node:https';
import { gzipSync } from 'node:zlib';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { findBrowser } from '../../src/browser/find.js';
import { launchBrowser } from '../../src/browser/launch.js';
import { selfSignedCertificate } from '../../src/browser/proxy/certificate.js';
import { agentScript } from '../../src/capture/agent.js';
import { auditPage } from '../../src/capture/audit-page.js';
import { settle } from '../../src/capture/settle.js';
import { visitPage } from '../../src/capture/visit-page.js';
import { beginVisit, endVisit } from '../../src/capture/visit.js';
import { handlerFor, json, page, redirect, reply, serveSite } from '../support/site.js';

const script = (code) => `<script>${code}</script>`;
const band = (colour, height, style = '') =>
  `<div style="background:${colour};height:${height}px;${style}"></div>`;

const KEPT = { 'content-type': 'text/javascript', 'cache-control': 'max-age=3600' };

const FILES = {
  '/plain': page('<p>Plain</p>'),
  '/tall': `<!doctype html><body style="margin:0">${band('red', 50, 'position:fixed;top:0;width:100%')}
${band('white', 700)}<div>${band('lime', 40, 'position:sticky;top:0')}${band('white', 1500)}</div>${band('blue', 60)}<p style="position:absolute;top:99px">Text</p>
${script("addEventListener('scroll', () => (document.body.style.opacity = scrollY > 0 ? 0.5 : 1))")}`,
  '/reacts': `<!doctype html><style>@media (max-width: 500px) { body { font-size: 14px } }</style><body style="margin:0"><noscript>Turn on JavaScript</noscript>${band('blue', 2000)}
${script(`const spoil = () => (innerWidth < 800 || scrollY > 0) && window.armed && (document.querySelector('div').style.background = 'red');
addEventListener('resize', spoil);
visualViewport.addEventListener('resize', spoil);
matchMedia('(min-width: 500px)').addListener(spoil);
new ResizeObserver(spoil).observe(document.body);
setTimeout(() => (window.armed = true));`)}`,
  '/keeps': page('<script src="/kept.js"></script><script src="/kept-4f2a91c0.js"></script>'),
  '/keeps-hashed': page('<script src="/kept-4f2a91c0.js"></script>'),
  '/kept.js': reply(200, '', KEPT),
  '/kept-4f2a91c0.js': reply(200, '', KEPT),
  '/errors': `<!doctype html>${script("console.error('first %s', 'script', { id: 7 }); throw new TypeError('thrown')")}
<p>Text</p><script src="/errors.js"></script>`,
  '/errors.js': `Promise.reject(new Error('rejected'));
addEventListener('error', (event) => event.message.includes('handled') && event.preventDefault());
setTimeout(() => { throw new Error('handled'); });
setTimeout(() => console.error(new RangeError('logged'), String(confirm('Sure?'))), 900);`,
  '/leaves': `<!doctype html>${script("console.error('before leaving'); location.replace('/plain')")}`,
  '/requests': page(
    `<img src="/missing.png" alt=""><link rel="stylesheet" href="/moved.css">${script(`fetch('/api/broken');
fetch('/api/slow', { method: 'POST', body: '{"size":2}' }).then((answer) => answer.json()).then(({ text }) => document.body.append(text));
fetch('/api/dropped').catch(() => {});`)}`,
  ),
  '/moved.css': redirect('/site.css'),
  '/site.css': 'p { margin: 0 }',
  '/api/broken': json({}, 503),
  '/api/slow': json({ text: 'Arrived' }, 200, 300),
  '/api/dropped': (request) => request.socket.destroy(),
  '/gone': reply(410, page('Gone')),
  '/old': redirect('/plain'),
  '/loop': redirect('/loop'),
  '/file': reply(200, 'data', { 'content-type': 'application/zip', 'content-disposition': 'attachment' }),
  '/strict': reply(
    200,
    gzipSync(
      page(
        `<img src="data:," width="9" height="9"><iframe title="Inner" src="/inner"></iframe>${script('document.title = "Ran"')}`,
      ),
    ),
    {
      'content-security-policy': "default-src 'self'; img-src data:",
      'content-encoding': 'gzip',
    },
  ),
  '/inner':
    '<!doctype html><html lang="en"><title>Inner</title><button style="position:absolute;left:0;top:0;width:40px;height:40px"></button>',
  '/input': `<!doctype html><body style="margin:0"><input style="height:40px;width:200px"><p>Text</p>
<iframe src="/inner" style="position:absolute;left:100px;top:200px;border:5px solid"></iframe>
${script(`heard = []; for (const type of ['focus', 'blur', 'dblclick']) addEventListener(type, (event) => event.isTrusted && event.target.localName === 'input' && heard.push(type), true)`)}`,
  '/stores': reply(
    200,
    page(script("localStorage.a = sessionStorage.b = window.name = document.cookie = 'own=1'")),
    {
      'set-cookie': ['session=1; HttpOnly; SameSite=Lax', 'deep=1; Path=/elsewhere'],
    },
  ),
  '/database': page(script("indexedDB.open('kept')")),
  '/echo': (request, response) =>
    reply(200, page(`<p>${request.headers.cookie ?? ''}|${request.headers['x-user'] ?? ''}</p>`))(
      request,
      response,
    ),
  '/mocked': page(
    script(
      "fetch('/api/mock').then((answer) => answer.text()).then((text) => (document.title = text)); fetch('/ad').catch(() => {})",
    ),
  ),
  '/hangs': page(script('setTimeout(() => { for (;;); })')),
};

const EMULATE = { colorScheme: 'dark', locale: 'de-DE', timezone: 'Asia/Tokyo' };
const VIEWPORT = { width: 800, height: 600 };

let site;
beforeAll(async () => (site = await serveSite(FILES)));
afterAll(() => site.close());

describe.each(['chromium', 'firefox', 'webkit'])('%s', (engine) => {
  let browser;
  let warm;
  const openTab = (options = {}) =>
    browser.openTab({ emulate: EMULATE, insecure: false, preload: agentScript(), ...options });

  beforeAll(async () => {
    const found = await findBrowser({ name: engine }, { headless: true });
    if (!found) throw new Error(`Run \`uiv doctor --install ${engine}\` first.`);
    browser = await launchBrowser(found, { headless: true, emulate: EMULATE });
  });
  afterAll(() => browser?.close());

  /** One tab serves all visits, as it does in a run, until it cannot be cleared. */
  async function open(
    path,
    { tab, viewport = VIEWPORT, navigationMs = 30_000, cookies = [], appUrl = site.url } = {},
  ) {
    if (!tab && warm && !(await endVisit(warm))) warm = await warm.close();
    tab ??= warm ??= await openTab();
    const visit = await beginVisit(tab, {
      appUrl,
      viewport,
      clockMs: Date.now(),
      secondVisit: false,
      session: { cookies, headers: {} },
      timeouts: { navigationMs, stepMs: 10_000, jobMs: 100_000 },
      calls: new Map(),
      signal: new AbortController().signal,
    });
    let png;
    const capture = await visitPage(visit, {
      side: 'target',
      place: { route: path },
      url: `${appUrl}${path}`,
      visible: [],
      visual: { fullPage: true, mask: [] },
      parts: new Set(['screenshot']),
      saveScreenshot: async (bytes) => String((png = bytes).length),
    });
    const evaluate = (expression) => tab.frames()[0].evaluate(expression);
    return { visit, tab, png, evaluate, ...capture };
  }

  test('the viewport is exact, 320 wide too, and the page is told the language, zone and colours', async () => {
    for (const viewport of [
      { width: 320, height: 568 },
      { width: 1920, height: 1080 },
    ]) {
      const { evaluate, png } = await open('/tall', { viewport });
      expect(
        await evaluate('[innerWidth, innerHeight, document.documentElement.clientWidth, devicePixelRatio]'),
      ).toEqual([viewport.width, viewport.height, viewport.width, 1]);
      expect(await sharp(png).metadata()).toMatchObject({ width: viewport.width, height: 2300 });
      expect(
        await evaluate(
          "[navigator.language, (1234.5).toLocaleString(), new Date(0).getHours(), matchMedia('(prefers-color-scheme: dark)').matches]",
        ),
      ).toEqual(['de-DE', '1.234,5', 9, true]);
    }
  });

  test('a picture of the whole page shows a fixed header and a sticky heading once each, and no scroll bar', async () => {
    const { png } = await open('/tall');
    const pixels = await sharp(png)
      .removeAlpha()
      .extract({ left: 796, top: 0, width: 1, height: 2300 })
      .raw()
      .toBuffer();
    const bands = [];
    for (let y = 0; y < 2300; y++) {
      const colour = pixels.toString('hex', y * 3, y * 3 + 3);
      if (colour !== bands.at(-1)?.[1]) bands.push([y, colour]);
    }
    expect(bands).toEqual([
      [0, 'ff0000'],
      [50, 'ffffff'],
      [700, '00ff00'],
      [740, 'ffffff'],
      [2240, '0000ff'],
    ]);
  });

  test('errors are heard from the first script on, in the same words, and dialogs are accepted', async () => {
    const { parts, dialogs } = await open('/errors');
    expect(
      parts.console.value.map(({ origin, text, url, line, count }) => [
        origin,
        text,
        url.replace(site.url, ''),
        line,
        count,
      ]),
    ).toEqual([
      ['console', 'first script {id: 7}', '/errors', 1, 1],
      ['exception', 'TypeError: thrown', '/errors', 1, 1],
      ['rejection', 'Error: rejected', '/errors.js', 1, 1],
      ['console', 'RangeError: logged true', '/errors.js', 4, 1],
    ]);
    expect(dialogs).toEqual([{ type: 'confirm', message: 'Sure?' }]);
  });

  test('an error on a page that then leaves is kept', async () => {
    const { parts, navigation } = await open('/leaves');
    expect(navigation).toMatchObject({ finalUrl: `${site.url}/plain`, status: 200 });
    expect(parts.console.value.map(({ text }) => text)).toEqual(['before leaving']);
  });

  test('requests are told with their types, statuses and bodies, and waited for', async () => {
    const { parts, evaluate } = await open('/requests');
    const requests = parts.requests.value.filter(({ url }) => !url.includes('favicon'));
    const told = requests.map(
      ({ url, type, status, outcome }) => `${url.replace(site.url, '')} ${type} ${status ?? outcome}`,
    );
    expect([...new Set(told)].sort((a, b) => a.localeCompare(b))).toEqual([
      '/api/broken api 503',
      '/api/dropped api failed',
      '/api/slow api 200',
      '/missing.png image 404',
      '/moved.css stylesheet 302',
      '/requests document 200',
      '/site.css stylesheet 200',
    ]);
    expect(requests.find(({ method }) => method === 'POST')).toMatchObject({
      payload: { size: '2' },
      responseShape: expect.anything(),
    });
    expect(await evaluate('document.body.innerText')).toContain('Arrived');
  });

  test("the document's status is told, and so is why there is none", async () => {
    expect((await open('/gone')).navigation).toMatchObject({ status: 410, failure: undefined });
    expect((await open('/old')).navigation).toMatchObject({ status: 200, finalUrl: `${site.url}/plain` });
    expect((await open('/loop')).navigation.failure).toContain('redirects in a loop');
    expect((await open('/api/dropped')).navigation.failure).toMatch(/connection/);
    expect((await open('/file')).navigation.failure).toContain('a download');
  });

  test('axe runs under a strict policy and in frames, and the policy still holds', async () => {
    const { visit, parts } = await open('/strict');
    const { value } = await auditPage(visit, {
      level: 'AA',
      bestPractices: false,
      skipRules: [],
      exclude: [],
    });
    expect(value.map(({ id }) => id)).toEqual(['button-name', 'image-alt']);
    expect(parts.page.value.title).toBe('Page');
    const complaints = visit.console.snapshot().entries.map(({ text }) => text);
    expect(
      complaints.filter((text) => !/Content Security Policy/.test(text) || !/inline/.test(text)),
    ).toEqual([]);
    expect(complaints.filter((text) => /script/.test(text))).toHaveLength(1);
  });

  test("input is a person's, and reaches into frames", async () => {
    const { visit, tab, evaluate } = await open('/input');
    await visit.ask('thaw');
    await tab.input.click({ x: 20, y: 20 }, 1);
    await tab.input.type('old');
    await tab.input.press([process.platform === 'darwin' ? 'Meta' : 'Control', 'a']);
    await tab.input.type('Zoë @ 5€ 日本!');
    await tab.input.press(['Backspace']);
    await tab.input.click({ x: 30, y: 20 }, 2);
    await tab.input.press(['Tab']);
    expect(await evaluate("[document.querySelector('input').value, heard]")).toEqual([
      'Zoë @ 5€ 日本',
      ['focus', 'dblclick', 'blur'],
    ]);
    const [, inner] = tab.frames();
    expect(await inner.offset()).toEqual({ x: 105, y: 205 });
    await tab.input.move({ x: 125, y: 225 });
    await settle(visit);
    expect(await inner.evaluate("document.querySelector('button').matches(':hover')")).toBe(true);
  });

  test('a tall picture shows no <noscript>, and nothing that a script does about its resize', async () => {
    const { png, evaluate } = await open('/reacts');
    const { channels } = await sharp(png).stats();
    // White, and a spoilt band, have red in them.
    expect(channels[0].max).toBe(0);
    expect(await evaluate("document.querySelector('div').style.background")).toBe('blue');
  });

  test("a visit uses an earlier one's reply only where the file is versioned", async () => {
    const count = (path) => site.requests.filter((line) => line === `GET ${path}`).length;
    warm = await warm?.close();
    site.requests.length = 0;
    await open('/keeps-hashed');
    await open('/keeps-hashed');
    // WebKit keeps no cache.
    expect(count('/kept-4f2a91c0.js')).toBe(engine === 'webkit' ? 2 : 1);
    await open('/keeps');
    await open('/keeps');
    expect(count('/kept.js')).toBe(2);
  });

  test('a visit starts with nothing that the last one stored, and with the cookies that it is given', async () => {
    const { tab } = await open('/stores');
    const cookies = await tab.cookies();
    expect(cookies.map(({ name }) => name).sort((a, b) => a.localeCompare(b))).toEqual([
      'deep',
      'own',
      'session',
    ]);
    const session = cookies.find(({ name }) => name === 'session');
    expect(session).toMatchObject({ value: '1', domain: '127.0.0.1', httpOnly: true, sameSite: 'Lax' });

    const next = await open('/echo');
    expect(next.tab).toBe(tab);
    expect(
      await next.evaluate(
        "[localStorage.length, sessionStorage.length, name, document.querySelector('p').innerText]",
      ),
    ).toEqual([0, 0, '', '|']);
    expect(await tab.cookies()).toEqual([]);

    await open('/database');
    const { evaluate } = await open('/echo', { cookies: [session] });
    expect(await evaluate('indexedDB.databases()')).toEqual([]);
    expect(await evaluate("document.querySelector('p').innerText")).toBe('session=1|');
  });

  test('a visit starts with no pointer on the page, wherever the last one left it', async () => {
    const { tab } = await open('/tall');
    await tab.input.move({ x: 200, y: 300 });
    const { evaluate } = await open('/tall');
    expect(await evaluate("document.querySelectorAll('div:hover').length")).toBe(0);
  });

  test("requests are blocked, mocked and given headers, and a certificate is the tab's to trust", async () => {
    const server = createHttpsServer(
      selfSignedCertificate(),
      handlerFor({ ...FILES, '/away': redirect(`${site.url}/echo`) }),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const appUrl = `https://127.0.0.1:${server.address().port}`;
    const decisions = { '/ad': 'block', '/api/mock': { status: 200, headers: {}, body: 'Mocked' } };
    const tab = await openTab({
      insecure: true,
      intercept: ({ url }) =>
        url.startsWith(appUrl)
          ? (decisions[new URL(url).pathname] ?? { addHeaders: { 'x-user': 'ann' } })
          : 'continue',
    });
    try {
      const { parts } = await open('/mocked', { tab, appUrl });
      expect(parts.page.value.title).toBe('Mocked');
      expect(parts.requests.value.find(({ url }) => url.endsWith('/ad')).outcome).toBe('blocked');
      const echoed = async (path) =>
        (await open(path, { tab, appUrl })).evaluate("document.querySelector('p').innerText");
      expect([await echoed('/echo'), await echoed('/away')]).toEqual(['|ann', '|']);
      expect((await open('/plain', { appUrl })).navigation.failure).toContain('`insecure: true`');
    } finally {
      await tab.close();
      server.close().closeAllConnections();
    }
  });

  test('a hung page fails by itself, and the browser goes on', async () => {
    const tab = await openTab();
    expect((await open('/plain', { tab })).navigation.failure).toBeUndefined();
    expect((await open('/hangs', { tab, navigationMs: 3000 })).navigation.failure).toMatch(/looping/);
    expect((await open('/plain')).parts.page.value.title).toBe('Page');
    const held = tab
      .frames()[0]
      .evaluate('1')
      .then(
        () => 'answered',
        () => 'ended',
      );
    await tab.close();
    expect(await held).toBe('ended');
    expect((await open('/plain')).navigation.failure).toBeUndefined();
  });
});

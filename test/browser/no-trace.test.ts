// What uiv holds still or emulates must break no app, and hide nothing.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { alarms, project, runSites, uiv } from '../support/cli.js';
import { json, page, reply, serveSite } from '../support/site.js';

const script = (code) => `<script>${code}</script>`;

test('wide viewports have a mouse and narrow ones none, in pages and flows, or the engine says so', async () => {
  const told = new Set();
  const site = {
    '*': page(
      `<style>@media (hover: hover) and (pointer: fine) { h1 { order: 1 } }</style>${script(`
const queries = ['hover: hover', 'any-hover: hover', 'pointer: fine', 'any-pointer: fine'];
const answers = [...queries.map((query) => matchMedia('(' + query + ')').matches), getComputedStyle(document.querySelector('h1')).order === '1'];
const engine = /Firefox|Chrome/.exec(navigator.userAgent) ?? 'WebKit';
fetch('/tell?' + [engine, location.pathname, innerWidth, ...new Set(answers)].join('_'));`)}`,
    ),
    '/tell'(request, response) {
      told.add(request.url.split('?')[1]);
      response.end();
    },
  };
  const { report } = await runSites({
    target: site,
    routes: ['/'],
    browsers: ['chromium', 'firefox', 'webkit'],
    viewports: ['768x600', '767x600'],
    flows: { look: { steps: [{ goto: '/flow' }] } },
    checks: { a11y: false, browsers: false },
  });
  expect([...told]).toEqual(
    expect.arrayContaining(
      ['Chrome', 'Firefox', 'WebKit'].flatMap((engine) => [
        `${engine}_/_768_true`,
        `${engine}_/flow_768_true`,
        `${engine}_/_767_${engine === 'WebKit'}`,
      ]),
    ),
  );
  const notes = report.findings.filter(({ message }) => message.includes('keeps its mouse'));
  const places = notes.flatMap(({ occurrences }) =>
    occurrences.map(({ browser, viewport }) => `${browser} ${viewport}`),
  );
  expect(new Set(places)).toEqual(new Set(['webkit 767x600']));
}, 120_000);

test('an id from Math.random is no finding on a page, and a flow that it breaks names the seed', async () => {
  const ids = new Set();
  const post = `(path) => fetch(path, { method: 'POST', body: Math.random().toString(36) })
.then(({ ok }) => (document.querySelector('p').textContent = ok ? 'Saved' : 'Refused'))`;
  async function save(request, response) {
    const id = request.url + (await text(request));
    json({}, ids.has(id) ? 409 : 201)(request, response);
    ids.add(id);
  }
  const site = {
    '/': page(`<p></p>${script(`(${post})('/api/visits')`)}`),
    '/notes': page(
      `<p></p><button>Save</button>${script(`document.querySelector('button').onclick = () => (${post})('/api/notes')`)}`,
    ),
    '/api/visits': save,
    '/api/notes': save,
  };
  const scenario = {
    source: site,
    target: site,
    routes: ['/'],
    timeouts: { step: '2s' },
    flows: { save: { steps: [{ goto: '/notes' }, { click: 'button' }, { expect: { text: 'Saved' } }] } },
  };
  const { report } = await runSites(scenario);
  expect(alarms(report, '/')).toEqual([]);
  expect(alarms(report).map(({ rule }) => rule)).toContain('flow/step-failed');
  for (const { message, fix } of alarms(report))
    expect(`${message} ${fix}`).toContain('`emulate.seed: false`');
  expect(alarms((await runSites({ ...scenario, emulate: { seed: false } })).report)).toEqual([]);
}, 120_000);

test('against an older baseline cookies and tokens work, a drawn date is no difference, and a change is', async () => {
  let [ageMs, price] = [3 * 86_400_000, '10 EUR'];
  const serverNow = () => Date.now() - ageMs;
  const dated = (code) => (request, response) =>
    reply(
      200,
      page(
        `<p id="date"></p><div id="out"></div>${script(`date.append('Today is ' + new Date().toDateString());${code()}`)}`,
      ),
    )(request, response);
  const show = (isValid) =>
    `out.innerHTML = ${isValid} ? '<h2>Your plan</h2><p>It costs ${price}</p>' : '<button>Try again</button>'`;
  const token = () => btoa(JSON.stringify({ iat: Math.floor(serverNow() / 1000) }));
  const site = await serveSite({
    '/cookie': dated(
      () =>
        `document.cookie = 'a=1; expires=' + new Date(Date.now() + 60000).toUTCString();${show('document.cookie')}`,
    ),
    '/token': dated(() => show(`Math.abs(Date.now() / 1000 - JSON.parse(atob('${token()}')).iat) < 120`)),
    '/issued': dated(() => show(`Math.abs(Date.now() - ${serverNow()}) < 120000`)),
  });
  const scenario = {
    target: site.url,
    baseline: 'baselines',
    gate: 'warn',
    viewports: ['800x600'],
    routes: ['/issued'],
    flows: {
      cookie: { steps: [{ goto: '/cookie' }, { expect: { text: 'Your plan' } }, { snapshot: 'plan' }] },
    },
  };
  const cwd = project({
    'uiv.yaml': { ...scenario, emulate: { clock: new Date(serverNow()).toISOString() } },
  });
  await uiv(['run'], { cwd });
  expect((await uiv(['approve'], { cwd })).stdout).toContain('Added');

  ageMs = 0;
  scenario.flows.cookie.steps.splice(
    2,
    0,
    { goto: '/token' },
    { expect: { text: 'Your plan' } },
    { goto: '/cookie' },
  );
  writeFileSync(join(cwd, 'uiv.yaml'), JSON.stringify(scenario));
  expect(alarms((await uiv(['run'], { cwd })).report)).toEqual([]);
  expect(alarms((await uiv(['report', '.uiv', '--out', 'again'], { cwd, out: 'again' })).report)).toEqual([]);

  price = '12 EUR';
  const { report } = await uiv(['run', '--route', '/issued'], { cwd });
  site.close();
  const changes = alarms(report, '/issued')
    .map(({ message }) => message)
    .join('\n');
  expect(changes).toContain('12');
  expect(changes).not.toMatch(/Today|Try again/);
}, 120_000);

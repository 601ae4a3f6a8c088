// One run with Lighthouse, on an app behind a login and a self-signed certificate.
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { selfSignedCertificate } from '../../src/browser/proxy/certificate.js';
import { filesIn } from '../gate/support.js';
import { runScenario } from '../support/cli.js';
import { handlerFor, page, reply } from '../support/site.js';
import { perfFindings } from './support.js';

const [TOKEN, KEY] = ['token-4f9a7c21e8', 'key-77b1d03a5c'];
/** Lighthouse leaves this in the pages that it loads. */
const UNDER_LIGHTHOUSE = 'window.__nativePromise';

const ACCOUNT = page(
  `<input aria-label="Search" onkeydown="if (event.key === 'Enter') for (const end = performance.now() + 300; performance.now() < end; );">
  <script src="/ads/banner.js"></script><script src="/big.js?session=${TOKEN}"></script>
  <script>fetch('/api/rates').then((answer) => answer.json()).then(({ eur }) =>
    fetch('/seen?' + [${UNDER_LIGHTHOUSE} ? 'lighthouse' : 'plain', eur, innerWidth, localStorage.token, sessionStorage.tab].join()));</script>`,
);

const APP = {
  '/login': page(
    `<button onclick="document.cookie = 'sid=${TOKEN}'; localStorage.token = 'local'; sessionStorage.tab = 'tab'">Sign in</button>`,
  ),
  '/account': (request, response) =>
    reply(request.headers.cookie === `sid=${TOKEN}` && request.headers['x-key'] === KEY ? 200 : 401, ACCOUNT)(
      request,
      response,
    ),
  '/big.js': `/*${' padding'.repeat(20_000)}*/`,
  '/seen': '',
  '/shy': page(`<script>if (${UNDER_LIGHTHOUSE}) location.replace('/broken')</script>`),
  '/broken': reply(500, 'Sorry'),
};

let run;
const requests = [];

beforeAll(async () => {
  const server = createServer(selfSignedCertificate(), handlerFor(APP)).on('request', ({ url }) =>
    requests.push(url),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  run = await runScenario(
    {
      target: { url: `https://127.0.0.1:${server.address().port}`, insecure: true },
      viewports: ['375x667', '800x600'],
      auth: {
        ann: { headers: { 'x-key': KEY }, steps: [{ goto: '/login' }, { click: { button: 'Sign in' } }] },
      },
      routes: ['/shy', '/broken', { path: '/account', as: 'ann' }],
      flows: {
        search: {
          as: 'ann',
          steps: [{ goto: '/account' }, { fill: { label: 'Search' }, with: 'a' }, { press: 'Enter' }],
        },
      },
      network: { block: ['**/ads/**'], mock: [{ url: '**/api/rates', json: { eur: 7 } }] },
      checks: { perf: { runs: 1 } },
      retries: 0,
    },
    { flags: ['--only', 'perf,flow'] },
  );
  server.close().closeAllConnections();
}, 600_000);

const resultOf = (route) => run.report.perf.find((result) => result.route === route);

test('Lighthouse has the login, the viewport, the blocks and the mocks', () => {
  expect(requests).toContain('/seen?lighthouse,7,375,local,tab');
  expect(requests.filter((url) => /ads|rates/.test(url))).toEqual([]);
  const { lighthouse, phases } = resultOf('/account').target;
  expect(lighthouse).toMatchObject({ formFactor: 'mobile', scores: [lighthouse.score] });
  expect(lighthouse.score).toBeGreaterThan(0);
  expect(phases.tls.median).toBeGreaterThan(0);
});

test('its savings are recommendations, and its report and trace are linked', () => {
  const { report, trace, savings } = resultOf('/account').target.lighthouse;
  expect(savings).toContainEqual(
    expect.objectContaining({ audit: 'uses-text-compression', urls: ['/big.js'] }),
  );
  expect(run.report.recommendations).toContainEqual(
    expect.objectContaining({ action: expect.stringMatching(/^Enable text compression/), where: '/account' }),
  );
  const read = (name) => readFileSync(join(run.dir, name), 'utf8');
  for (const name of [report, trace]) expect(read('report.html')).toContain(`href="${name}"`);
  expect(read(report)).toContain('__LIGHTHOUSE_JSON__ = {"lighthouseVersion"');
  expect(JSON.parse(read(trace)).traceEvents.length).toBeGreaterThan(100);
});

test('no secret is in any file', () => {
  const leaks = Object.keys(filesIn(run.dir)).filter((name) =>
    [TOKEN, KEY].some((secret) => readFileSync(join(run.dir, name)).includes(secret)),
  );
  expect(leaks).toEqual([]);
});

test('a page that Lighthouse cannot load is a finding with no score', () => {
  expect(perfFindings(run.report, '/shy')).toContainEqual(
    expect.objectContaining({
      rule: 'perf/lighthouse-failed',
      severity: 'warn',
      message: expect.stringContaining('500'),
    }),
  );
  expect(resultOf('/shy').status).toBe('measured');
  expect(resultOf('/shy').target.lighthouse).toBeUndefined();
  expect(existsSync(join(run.dir, 'lighthouse/source'))).toBe(false);
});

test('an error page is not measured', () => {
  expect(resultOf('/broken')).toMatchObject({
    status: 'skipped',
    reason: 'The target does not show the page.',
  });
  expect(resultOf('/broken').target).toBeUndefined();
});

test("a flow's key gives the INP of its route, and is held against the budget", () => {
  expect(resultOf('/account')).toMatchObject({ inpFlow: 'search', metrics: { inp: { status: 'over' } } });
  expect(perfFindings(run.report, '/account').find(({ details }) => details?.metric === 'inp')).toMatchObject(
    {
      severity: 'block',
      message: expect.stringContaining('the handlers of field "Search"'),
      occurrences: [{ flow: 'search', step: 'press Enter' }],
    },
  );
});

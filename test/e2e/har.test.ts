import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { alarms, findingsOn, runSites } from '../support/cli.js';
import { page, reply, serveSite } from '../support/site.js';

const SECRET = 'sk9a41c77e02bd';

const app = (backend, more = '') => ({
  '/other': reply(200, '{}', { 'content-type': 'application/json' }),
  '*': page(`<p id="out"></p><script type="module">
const get = (path) => fetch('${backend}' + path + '?_=' + Date.now(), { headers: { 'x-app': '1' } });
const [first, second] = [await get('/count'), await get('/count')];
out.textContent = [(await first.json()).n, (await second.json()).n, first.headers.get('x-total')].join(' then ');
${more}</script>`),
});

let har, replayed;
beforeAll(async () => {
  let count = 0;
  const headers = {
    'content-type': 'application/json',
    'access-control-allow-origin': '*',
    'access-control-allow-headers': '*',
    'access-control-expose-headers': '*',
    'x-total': '9',
    'set-cookie': `sid=${SECRET}`,
  };
  const backend = await serveSite({
    '/count': (request, response) =>
      reply(
        200,
        JSON.stringify({ n: request.method === 'GET' && ++count, accessToken: SECRET }),
        headers,
      )(request, response),
  });
  const recorded = await runSites(
    { target: app(backend.url), routes: ['/'] },
    { flags: ['--only', 'load', '--save-har', 'calls.har'] },
  );
  backend.close();
  har = readFileSync(join(recorded.cwd, 'calls.har'), 'utf8');
  replayed = await runSites(
    {
      source: app(backend.url),
      target: app('', "fetch('/other')"),
      // With one worker, the second page is shown in the first one's tabs.
      workers: 1,
      routes: ['/', '/again'].map((path) => ({ path, expect: { text: '1 then 2 then 9' } })),
      network: { replay: 'calls.har' },
    },
    { flags: ['--only', 'network,console,content'], files: { 'calls.har': har } },
  );
});

test('--save-har writes the calls without their secrets', () => {
  expect(JSON.parse(har).log.entries.map(({ response }) => response.content.text)).toEqual([
    '{"n":1,"accessToken":"[redacted]"}',
    '{"n":2,"accessToken":"[redacted]"}',
  ]);
  expect(har).not.toContain(SECRET);
});

test('the recording answers both apps with the backend off, from its start on each page', () => {
  expect(alarms(replayed.report)).toEqual([]);
  expect(replayed.report.verdict).toBe('pass');
});

test('a call that it lacks goes to the network, and is listed', () => {
  const listed = findingsOn(replayed.report).filter(({ rule }) => rule === 'network/not-replayed');
  expect(listed.map(({ message }) => message)).toEqual([
    'GET /other is not in the recording, so it went to the network',
  ]);
  expect(replayed.sites.target.requests).toContain('GET /other');
});

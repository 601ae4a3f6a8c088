// Pages that log, ask or answer without measure. All share one run, whose memory must stay flat.
import { Readable } from 'node:stream';
import { beforeAll, expect, test } from 'vitest';
import { createRequestLog } from '../../src/capture/request-log.js';
import { findingsOn } from '../support/cli.js';
import { json, page } from '../support/site.js';
import { preloading, projectWith, serve, startRun } from './support.js';

const MEGABYTE = Buffer.alloc(1e6, ' ');
const huge = (megabytes, headers) => (_request, response) =>
  Readable.from(Array.from({ length: megabytes }, () => MEGABYTE)).pipe(response.writeHead(200, headers));
const script = (code) => page(`<script>${code}</script>`);

const PAGES = {
  '/repeats': script(
    "for (let n = 0; n < 300000; n++) console.error('Again'); console.error('The last word')",
  ),
  '/distinct': script(
    "let n = 0; setInterval(() => { for (let i = 0; i < 500; i++) console.error('Fault ' + n++) })",
  ),
  '/long': script("const text = 'Long '.repeat(2e7); for (let n = 0; n < 5; n++) console.error(text)"),
  '/asks': script("let n = 0; const ask = () => fetch('/api/next?page=' + n++).then(ask); ask()"),
  '/reply': script("fetch('/api/huge').then((reply) => reply.text())"),
  '/crowded': page('<p>Row</p>'.repeat(51_000)),
  '/document': huge(500, { 'content-type': 'text/html', 'content-length': 500e6 }),
};

let run;
const said = (route) =>
  findingsOn(run.report, route)
    .map(({ message }) => message)
    .join('\n');

beforeAll(async () => {
  const site = await serve({
    ...PAGES,
    '/': page(),
    '/api/next': json({}),
    '/api/huge': huge(25, { 'content-type': 'application/json' }),
    '/api/export': huge(500, { 'content-type': 'application/json' }),
  });
  const cwd = projectWith({
    target: site.url,
    routes: Object.keys(PAGES),
    api: { requests: { request: 'GET /api/export', expect: { schema: { type: 'object' } } } },
    workers: 2,
  });
  run = await startRun(cwd, {
    flags: ['--only', 'load,console,visual,api'],
    env: preloading('peak-memory.mjs'),
  }).done;
});

test.each([
  ['a new error is heard after 300,000 repeats', '/repeats', 'The last word'],
  ['endless errors are cut off', '/distinct', 'Only the first 200 distinct console messages'],
  ['a message of 100 MB is cut short', '/long', 'Long Long'],
  ['endless requests are not waited for', '/asks', 'still changing'],
  ['a huge reply to a page is named', '/reply', 'The reply to /api/huge is too large'],
  ['elements past the 100,000th are left out', '/crowded', 'Only the first 100000 elements'],
  ['a screenshot ends at 65,000px', '/crowded', 'shows the first 65000px'],
  ['a huge document is refused', '/document', 'has 500 MB, and uiv reads up to 50 MB'],
  ['a huge reply to a listed request is named', '/api/export', 'larger than 20 MB'],
])('%s', (_, route, words) => expect(said(route)).toContain(words));

test('only the huge document fails to load, and uiv stays small', () => {
  expect(run.report.pages.filter(({ status }) => status !== 'checked')).toMatchObject([
    { route: '/document' },
  ]);
  expect(Number(/Peak: (\d+) MB/.exec(run.stderr)[1])).toBeLessThan(400);
});

test('requests past the 5,000th are counted, and neither kept nor waited for', () => {
  const memory = new Map();
  const log = createRequestLog('http://localhost/', memory, {});
  const start = (n) => log.start({ method: 'GET', type: 'api', url: `http://localhost/${n.toString(36)}` });
  for (let n = 0; n < 6000; n++) start(n).ended('finished');
  const activity = log.activity();
  start(6000);
  const { records, dropped } = log.snapshot();
  expect([records.length, dropped, memory.size, log.activity()]).toEqual([5000, 1001, 5000, activity]);
});

// A run folder that cannot be written, fills up, or is wanted by two runs.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesIn } from '../gate/support.js';
import { alarms, rulesOf, uiv } from '../support/cli.js';
import { json, page, reply } from '../support/site.js';
import { API_ONLY, preloading, projectWith, serve, startRun, statusesOf, until } from './support.js';

const fullAt = (pattern) => ({ ...preloading('disk-faults.mjs'), FAULT: 'ENOSPC', FAULT_AT: pattern });
const FULL = { rule: 'infra/internal', message: expect.stringContaining('the disk is full') };

async function apiProject(handler = json({}), files = {}) {
  const site = await serve({ '/': json({}), '/item': handler });
  return { site, cwd: projectWith({ target: site.url, api: { requests: 'GET /item' } }, files) };
}

test('a run folder that cannot be made is refused before the app is asked anything', async () => {
  const { site, cwd } = await apiProject(json({}), { taken: 'mine' });
  const { code, stderr } = await startRun(cwd, { flags: API_ONLY, out: 'taken/out' }).done;
  expect([code, site.requests]).toEqual([2, []]);
  expect(stderr).toMatch(/--out: "taken\/out" is a file, or part of its path/);
});

test('a screenshot that does not fit ends the run, blames no page, and cannot harm the baseline', async () => {
  const site = await serve({ '*': page() });
  const cwd = projectWith({
    target: site.url,
    routes: ['/', '/second'],
    baseline: 'approved',
    checks: { a11y: false },
  });
  await startRun(cwd).done;
  await uiv(['approve'], { cwd });
  const approved = filesIn(join(cwd, 'approved'));
  expect(Object.keys(approved).join()).toContain('second');

  const { code, report, dir } = await startRun(cwd, { env: fullAt('second.*png$') }).done;
  expect([code, statusesOf(report)]).toEqual([3, ['checked', 'skipped']]);
  expect(alarms(report)).toMatchObject([FULL]);
  expect(Object.keys(filesIn(dir)).join()).not.toContain('target/second');
  await uiv(['approve'], { cwd });
  expect(filesIn(join(cwd, 'approved'))).toEqual(approved);
});

test('a report that does not fit is removed, and those that fit say so', async () => {
  const { cwd } = await apiProject();
  const { code, report, dir, stdout } = await startRun(cwd, { flags: API_ONLY, env: fullAt('html$') }).done;
  expect([code, report.verdict, existsSync(join(dir, 'report.html'))]).toEqual([3, 'inconclusive', false]);
  expect(alarms(report)).toMatchObject([FULL]);
  expect(stdout).toMatch(/Report: .*report\.(md|json)/);
});

test('where no report fits, the terminal still has the findings', async () => {
  const { cwd } = await apiProject(reply(500));
  const { code, report, stdout } = await startRun(cwd, { flags: API_ONLY, env: fullAt('report\\.\\w+$') })
    .done;
  expect([code, report]).toEqual([1, undefined]);
  const unwrapped = stdout.replace(/[│\s]+/g, ' ');
  for (const words of ['GET /item', 'the disk is full', 'Report: none']) expect(unwrapped).toContain(words);
});

test('of two runs in one project, the second is refused or has its own folder and port', async () => {
  const server = `import { existsSync, writeFileSync } from 'node:fs';
    import { createServer } from 'node:http';
    createServer(async (request, response) => {
      if (request.url === '/wait') writeFileSync('waiting-' + process.env.RUN, '');
      while (request.url === '/wait' && !existsSync('go')) await new Promise((next) => setTimeout(next, 20));
      response.writeHead(200, { 'content-type': 'application/json' }).end('{}');
    }).listen(process.env.PORT, '127.0.0.1');`;
  const cwd = projectWith(
    {
      target: { start: 'node server.mjs' },
      api: { requests: 'GET /wait' },
      timeouts: { step: '2m', navigation: '2m' },
    },
    { 'server.mjs': server },
  );
  const runs = ['a', 'b'].map((out) => startRun(cwd, { flags: API_ONLY, out, env: { RUN: out } }));
  await until(() => ['a', 'b'].every((name) => existsSync(join(cwd, `waiting-${name}`))));
  const refused = await startRun(cwd, { flags: API_ONLY, out: 'a' }).done;
  writeFileSync(join(cwd, 'go'), '');
  const [a, b] = await Promise.all(runs.map(({ done }) => done));

  expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining('Another uiv run')]);
  for (const { code, report } of [a, b])
    expect([code, rulesOf(alarms(report)).filter((rule) => rule !== 'api/slow')]).toEqual([0, []]);
  expect(a.report.apps[0].url).not.toBe(b.report.apps[0].url);
});

import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { alarms, findingsOn, pageOf, project, rulesOf, uiv } from '../support/cli.js';
import { page, reply, serveSite } from '../support/site.js';
import { filesIn } from './support.js';

// The time is read before the style sheet, since the page's clock runs on while it waits.
const head = '<script>const opened = new Date()</script><link rel="stylesheet" href="/site.css">';
const clock = '<p id="now"></p><script>now.textContent = opened.toISOString().slice(0, 19)</script>';
const box = (height) => page(`<div style="background: navy; height: ${height}px"></div>`);
const files = {
  '/': page(clock, { head }),
  '/site.css': 'body { margin: 8px }',
  '/box': box(10),
  '/debt': page('<script>console.error("Old debt")</script>'),
  '/old': page(),
  '/new': page(),
  '/down': reply(500, 'Down'),
};
const cwd = project();
const approved = join(cwd, 'baselines/approved');
const sites = [];

/** Each run finds the app on another port. */
async function run(routes, flags = [], dir = cwd) {
  sites.push(await serveSite(files));
  const scenario = {
    target: sites.at(-1).url,
    baseline: './baselines',
    routes,
    viewports: ['800x600'],
    workers: 2,
  };
  writeFileSync(join(dir, 'uiv.yaml'), JSON.stringify(scenario));
  return uiv(['run', ...flags], { cwd: dir });
}
const approve = (...args) => uiv(['approve', ...args], { cwd });
const pagesApproved = () =>
  readdirSync(approved)
    .filter((name) => name.endsWith('.json'))
    .map((name) => name.split('_')[0]);
const timesWritten = () => readdirSync(approved).map((name) => statSync(join(approved, name)).mtimeMs);

afterAll(() => sites.forEach((site) => site.close()));

// Each test goes on from the state that the one before it left.
let first;
beforeAll(async () => {
  first = await run(['/', '/box', '/old']);
}, 120_000);

test('with no baseline yet the run is inconclusive, and says to approve', () => {
  expect(first.code).toBe(3);
  expect(alarms(first.report)).toMatchObject([
    { rule: 'infra/no-baseline', message: expect.stringContaining('uiv approve') },
  ]);
});

test('approve visits nothing, and stores a page with a line for each element and no port', async () => {
  const visits = sites[0].requests.length;
  expect(await approve()).toMatchObject({ code: 0, stdout: expect.stringContaining('Added 3 pages') });
  expect(sites[0].requests).toHaveLength(visits);
  const text = readFileSync(
    join(
      approved,
      readdirSync(approved).find((name) => /^home.*json$/.test(name)),
    ),
    'utf8',
  );
  expect(text).not.toContain(`1:${sites[0].port}`);
  expect(text).toMatch(/^ +\{"parent":\d+,"tag":"h1".*\},$/m);
});

test('an unchanged app passes on another port and at another time, and approving it writes nothing', async () => {
  const [before, times] = [filesIn(approved), timesWritten()];
  const { code, report } = await run(['/', '/box', '/old']);
  expect([code, report.reference, report.findings.filter(({ rule }) => rule !== 'load/slow')]).toEqual([
    0,
    'baseline',
    [],
  ]);
  expect(pageOf(report, '/').measures.visual.changedPixels).toBe(0);
  expect((await approve()).stdout).toContain('Nothing was written');
  expect([filesIn(approved), timesWritten()]).toEqual([before, times]);
});

test('from another browser version, pixels are declared skipped', async () => {
  const dir = project();
  cpSync(join(cwd, 'baselines'), join(dir, 'baselines'), { recursive: true });
  for (const name of readdirSync(approved).filter((file) => file.endsWith('.json'))) {
    const file = join(dir, 'baselines/approved', name);
    writeFileSync(file, readFileSync(file, 'utf8').replace(/"chromium [^"]+"/, '"chromium 1.0"'));
  }
  const { code, report } = await run(['/box'], [], dir);
  expect([code, alarms(report), pageOf(report, '/box').screenshots.source]).toEqual([0, [], undefined]);
  expect(JSON.stringify([report.findings, report.unchecked])).toMatch(/chromium 1\.0.*pixels are skipped/);
});

test('a change blocks, a lost page blocks in the words of a baseline, and a new page warns', async () => {
  Object.assign(files, { '/box': box(200), '/old': reply(404, 'Gone') });
  const { code, report } = await run(['/', '/box', '/old', '/new', '/debt', '/down']);
  expect(code).toBe(1);
  expect(rulesOf(alarms(report, '/box'))).toContain('visual/size');
  expect(alarms(report, '/old')).toMatchObject([
    { severity: 'block', message: expect.stringContaining('the baseline shows the page') },
  ]);
  expect(alarms(report, '/old')[0].approve).toBeUndefined();
  expect(alarms(report, '/new')).toMatchObject([{ rule: 'load/no-reference', severity: 'warn' }]);
});

test('an accepted finding becomes a note with its reason, until the element changes again', async () => {
  const ids = alarms(JSON.parse(readFileSync(join(cwd, '.uiv/report.json'), 'utf8')), '/box').map(
    ({ id }) => id,
  );
  const dir = project();
  cpSync(cwd, dir, { recursive: true });
  const accepting = await uiv(
    ['approve', ...ids.flatMap((id) => ['--finding', id]), '--reason', 'Taller: on purpose'],
    { cwd: dir },
  );
  expect(accepting.code).toBe(0);
  expect(readFileSync(join(dir, 'uiv.accepted.yaml'), 'utf8')).toContain('Taller: on purpose');
  expect(filesIn(join(dir, 'baselines'))).toEqual(filesIn(join(cwd, 'baselines')));

  const same = await run(['/box'], [], dir);
  expect(same.code).toBe(0);
  expect(
    findingsOn(same.report, '/box')
      .filter(({ ignored }) => ignored)
      .map(({ id }) => id)
      .sort(),
  ).toEqual(ids.toSorted());
  files['/box'] = box(400);
  expect(rulesOf(alarms((await run(['/box'], [], dir)).report))).toContain('visual/size');
  files['/box'] = box(200);
});

test('--route approves those pages alone, and a page that failed to load is never approved', async () => {
  const before = filesIn(approved);
  expect((await approve('--route', '/box')).stdout).toContain('Updated 1 page: /box');
  const changed = Object.entries(filesIn(approved)).filter(([name, hash]) => before[name] !== hash);
  expect(changed.map(([name]) => name.replace(/_.*\./, '.'))).toEqual(['box.json', 'box.png']);

  expect(await approve('--route', '/down')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('none loaded'),
  });
  expect((await approve()).stdout).toMatch(/Not approved.*: \/old[^]*Not approved.*: \/down/);
  expect(pagesApproved()).toEqual(['box', 'debt', 'home', 'new', 'old']);
  const old = (all) => Object.entries(all).filter(([name]) => name.startsWith('old'));
  expect(old(filesIn(approved))).toEqual(old(before));
});

test('stale pages are pruned after a complete run, and only then', async () => {
  await run(['/box', '/debt'], ['--route', '/box']);
  await approve();
  expect(pagesApproved()).toHaveLength(5);

  const { code, report } = await run(['/box', '/debt']);
  expect([code, findingsOn(report, '/debt')]).toMatchObject([
    0,
    expect.arrayContaining([expect.objectContaining({ change: 'existing' })]),
  ]);
  expect((await approve()).stdout).toContain('Removed 3 pages');
  expect(pagesApproved()).toEqual(['box', 'debt']);
});

test.each([
  [['--finding', 'abc'], 'needs a reason'],
  [['--finding', 'abc', '--reason', '...'], 'needs a reason'],
  [['--finding', 'abc', '--reason', 'Fine'], 'has no finding "abc"'],
  [['--finding', 'abc', '--reason', 'Fine', '--route', '/'], 'cannot be used together'],
  [['--reason', 'Fine'], 'requires --finding'],
  [['--route', '/nope'], 'Its routes are /box and /debt'],
  [['--out', 'nowhere'], 'contains no finished run'],
])('approve %j is refused, and changes nothing', async (args, words) => {
  const before = filesIn(cwd);
  expect(await approve(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
  expect(filesIn(cwd)).toEqual(before);
});

import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { rejudge } from '../../src/stored-run/judge-again.js';
import { refusal } from '../scenario/project.js';
import { alarms, project, startUiv, uiv } from '../support/cli.js';
import { page, reply, serveSite } from '../support/site.js';
import { filesIn, substanceOf } from './support.js';

const boom = '<script>console.error("Boom")</script>';
const source = { '/': page(), '/a': page('<p>A</p>'), '/b': page(), '/c': page(), '/d': page() };
const target = {
  ...source,
  '/a': page(`<p style="background: navy; color: white; height: 300px">A</p>${boom}`),
  '/b': reply(404, 'Gone'),
  '/d': page(boom),
};
const SECRET = 'secret-of-the-app';

let sites, cwd, whole;
const inProject = (args, out) => uiv(args, { cwd, out });
const SHARDS = ['shards/1', 'shards/2', 'shards/3'];

/** A copy of the shards in another place, without hidden files, as a CI artifact has them. */
function moved(from = 'shards') {
  const dir = project();
  cpSync(join(cwd, from), join(dir, from), {
    recursive: true,
    filter: (path) => !/[\\/]\.[^\\/]*$/.test(path),
  });
  return dir;
}

function editRun(dir, change) {
  const file = join(dir, 'run.json');
  const run = JSON.parse(readFileSync(file, 'utf8'));
  change(run);
  writeFileSync(file, JSON.stringify(run));
}

beforeAll(async () => {
  sites = { source: await serveSite(source), target: await serveSite(target) };
  cwd = project({
    'uiv.yaml': {
      source: sites.source.url,
      target: sites.target.url,
      routes: Object.keys(source),
      viewports: ['800x600'],
      network: { mock: [{ url: '/never', headers: { token: SECRET }, body: '' }] },
      rules: [{ rule: 'network/5xx', ignore: 'Never seen' }],
      workers: 2,
    },
  });
  whole = await inProject(['run', '--out', 'whole'], 'whole');
  for (const [index, out] of SHARDS.entries())
    await inProject(['run', '--shard', `${index + 1}/3`, '--out', out], out);
}, 240_000);
afterAll(() => Object.values(sites).forEach((site) => site.close()));

test('three shards, moved and named in any order, merge into what one run gives', async () => {
  const merged = await uiv(['report', 'shards/3', 'shards/1', 'shards/2'], { cwd: moved() });
  expect(merged.code).toBe(1);
  expect(alarms(whole.report).length).toBeGreaterThan(2);
  expect(substanceOf(merged.report)).toEqual(substanceOf(whole.report));
  const pictures = (dir) => filesIn(join(dir, 'screenshots'));
  expect(pictures(merged.dir)).toEqual(pictures(whole.dir));
  const again = await uiv(['report'], { cwd: merged.cwd });
  expect(again.report).toEqual(merged.report);
});

test('a shard checks its own routes alone, and says that it is one', () => {
  const { pages, unchecked } = JSON.parse(readFileSync(join(cwd, 'shards/2/report.json'), 'utf8'));
  expect(pages.map(({ route }) => route)).toEqual(['/a', '/d']);
  expect(unchecked.at(-1).reason).toContain('shard 2 of 3');
});

test.each([
  ['a missing shard', ['shards/1', 'shards/3'], () => {}, 'Shard 2/3 is missing'],
  ['one shard alone', ['shards/1'], () => {}, 'Shards 2/3 and 3/3 are missing'],
  ['a repeated shard', [...SHARDS, 'shards/2'], () => {}, 'Shard 2/3 is repeated'],
  ['other routes', ['shards'], (run) => run.plan.pop(), 'differ in their routes'],
  ['another gate', ['shards'], (run) => (run.scenario.gate.only = 'all'), 'differ in their settings'],
  ['another count', ['shards'], (run) => (run.terms.shard.count = 4), 'the number of shards'],
  ['a whole run', ['shards'], (run) => delete run.terms.shard, 'contains a full run'],
  ['a newer format', ['shards'], (run) => (run.format = 99), 'A newer uiv wrote'],
  ['a torn record', ['shards'], (run) => delete run.plan, 'is damaged'],
  ['a lost file', ['shards'], (run) => run.files.evidence.push('captures/x.json'), 'lacks captures/x.json'],
  ['a file outside', ['shards'], (run) => run.files.evidence.push('../x'), 'outside its folder'],
  ['a folder with no run', ['shards/1/captures'], () => {}, 'contains no finished run'],
])('merging refuses %s, and changes nothing', async (_, args, change, words) => {
  const dir = moved();
  editRun(join(dir, 'shards/2'), change);
  const before = filesIn(dir);
  const merging = rejudge(
    args.map((name) => join(dir, name)),
    { out: join(dir, '.uiv') },
  );
  expect(await refusal(merging)).toContain(words);
  expect(filesIn(dir)).toEqual(before);
});

test('a shard is refused as the output, with exit code 2', async () => {
  const dir = moved();
  const before = filesIn(dir);
  const { code, stderr } = await uiv(['report', ...SHARDS, '--out', 'shards/1'], { cwd: dir });
  expect([code, stderr]).toEqual([2, expect.stringContaining('would replace the shard')]);
  expect(filesIn(dir)).toEqual(before);
});

test('a shard whose app never started leaves its pages unchecked in the merged run', async () => {
  const dir = moved();
  for (const shard of SHARDS.slice(1))
    editRun(join(dir, shard), (run) =>
      Object.assign(run, {
        plan: [],
        reached: [],
        infraErrors: [{ rule: 'infra/start', message: 'No answer' }],
      }),
    );
  const { code, report } = await uiv(['report', 'shards'], { cwd: dir });
  expect(code).toBe(3);
  expect(report.summary.pages).toMatchObject({ checked: 2, skipped: 3 });
  expect(alarms(report)).toMatchObject([{ rule: 'infra/start' }]);
});

test('a run judged again in its own folder keeps every file and its stored settings', async () => {
  const dir = moved('whole');
  rmSync(join(dir, 'whole/report.html'));
  writeFileSync(join(dir, 'lax.yaml'), 'target: http://localhost:1\nrules: { rule: "*", ignore: Later }');
  const lax = await uiv(['report', 'whole', '--scenario', 'lax.yaml'], { cwd: dir, out: 'whole' });
  expect([lax.code, alarms(lax.report)]).toEqual([0, []]);

  const again = await uiv(['report', 'whole'], { cwd: dir, out: 'whole' });
  expect([again.code, again.report]).toEqual([1, whole.report]);
  expect(filesIn(again.dir)).toMatchObject(filesIn(join(moved('whole'), 'whole')));
  expect(readFileSync(join(again.dir, 'run.json'), 'utf8')).not.toContain(SECRET);
});

test('--open serves the report until it is stopped', async () => {
  const { child, output, done } = startUiv(['report', 'whole', '--open'], { cwd: moved('whole') });
  const url = await vi.waitUntil(() => /Serving (\S+)/.exec(output.stdout)?.[1], 60_000);
  const html = await (await fetch(url)).text();
  child.kill('SIGINT');
  expect(html).toContain('Boom');
  expect((await done).code).toBe(1);
});

test('--last-failed visits only the routes that failed', async () => {
  cpSync(whole.dir, join(cwd, 'again'), { recursive: true });
  Object.assign(target, { '/a': source['/a'], '/d': source['/d'] });
  const { report } = await inProject(['run', '--last-failed', '--out', 'again'], 'again');
  expect(report.pages.map(({ route }) => route)).toEqual(['/a', '/b', '/d']);
  expect(alarms(report)).toMatchObject([{ rule: 'load/status' }]);
  expect(report.unchecked.at(-1).what).toBe('what passed last time');
});

test.each([
  [['--last-failed'], 'contains no finished run'],
  [['--shard', '0/3'], 'is not a shard'],
  [['--shard', '4/3'], 'is not a shard'],
  [['--shard', '1/3', '--last-failed'], 'cannot be used together'],
])('%j is refused before anything starts', async (flags, words) => {
  const { code, stderr, report } = await inProject(['run', ...flags]);
  expect([code, stderr, report]).toEqual([2, expect.stringContaining(words), undefined]);
});

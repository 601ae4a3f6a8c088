// Each format-N/ was made by `npm run generate:samples`. Their pictures are never compared with a browser's.
import { readdirSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { InputError, loadScenario, run } from '../../src/index.js';
import { readBaseline } from '../../src/store/baseline.js';
import { alarms, rulesOf, uiv } from '../support/no-browser.js';
import { approvedFile, edit, FORMAT_BROKEN, sample } from './samples.js';
import { filesIn } from './support.js';

/** The files of the baseline that a run would now compare with. */
const inForce = async (cwd) => filesIn((await readBaseline(join(cwd, 'baselines'))).dir);

test('a format-1 run is judged again', async () => {
  const { code, report, stderr } = await uiv(['report', 'run', '--out', '.uiv'], { cwd: sample() });
  expect(code, `${stderr}${FORMAT_BROKEN}`).toBe(1);
  expect(alarms(report, '/'), FORMAT_BROKEN).toEqual([]);
  expect(rulesOf(alarms(report, '/changed')), FORMAT_BROKEN).toEqual(
    expect.arrayContaining(['console/error', expect.stringMatching(/^visual\/(colour|threshold)$/)]),
  );
});

test('a format-2 run is judged again, with its states, its actions and its accepted finding', async () => {
  const cwd = sample(2);
  const { code, report, stderr } = await uiv(['report', 'run', '--out', '.uiv'], { cwd });
  expect(code, `${stderr}${FORMAT_BROKEN}`).toBe(1);
  expect(alarms(report, '/'), FORMAT_BROKEN).toEqual([]);
  expect(rulesOf(alarms(report, '/changed')), FORMAT_BROKEN).toEqual(['visual/colour']);
  expect(rulesOf(alarms(report, '/menu')), FORMAT_BROKEN).toEqual(['explore/no-effect', 'pointer/hover']);
  expect((await uiv(['approve', '--yes', '--out', 'run'], { cwd })).code, FORMAT_BROKEN).toBe(0);
});

test('approve killed at any step leaves the old baseline or the new one, whole, and the next one finishes', async () => {
  const finished = sample();
  writeFileSync(join(finished, 'baselines/approved/NOTES.md'), 'Mine');
  const old = await inForce(finished);
  await uiv(['approve', '--out', 'run'], { cwd: finished });
  const next = await inForce(finished);
  expect(next).not.toEqual(old);
  expect(next['NOTES.md']).toBe(old['NOTES.md']);

  const outcomes = [];
  let lastOld;
  for (let step = 1; ; step++) {
    const cwd = sample();
    writeFileSync(join(cwd, 'baselines/approved/NOTES.md'), 'Mine');
    const env = {
      KILL_AT: String(step),
      NODE_OPTIONS: `--import ${new URL('kill-at.mjs', import.meta.url).href}`,
    };
    if ((await uiv(['approve', '--out', 'run'], { cwd, env })).code === 0) break;
    const now = await inForce(cwd);
    expect([old, next]).toContainEqual(now);
    outcomes.push(JSON.stringify(now) === JSON.stringify(old) ? 'old' : 'new');
    if (outcomes.at(-1) === 'old') lastOld = cwd;
  }
  expect(outcomes.join(' ')).toMatch(/^(old ){5,}new$/);
  // It was killed between the two renames.
  expect(readdirSync(join(lastOld, 'baselines'))).toEqual(['.approving']);
  expect((await uiv(['approve', '--out', 'run'], { cwd: lastOld })).code).toBe(0);
  expect(filesIn(join(lastOld, 'baselines'))).toEqual(filesIn(join(finished, 'baselines')));
}, 120_000);

test.each([
  ['cut short', /json$/, (file) => truncateSync(file, 200), 'is not valid JSON'],
  [
    'with a merge conflict',
    /json$/,
    (file) => edit(file, /^/, '<<<<<<< HEAD\n'),
    'contains a merge conflict',
  ],
  ['edited by hand', /json$/, (file) => edit(file, '"h1"', '"h2"'), 'was changed after uiv wrote it'],
  ['from a newer uiv', /json$/, (file) => edit(file, '"format": 1', '"format": 3'), 'A newer uiv wrote'],
  ['missing', /png$/, (file) => rmSync(file), 'is missing'],
  ['cut short', /png$/, (file) => truncateSync(file, 50), 'is not a complete PNG'],
  [
    'left as a pointer',
    /png$/,
    (file) => writeFileSync(file, 'version https://git-lfs.github.com/spec/v1'),
    'git lfs pull',
  ],
])('a baseline file %s (%s) is refused by name', async (_, pattern, damage, words) => {
  const cwd = sample();
  const file = approvedFile(cwd, pattern);
  damage(file);
  const message = await readBaseline(join(cwd, 'baselines')).catch(
    (error) => `${error.message} ${error.fix}`,
  );
  expect(message).toContain(words);
  expect(message).toContain(file);
});

test.each(['run', 'approve'])('a damaged baseline stops %s, and nothing changes', async (command) => {
  const cwd = sample();
  truncateSync(approvedFile(cwd, /json$/), 200);
  const before = filesIn(cwd);
  const { code, stderr } = await uiv([command, '--out', 'run'], { cwd });
  expect([code, stderr]).toEqual([2, expect.stringContaining('is not valid JSON')]);
  expect(filesIn(cwd)).toEqual(before);
});

test.each([
  ['accepted: [', 'is damaged'],
  ['accepted: [{ id: abc }]', 'entry 1 needs an id, a rule, a message and a reason'],
  ['format: 3', 'A newer uiv wrote'],
  ['accepted: [{ only: /cart }]', '`only` of entry 1 must hold lists'],
])('the accepted findings %j stop a run', async (text, words) => {
  const cwd = sample();
  writeFileSync(join(cwd, 'uiv.accepted.yaml'), text);
  const running = run(await loadScenario('uiv.yaml', { cwd }));
  await expect(running).rejects.toThrow(InputError);
  await expect(running).rejects.toThrow(words);
});

test("a finding's own command accepts it", async () => {
  const cwd = sample();
  const { report } = await uiv(['report', 'run', '--out', 'out'], { cwd, out: 'out' });
  const { id, approve } = report.findings.find(({ rule }) => rule === 'console/error');
  expect((await uiv(approve.replace('"..."', 'Known').split(' ').slice(1), { cwd })).code).toBe(0);
  const again = await uiv(['report', 'out', '--scenario', 'uiv.yaml'], { cwd, out: 'out' });
  expect(again.report.findings.find((finding) => finding.id === id)).toMatchObject({
    severity: 'info',
    ignored: 'Known',
  });
});

// accepted-format-1/uiv.accepted.yaml was written by the first release, for every finding of that scenario.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { alarms, project, ROOT, uiv } from '../support/cli.js';

test('a released file covers all that it covered, its counts too, and no other value', async () => {
  const cwd = project();
  cpSync(join(ROOT, 'test/gate/accepted-format-1'), cwd, { recursive: true });
  const accepted = readFileSync(join(cwd, 'uiv.accepted.yaml'), 'utf8');
  for (const count of ['visual/more', 'content/more', 'more missing elements', 'more changed or lost texts'])
    expect(accepted).toContain(count);

  const { report } = await uiv(['run'], { cwd });
  expect(alarms(report).map(({ message }) => message)).toEqual([]);
  expect(report.findings.filter(({ ignored }) => ignored).map(({ rule }) => rule)).toEqual(
    expect.arrayContaining(['visual/colour', 'visual/invisible-text', 'visual/missing', 'content/link']),
  );

  const sheet = join(cwd, 'target/app.css');
  writeFileSync(sheet, readFileSync(sheet, 'utf8').replace('#7e22ce', '#005500'));
  const changed = await uiv(['run', '--route', '/'], { cwd });
  expect(alarms(changed.report).map(({ message }) => message)).toEqual([
    expect.stringContaining('#4f46e5 → #005500'),
  ]);
});

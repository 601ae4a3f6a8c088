import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { emptyOutcome } from '../../src/run/run.js';
import { unapprovableReason } from '../../src/stored-run/approve.js';
import { recordOf, saveRun } from '../../src/stored-run/save.js';
import { judgedPage, pairOf, scenarioOf, withFolder } from '../support/captures.js';

const ERROR = { body: [['h1', { role: 'heading' }, 'Something went wrong']] };
const LOADING = { stillLoading: 'a progress bar' };
const meant = (rule) => ({ rules: [{ rule, ignore: 'Meant' }] });

test.each([
  ['an error page', { target: ERROR, source: null }, /^it shows an error message.*load\/error-page/],
  ['an error page that is new', { target: ERROR }, /^it shows an error message/],
  ['a loading message', { both: { body: [['p', 'Loading…']] } }, /^it shows only a loading message/],
  ['a page that was still loading', { target: LOADING }, /^it was still loading/],
  ['a page whose reference was still loading', { source: LOADING }, /^$/],
  ['a page whose reference shows an error', { source: ERROR }, /^$/],
  ['an error page that is meant', { target: ERROR, scenario: meant('load/error-page') }, /^$/],
  ['a progress bar that is meant', { both: LOADING, scenario: meant('load/still-loading') }, /^$/],
])('approving %s', async (_, given, reason) => {
  const record = await recordOf(await scenarioOf({ ...given.scenario, report: { formats: ['json'] } }), []);
  const outcome = { ...emptyOutcome(new Date(0)), pages: [await judgedPage(given)] };
  const { pages } = await withFolder(async (folder) => {
    await saveRun(record, outcome, { ...folder, names: () => [] });
    return JSON.parse(readFileSync(join(folder.dir, 'run.json'), 'utf8'));
  });
  expect(unapprovableReason(pages[0], pairOf(given).target) ?? '').toMatch(reason);
});

import { expect, test } from 'vitest';
import { brief, judgedPage, logged, reportOf } from '../support/captures.js';

const slow = (ms) => logged(`slow init functions took ${ms}ms`);

async function findingsWith(secondVisit, elsewhere) {
  const pages = [
    await judgedPage({ target: { console: [slow(528)], secondVisit: { console: secondVisit } } }),
    await judgedPage({ both: { place: { route: '/other' } }, source: { console: elsewhere } }),
  ];
  const { findings } = await reportOf({ outcome: { pages } });
  return findings.filter(({ change }) => change !== 'fixed').map(brief);
}

test.each([
  ['comes and goes, and the source has it on another page', [], [slow(676)], 'console/error info existing'],
  ['comes and goes, and the source has another', [], [logged('No cart')], 'console/error block new'],
  ['stays, though the source has it on another page', [slow(528)], [slow(676)], 'console/error block new'],
])('an error that %s', async (_, secondVisit, elsewhere, finding) => {
  expect(await findingsWith(secondVisit, elsewhere)).toEqual([finding]);
});

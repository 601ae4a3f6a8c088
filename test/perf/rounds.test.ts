import { expect, test } from 'vitest';
import { byMetric, needsMoreRuns } from '../../src/checks/perf/metrics.js';
import { budgetOf } from '../../src/model/perf/budgets.js';
import { playRounds } from '../../src/jobs/perf/rounds.js';
import { record, sample } from './support.js';

/** Each app is a function from the number of its load, and its kind, to the outcome. Gives the turns, Lighthouse's in capitals. */
async function play(apps, settings = {}) {
  let turns = '';
  const samplers = Object.entries(apps).map(([side, outcomeOf]) => {
    let loads = 0;
    const load = async (byLighthouse) => {
      turns += byLighthouse ? side[0].toUpperCase() : side[0];
      return outcomeOf(loads++, byLighthouse);
    };
    return { record: record(side, []), audits: [], load };
  });
  const [target, reference] = samplers.map((one) => one.record).toReversed();
  const isInDoubt = () => needsMoreRuns({ target, reference }, byMetric(budgetOf));
  await playRounds({ runs: 3, retries: 1, samplers, isInDoubt, ...settings });
  return { turns, target };
}

const lcp =
  (...values) =>
  (load) => ({ sample: sample({ lcp: values[load] ?? values.at(-1) }) });
const audited = (score, lcpUnderIt) => (_, byLighthouse) =>
  byLighthouse
    ? { audited: { result: { score } }, sample: sample({ lcp: lcpUnderIt }) }
    : { sample: sample() };

test('the apps take turns, and a clear result needs no more runs', async () => {
  expect((await play({ source: lcp(400), target: lcp(420) })).turns).toBe('ststst');
  expect((await play({ source: lcp(400), target: lcp(1400) })).turns).toBe('ststst');
});

test('a doubtful regression or budget is measured seven times', async () => {
  expect((await play({ source: lcp(400), target: lcp(700, 700, 700, 400) })).turns).toBe('st'.repeat(7));
  expect((await play({ target: lcp(2600, 2600, 400) })).turns).toBe('t'.repeat(7));
});

test('one run is enough for a pass, and not for a finding', async () => {
  expect((await play({ target: lcp(400) }, { runs: 1 })).turns).toBe('t');
  expect((await play({ target: lcp(3000) }, { runs: 1 })).turns).toBe('ttt');
});

test("Lighthouse's load stands for a plain one only where it agrees", async () => {
  const { turns, target } = await play(
    { source: audited(99, 430), target: audited(99, 700) },
    { lighthouse: { runs: 1 } },
  );
  expect(turns).toBe('ststSTt');
  expect(target.samples.map(({ values }) => values.lcp)).toEqual([400, 400, 400]);
});

test('a score under the least is taken three times', async () => {
  const lighthouse = { runs: 1, minScore: 80 };
  expect((await play({ source: audited(50, 400), target: audited(50, 400) }, { lighthouse })).turns).toBe(
    'ststSTTT',
  );
});

test('a failed load is made up for, and an app that never loads is given up without Lighthouse', async () => {
  const once = (load) => (load === 1 ? { failure: 'crashed' } : lcp(400)(load));
  expect((await play({ target: once })).target).toMatchObject({
    samples: { length: 3 },
    failures: ['crashed'],
  });
  expect((await play({ target: () => ({ failure: 'crashed' }) }, { lighthouse: { runs: 1 } })).turns).toBe(
    'tt',
  );
});

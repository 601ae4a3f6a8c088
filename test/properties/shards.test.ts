import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../src/util/error.js';
import { createPlan, unitOf } from '../../src/jobs/plan.js';
import { createSecrets } from '../../src/store/secrets.js';
import { checkedShards, merged } from '../../src/stored-run/judge-again.js';

fc.configureGlobal({ seed: 9, numRuns: 300 });

const STORED = JSON.parse(readFileSync(new URL('../gate/format-1/run/run.json', import.meta.url), 'utf8'));

const place = fc.record({
  route: fc.nat(12).map((number) => `/${number}`),
  viewport: fc.constantFrom('800x600', '375x667'),
  flow: fc.constantFrom(undefined, undefined, 'buy', 'search'),
});
/** Jobs are offered in batches, as the crawl finds them. */
const split = fc.record({
  batches: fc.array(
    fc.array(
      place.map((at) => ({ place: at })),
      { maxLength: 6 },
    ),
    { minLength: 1, maxLength: 5 },
  ),
  count: fc.integer({ min: 1, max: 7 }),
});

function shardOf(batches, shard) {
  const planned = createPlan(createSecrets(), shard);
  const own = new Set(batches.flatMap((jobs) => planned.take('page', jobs)));
  const run = {
    ...STORED,
    infraErrors: [],
    terms: { ...STORED.terms, shard },
    about: { ...STORED.about, skipped: planned.isIdle() },
    plan: planned.jobs,
    reached: planned.jobs.flatMap(({ job }, index) => (own.has(job) ? [index] : [])),
  };
  return { dir: `shard-${shard?.index}`, run };
}
const shardsOf = ({ batches, count }) =>
  Array.from({ length: count }, (_, index) => shardOf(batches, { index: index + 1, count }));
const inAnyOrder = split.chain((how) =>
  fc.shuffledSubarray(shardsOf(how), { minLength: how.count }).map((shards) => ({ ...how, shards })),
);
function merge(shards) {
  const run = merged(checkedShards(shards).map((shard) => shard.run));
  return { ...run, reached: run.reached.toSorted((a, b) => a - b) };
}

test('shards in any order merge into the run that was never split', () => {
  fc.assert(
    fc.property(inAnyOrder, ({ batches, shards }) => {
      expect(merge(shards)).toEqual(shardOf(batches).run);
    }),
  );
});

test('a route or a flow stays in one shard, and the shares differ by one at most', () => {
  fc.assert(
    fc.property(split, (how) => {
      const shares = shardsOf(how).map(({ run }) => [
        ...new Set(run.reached.map((index) => unitOf(run.plan[index].job.place))),
      ]);
      const sizes = shares.map(({ length }) => length);
      expect(new Set(shares.flat()).size).toBe(shares.flat().length);
      expect(Math.max(...sizes) - Math.min(...sizes)).toBeLessThanOrEqual(1);
    }),
  );
});

test('any other choice than each shard once is refused', () => {
  fc.assert(
    fc.property(split, fc.array(fc.nat(), { minLength: 1, maxLength: 8 }), (how, picks) => {
      const all = shardsOf(how);
      const chosen = picks.map((pick) => all[pick % how.count]);
      fc.pre(chosen.length !== how.count || new Set(chosen).size !== how.count);
      expect(() => merge(chosen)).toThrow(InputError);
    }),
  );
});

test('a shard that ended early keeps its error, and adds only the jobs that it reached', () => {
  fc.assert(
    fc.property(split, fc.nat(), fc.nat(), fc.nat(), (how, pick, planned, done) => {
      const shards = shardsOf(how);
      const { run } = shards[pick % how.count];
      const { plan } = run;
      // A crawl that is cut short has planned only a part.
      run.plan = plan.slice(0, planned % (plan.length + 1));
      run.reached = run.reached.filter((index) => index < run.plan.length).slice(0, done % 4);
      run.infraErrors = [{ rule: 'infra/start', message: 'The target stopped.' }];

      const whole = merge(shards);
      expect(whole.infraErrors).toEqual(run.infraErrors);
      expect(whole.plan).toEqual(how.count > 1 ? plan : run.plan);
      expect(whole.reached).toEqual(shards.flatMap((shard) => shard.run.reached).sort((a, b) => a - b));
    }),
  );
});

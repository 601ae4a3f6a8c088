// A sample of the corpus in the engines that are too slow for all of it. score.mjs takes the whole score.
import { expect, test, vi } from 'vitest';
import { CORE_CASES, outcomeOf, routeOf } from '../corpus/all.mjs';
import { serve } from '../corpus/serve.mjs';
import { runScenario } from '../support/cli.js';

vi.setConfig({ testTimeout: 300_000 });

const SAMPLE = ['in-iframe', 'animated-gif'];

test.each(['firefox', 'webkit'])('%s catches regressions, and lets harmless changes pass', async (engine) => {
  const { source, target, close } = await serve(
    Object.fromEntries(SAMPLE.map((name) => [name, CORE_CASES[name]])),
  );
  const { report } = await runScenario({
    source,
    target,
    routes: SAMPLE.map(routeOf),
    browsers: engine,
    // WebKitGTK's driver takes a page that a busy machine starves for one that crashed.
    retries: 3,
  }).finally(close);
  const wrong = SAMPLE.map((name) => ({ name, ...outcomeOf(report, name, CORE_CASES[name]) })).filter(
    ({ outcome }) => outcome !== 'right',
  );
  expect(wrong).toEqual([]);
});

// Every case of the corpus, each at one of the default viewports. `score.mjs` runs them at both.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { runScenario } from '../support/cli.js';
import { CORE_CASES, MORE_CASES, outcomeOf, routeOf } from './all.mjs';
import { serve } from './serve.mjs';

const cases = { ...CORE_CASES, ...MORE_CASES };
const isForPhones = (name) => /phone|mobile|overflow/.test(name);

let servers;
beforeAll(async () => (servers = await serve(cases)));
afterAll(() => servers.close());

describe.each([
  ['1280x720', Object.keys(cases).filter((name) => !isForPhones(name))],
  ['375x667', Object.keys(cases).filter(isForPhones)],
])('at %s', (viewport, names) => {
  let report;
  beforeAll(async () => {
    const { source, target } = servers;
    ({ report } = await runScenario({ source, target, routes: names.map(routeOf), viewports: [viewport] }));
  }, 900_000);

  test.each(names)('%s', (name) => {
    const { outcome, messages } = outcomeOf(report, name, cases[name]);
    expect(outcome, messages.join('\n')).toBe('right');
  });
});

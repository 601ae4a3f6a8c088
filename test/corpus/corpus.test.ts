// Every case of the corpus, each at one of the default viewports. `score.mjs` runs them at both, with every check.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { runScenario } from '../support/cli.js';
import { CORE_CASES, MORE_CASES, outcomeOf, routeOf } from './all.mjs';
import { serve } from './serve.mjs';

const cases = { ...CORE_CASES, ...MORE_CASES };
const isForPhones = (name) => /phone|mobile|overflow/.test(name);
/** axe is a third of the time. It runs where its finding is expected, and on the harmless cases that might set it off. */
const needsAxe = (name) =>
  /^(old-|zoom-|alt-)/.test(name) || (cases[name].finding?.startsWith('a11y/') ?? name in CORE_CASES);
const onDesktop = Object.keys(cases).filter((name) => !isForPhones(name));

let servers;
beforeAll(async () => (servers = await serve(cases)));
afterAll(() => servers.close());

describe.each([
  ['375x667', true, Object.keys(cases).filter(isForPhones)],
  ['1280x720', true, onDesktop.filter(needsAxe)],
  ['1280x720', false, onDesktop.filter((name) => !needsAxe(name))],
])('at %s, a11y: %s', (viewport, a11y, names) => {
  let report;
  beforeAll(async () => {
    const { source, target } = servers;
    ({ report } = await runScenario({
      source,
      target,
      routes: names.map(routeOf),
      viewports: [viewport],
      checks: { a11y },
    }));
  }, 900_000);

  test.each(names)('%s', (name) => {
    const { outcome, messages } = outcomeOf(report, name, cases[name]);
    expect(outcome, messages.join('\n')).toBe('right');
  });
});

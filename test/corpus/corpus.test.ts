// Every case of the corpus, with default settings, in one run.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { project, uiv } from '../support/cli.js';
import { CORE_CASES, MORE_CASES, outcomeOf, routeOf } from './all.mjs';
import { serve } from './serve.mjs';

const cases = { ...CORE_CASES, ...MORE_CASES };
let servers;
let report;

beforeAll(async () => {
  servers = await serve(cases);
  const { source, target } = servers;
  const cwd = project({ 'uiv.yaml': { source, target, routes: Object.keys(cases).map(routeOf) } });
  ({ report } = await uiv(['run'], { cwd }));
}, 900_000);
afterAll(() => servers.close());

test.each(Object.keys(cases))('%s', (name) => {
  const { outcome, messages } = outcomeOf(report, name, cases[name]);
  expect(outcome, messages.join('\n')).toBe('right');
});

import { expect, test } from 'vitest';
import { judgeFlow } from '../../src/judge/flows/flow.js';
import { brief, judgedPage, PLACE, scenarioOf, thrown } from '../support/captures.js';

async function endOf(given, more) {
  const place = { ...PLACE, flow: 'pay' };
  const checkpoints = [{ kind: 'end', place, route: { path: '/' }, ...more }];
  const target = { kind: 'flow', side: 'target', place, covers: [], renames: {}, steps: [], checkpoints };
  return judgeFlow({ target }, [await judgedPage(given)], await scenarioOf()).at(-1);
}

test("at a flow's end a changed text warns, and an error still blocks", async () => {
  const { facts, unlisted } = await endOf(
    {
      source: { body: [['p', 'Total 10']] },
      target: { body: [['p', 'Total 12']], console: [thrown('Boom')] },
    },
    { shows: 'page' },
  );
  expect(facts.map(brief)).toEqual(['console/uncaught block new', 'content/text warn new']);
  expect(unlisted).toBeUndefined();
});

test('an end that a baseline of format 1 lacks is unchecked, in a note', async () => {
  const { facts, unchecked } = await endOf({}, { unchecked: 'Renew it.' });
  expect(facts).toMatchObject([{ severity: 'info', message: 'Renew it.' }]);
  expect(unchecked).toEqual([{ what: "the flow's end", reason: 'Renew it.' }]);
});

test.each([
  ['a flow that fails on both apps is not played', 'flow', 'failed', 'skipped', []],
  ['a flow that the source finishes fails', 'flow', 'passed', 'failed', ['flow/step-failed']],
  ['a login fails', 'login', 'failed', 'failed', ['flow/login-failed']],
])('after a pop-up that was not followed, %s', async (_, kind, onSource, status, rules) => {
  const record = (side, last) => ({
    kind,
    side,
    place: { ...PLACE, browser: 'webkit', flow: 'pay' },
    covers: [],
    renames: {},
    checkpoints: [],
    unfollowedPopup: 0,
    steps: ['passed', last].map((one) => ({ text: 'click', status: one, console: [], requests: [] })),
  });
  const pair = { target: record('target', 'failed'), reference: record('source', onSource) };
  const entries = judgeFlow(pair, [], await scenarioOf());
  expect(entries.flatMap(({ facts }) => facts.map(({ rule }) => rule))).toEqual(rules);
  expect(entries[0]).toMatchObject({
    flow: { status },
    unchecked: [{ reason: 'It opens a pop-up, which uiv cannot follow in WebKit.' }],
  });
});

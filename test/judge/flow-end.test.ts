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

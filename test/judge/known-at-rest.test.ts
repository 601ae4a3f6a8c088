import { expect, test } from 'vitest';
import { idsAtRest } from '../../src/judge/known-at-rest.js';
import { desktop } from '../report/reports.js';

test("another route's change of style is known after an action, and its change of text is not", () => {
  const facts = [
    { rule: 'content/text', change: 'new', cause: 'undefined' },
    { rule: 'visual/colour', change: 'new', cause: 'colour #111 → #222', styleChange: {} },
  ];
  const knownOn = idsAtRest([{ place: desktop('/reviews'), facts }]);
  expect([...knownOn('/orders')]).toEqual(['colour #111 → #222']);
  expect([...knownOn('/orders', true)]).toEqual([]);
  expect([...knownOn('/reviews')]).toEqual(['colour #111 → #222', 'content/text undefined']);
});

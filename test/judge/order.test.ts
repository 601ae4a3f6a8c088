import { expect, it } from 'vitest';
import { withCritical, worstFirst, worstHarm } from '../../src/judge/order.js';
import { desktop, finding, startFailure } from '../report/reports.js';

const on = (route) => [{ ...desktop(route), count: 1 }];

it('orders by severity, then by harm, with a critical route first within each', () => {
  const expected = [
    startFailure,
    finding({ id: 'open door', rule: 'security/no-login', priority: 'P0' }),
    finding({ id: 'checkout', rule: 'flow/step-failed' }),
    finding({ id: 'lost critical page', rule: 'load/status', occurrences: on('/buy') }),
    finding({ id: 'crash', rule: 'console/uncaught', priority: 'P1' }),
    finding({ id: 'price', rule: 'content/text', harm: 'numbers', weight: 1 }),
    finding({ id: 'critical word', rule: 'content/text', weight: 1, occurrences: on('/buy') }),
    finding({ id: 'paragraph', rule: 'content/text', weight: 900 }),
    finding({ id: 'alt', rule: 'a11y/image-alt' }),
    finding({ id: 'pixels', rule: 'visual/threshold', occurrences: on('/buy') }),
    finding({ id: 'link', rule: 'links/broken', severity: 'warn' }),
    finding({ id: 'wide', rule: 'visual/colour', severity: 'warn', weight: 900 }),
    finding({ id: 'small', rule: 'visual/colour', severity: 'warn', weight: 9 }),
  ];
  const sorted = worstFirst(withCritical(expected.toReversed(), [{ path: '/buy', priority: 'critical' }]));
  expect(sorted.map(({ id }) => id)).toEqual(expected.map(({ id }) => id));
});

it.each([
  ['content/text', '£49.00', '£4.90', 'numbers'],
  ['content/text', '£49', '$49', 'numbers'],
  ['content/text', '3 in stock', '3 left', 'content'],
  ['content/text', '£49', 'undefined', 'numbers'],
  ['content/text', '3 in stock', '30 in stock', 'numbers'],
  ['content/text', '3 in stock', 'Stock unknown', 'content'],
  ['content/link', '/v1/help', '/v2/help', 'content'],
  ['visual/style', '2px', '4px', 'looks'],
])('takes %s from %s to %s for %s', (rule, from, to, harm) => {
  expect(worstHarm([{ rule, cause: '', message: '', details: { from, to } }])).toBe(harm);
});

it("takes the worst harm of a finding's facts, and a fact's own over its rule's", () => {
  const fact = { rule: 'visual/colour', cause: '', message: '' };
  expect(worstHarm([fact, { ...fact, harm: 'access' }])).toBe('access');
});

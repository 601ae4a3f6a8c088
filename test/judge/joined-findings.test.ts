import { expect, it } from 'vitest';
import { groupFindings, joinServerErrors } from '../../src/judge/findings.js';
import { desktop, finding, mobile } from '../report/reports.js';

const ofPage = finding({
  id: 'page',
  rule: 'network/5xx',
  details: { url: 'http://localhost:3001/api/stock?id=2', method: 'GET', status: 500 },
});
const direct = (fields = {}, route = '/api/stock') =>
  finding({
    id: 'api',
    rule: 'api/5xx',
    details: { status: 500, curl: 'curl -i …' },
    occurrences: [{ method: 'GET', route, count: 1 }],
    ...fields,
  });

it('tells a 500 that a page and the api check both meet as one finding', () => {
  expect(joinServerErrors([direct(), ofPage])).toMatchObject([
    {
      id: 'page',
      includes: [{ id: 'api', rule: 'api/5xx' }],
      details: { curl: 'curl -i …' },
      occurrences: [{ route: '/pricing' }, { route: '/api/stock' }],
    },
  ]);
});

it.each([
  ['another address', direct({}, '/api/orders')],
  ['another status', direct({ details: { status: 503 } })],
  ['one that `rules` ignores', direct({ severity: 'info', ignored: 'Known' })],
])('keeps apart %s', (_, other) => {
  expect(joinServerErrors([ofPage, other])).toEqual([ofPage, other]);
});

it("says which page's share a finding on several pages gives", () => {
  const share = '29% of the page differs';
  const fact = { rule: 'visual/colour', change: 'new', cause: 'red', count: 1 };
  const [{ message }] = groupFindings([
    { place: desktop('/'), facts: [{ ...fact, severity: 'warn', message: 'red → blue' }] },
    {
      place: mobile('/cart'),
      facts: [{ ...fact, severity: 'block', message: `red → blue; ${share}`, details: { share } }],
    },
  ]);
  expect(message).toBe(`red → blue; ${share} (/cart at 375x667)`);
});

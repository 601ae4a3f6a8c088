import { expect, it } from 'vitest';
import { recommend } from '../../src/judge/report.js';
import { desktop, finding, startFailure } from './reports.js';

it('gives one item for each kind of work: faults of the run, then what blocks, by priority', () => {
  const on = (route) => [{ ...desktop(route), count: 1 }];
  const items = recommend([
    finding({ id: 'a', rule: 'links/broken', severity: 'warn', priority: 'P1' }),
    finding({ id: 'b', rule: 'console/error', occurrences: on('/b') }),
    finding({ id: 'c', rule: 'a11y/color-contrast', details: { category: 'contrast' } }),
    finding({ id: 'd', rule: 'console/uncaught', priority: 'P1', occurrences: on('/d') }),
    finding({ id: 'e', rule: 'network/404', severity: 'info' }),
    { ...startFailure, priority: 'P2' },
  ]);
  expect(items.map(({ findings }) => findings)).toEqual([['start'], ['d', 'b'], ['c'], ['a']]);
  expect(items[1]).toMatchObject({ action: 'Fix the script errors', priority: 'P1', where: '/d and /b' });
  expect(items[2].action).toBe('Improve accessibility: contrast');
});

it('takes a 500 that a page and the API check both meet for one piece of work', () => {
  const items = recommend(['network/5xx', 'api/5xx', 'api/shape'].map((rule) => finding({ id: rule, rule })));
  expect(items.map(({ findings }) => findings.length).sort((a, b) => a - b)).toEqual([1, 2]);
});

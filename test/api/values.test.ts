import { expect, test } from 'vitest';
import { valueChanges } from '../../src/api/compare-values.js';
import { alarms, runSites } from '../support/no-browser.js';
import { json } from '../support/site.js';

const changes = (source, target, more = {}) =>
  valueChanges({ source, target, ignore: [], isWrite: false, redact: (text) => text, ...more }).map(
    ({ kind, path, from, to }) => [kind, path, from, to].filter(Boolean).join(' '),
  );

test('a changed total and a lost item are found, beside ids and times that vary', async () => {
  let count = 0;
  const cart = (total, skus) => (request, response) =>
    json({
      requestId: `r${count++}`,
      servedAt: new Date().toISOString(),
      total,
      version: total,
      items: skus.map((sku) => ({ id: count++, sku })),
    })(request, response);
  const { report, sites } = await runSites({
    source: { '/cart': cart(42, ['A', 'B', 'C']), '/same': json([1]) },
    target: { '/cart': cart(41, ['A', 'C']), '/same': json([1]) },
    discover: false,
    api: { requests: ['GET /cart', 'GET /same'], compare: 'values', ignore: 'version' },
  });
  expect(
    alarms(report)
      .map(({ message }) => message.replace(/"id":\d+/, 'ID'))
      .sort(),
  ).toEqual([
    'GET /cart differs from the source: items lost the item {ID,"sku":"B"}',
    'GET /cart differs from the source: total is 41, was 42',
  ]);
  expect(sites.target.requests.filter((line) => line === 'GET /same')).toHaveLength(1);
});

test('with no source, the values are listed as not checked', async () => {
  const { report } = await runSites({
    target: { '/cart': json({ total: 41 }) },
    discover: false,
    api: { requests: ['GET /cart'], compare: 'values' },
  });
  expect(report.unchecked).toMatchObject([
    { what: "the replies' values", reason: expect.stringContaining('needs a `source`') },
  ]);
});

test.each([
  [
    'a field of one item',
    [
      { n: 1, p: 5 },
      { n: 2, p: 6 },
    ],
    [
      { n: 1, p: 5 },
      { n: 2, p: 7 },
    ],
    ['changed [1].p 6 7'],
  ],
  [
    'a lost item beside a changed one',
    [
      { n: 1, p: 5 },
      { n: 2, p: 6 },
    ],
    [{ n: 2, p: 7 }],
    ['lost {"n":1,"p":5}', 'changed [0].p 6 7'],
  ],
  ['a gained item', { tags: ['a'] }, { tags: ['a', 'b'] }, ['gained tags "b"']],
  ['another order', { tags: ['a', 'b'] }, { tags: ['b', 'a'] }, ['reordered tags']],
  ['a value that became null', { name: 'Ada' }, { name: null }, ['changed name "Ada" null']],
  ['a secret', { apiKey: 'abc' }, { apiKey: 'xyz' }, ['changed apiKey "[redacted]" "[redacted]"']],
  [
    'an old date',
    { at: '2020-01-01T10:00:00Z' },
    { at: '2020-01-01T11:00:00Z' },
    ['changed at "2020-01-01T10:00:00Z" "2020-01-01T11:00:00Z"'],
  ],
  ['nothing in the order of keys', { a: 1, b: 2 }, { b: 2, a: 1 }, []],
  ['nothing that the shapes tell', [{ a: 1, b: 2 }], [{ a: '1', c: 2 }], []],
])('finds %s', (_, source, target, expected) => {
  expect(changes([source], [target])).toEqual(expected);
});

test('a list whose order varies is compared without it', () => {
  expect(
    changes(
      [
        [1, 2, 3],
        [3, 1, 2],
      ],
      [
        [2, 1, 3],
        [2, 1, 3],
      ],
    ),
  ).toEqual([]);
  expect(
    changes(
      [
        [1, 2, 3],
        [3, 1, 2],
      ],
      [
        [2, 1],
        [1, 2],
      ],
    ),
  ).toEqual(['lost 3']);
});

test("a write's ids are left out, and its other values are not", () => {
  expect(changes([{ id: 1, total: 5 }], [{ id: 2, total: 6 }], { isWrite: true })).toEqual([
    'changed total 5 6',
  ]);
});

test.each([
  ['at', []],
  ['items[].at', ['changed at 1 2']],
  ['$.items[*].at', ['changed at 1 2']],
  ['$.at', ['changed items[0].at 1 2']],
  ['items[].*', ['changed at 1 2']],
])('ignore: %s', (pattern, expected) => {
  const body = (at) => [{ at, items: [{ at }] }];
  expect(changes(body(1), body(2), { ignore: [pattern] })).toEqual(expected);
});

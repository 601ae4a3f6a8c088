import { describe, expect, test } from 'vitest';
import {
  auditNoise,
  inheritNoise,
  learnNoise,
  mergeNoise,
  withProjectedNoise,
} from '../../src/compare/noise/noise.js';
import { brief, captureOf, judge, judgedPage, request } from '../support/captures.js';

/** The first visit, with what the later ones teach. */
const visited = (side, [first, ...later]) => ({
  ...first,
  noise: later.reduce(
    (noise, visit) => mergeNoise(noise, learnNoise(captureOf(side, first), captureOf(side, visit))),
    undefined,
  ),
});

const alarmsOf = async (given) => (await judge(given)).filter(({ severity }) => severity !== 'info');
const alarms = (draw, source, target) =>
  alarmsOf({ source: visited('source', source.map(draw)), target: visited('target', target.map(draw)) });

const inPage = (...blocks) => ({ body: [['main', ['h1', 'Tea shop'], ...blocks, ['p', 'Fresh leaves']]] });
const deal = (price) => inPage(['p', `Deal of the moment: ${price}`.trim()]);
const list = (items) =>
  inPage(['ul', ['li', { classes: 'head' }, 'Orders'], ...items.map((item) => ['li', item])]);

const KINDS = {
  'a word': deal,
  'a title': (title) => ({ page: { title } }),
  'a style': (value) =>
    inPage([
      'p',
      { style: { color: `rgb(${value.charCodeAt(0) % 4}0, ${(value.charCodeAt(0) - 97) * 40}, 0)` } },
      'Tip',
    ]),
  'a name': (name) => inPage(['button', { role: 'button', name }, 'Go']),
  'a payload': (size) => ({ requests: [request('/api/ad', { payload: { size } })] }),
};

describe.each(Object.entries(KINDS))('%s', (_, draw) => {
  test('that varies on both apps is noise', async () =>
    expect(await alarms(draw, ['a', 'b'], ['c', 'd'])).toEqual([]));

  test.each([
    ['source', ['a', 'b'], ['e', 'e']],
    ['target', ['e', 'e'], ['a', 'b']],
  ])('that varies on the %s alone is a difference', async (side, source, target) =>
    expect(await alarms(draw, source, target)).toMatchObject([
      { message: expect.stringContaining(side === 'target' ? 'on the target alone' : 'used to vary') },
    ]),
  );

  test("that stands at one of the other app's variants is noise", async () => {
    expect(await alarms(draw, ['a', 'b', 'c'], ['c', 'c', 'c'])).toEqual([]);
    expect(await alarms(draw, ['b', 'b'], ['a', 'b'])).toEqual([]);
  });

  const turns = (count) => Array.from({ length: count }, (_, at) => 'ab'[at % 2]);
  const still = (count) => Array(count).fill('b');

  test('that leaves the value of the other app ten times is a difference, unless that one varies too', async () => {
    expect(await alarms(draw, still(18), turns(18))).toEqual([]);
    expect(await alarms(draw, still(19), turns(19))).toHaveLength(1);
    expect(await alarms(draw, turns(19), still(19))).toHaveLength(1);
    expect(await alarms(draw, [...still(18), 'a'], turns(19))).toEqual([]);
  });

  test('is worth more visits while it keeps leaving that value', async () => {
    const projected = (source, target) =>
      alarmsOf({
        source: withProjectedNoise(visited('source', source.map(draw))),
        target: withProjectedNoise(visited('target', target.map(draw))),
      });
    expect(await projected(still(2), turns(2))).toHaveLength(1);
    expect(await projected(still(6), ['a', ...still(5)])).toEqual([]);
    expect(await projected(['b', 'a'], turns(2))).toEqual([]);
  });

  test('that varies on the target is noise against a baseline', async () =>
    expect(await alarms(draw, ['e'], ['a', 'b'])).toEqual([]));
});

test('a word that stopped is found beside one that still varies, under one id', async () => {
  const found = (source) =>
    alarms((words) => inPage(['p', `Order ${words} in all`]), source, ['3 at NaN', '4 at NaN']);
  const [[first], [second]] = [await found(['1 at $10', '2 at $20']), await found(['5 at $30', '6 at $40'])];
  expect(first).toMatchObject({ id: second.id, severity: 'block', message: expect.stringContaining('NaN') });
});

test('a varying word that is gone is a difference, unless it comes and goes', async () => {
  expect(await alarms(deal, ['$10', '$20'], ['', ''])).toHaveLength(1);
  expect(await alarms(deal, ['$10', ''], ['', ''])).toEqual([]);
});

test('a changing list that is always empty on the target is a difference, unless it may be empty', async () => {
  const [three, one] = [['Assam', 'Ceylon', 'Sencha'], ['Assam']];
  expect(await alarms(list, [three, one], [[], []])).not.toEqual([]);
  expect(await alarms(list, [three, one, []], [[], []])).toEqual([]);
  expect(await alarms(list, [three, one], [one, one])).toEqual([]);
});

test("a flow's snapshot inherits on which apps its page varies", async () => {
  const snapshot = (side, own, page) => ({
    ...deal(own),
    noise: inheritNoise(captureOf(side, deal(own)), captureOf(side, visited(side, page.map(deal)))),
  });
  const source = snapshot('source', '$30', ['$10', '$20']);
  expect(await alarmsOf({ source, target: snapshot('target', '$NaN', ['$NaN', '$NaN']) })).toHaveLength(1);
  expect(await alarmsOf({ source, target: snapshot('target', '$60', ['$40', '$50']) })).toEqual([]);
});

describe('a violation', () => {
  const axe = (...selectors) => [
    {
      id: 'image-alt',
      help: 'Images need alt text',
      helpUrl: '',
      tags: [],
      elements: selectors.map((selector) => ({
        selector,
        html: `<img ${selector}>`,
        impact: 'critical',
        advice: '',
      })),
    },
  ];
  const twice = (first, second) => ({
    axe: axe(...first),
    noise: auditNoise(axe(...first), axe(...second), ['image-alt']),
  });

  test('is not compared where axe failed on the source', async () => {
    const source = { parts: { axe: { status: 'failed', reason: 'it took too long' } } };
    const given = { source, target: { axe: axe('.old') } };
    expect((await alarmsOf(given)).map(brief)).toEqual(['a11y/not-run warn new']);
    expect((await judgedPage(given)).unchecked).toMatchObject([{ what: 'a11y' }]);
    expect((await alarmsOf({ ...given, scenario: { gate: { only: 'all' } } })).map(brief)).toContain(
      'a11y/image-alt block new',
    );
  });

  test.each([
    ['that one visit to the target sees', [[], []], [['.ad'], []], []],
    ['that the second visit to the source sees', [[], ['.ad']], [['.ad'], ['.ad']], []],
    ['that stays beside one that goes', [[], []], [['.ad', '.logo'], ['.logo']], ['.logo']],
    ['whose selector varies', [[], []], [['#a'], ['#b']], ['#a']],
  ])('%s', async (_, source, target, expected) => {
    const found = await alarmsOf({ source: twice(...source), target: twice(...target) });
    expect(found.map(({ occurrences }) => occurrences[0].elements[0].selector)).toEqual(expected);
  });
});

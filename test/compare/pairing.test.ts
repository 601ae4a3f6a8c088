import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findDifferences } from '../../src/compare/causes/differences.js';
import { pairOutlines } from '../../src/compare/pairing/pairing.js';
import { alignSequences } from '../../src/util/sequence.js';
import { textOf } from '../../src/model/page/element-name.js';
import { blocks, outlineOf } from './outlines.js';

const SEEDED = { seed: 20_261_225, numRuns: 100 };

const differencesOf = (source, target) => findDifferences(pairOutlines(source, target), undefined, 10);
const between = (before, after) => differencesOf(outlineOf(...before), outlineOf(...after));

describe('on any page', () => {
  test('a page equals itself, and every node is its own counterpart', () => {
    fc.assert(
      fc.property(blocks, (page) => {
        const [source, target] = [outlineOf(...page), outlineOf(...page)];
        expect(differencesOf(source, target)).toEqual([]);
        expect([...pairOutlines(source, target).toSource]).toEqual([...target.nodes.keys()]);
      }),
      SEEDED,
    );
  });

  test('wrappers, class names and ids change nothing', () => {
    fc.assert(
      fc.property(blocks, fc.infiniteStream(fc.boolean()), (page, coins) => {
        const disguise = (item) => {
          if (typeof item === 'string') return item;
          const renamed = [item[0], { classes: 'css-x1', id: 'r0' }, ...item.slice(1).map(disguise)];
          return coins.next().value ? ['div', renamed] : renamed;
        };
        expect(between(page, page.map(disguise))).toEqual([]);
      }),
      SEEDED,
    );
  });

  test('one lost paragraph is one difference, and what moved up after it is none', () => {
    fc.assert(
      fc.property(blocks, fc.nat(), (page, at) => {
        const source = outlineOf(...page.toSpliced(at % (page.length + 1), 0, ['p', 'Only in the source']));
        const [loss, ...others] = differencesOf(source, outlineOf(...page));
        expect(others).toEqual([]);
        expect([loss.kind, textOf(source, loss.source)]).toEqual(['missing', 'Only in the source']);
      }),
      SEEDED,
    );
  });

  test('pages with other words always differ, and no node has two counterparts', () => {
    fc.assert(
      fc.property(blocks, blocks, (one, other) => {
        const [source, target] = [outlineOf(...one), outlineOf(...other)];
        const partners = [...pairOutlines(source, target).toSource].filter(
          (partner, index) => partner >= 0 && target.nodes[index].tag !== '#text',
        );
        expect(new Set(partners).size).toBe(partners.length);
        const differ = textOf(source, 0) !== textOf(target, 0);
        expect(!differ || differencesOf(source, target).length > 0).toBe(true);
      }),
      SEEDED,
    );
  });

  test('an alignment pairs only equal items, in order', () => {
    const sequence = fc.array(fc.nat(12), { maxLength: 40 });
    fc.assert(
      fc.property(sequence, sequence, (from, to) => {
        const pairs = [...alignSequences(from, to).entries()].filter(([, partner]) => partner >= 0);
        expect(pairs.filter(([index, partner]) => to[index] !== from[partner])).toEqual([]);
        expect(pairs.filter(([, partner], at) => at > 0 && partner <= pairs[at - 1][1])).toEqual([]);
      }),
      SEEDED,
    );
  });
});

test('an inherited colour is one cause, on the element that sets it', () => {
  const list = (color) => [
    ['section', { style: { color } }, ['p', 'One'], ['p', 'Two']],
    ['p', 'After'],
  ];
  const target = outlineOf(...list('rgb(200, 0, 0)'));
  const differences = differencesOf(outlineOf(...list('rgb(0, 0, 200)')), target);
  expect(differences).toMatchObject([{ kind: 'style', property: 'color', to: 'rgb(200, 0, 0)' }]);
  expect(target.nodes[differences[0].target].tag).toBe('section');
});

test('a margin is the cause, and how far it moved the rest is its consequence', () => {
  const page = (margin) => [
    ['p', 'Top'],
    ['h2', { style: { 'margin-top': margin } }, 'Pricing'],
    ['p', 'Below'],
  ];
  expect(between(page('16px'), page('40px'))).toMatchObject([
    { kind: 'style', property: 'margin-top', from: '16px', to: '40px', movedBelowPx: 24 },
  ]);
});

test('a reworded text is a change of that text, not a loss and a gain', () => {
  expect(between([['p', 'We post on Tuesday']], [['p', 'We post on Friday']])).toMatchObject([
    { kind: 'text', changes: [{ from: [3, 4], to: [3, 4] }] },
  ]);
});

test('buttons that get new icons and trade places are each paired by their name', () => {
  const toolbar = (set, names) => {
    const outline = outlineOf(
      ['p', 'Before'],
      ...names.map((name) => ['button', { role: 'button', name }, ['svg', { drawing: `${set} ${name}` }]]),
      ['p', 'After'],
    );
    for (const node of outline.nodes) if (/^(button|svg)$/.test(node.tag)) node.box.height = 20;
    return outline;
  };
  const [source, target] = [toolbar('old', ['Edit', 'Share']), toolbar('new', ['Share', 'Edit'])];
  const { toSource } = pairOutlines(source, target);
  const names = target.nodes.flatMap(({ name }, at) =>
    name ? [[source.nodes[toSource[at]]?.name, name]] : [],
  );
  expect(names).toEqual([
    ['Share', 'Share'],
    ['Edit', 'Edit'],
  ]);
});

test.each([
  ['table-cell', '68px', '67px', 0],
  ['block', '80.18px', '80.32px', 0],
  ['table-cell', '68px', '60px', 1],
  ['block', '1px', '2px', 1],
])('the width of a %s from %s to %s is %i changes', (display, from, to, count) => {
  const outlineAt = (width, paddingPx) => {
    const outline = outlineOf([
      'td',
      { style: { display, width, padding: `0px 0px 0px ${paddingPx}px` } },
      'Salary',
    ]);
    outline.nodes.at(-2).box.width = parseFloat(width) + paddingPx;
    outline.nodes.at(-1).box.x = paddingPx;
    return outline;
  };
  const differences = differencesOf(outlineAt(from, 0), outlineAt(to, 3));
  expect(differences.filter(({ property, dropped }) => property === 'width' && !dropped)).toHaveLength(count);
});

test('numbers that take each other’s values have changed, and none has moved or gone', () => {
  const footer = ([page, template]) => [
    ['div', 'Page:', ['strong', `${page}ms`], 'Template:', ['strong', `${template}ms`], 'Powered by beans'],
  ];
  const times = fc.tuple(fc.integer({ min: 1, max: 3 }), fc.integer({ min: 1, max: 3 }));
  fc.assert(
    fc.property(times, times, (before, after) => {
      const changed = before.filter((time, at) => time !== after[at]);
      expect(between(footer(before), footer(after)).map(({ kind }) => kind)).toEqual(
        changed.map(() => 'text'),
      );
    }),
    { ...SEEDED, numRuns: 400 },
  );
});

// Changes that are parts of a wider one are one finding, and each is still accepted by itself.
import { describe, expect, test } from 'vitest';
import { styleSourceKey } from '../../src/model/index.js';
import { judgeRoutes, outlineOf, reportOf } from '../support/captures.js';

const [BLUE, RED] = ['rgb(0, 0, 200)', 'rgb(200, 0, 0)'];
const HEAD = [
  ['h1', { role: 'heading' }, 'Tea shop'],
  ['p', 'Fresh leaves from the hills, picked by hand and dried under the open sky'],
];

async function alarmsOf(source, target, { rules, accepted = [] } = {}) {
  const sideOf = (given) => (Array.isArray(given) ? { body: [...HEAD, ...given] } : given);
  const { findings } = await reportOf({
    scenario: { checks: { visual: '100%' }, rules },
    source: sideOf(source),
    target: sideOf(target),
    terms: { accepted },
  });
  return findings.filter(({ severity }) => severity !== 'info');
}

const messagesOf = async (...given) => (await alarmsOf(...given)).map(({ message }) => message);

describe('a widget with many changed measures', () => {
  const WORDS = ['Green', 'Black', 'White', 'Oolong', 'Mint', 'Chai', 'Rooibos', 'Matcha', 'Jasmine'];
  const picker = (tags, step, color = BLUE) => [
    'div',
    { classes: 'picker' },
    ...WORDS.map((word, at) => [
      tags[at % tags.length],
      { style: { 'margin-top': `${step * (at + 1)}px`, ...(at === 0 && { color }) } },
      word,
    ]),
  ];
  const [old, rebuilt] = [[picker(['p'], 1)], [picker(['div', 'li', 'dd'], 3, RED)]];

  test('is one finding that lists them if its markup is new, and its colour stays apart', async () => {
    const [widget, ...others] = await alarmsOf(old, rebuilt);
    expect(widget.message).toMatch(/^div\.picker was rebuilt: .*margin-top/);
    expect(widget.details.list.split('\n')).toHaveLength(9);
    expect(widget.approve.match(/--finding/g)).toHaveLength(9);
    expect(widget.occurrences).toHaveLength(1);
    expect(others).toMatchObject([{ rule: 'visual/colour' }]);
  });

  test('is a finding for each with the same markup', async () => {
    expect(await alarmsOf(old, [picker(['p'], 3)])).toHaveLength(9);
  });

  test('loses only the part that a `match` names', async () => {
    const rules = [{ rule: 'visual', match: '9px → 27px', ignore: 'Meant' }];
    const [widget] = await alarmsOf(old, rebuilt, { rules });
    expect(widget.includes).toHaveLength(7);
    expect(widget.details.list).not.toContain('27px');
  });
});

describe('styles that one class gave', () => {
  function sideOf(style, rule, styledClasses) {
    const outline = outlineOf(...HEAD, ['p', { classes: 'note close', style }, 'Close']);
    const source = {
      rule,
      declaration: '',
      location: '/app.css:3',
      bodyHash: rule,
      beaten: [],
      styledClasses,
    };
    const keys = ['color', 'margin-top'].map((name) =>
      styleSourceKey(outline, outline.nodes.length - 2, name),
    );
    return { outline, styleSources: Object.fromEntries(keys.map((key) => [key, source])) };
  }
  const styled = sideOf({ color: RED, 'margin-top': '8px' }, '.close', ['note', 'close']);

  test('are one finding, which names the lost rule, once nothing styles the class', async () => {
    expect(await messagesOf(styled, sideOf({}, 'p', ['note']))).toEqual([
      expect.stringMatching(
        /^The class close lost its rules: .*8px → 0px.*#c80000.*\(was set by \.close, app\.css:3\)$/,
      ),
    ]);
  });

  test.each([
    ['the class keeps a rule', ['note', 'close']],
    ['another class took over', ['note', 'css-1i23nwm']],
  ])('stay apart where %s', async (_, classes) => {
    expect(await alarmsOf(styled, sideOf({}, 'p', classes))).toHaveLength(2);
  });
});

describe('texts', () => {
  const buttons = (...labels) =>
    labels.flatMap((label, at) => [
      ['p', `Shelf ${at}`],
      ['button', { role: 'button' }, label],
    ]);

  test('one label that became several is one finding, which lists each', async () => {
    const [label, ...others] = await alarmsOf(buttons('Add', 'Add'), buttons('Add tea', 'Add milk'));
    expect(others).toEqual([]);
    expect(label.details.list).toMatch(/Add tea[^]*Add milk|Add milk[^]*Add tea/);
  });

  test('one price that became several is not', async () => {
    expect(await alarmsOf(buttons('Pay $5', 'Pay $5'), buttons('Pay $6', 'Pay $7'))).toHaveLength(2);
  });

  test('a link that went from a reworded sentence is told with it', async () => {
    const link = ['a', { role: 'link', style: { display: 'inline' } }, 'this form'];
    expect(
      await messagesOf([['div', 'Change your password with', link]], [['div', 'Change your password now']]),
    ).toEqual([expect.stringMatching(/^(?=.*"this form" is missing)(?=.*password now)/)]);
  });

  test('a reworded text pairs with the one of its own class, and not with a lost neighbour', async () => {
    const hint = ['p', { classes: 'hint' }, 'See your card'];
    const error = (words) => ['p', { classes: 'error' }, words];
    expect((await messagesOf([hint, error('Wrong')], [error('Try again')])).sort()).toEqual([
      'p.error: text "Wrong" → "Try again"',
      'p.hint "See your card" is missing',
    ]);
  });

  test('a wrong price comes before the year of a copyright line', async () => {
    const page = (year, price) => [
      ['p', `Copyright © The tea shop on the hill ${year}`],
      ['h2', 'Prices'],
      ['p', price],
    ];
    expect(await alarmsOf(page(2025, '$5'), page(2026, '$6'))).toMatchObject([
      { harm: 'numbers', details: { to: '$6' } },
      { harm: 'content' },
    ]);
  });
});

test('a released acceptance of texts that are paired otherwise now still covers them, and no other words', async () => {
  const source = [
    ['p', { classes: 'hint' }, 'See your card'],
    ['p', { classes: 'error' }, 'Wrong'],
  ];
  const target = (words) => [['p', { classes: 'error' }, words]];
  // With no classes the pages are paired as they were then, and the findings have the same ids.
  const bare = (blocks) => blocks.map(([tag, , words]) => [tag, words]);
  const named = (message) => message.replace(/^p\b/, 'p.error');
  const then = await alarmsOf(bare(source), bare(target('Try again')));
  const [lost] = await alarmsOf([source[1]], []);
  const accepted = [then.find(({ message }) => message.includes('→')), lost].map(({ id, rule, message }) => ({
    id,
    rule,
    message,
    reason: 'Meant',
    covers: [message.startsWith('p:') ? named(message) : message],
  }));
  expect(accepted.map(({ covers }) => covers)).toEqual([
    ['p.error: text "See your card" → "Try again"'],
    ['p.error "Wrong" is missing'],
  ]);
  expect(await messagesOf(source, target('Try again'), { accepted })).toEqual([]);
  expect(await messagesOf(source, target('Try later'), { accepted })).not.toEqual([]);
});

test('a `rules` entry for changed texts covers a rewritten page, unless more than text changed', async () => {
  const story = (...lines) => lines.map((line) => ['p', line]);
  const old = story(
    'Our tea grows on steep hills above the river',
    'We pick it by hand in early spring',
    'Every leaf dries under open sky',
  );
  const target = { body: story('Three positions are vacant at head office', 'Nobody here works weekends') };
  const rules = [{ rule: 'content/text', ignore: 'Comes from the CMS' }];
  expect(await messagesOf({ body: old }, target, { rules })).toEqual([]);
  expect(await alarmsOf({ body: [HEAD[0], ...old] }, target, { rules })).toMatchObject([
    { rule: 'content/rewritten', severity: 'block' },
  ]);
});

describe('beside a real change, no finding for', () => {
  const real = (px) => ['p', { style: { 'margin-top': px } }, 'Opening hours'];
  const cell = (style) => ['div', { style }, ['p', 'Monday']];

  test.each([
    ['vertical-align on a block', { 'vertical-align': 'middle' }, { 'vertical-align': 'top' }],
    ['a minimum that the box exceeds', { 'min-height': '1px' }, {}],
    ['a transparent outline', { outline: 'rgba(0, 0, 0, 0) solid 2px' }, {}],
  ])('%s', async (_, from, to) => {
    const moved = (style, px) => [cell({ ...style, 'margin-top': px }), real('0px')];
    expect(await messagesOf(moved(from, '4px'), moved(to, '14px'))).toEqual([
      expect.stringMatching(/: margin-top 4px → 14px[^,]*$/),
    ]);
  });

  test('a ground that went from a row to its cell, unless its colour changed', async () => {
    const row = (outer, inner, px) => [
      [
        'div',
        { classes: 'row', style: outer },
        ['p', { style: inner }, 'Mon'],
        ['p', { style: inner }, 'Tue'],
      ],
      real(px),
    ];
    const grey = { 'background-color': 'rgb(200, 200, 200)' };
    const wide = (blocks) => {
      const outline = outlineOf(...HEAD, ...blocks);
      for (const { box } of outline.nodes.filter(({ tag }) => tag !== '#text')) box.width = 700;
      return { outline };
    };
    expect(await messagesOf(row(grey, {}, '4px'), wide(row({}, grey, '14px')))).toEqual([
      expect.stringContaining('margin-top'),
    ]);
    const messages = await messagesOf(
      row(grey, {}, '4px'),
      wide(row({}, { 'background-color': RED }, '4px')),
    );
    expect(messages.join()).toContain('#c80000');
  });
});

test('a ground that changed on a page whose own ground changed too is told', async () => {
  const page = (outer, inner) => [
    ['div', { style: { 'background-color': outer } }, ['p', 'Sale'], ['p', { style: inner }, 'Today']],
  ];
  const messages = await messagesOf(
    page('rgb(250, 250, 200)', {}),
    page('rgb(200, 250, 250)', { 'background-color': 'rgb(250, 200, 200)' }),
  );
  expect(messages).toEqual([
    expect.stringContaining('#fafac8 → #c8fafa'),
    expect.stringContaining('transparent → #fac8c8'),
  ]);
});

test('a white that became translucent is ranked by its area, as any colour is', async () => {
  const page = (white, ground) => [
    ['div', { style: { 'background-color': 'rgb(0, 0, 0)' } }, ['p', { style: { color: white } }, 'Menu']],
    ['p', { style: { 'background-color': ground } }, 'Sale'],
  ];
  const findings = await alarmsOf(page('rgb(255, 255, 255)', BLUE), page('rgba(250, 250, 250, 0.5)', RED));
  expect(findings.map(({ details }) => details.property)).toEqual(['background-color', 'color']);
  expect(findings[1].weight).toBeGreaterThan(500);
});

test('content that was outside landmarks as a whole is no new fault part by part', async () => {
  const body = [
    ['section', ['p', 'Write to us'], ['p', 'Your name']],
    ['p', 'Imprint'],
  ];
  const outside = (...nodes) => ({
    body,
    axe: [
      {
        id: 'region',
        help: 'All page content should be contained by landmarks',
        helpUrl: 'https://axe.example/region',
        tags: [],
        elements: nodes.map((node) => ({ node, selector: `#n${node}`, html: '<p>', impact: 'moderate' })),
      },
    ],
  });
  const findings = await judgeRoutes([{ source: outside(2), target: outside(3, 5, 7) }]);
  expect(findings.filter(({ change }) => change === 'new')).toMatchObject([
    { message: expect.stringContaining('Imprint') },
  ]);
});

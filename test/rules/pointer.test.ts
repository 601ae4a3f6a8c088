import { expect, test } from 'vitest';
import { brief, judge, judgeRoutes, outlineOf, statesOf } from '../support/captures.js';
import { tableOf } from './table.js';

const rule = tableOf(judge);

const [RED, BLUE, GREEN] = ['rgb(200, 0, 0)', 'rgb(0, 0, 200)', 'rgb(0, 100, 0)'];

const shop = (buy = {}, ...more) => [
  ['main', ['h1', 'Tea shop'], ['button', { role: 'button', style: buy }, 'Buy'], ...more],
];
const BUY = outlineOf(...shop()).nodes.findIndex(({ tag }) => tag === 'button');

/** `states` gives the markup in each state. */
function app(states = {}, { body = shop(), ...survey } = {}) {
  const readings = Object.entries(states).map(([kind, shown]) => ({
    state: { key: kind, kind },
    body: shown,
  }));
  const whole = {
    states: [],
    cursors: [],
    tooltips: [],
    leftOut: [],
    untried: 0,
    pictureOnlyStyles: {},
    ...survey,
  };
  return { body, parts: { pointer: statesOf(body, whole, readings) } };
}
const hovering = (color, survey) => app({ hover: shop({ color }) }, survey);

rule(
  'pointer/hover',
  {
    given: { source: hovering(RED), target: hovering(BLUE) },
    severity: 'warn',
    says: 'on hover, button "Buy": color #c80000 → #0000c8',
    nearMiss: { source: hovering(RED), target: hovering(BLUE, { leftOut: [BUY] }) },
  },
  {
    'a menu that no longer opens': {
      given: { source: app({ hover: shop({}, ['p', 'Green teas']) }), target: app({ hover: shop() }) },
      severity: 'block',
      says: 'Green teas',
    },
    'a menu that opens with other words in its place': {
      given: {
        source: app({ hover: shop({}, ['p', 'Green teas']) }),
        target: app({ hover: shop({}, ['p', 'Green and white teas']) }),
      },
      says: 'white',
    },
  },
);

const pressing = (hover, pressed) =>
  app({ hover: shop({ color: hover }), pressed: shop({ color: pressed }) });

rule('pointer/pressed', {
  given: { source: pressing(GREEN, RED), target: pressing(GREEN, BLUE) },
  severity: 'warn',
  says: 'when pressed, button "Buy": color #c80000 → #0000c8',
  nearMiss: { both: pressing(GREEN, RED) },
});

test('a change is told once, for the first state that has it', async () => {
  const inBoth = await judge({ source: pressing(RED, RED), target: pressing(BLUE, BLUE) });
  expect(inBoth.map(brief)).toEqual(['pointer/hover warn new']);
  const always = (color) => hovering(color, { body: shop({ color }) });
  const atRest = await judge({ source: always(RED), target: always(BLUE) });
  expect(atRest.map(brief)).toEqual(['visual/colour warn new']);
});

/** At rest, only a style that changes pixels counts. */
const { box } = outlineOf(...shop()).nodes[BUY];
const UNDERLINE = { box: { ...box, y: box.y + box.height - 2, height: 1 }, color: 'rgb(0, 0, 0)' };

test.each([
  ['color', RED, BLUE, [], ['visual/colour warn new']],
  ['text-decoration', 'none', 'underline', [UNDERLINE], ['visual/style warn new', 'pointer/hover warn new']],
])('%s changes alike on hover, and at rest on another route', async (property, from, to, marks, expected) => {
  const [before, after] = [from, to].map((value) => shop({ [property]: value }));
  const findings = await judgeRoutes([
    {
      source: app({}, { body: before }),
      target: { ...app({}, { body: after }), marks },
      both: { place: { route: '/other' } },
    },
    { source: app({ hover: before }), target: app({ hover: after }) },
  ]);
  expect(findings.map(brief)).toEqual(expected);
});

const tipped = (text, states) => app(states, { tooltips: text ? [{ node: BUY, text }] : [] });
const opened = (color) => ({ hover: shop({}, ['div', { style: { color } }, 'Adds it']) });

rule(
  'pointer/tooltip',
  {
    given: { source: tipped('Adds it'), target: tipped() },
    severity: 'warn',
    says: 'button "Buy": the tooltip "Adds it" no longer opens',
    // A style sheet now draws what a `title` said.
    nearMiss: { source: tipped('Adds it', { hover: shop() }), target: tipped(undefined, opened(RED)) },
  },
  {
    reworded: {
      given: { source: tipped('Adds it'), target: tipped('undefined') },
      says: '"Adds it" → "undefined"',
    },
    restyled: {
      given: { source: tipped('Adds it', opened(RED)), target: tipped('Adds it', opened(BLUE)) },
      says: 'in a tooltip, div "Adds it": color #c80000 → #0000c8',
    },
  },
);

const pointing = (value, more) => app({}, { cursors: value ? [{ node: BUY, value, ...more }] : [] });

rule('pointer/cursor', {
  given: { source: pointing('pointer', { rule: 'button', file: '/app.css' }), target: pointing('default') },
  severity: 'warn',
  says: 'button "Buy": cursor pointer → default (was set by button, app.css)',
  nearMiss: { source: pointing('default'), target: pointing() },
});

test('a new link is not held against a heading with the same words', async () => {
  const heading = ['h2', 'Orders'];
  const source = app({}, { body: shop({}, heading) });
  const body = shop({}, ['nav', ['a', { role: 'link' }, 'Orders']], heading);
  const node = outlineOf(...body).nodes.findIndex(({ tag }) => tag === 'a');
  const findings = await judge({ source, target: app({}, { body, cursors: [{ node, value: 'pointer' }] }) });
  expect(findings).toEqual([]);
});

test('a viewport with no mouse is not judged', async () => {
  const narrow = { place: { viewport: '375x667' } };
  expect(await judge({ both: narrow, source: pointing('pointer'), target: pointing() })).toEqual([]);
});

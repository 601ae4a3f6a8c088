import { expect, test } from 'vitest';
import { brief, judge, reportOf, statesOf } from '../support/captures.js';
import { tableOf } from './table.js';

const rule = tableOf(judge);

const [RED, BLUE] = ['rgb(200, 0, 0)', 'rgb(0, 0, 200)'];

const shop = ({ heading, text, offer = [['p', { classes: 'offer' }, 'Two for one']] } = {}) => [
  [
    'main',
    { role: 'main' },
    ['h1', { style: heading }, 'Tea shop'],
    ['p', { style: text }, 'Fresh leaves'],
    ...offer,
  ],
];
const red = shop({ heading: { color: RED } });

/** `states` gives the markup by width, or for `dark` or `print`. A state may be `{ body, layout }` too. */
function app(queries, states = {}, { body = shop(), ...survey } = {}) {
  const readings = Object.entries(states).map(([name, shown]) => ({
    state: /^\d/.test(name)
      ? { key: `width ${name}`, kind: 'width', width: Number(name) }
      : { key: name, kind: name },
    ...(Array.isArray(shown) ? { body: shown } : shown),
  }));
  const whole = {
    queries: queries.map((query) => (typeof query === 'string' ? { text: query } : query)),
    containers: [],
    pinned: [],
    leftOut: [],
    ...survey,
  };
  return { body, parts: { media: statesOf(body, whole, readings) } };
}

const TABLET = ['(min-width: 600px)', '(min-width: 900px)'];
const withRules = (...hashes) => TABLET.map((text, index) => ({ text, rulesHash: hashes[index] }));
const atTablet = (source, target) => ({
  source: app(TABLET, { 600: source }),
  target: app(TABLET, { 600: target }),
});

rule(
  'media/width',
  {
    given: atTablet(shop(), red),
    severity: 'warn',
    says: 'from 600 to 899px, h1 "Tea shop": color #000000 → #c80000',
    nearMiss: atTablet(red, red),
  },
  {
    'content that is gone there': {
      given: atTablet(shop(), shop({ offer: [] })),
      severity: 'block',
      says: 'Two for one',
    },
    'a moved breakpoint, with all that it changes': {
      given: {
        source: app(['(max-width: 959.95px)'], {
          600: shop({ heading: { color: RED }, text: { color: BLUE } }),
        }),
        target: app(['(width < 37.5em)'], { 600: shop() }),
      },
      says: 'and 1 more change; a breakpoint moved: @media (max-width: 959.95px) → @media (width < 37.5em)',
    },
    'a breakpoint that moved to where another is': {
      given: {
        source: app(['(min-width: 600px)', '(max-width: 899px)'], { 600: red }),
        target: app(['(min-width: 600px)', '(max-width: 599px)'], { 600: shop() }),
      },
      says: 'a breakpoint moved: @media (max-width: 899px) → @media (max-width: 599px)',
    },
    'rules that moved between two breakpoints of both apps': {
      given: {
        source: app(withRules(30, 5), { 600: shop({ heading: { color: RED }, text: { color: BLUE } }) }),
        target: app(withRules(10, 25), { 600: shop() }),
      },
      says: 'and 1 more change; a breakpoint moved: @media (min-width: 600px) → @media (min-width: 900px)',
    },
    'two edits under one query': {
      given: {
        source: app(withRules(30, 5), { 600: shop({ heading: { color: RED }, text: { color: BLUE } }) }),
        target: app(withRules(10, 5), { 600: shop() }),
      },
      says: 'from 600 to 899px',
      also: ['media/width warn new'],
    },
    'an element that the source hides there': {
      given: atTablet(shop({ offer: [] }), shop()),
      says: 'p.offer "Two for one" is shown, which it is not on the source',
    },
    'ranges that touch': {
      given: {
        source: app([...TABLET, '(min-width: 700px)'], { 600: shop(), 700: shop() }),
        target: app([...TABLET, '(min-width: 700px)'], { 600: red, 700: red }),
      },
      says: 'from 600 to 899px,',
    },
    'a lost breakpoint': {
      given: { source: app(['(min-width: 1536px)'], { 1536: red }), target: app([], { 1536: shop() }) },
      says: 'from 1536 to 1920px, h1 "Tea shop": color #c80000 → #000000; only the source has @media (min-width: 1536px)',
    },
  },
);

const DARK = ['(prefers-color-scheme: dark)'];
const night = shop({ heading: { color: BLUE }, text: { color: RED } });

rule(
  'media/dark',
  {
    given: { source: app(DARK, { dark: night }), target: app([], { dark: shop() }) },
    severity: 'warn',
    says: 'in dark mode, the page has lost its dark styles:',
    nearMiss: { both: app(DARK, { dark: night }) },
  },
  {
    'one colour': {
      given: {
        source: app(DARK, { dark: night }),
        target: app(DARK, { dark: shop({ heading: { color: RED }, text: { color: RED } }) }),
      },
      says: 'in dark mode, h1 "Tea shop": color #0000c8 → #c80000',
    },
  },
);

rule('media/print', {
  given: {
    source: app(['print'], { print: red }),
    target: app(['print'], { print: shop({ heading: { color: BLUE } }) }),
  },
  severity: 'warn',
  says: 'in print, h1 "Tea shop": color #c80000 → #0000c8',
  nearMiss: { both: app(['print'], { print: red }) },
});

const header = (stays, obstacle?) =>
  app([], {}, { pinned: [{ node: 3, position: 'sticky', stays, obstacle }] });

rule(
  'media/sticky',
  {
    given: {
      source: header([true, true, true]),
      target: header([false, false, false], { node: 2, declaration: 'overflow-x: hidden' }),
    },
    severity: 'warn',
    says: 'no longer stays in view, though it has position: sticky: main has overflow-x: hidden',
    nearMiss: { source: header([true, true, true]), target: header([true, true, false]) },
  },
  {
    'after one screen': {
      given: { source: header([true, true, true]), target: header([true, false, false]) },
      says: 'no longer stays in view',
    },
  },
);

test('a change at rest is not told again for a state', async () => {
  const findings = await judge({
    source: app(TABLET, { 600: shop() }),
    target: app(TABLET, { 600: shop({ heading: { color: RED }, text: { color: RED } }) }, { body: red }),
  });
  expect(findings.map(({ rule }) => rule)).toEqual(['visual/colour']);
});

test('a layout fault that only the target has in a range is told with the range', async () => {
  const faults = (cutOff) => ({ layout: { cutOff, covered: [], overlapping: [] } });
  const cut = faults([{ node: 3, by: 3, pixels: 12 }]);
  const findings = await judge(atTablet(faults([]), cut));
  expect(findings.map(brief)).toEqual(['layout/cut-off warn new']);
  expect(findings[0].occurrences[0].state).toMatchObject({
    name: 'from 600 to 899px',
    widths: { all: { from: 320, to: 1920 }, differing: [{ from: 600, to: 899 }] },
  });
  expect(await judge(atTablet(cut, cut))).toEqual([]);
});

test('a range that was not visited is listed as unchecked', async () => {
  const report = await reportOf({ both: app(TABLET) });
  expect(report.unchecked.map(({ reason }) => reason)).toContain(
    'Left out 1 of 1 range of widths (from 600 to 899px), since at most 16 are compared on a page.',
  );
  expect(report.checks.find(({ name }) => name === 'media').gaps).toBe('states left out on 1 page');
});

test('listed viewports bound the widths', async () => {
  const [finding] = await judge({
    ...atTablet(shop(), red),
    scenario: { viewports: ['1280x720', '375x667'] },
  });
  expect(finding.occurrences[0].state.widths.all).toEqual({ from: 375, to: 1280 });
});

test('against a baseline, a new range is unchecked until it is approved, and an unchanged page leaves out nothing', async () => {
  const reasons = async (given) => (await reportOf(given)).unchecked.map(({ reason }) => reason);
  const approved = { ...app([]), approved: 'checksum', codeHash: 'old' };
  expect(await reasons({ source: approved, target: app(TABLET) })).toEqual([
    'The baseline has no width in 1 of 1 range of widths (from 600 to 899px). `uiv approve` adds them.',
  ]);
  const same = { ...app(TABLET), codeHash: 'old' };
  expect(await reasons({ source: { ...same, approved: 'checksum' }, target: same })).toEqual([]);
});

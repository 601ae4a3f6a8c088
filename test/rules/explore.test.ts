import { describe, expect, test } from 'vitest';
import { brief, changeBetween, judge, outlineOf } from '../support/captures.js';
import { tableOf } from './table.js';

const rule = tableOf(judge);

const BUTTON = ['button', { role: 'button' }, 'More'];
const price = (text) => ['p', text];
const menu = (...items) => [
  'ul',
  { role: 'list' },
  ...items.map((item) => ['li', { role: 'listitem' }, ['a', { role: 'link', url: '/a' }, item]]),
];
const table = (...cells) => [
  'table',
  { role: 'table' },
  ...cells.map((cell) => ['tr', { role: 'row' }, ['td', { role: 'cell' }, cell]]),
];
const CLICK = { labels: ['click button "More"'], steps: [[]], subject: 'button "More"', script: '/menu.js' };

/** One app after an action that turned the markup `before` into `after`. */
function acted(before, after, more = {}) {
  const change = changeBetween(outlineOf(...before), outlineOf(...after), {});
  return { body: after, effect: { action: CLICK, prompts: [], stores: [], ...change, ...more } };
}
const nothing = (more) => acted([BUTTON], [BUTTON], more);
const opens = (...items) => acted([BUTTON], [BUTTON, menu(...items)]);
const on = (source, target) => ({ source, target, both: { place: { step: CLICK.labels[0] } } });

rule(
  'explore/no-effect',
  {
    given: on(opens('Account', 'Orders'), nothing()),
    severity: 'block',
    says: 'button "More" opens a list of 2 links on the source, and does nothing on the target',
    nearMiss: on(opens('Account', 'Orders'), opens('Account', 'Orders')),
  },
  {
    'a write': { given: on(nothing({ write: 'POST /cart' }), nothing()), says: 'sends POST /cart' },
    'a table that is paged': {
      given: on(
        acted(
          [BUTTON, table('Green tea', 'In stock today', 'Sold out')],
          [BUTTON, table('In stock today', 'Sold out', 'Hot cocoa')],
        ),
        nothing(),
      ),
      says: 'changes the rows of a table on the source',
    },
    'a change of looks': { given: on(nothing({ restyles: true }), nothing()), says: 'how the page looks' },
    'a covered control': {
      given: on(opens('Account'), nothing({ failure: 'it is covered by div.veil' })),
      says: 'cannot be used on the target: it is covered by div.veil',
    },
  },
);

const ESCAPE = { action: { ...CLICK, subject: 'Escape', dismisses: true } };
const [open, closed] = [[BUTTON, menu('Account')], [BUTTON]];

rule(
  'explore/other-effect',
  {
    given: on(nothing({ address: '/?tab=2' }), nothing({ address: '/?page=2' })),
    severity: 'warn',
    says: 'leads to /?tab=2 on the source, and leads to /?page=2 on the target',
    nearMiss: on(nothing({ address: '/?a=1&b=2' }), nothing({ address: '/?b=2&a=1' })),
  },
  {
    'it stays open': {
      given: on(acted(open, closed, ESCAPE), acted(open, open, ESCAPE)),
      says: 'Escape hides a list of 1 link on the source, and does nothing on the target',
    },
    'no way back': {
      given: on(
        acted(open, closed, ESCAPE),
        nothing({ ...ESCAPE, failure: 'there is no page to go back to' }),
      ),
      says: 'and fails (there is no page to go back to) on the target',
    },
    'a new effect': { given: on(nothing(), opens('Account')), says: 'does nothing on the source, and opens' },
    'a download': {
      given: on(nothing({ prompts: ['downloads a.csv'] }), nothing({ prompts: ['downloads b.txt'] })),
      says: 'downloads b.txt on the target',
    },
    storage: { given: on(nothing({ stores: ['theme'] }), nothing()), says: 'stores "theme"' },
    scrolling: { given: on(nothing({ scrolls: true }), nothing()), says: 'scrolls the page' },
    'a far row': {
      given: on(nothing({ rows: ['1', '2 paid'] }), nothing({ rows: ['1', '2 NaN'] })),
      says: 'draws "2 NaN" on the target',
    },
  },
);

describe('an effect is compared, and not the page', () => {
  const showing = (rest, ...items) => acted([price(rest), BUTTON], [price(rest), BUTTON, menu(...items)]);

  test('a difference in what appeared takes its ordinary rule', async () => {
    const findings = await judge(on(showing('$19', 'My account'), showing('$19', 'My acount')));
    expect(findings.map(brief)).toEqual(['content/text block new']);
  });

  test('a difference that was there before is left to the page', async () => {
    expect(await judge(on(showing('$19', 'Account'), showing('$91', 'Account')))).toEqual([]);
  });

  test('what one app takes away and the other keeps is told', async () => {
    const rows = [BUTTON, price('Green tea'), price('Black coffee'), price('Hot cocoa')];
    const findings = await judge(on(acted(rows, rows.slice(0, 3)), acted(rows, rows.slice(0, 2))));
    expect(findings.map(({ message }) => message).join()).toContain('Black coffee');
  });

  test('what lights up as both pages scroll by is left out', async () => {
    const link = (color) => [BUTTON, ['p', { style: { color } }, 'About']];
    const lit = (color, more) => acted(link('rgb(0, 0, 0)'), link(color), more);
    const sides = (more) => on(lit('rgb(200, 0, 0)', more), lit('rgb(0, 0, 200)', more));
    expect((await judge(sides({}))).map(brief)).toEqual(['visual/colour warn new']);
    expect(await judge(sides({ scrolls: true }))).toEqual([]);
  });

  test('the action ends at a write that was held back', async () => {
    const writing = (text) => acted([BUTTON], [BUTTON, price(text)], { write: 'POST /cart' });
    expect(await judge(on(writing('Failed'), writing('Try again')))).toEqual([]);
  });
});

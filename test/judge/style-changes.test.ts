// A change of style is one finding and one acceptance, on literal captures.
import { describe, expect, test } from 'vitest';
import { findingId } from '../../src/judge/findings.js';
import { withSharedCauses } from '../../src/judge/shared-causes.js';
import { extentOf } from '../../src/judge/waivers.js';
import { styleSourceKey } from '../../src/model/index.js';
import { judgedPage, outlineOf, reportOf } from '../support/captures.js';

const [INDIGO, PURPLE, RED, WHITE] = ['79, 70, 229', '126, 34, 206', '200, 0, 0', '255, 255, 255'].map(
  (rgb) => `rgb(${rgb})`,
);
const scenario = { checks: { visual: '100%' } };

/** A block is `[words, style, { property: [rule, declaration, location] }]`. An empty rule is the browser's own. */
function sideOf(blocks) {
  const outline = outlineOf(
    ['p', 'Tea from the hills'],
    ...blocks.map(([words, style]) => ['p', { classes: words.toLowerCase(), style }, words]),
  );
  const styleSources = Object.fromEntries(
    blocks.flatMap(([words, , sources = {}]) =>
      Object.entries(sources).map(([property, [rule, declaration, location, authored]]) => [
        styleSourceKey(outline, outline.nodes.findIndex(({ text }) => text === words) - 1, property),
        { rule, declaration, location, authored, bodyHash: declaration, beaten: [] },
      ]),
    ),
  );
  return { outline, styleSources };
}

/** `site` maps a route to its blocks on the source and on the target. */
const pagesOf = (site) =>
  Promise.all(
    Object.entries(site).map(([path, [source, target]]) =>
      judgedPage({ scenario, route: { path }, source: sideOf(source), target: sideOf(target) }),
    ),
  );

async function alarmsOf(site, { accepted = [], rules } = {}) {
  const outcome = { pages: await pagesOf(site) };
  const { findings } = await reportOf({ scenario: { ...scenario, rules }, outcome, terms: { accepted } });
  return findings.filter(({ severity }) => severity !== 'info');
}

const messagesOf = async (...given) => (await alarmsOf(...given)).map(({ message }) => message);
const both = (blocksOf, from, to) => [blocksOf(from), blocksOf(to)];

test('a rule is named as it was written, and a `match` still finds it as it was built', async () => {
  const authored = { rule: '.MuiChip-root', location: 'src/Chip.scss:7' };
  const chip = (colour) => [
    ['Chip', { color: colour }, { color: ['.css-1i23nwm', `color: ${colour}`, '/index.css:1', authored] }],
  ];
  const site = { '/': both(chip, INDIGO, RED) };
  expect(await messagesOf(site)).toEqual([expect.stringMatching(/\(\.MuiChip-root, Chip\.scss:7\)$/)]);
  const rules = [{ rule: 'visual', match: 'css-1i23nwm', ignore: 'Meant' }];
  expect(await messagesOf(site, { rules })).toEqual([]);
});

describe('a finding is a change', () => {
  const palette = {
    '/': both(
      (colour) => [
        ['Offers', { color: colour }],
        ['Banner', { 'background-color': colour }],
      ],
      INDIGO,
      PURPLE,
    ),
    '/shop': both(
      (colour) => [['Cart', { color: colour }, { color: ['.cart', `color: ${colour}`, '/app.css:3'] }]],
      INDIGO,
      PURPLE,
    ),
  };

  test('one colour, in several properties and on several pages, which it lists', async () => {
    const [finding, ...others] = await alarmsOf(palette);
    expect(others).toEqual([]);
    expect(finding.occurrences.map(({ route, count }) => [route, count])).toEqual([
      ['/', 2],
      ['/shop', 1],
    ]);
    expect(finding.details.list.split('\n')).toEqual([
      'p.offers "Offers", p.banner "Banner": color and background-color #4f46e5 → #7e22ce',
      'p.cart "Cart": color #4f46e5 → #7e22ce (.cart, app.css:3)',
    ]);
    expect(finding.fix).toContain('.cart (/app.css:3)');
  });

  test('a `match` silences the rule that it names, and not the same change elsewhere', async () => {
    const [finding] = await alarmsOf(palette, {
      rules: [{ rule: 'visual', match: '.cart', ignore: 'Known' }],
    });
    expect(finding.occurrences.map(({ route }) => route)).toEqual(['/']);
  });

  test('two changes in one rule are two, and each element has its own old value', async () => {
    const rule = (declaration) => ({ color: ['p', declaration], 'margin-top': ['p', declaration] });
    const site = {
      '/': [
        [
          ['Save', { color: INDIGO }, rule('a')],
          ['Archive', { color: RED }, rule('a')],
        ],
        [
          ['Save', { color: PURPLE, 'margin-top': '9px' }, rule('b')],
          ['Archive', { color: PURPLE }, rule('b')],
        ],
      ],
    };
    expect((await messagesOf(site)).sort()).toEqual([
      expect.stringContaining('"Archive": color #c80000 → #7e22ce'),
      expect.stringContaining('"Save": color #4f46e5 → #7e22ce'),
      expect.stringContaining('"Save": margin-top 0px → 9px'),
    ]);
  });

  test.each([
    ['one length in em', (em, px) => [`margin-top: ${em}em`, px], 1],
    ['two lengths in pixels', (_, px) => [`margin-top: ${px}px`, px], 2],
  ])('%s', async (_, declare, count) => {
    const blocks = (em) =>
      [
        ['Small', 10],
        ['Large', 20],
      ].map(([words, fontPx]) => {
        const [declaration, px] = declare(em, em * fontPx);
        return [
          words,
          { 'font-size': `${fontPx}px`, 'margin-top': `${px}px` },
          { 'margin-top': [`.${words}`, declaration] },
        ];
      });
    const messages = await messagesOf({ '/': both(blocks, 1, 3) });
    expect(messages).toHaveLength(count);
    expect(messages.join()).toContain('"Small": margin-top 10px → 30px');
    expect(messages.join()).toContain('"Large": margin-top 20px → 60px');
  });

  test("a reset that takes each element's own default", async () => {
    const blocks = (isReset) =>
      [
        ['Title', 21],
        ['Intro', 16],
      ].map(([words, px]) => [
        words,
        isReset ? {} : { 'margin-top': `${px}px` },
        { 'margin-top': isReset ? ['*', 'margin: 0'] : ['', ''] },
      ]);
    expect(await messagesOf({ '/': both(blocks, false, true) })).toHaveLength(1);
  });

  test('many changes on one page are all told, and `rules` may still name the count', async () => {
    const teas = ['Assam', 'Ceylon', 'Earl', 'Matcha', 'Oolong', 'Rooibos', 'Sencha', 'Yunnan', 'Zealong'];
    const blocks = (blue) => teas.map((tea, at) => [tea, { color: `rgb(${20 * at}, 0, ${blue})` }]);
    const rules = ['visual/more', 'content/more'].map((rule) => ({ rule, ignore: 'Small' }));
    expect((await alarmsOf({ '/': both(blocks, 0, 200) }, { rules })).map(({ rule }) => rule)).toEqual(
      teas.map(() => 'visual/colour'),
    );
  });
});

describe('an accepted change of style', () => {
  const button = (words, colour, rule = '.css-1i23nwm', location = '/app-4f1a9c2e.css:3', color = RED) => [
    words,
    { color, 'background-color': colour },
    { 'background-color': [rule, `background: ${colour}`, location] },
  ];
  const PALE = 'rgb(250, 250, 250)';

  async function alarmsAfterAccepting(site) {
    const [{ facts }] = withSharedCauses(
      await pagesOf({ '/': [[button('Pay', INDIGO)], [button('Pay', PALE)]] }),
    );
    const accepted = facts.map((fact) => ({
      ...fact,
      id: findingId(fact),
      reason: 'Meant',
      covers: extentOf(fact),
      scope: {},
    }));
    expect(accepted).toHaveLength(1);
    return alarmsOf(site, { accepted });
  }

  test('outlasts other lines, classes and file names, and covers further elements and pages', async () => {
    const rebuilt = (words) => button(words, PALE, '.css-9zk2x1a', '/app-77d0b3aa.css:41');
    expect(
      await alarmsAfterAccepting({
        '/': [
          [button('Pay', INDIGO), button('Save', INDIGO)],
          [rebuilt('Pay'), rebuilt('Save')],
        ],
        '/new': both((color) => [['Offers', { color, 'background-color': RED }]], INDIGO, PALE),
      }),
    ).toEqual([]);
  });

  test('does not cover another value', async () => {
    expect(
      await alarmsAfterAccepting({ '/': [[button('Pay', INDIGO)], [button('Pay', PURPLE)]] }),
    ).toMatchObject([{ message: expect.stringContaining('#4f46e5 → #7e22ce') }]);
  });

  test('does not cover text that it makes invisible', async () => {
    const blocks = (colour) => [button('Pay', colour), button('Buy', colour, undefined, undefined, WHITE)];
    expect(await alarmsAfterAccepting({ '/': both(blocks, INDIGO, PALE) })).toMatchObject([
      {
        rule: 'visual/invisible-text',
        severity: 'block',
        harm: 'access',
        message: expect.stringContaining('"Buy"'),
      },
    ]);
  });
});

test('a rewritten page lists its changes, and a `match` for one of them does not excuse it', async () => {
  const story = (...lines) => ({ body: lines.map((line) => ['p', line]) });
  const { findings } = await reportOf({
    scenario: { rules: [{ rule: 'content', match: 'weekends', ignore: 'Known' }] },
    source: story(
      'Our tea grows on steep hills above the river',
      'We pick it by hand in early spring',
      'Every leaf dries under open sky',
    ),
    target: story('Three positions are vacant at head office', 'Nobody here works weekends'),
  });
  expect(findings.filter(({ severity }) => severity !== 'info')).toMatchObject([
    { rule: 'content/rewritten', details: { list: expect.stringContaining('weekends') } },
  ]);
});

test('a released acceptance of an element that has another name now still covers it', async () => {
  const banner = ['div', { classes: '_banner_1x2y3_7' }, ['h2', 'Sale'], ['p', 'Half price']];
  const message = 'div "Sale Half price" is new';
  const id = findingId({ rule: 'visual/extra', change: 'new', cause: message });
  const { findings } = await reportOf({
    source: { body: [['p', 'Tea']] },
    target: { body: [['p', 'Tea'], banner] },
    terms: { accepted: [{ id, rule: 'visual/extra', message, reason: 'Meant', covers: [message] }] },
  });
  expect(findings).toMatchObject([
    { message: expect.stringContaining('div.banner "Sale'), ignored: 'Meant' },
  ]);
});

// The shortcuts that need a browser. Each must give the result of the long way.
import { expect, test } from 'vitest';
import { alarms, runSites } from '../support/cli.js';
import { page } from '../support/site.js';

const siteOf = (body, css) => ({
  '/': page(body, { head: '<link rel="stylesheet" href="/app.css">' }),
  '/app.css': css,
});

const rulesNamedIn = (report) =>
  alarms(report)
    .map(({ message }) => /\((.*)\)$/.exec(message)?.[1])
    .toSorted((a, b) => a.localeCompare(b));

test.each([
  ['plain elements', '<div><p class="inner">Beans</p></div>'],
  ['a <details>', '<details open><summary>More</summary><p class="inner">Beans</p></details>'],
  [
    'a slot',
    '<div><template shadowrootmode="open"><div><slot></slot></div></template><p class="inner">Beans</p></div>',
  ],
])('an element and one inside it are each traced to their own rule, through %s', async (_, inner) => {
  const site = (ground, colour) =>
    siteOf(
      `<section class="outer">${inner}</section>`,
      `.outer { background: ${ground} }\n.inner { color: ${colour} }`,
    );
  const { report } = await runSites(
    { source: site('#ffeeaa', '#003366'), target: site('#aaeeff', '#660033'), routes: ['/'] },
    { flags: ['--only', 'visual', '--threshold', '100'] },
  );
  expect(rulesNamedIn(report)).toEqual(['.inner, app.css:2', '.outer, app.css:1']);
});

test.each([
  ['shows', '', ['.row a:hover, app.css:1']],
  [
    'is covered on every row',
    '.row i { position: absolute; inset: 0; background: white; pointer-events: none }',
    [],
  ],
])('a hover style of many like rows that %s', async (_, cover, rules) => {
  const rows = '<p class="row"><a href="/">Order</a><i></i></p>'.repeat(30);
  const site = (ground) =>
    siteOf(
      rows,
      `.row a:hover { background: ${ground} }\n.row { position: relative; height: 80px } ${cover}`,
    );
  const { report } = await runSites(
    { source: site('#ffcc00'), target: site('#00ccff'), routes: ['/'] },
    { flags: ['--only', 'visual,pointer'] },
  );
  expect(rulesNamedIn(report)).toEqual(rules);
});

test('axe is given each text that misses the limit of contrast, however narrowly', async () => {
  const texts = { passes: '#767676', misses: '#777777', blends: 'rgba(0, 0, 0, 0.533)' };
  const body = Object.entries(texts).map(
    ([id, colour]) => `<p id="${id}" style="color: ${colour}">Beans</p>`,
  );
  const { report } = await runSites(
    { target: siteOf(body.join(''), 'body { background: white }'), routes: ['/'] },
    { flags: ['--only', 'a11y'] },
  );
  const contrasts = JSON.stringify(report.findings.filter(({ rule }) => rule === 'a11y/color-contrast'));
  expect(Object.keys(texts).filter((id) => contrasts.includes(`#${id}`))).toEqual(['misses', 'blends']);
});

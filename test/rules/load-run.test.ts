// The rules of `load` that only several pages together can show.
import { expect, test } from 'vitest';
import { judgedPage, reportOf } from '../support/captures.js';
import { tableOf } from './table.js';

const rule = tableOf(async (texts) => {
  const pages = await Promise.all(
    Object.entries(texts).map(([path, text]) =>
      judgedPage({ route: { path }, both: { body: [['p', text]] } }),
    ),
  );
  return (await reportOf({ outcome: { pages } })).findings;
});

rule('load/same-page', {
  given: { '/': 'Welcome', '/tea': 'Welcome', '/cart': 'Welcome' },
  severity: 'warn',
  says: 'Every route shows the same page',
  nearMiss: { '/': 'Welcome', '/tea': 'Welcome', '/cart': 'Your cart' },
});

test.each([
  ['crawl', []],
  [undefined, ['load/same-page']],
])('hash routes of origin %s that show one page give %j', async (origin, rules) => {
  const routes = ['/', '/#/active', '/#/done'].map((path) => ({ path, origin }));
  const pages = await Promise.all(routes.map(({ path }) => judgedPage({ route: { path } })));
  const discovery = { routes, absent: [], warnings: [], viewportCount: 1 };
  const { findings } = await reportOf({ outcome: { pages, discovery } });
  expect(findings.map((finding) => finding.rule)).toEqual(rules);
});

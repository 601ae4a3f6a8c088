import { expect, test } from 'vitest';
import { alarms, runSites } from '../support/cli.js';
import { page } from '../support/site.js';

const UNUSED_LINES = 20_000;
const UNUSED = Array.from(
  { length: UNUSED_LINES },
  (_, at) => `.unused-${at} { margin: ${at}px; color: red }\n`,
).join('');

test('a sheet that is shortened for tracing keeps its lines, and is whole again for each state', async () => {
  const siteWith = (colour, hovered) => ({
    '/': page('<p class="price">$10</p><a class="buy" href="/">Buy</a>', {
      head: '<link rel="stylesheet" href="/app.css">',
    }),
    '/app.css': `${UNUSED}.price { color: ${colour} }\n.buy:hover { background: ${hovered} }`,
  });
  const { report } = await runSites(
    { source: siteWith('#003366', '#ffcc00'), target: siteWith('#660033', '#00ccff'), routes: ['/'] },
    { flags: ['--only', 'visual,pointer'] },
  );
  expect(
    alarms(report)
      .map(({ message }) => /\(.*\)$/.exec(message)?.[0])
      .toSorted((a, b) => a.localeCompare(b)),
  ).toEqual([`(.buy:hover, app.css:${UNUSED_LINES + 2})`, `(.price, app.css:${UNUSED_LINES + 1})`]);
});

const sheetWith = (colour) => `${UNUSED}.price { color: ${colour} }\n.gone { display: none }`;
const LINK = { head: '<link rel="stylesheet" href="/app.css">' };

test("with no state to visit, it is still whole again for the page's later timers", async () => {
  const siteWith = (colour, script) => ({
    '/': page(`<p class="price">$10</p><script>${script}</script>`, LINK),
    '/app.css': sheetWith(colour),
  });
  const { report } = await runSites(
    {
      source: siteWith('#003366', ''),
      target: siteWith('#660033', "setTimeout(() => (document.body.className = 'gone'), 6000)"),
      routes: ['/'],
    },
    { flags: ['--only', 'content,visual'] },
  );
  expect(alarms(report).map(({ rule }) => rule)).toEqual(['content/turns-blank', 'visual/colour']);
});

// A state that needs the page loaded again comes after hovering and tabbing, which hold back writes and navigation.
import { expect, test } from 'vitest';
import { alarms, runSites } from '../support/cli.js';
import { page } from '../support/site.js';

test('a page that asks for dark mode once is loaded again, and sends what it needs but nothing of its leaving', async () => {
  const writes = [];
  const siteWith = (theme) => ({
    '/': page(
      `<a href="/">Home</a><script>
      const isDark = matchMedia('(prefers-color-scheme: dark)').matches;
      fetch('/theme', { method: 'POST', body: String(isDark) }).then(() => isDark && document.body.classList.add('${theme}'));
      document.links[0].onfocus = () => addEventListener('pagehide', () => navigator.sendBeacon('/theme', 'left'));
      </script>`,
      { head: '<style>.night { background: #111 } a:hover { color: #c00 }</style>' },
    ),
    '/theme': async (request, response) => {
      writes.push(String(Buffer.concat(await request.toArray())));
      response.end();
    },
  });
  const { report } = await runSites(
    { source: siteWith('night'), target: siteWith('dark'), routes: ['/'] },
    { flags: ['--only', 'pointer,keyboard,media'] },
  );
  expect(alarms(report).map(({ message }) => message)).toEqual([
    expect.stringMatching(/^in dark mode, body.dark: background-color #111111 → transparent/),
  ]);
  expect(new Set(writes)).toEqual(new Set(['false', 'true']));
});

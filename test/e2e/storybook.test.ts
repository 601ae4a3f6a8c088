import { expect, test } from 'vitest';
import { alarms, runSites } from '../support/cli.js';
import { json } from '../support/site.js';

/** What uiv reads of Storybook's preview, around stories that are functions. */
function storybook(stories: Record<string, string>) {
  const entries = Object.keys(stories).map((name) => [
    name,
    { id: name, type: 'story', title: 'Ui/Button', name },
  ]);
  return {
    '/': 'The manager',
    '/index.json': json({ v: 5, entries: Object.fromEntries(entries) }),
    '/iframe.html': `<!doctype html><div id="root"></div><script type="module">
const [render, events] = [{ phase: 'playing' }, {}];
window.__STORYBOOK_PREVIEW__ = { currentRender: render };
window.__STORYBOOK_ADDONS_CHANNEL__ = { last: (name) => events[name] };
await fetch('index.json');
const stories = { ${Object.entries(stories)
      .map(([name, code]) => `async ${name}() { ${code} }`)
      .join()} };
await stories[new URLSearchParams(location.search).get('id')]?.().catch((error) => (events.playFunctionThrewException = [error]));
render.phase = 'finished';
</script>`,
  };
}

const played = (word) =>
  `root.innerHTML = '<p>Wait</p>'; await new Promise((done) => setTimeout(done, 16000)); root.innerHTML = '<p>${word}</p>';`;

test('a Storybook needs only its URL, and its stories are seen after their play functions', async () => {
  const Delete = "root.innerHTML = '<h1>Page not found</h1><button>Delete</button>'";
  const { report } = await runSites(
    {
      source: storybook({ Delete, Played: played('Saved'), Lost: Delete, Fragile: Delete }),
      target: storybook({
        Delete,
        Played: played('Failed'),
        Fragile: "throw new Error('no theme')",
        Added: Delete,
      }),
      flows: {
        save: [{ goto: '/story/Ui/Button/Delete' }, { click: { button: 'Delete' } }, { snapshot: 'clicked' }],
      },
    },
    { flags: ['--only', 'content,a11y,requests,flow'] },
  );
  expect(
    report.pages.filter(({ flow }) => !flow).map(({ route }) => route.replace('/story/Ui/Button/', '')),
  ).toEqual(['Delete', 'Played', 'Lost', 'Fragile', 'Added']);
  expect(report.flows.map(({ status }) => status)).toEqual(['passed']);
  expect(
    alarms(report)
      .map(({ message }) => message)
      .sort(),
  ).toEqual([
    '/story/Ui/Button/Lost is missing: Storybook has no such story; the source shows the page',
    'The story failed: its play function threw: no theme; the source shows the page',
    expect.stringContaining('"Saved" → "Failed"'),
  ]);
});

import { expect, test } from 'vitest';
import { pairStories, storiesIn } from '../../src/routes/sources/storybook.js';

const indexOf = (...entries) => ({
  v: 5,
  entries: Object.fromEntries(
    entries.map(([id, title, name, type = 'story']) => [id, { id, title, name, type }]),
  ),
});

test('each story is a route of its own, whatever its name', () => {
  const index = indexOf(
    ['a', 'Forms / Button', 'On/Off?'],
    ['b', 'Card', '..'],
    ['c', 'Card', '..'],
    ['d', 'Card', 'Docs', 'docs'],
  );
  expect(storiesIn(index).map(({ route }) => route)).toEqual([
    '/story/Forms/Button/On%2FOff%3F',
    '/story/Card/_',
    '/story/Card/_ c',
  ]);
});

test.each([[[{ title: 'A post' }]], [{ entries: {} }], [{ v: 1, entries: { a: { url: '/a' } } }]])(
  "another site's index.json, %j, is no Storybook's",
  (index) => expect(storiesIn(index)).toBeUndefined(),
);

test('stories are paired by id, else by name', () => {
  const stories = pairStories({
    source: storiesIn(indexOf(['kept', 'A', 'Old'], ['before', 'A', 'Same'], ['lost', 'A', 'Lost'])),
    target: storiesIn(indexOf(['kept', 'A', 'New'], ['after', 'A', 'Same'])),
  });
  expect(
    stories.routes.map((route) => [route, /id=([\w-]+)/.exec(stories.pathOn('target', route))[1]]),
  ).toEqual([
    ['/story/A/Old', 'kept'],
    ['/story/A/Same', 'after'],
    ['/story/A/Lost', 'uiv-no-such-story'],
  ]);
});

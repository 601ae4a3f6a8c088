import { expect, test } from 'vitest';
import { viewBeside, viewOf } from '../../src/checks/load/made-up-path.js';
import { ok } from '../../src/model/page/capture.js';
import { TEXT } from '../../src/model/page/outline.js';

const appUrl = 'http://shop.test/';
const capture = (route, text) => ({
  appUrl,
  navigation: { url: `${appUrl}${route}` },
  parts: {
    outline: ok({
      nodes: [
        { tag: TEXT, text },
        { tag: 'a', role: 'link', url: '/lost' },
        { tag: TEXT, text: '/lost' },
      ],
    }),
  },
});

test.each([
  ['Hier ist nichts', true],
  ['A page of its own', false],
])('a page that links to itself and says "%s" is like the made-up path: %s', (text, isAlike) => {
  const [madeUp, page] = [capture('made-up', 'Hier ist nichts'), capture('lost', text)];
  expect(viewBeside(madeUp, page).hash === viewOf(page).hash).toBe(isAlike);
});

import { expect, test } from 'vitest';
import { brief, judge, judgedPage, thrown } from '../support/captures.js';

test('the default pair is sound, and every check of a desktop page judges it', async () => {
  const { facts, unchecked, checks } = await judgedPage();
  expect({ facts, unchecked }).toEqual({ facts: [], unchecked: [] });
  expect(checks).toEqual(expect.arrayContaining(['load', 'console', 'a11y', 'visual', 'content']));
});

test('a fault is new on the target alone, and existing on both', async () => {
  const faulty = { console: [thrown('TypeError: no cart')] };
  expect((await judge({ target: faulty })).map(brief)).toEqual(['console/uncaught block new']);
  expect((await judge({ both: faulty })).map(brief)).toEqual(['console/uncaught info existing']);
});

test('screenshots are drawn from the outlines', async () => {
  const { result } = await judgedPage({
    source: { body: [['p', 'Green tea']] },
    target: { body: [['p', 'Black tea']] },
  });
  expect(result.measures.visual.changedPixels).toBeGreaterThan(0);
});

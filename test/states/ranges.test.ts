import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyPatch, patchOf, reachOf } from '../../src/compare/states/patch.js';
import { edgesOf, rangesOf } from '../../src/model/page/media.js';
import { blocks, outlineOf } from '../compare/outlines.js';

test.each([
  ['(max-width: 600px)', [601]],
  ['(max-width: 959.95px)', [960]],
  ['(min-width: 600px)', [600]],
  ['screen and (min-width: 48em) and (max-width: 61.99rem)', [768, 992]],
  ['(width <= 37.5em)', [601]],
  ['(width < 600px)', [600]],
  ['(width > 600px)', [601]],
  ['(600px <= width < 900px)', [600, 900]],
  ['(900px >= width > 600px)', [901, 601]],
  ['not all and (min-width: 640px)', [640]],
  ['(not (min-width: 640px)) or ((width >= 900px) and (hover: hover))', [640, 900]],
  ['(max-width: calc(48em - 1px))', [768]],
  ['(width: 700px)', [700, 701]],
  ['(orientation: portrait)', [721]],
  ['(min-aspect-ratio: 3 / 2)', [1080]],
  ['card (inline-size > 400px)', [401]],
  ['print, (min-height: 500px), (prefers-color-scheme: dark), (min-width: 50vw)', []],
])('%s changes its answer at %j', (query, edges) => {
  expect(edgesOf(query, 720)).toEqual(edges);
});

test('breakpoints cut the widths into ranges, and those outside cut nothing', () => {
  const breakpoints = [900, 600, 600, 320, 0, 1920, 2400].map((width) => ({ width }));
  expect(rangesOf(breakpoints, { from: 320, to: 1920 })).toEqual([
    { from: 320, to: 599 },
    { from: 600, to: 899 },
    { from: 900, to: 1919 },
    { from: 1920, to: 1920 },
  ]);
});

const withStyles = ({ nodes, styles }) => nodes.map((node) => ({ ...node, style: styles[node.style] }));

test('a patch gives back the outline that it was made from', () => {
  fc.assert(
    fc.property(blocks, blocks, (one, other) => {
      const rest = outlineOf(...one);
      const state = outlineOf(
        ['div', { style: { color: 'rgb(9, 9, 9)', 'margin-top': '4px' } }, ...other],
        ...one,
      );
      const stored = JSON.parse(JSON.stringify(patchOf(rest, state)));
      expect(withStyles(applyPatch(rest, stored))).toEqual(withStyles(state));
    }),
    { seed: 1 },
  );
});

test('a state takes room only for what it changes', () => {
  const page = (style) =>
    outlineOf(['h1', { style }, 'Tea'], ...Array.from({ length: 500 }, () => ['p', 'Leaves']));
  const patch = patchOf(page({}), page({ color: 'rgb(9, 9, 9)' }));
  expect(JSON.stringify(patch).length).toBeLessThan(200);
  expect(reachOf(page({}), patch)).toBe(2);
});

import { expect, test } from 'vitest';
import { judge } from '../support/captures.js';

const painted = (colour) => ({ style: colour ? { 'background-color': colour } : {} });
const BLUE = 'rgb(20, 60, 200)';

/** A row far down the page, whose background is its own or its cells'. */
const table = (ofRow, ofCells) => ({
  body: [
    ['h1', 'Orders'],
    [
      'div',
      { style: { 'margin-top': '400px', ...painted(ofRow).style } },
      ['p', painted(ofCells), 'Lamp'],
      ['p', painted(ofCells), 'Shade'],
    ],
  ],
});

const messagesOf = async (target) =>
  (await judge({ source: table(BLUE), target })).map(({ message }) => message);

test('a background that went from a row to its cells is no finding', async () => {
  // The mark keeps the two pictures from being equal, so that their colours are read.
  const target = {
    ...table(undefined, BLUE),
    marks: [{ box: { x: 0, y: 0, width: 1, height: 1 }, color: 'rgb(254, 254, 254)' }],
  };
  expect(await messagesOf(target)).toEqual([]);
});

test('one that also changed its colour is', async () => {
  expect((await messagesOf(table(undefined, 'rgb(200, 60, 20)'))).join()).toContain('background-color');
});

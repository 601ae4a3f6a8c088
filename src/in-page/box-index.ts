// Finds the boxes near a box without looking at all of a long page's.
import type { Box } from '../model/place.js';

const BAND_PX = 64;
const MAX_BANDS = 2000;

function bandsOf({ y, height }: Box): number[] {
  const band = (top: number): number => Math.min(MAX_BANDS, Math.max(0, Math.floor(top / BAND_PX)));
  return Array.from({ length: band(y + height) - band(y) + 1 }, (_, at) => band(y) + at);
}

export interface BoxIndex<Item> {
  add(box: Box, item: Item): void;
  /** Tests the items at about the height of this box, which include all that meet it. */
  someNear(box: Box, test: (item: Item) => boolean): boolean;
}

export function createBoxIndex<Item>(): BoxIndex<Item> {
  const bands: (Item[] | undefined)[] = [];
  return {
    add(box, item) {
      for (const band of bandsOf(box)) (bands[band] ??= []).push(item);
    },
    someNear: (box, test) => bandsOf(box).some((band) => bands[band]?.some(test)),
  };
}

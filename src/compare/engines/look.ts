// Measures how much of a page looks different in two engines. Pixel by pixel all of its text would, so the
// pictures are held against each other in blocks of average colour, each near where its content went.
import type { LayoutBreak } from '../../model/index.js';
import type { Pairing } from '../pairing/pairing.js';
import { differs, pixelAt, type Raster } from '../pixels/raster.js';

const BLOCK_PX = 16;
/** A block of text is this much darker or lighter in another font. */
const TOLERANCE = 56;

/** Pairs of rows that show the same content, by the first row. */
type Anchors = [number, number][];

/** Row by row, the mean colour of each block. */
type Blocks = Pick<Raster, 'width' | 'height' | 'pixels'>;

function inBlocks(raster: Raster): Blocks {
  const { width, height } = raster;
  const [columns, rows] = [Math.ceil(width / BLOCK_PX), Math.ceil(height / BLOCK_PX)];
  const blocks = new Uint32Array(columns * rows);
  for (let block = 0; block < blocks.length; block++) {
    const [left, top] = [(block % columns) * BLOCK_PX, Math.floor(block / columns) * BLOCK_PX];
    let [red, green, blue, count] = [0, 0, 0, 0];
    for (let y = top; y < Math.min(height, top + BLOCK_PX); y++) {
      for (let x = left; x < Math.min(width, left + BLOCK_PX); x++, count++) {
        const pixel = pixelAt(raster, x, y);
        red += pixel & 255;
        green += (pixel >> 8) & 255;
        blue += (pixel >> 16) & 255;
      }
    }
    blocks[block] = (red / count) | ((green / count) << 8) | ((blue / count) << 16);
  }
  return { width: columns, height: rows, pixels: blocks };
}

function hasLike(other: Blocks, colour: number | undefined, column: number, row: number): boolean {
  const within = (value: number, size: number): number => Math.min(Math.max(value, 0), size - 1);
  for (let y = row - 1; y <= row + 1; y++) {
    for (let x = column - 1; x <= column + 1; x++) {
      const there = other.pixels[within(y, other.height) * other.width + within(x, other.width)];
      if (!differs(colour, there, TOLERANCE)) return true;
    }
  }
  return false;
}

function shareWithoutLike(own: Blocks, other: Blocks, anchors: Anchors): number {
  anchors.sort(([a], [b]) => a - b);
  let [unlike, next] = [0, 0];
  for (let row = 0; row < own.height; row++) {
    while ((anchors[next]?.[0] ?? Infinity) <= row) next++;
    const shifts = [anchors[next - 1], anchors[next]].map((anchor) => (anchor ? anchor[1] - anchor[0] : 0));
    for (let column = 0; column < own.width; column++) {
      const colour = own.pixels[row * own.width + column];
      if (![0, ...shifts].some((shift) => hasLike(other, colour, column, row + shift))) unlike++;
    }
  }
  return unlike / own.pixels.length;
}

/** A box that is out of place counts whole, though its blocks find their like where its content went. */
export function differentPercent(
  { matches }: Pairing,
  breaks: LayoutBreak[],
  first: Raster,
  second: Raster,
): number {
  const [a, b] = [inBlocks(first), inBlocks(second)];
  const anchors: Anchors = matches.map(({ source, target }) => [
    Math.round(source.box.y / BLOCK_PX),
    Math.round(target.box.y / BLOCK_PX),
  ]);
  const reversed: Anchors = anchors.map(([from, to]) => [to, from]);
  const broken =
    breaks.reduce((sum, { weight }) => sum + weight, 0) /
    Math.max(first.width * first.height, second.width * second.height);
  const share = Math.max(shareWithoutLike(a, b, anchors), shareWithoutLike(b, a, reversed), broken);
  return Math.round(1000 * Math.min(share, 1)) / 10;
}

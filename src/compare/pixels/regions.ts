// Finds where two pictures of one width differ.
import type { Box } from '../../model/index.js';
import { differs, type Raster } from './raster.js';

const CELL_PX = 8;
/** Changes this many cells apart, such as the words of a line, are one region. */
const REACH_CELLS = 2;

export interface Region {
  box: Box;
  pixels: number;
}

function rowMask(width: number, y: number, boxes: Box[]): Uint8Array | undefined {
  let mask: Uint8Array | undefined;
  for (const box of boxes) {
    if (y < Math.floor(box.y) || y >= box.y + box.height) continue;
    (mask ??= new Uint8Array(width)).fill(
      1,
      Math.max(0, Math.floor(box.x)),
      Math.max(0, Math.ceil(box.x + box.width)),
    );
  }
  return mask;
}

/** The changed regions in the rows that both pictures have, largest first. */
export function changedRegions(a: Raster, b: Raster, tolerance: number, ignore: Box[] = []): Region[] {
  const { width } = b;
  const height = Math.min(a.height, b.height);
  const columns = Math.ceil(width / CELL_PX) + REACH_CELLS;
  const cells = new Map<number, number>();
  const bytesOf = ({ pixels }: Raster, y: number): Buffer =>
    Buffer.from(pixels.buffer, pixels.byteOffset + y * width * 4, width * 4);
  let nearby: Box[] = [];
  let nearbyUntil = 0;

  for (let y = 0; y < height; y++) {
    if (bytesOf(a, y).equals(bytesOf(b, y))) continue;
    if (y >= nearbyUntil) {
      nearbyUntil = y + 256;
      nearby = ignore.filter((box) => box.y < nearbyUntil && box.y + box.height >= y);
    }
    const mask = rowMask(width, y, nearby);
    for (let x = 0, at = y * width; x < width; x++, at++) {
      if (mask?.[x] || !differs(a.pixels[at], b.pixels[at], tolerance)) continue;
      const cell = Math.floor(y / CELL_PX) * columns + Math.floor(x / CELL_PX);
      cells.set(cell, (cells.get(cell) ?? 0) + 1);
    }
  }

  const regions: Region[] = [];
  for (const [first, count] of cells) {
    let [left, top, right, bottom, pixels] = [Infinity, Infinity, 0, 0, count];
    const pending = [first];
    cells.delete(first);
    for (let cell = pending.pop(); cell !== undefined; cell = pending.pop()) {
      const [x, y] = [(cell % columns) * CELL_PX, Math.floor(cell / columns) * CELL_PX];
      [left, top] = [Math.min(left, x), Math.min(top, y)];
      [right, bottom] = [Math.max(right, x + CELL_PX), Math.max(bottom, y + CELL_PX)];
      for (let down = -REACH_CELLS; down <= REACH_CELLS; down++) {
        for (let across = -REACH_CELLS; across <= REACH_CELLS; across++) {
          const neighbour = cell + down * columns + across;
          const changed = cells.get(neighbour);
          if (changed === undefined) continue;
          pixels += changed;
          cells.delete(neighbour);
          pending.push(neighbour);
        }
      }
    }
    const box = {
      x: left,
      y: top,
      width: Math.min(right, width) - left,
      height: Math.min(bottom, height) - top,
    };
    regions.push({ box, pixels });
  }
  return regions.sort((one, other) => other.pixels - one.pixels);
}

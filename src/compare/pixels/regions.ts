// Finds where two pictures of one width differ.
import type { Box } from '../../model/index.js';
import { differs, type Raster, STRIP_PX, stripAt } from './raster.js';

const CELL_PX = 8;
const STRIP_CELLS = STRIP_PX / CELL_PX;
/** Changes this many cells apart, such as the words of a line, are one region. */
const REACH_CELLS = 2;

export interface Region {
  box: Box;
  pixels: number;
}

/** Of one row. */
interface Coverage {
  /** How many cover each pixel. */
  boxes: Int32Array;
  /** 1 for each strip that has no uncovered pixel. */
  wholeStrips: Uint8Array;
  /** The row since which it has been so. */
  sinceY: number;
}

/** For rows that are asked for from the top down. */
function coverageOf(boxes: Box[], width: number): (y: number) => Coverage {
  const inRow = (x: number): number => Math.min(width, Math.max(0, x));
  const edges = boxes
    .filter((box) => box.width > 0 && box.height > 0)
    .flatMap((box) => {
      const [left, right] = [inRow(Math.floor(box.x)), inRow(Math.ceil(box.x + box.width))];
      return [
        { y: Math.floor(box.y), left, right, change: 1 },
        { y: Math.ceil(box.y + box.height), left, right, change: -1 },
      ];
    })
    .sort((a, b) => b.y - a.y);
  const steps = new Int32Array(width + 1);
  const coverage = {
    boxes: new Int32Array(width),
    wholeStrips: new Uint8Array(Math.ceil(width / STRIP_PX)),
    sinceY: 0,
  };
  return (y) => {
    const before = edges.length;
    for (let edge = edges.at(-1); edge && edge.y <= y; edges.pop(), edge = edges.at(-1)) {
      steps[edge.left] = (steps[edge.left] as number) + edge.change;
      steps[edge.right] = (steps[edge.right] as number) - edge.change;
    }
    if (edges.length === before) return coverage;
    coverage.sinceY = y;
    coverage.wholeStrips.fill(1);
    for (let x = 0, sum = 0; x < width; x++) {
      coverage.boxes[x] = sum += steps[x] as number;
      if (sum === 0) coverage.wholeStrips[(x / STRIP_PX) | 0] = 0;
    }
    return coverage;
  };
}

/** The changed regions in the rows that both pictures have, largest first. */
export function changedRegions(a: Raster, b: Raster, tolerance: number, ignore: Box[] = []): Region[] {
  const { width } = b;
  const height = Math.min(a.height, b.height);
  const columns = Math.ceil(width / CELL_PX) + REACH_CELLS;
  const cells = new Int32Array(columns * Math.ceil(height / CELL_PX));
  /** In the order of their first changed pixel. */
  const changedCells: number[] = [];
  const coverageAt = coverageOf(ignore, width);

  /** By cell, the changed pixels of the last row that was counted. Most strips are as those above them. */
  const inRow = new Uint8Array(b.columns * STRIP_CELLS);

  function countStrip(column: number, one: number, other: number, { boxes }: Coverage): void {
    inRow.fill(0, column * STRIP_CELLS, (column + 1) * STRIP_CELLS);
    for (let x = column * STRIP_PX, at = 0; at < STRIP_PX && x < width; x++, at++) {
      if (
        boxes[x] === 0 &&
        differs(a.pixels[one * STRIP_PX + at], b.pixels[other * STRIP_PX + at], tolerance)
      )
        inRow[(x / CELL_PX) | 0] = (inRow[(x / CELL_PX) | 0] as number) + 1;
    }
  }

  function countRow(y: number): void {
    const firstCell = Math.floor(y / CELL_PX) * columns;
    let coverage: Coverage | undefined;
    for (let column = 0; column < b.columns; column++) {
      const one = stripAt(a, column, y);
      const other = stripAt(b, column, y);
      if (a.hashes[one] === b.hashes[other]) continue;
      coverage ??= coverageAt(y);
      if (coverage.wholeStrips[column]) continue;
      if (y === coverage.sinceY || one !== stripAt(a, column, y - 1) || other !== stripAt(b, column, y - 1))
        countStrip(column, one, other, coverage);
      for (let at = column * STRIP_CELLS; at < (column + 1) * STRIP_CELLS; at++) {
        if (inRow[at] === 0) continue;
        if (cells[firstCell + at] === 0) changedCells.push(firstCell + at);
        cells[firstCell + at] = (cells[firstCell + at] as number) + (inRow[at] as number);
      }
    }
  }

  /** Empties the cells of the region that this one lies in. */
  function takeRegion(first: number): Region {
    let [left, top, right, bottom, pixels] = [width, height, 0, 0, 0];
    const pending: number[] = [];
    const take = (cell: number): void => {
      pixels += cells[cell] as number;
      cells[cell] = 0;
      pending.push(cell);
    };
    take(first);
    for (let cell = pending.pop(); cell !== undefined; cell = pending.pop()) {
      const x = (cell % columns) * CELL_PX;
      const y = Math.floor(cell / columns) * CELL_PX;
      left = Math.min(left, x);
      top = Math.min(top, y);
      right = Math.max(right, x + CELL_PX);
      bottom = Math.max(bottom, y + CELL_PX);
      for (let down = -REACH_CELLS; down <= REACH_CELLS; down++) {
        const middle = cell + down * columns;
        const last = Math.min(middle + REACH_CELLS, cells.length - 1);
        for (let near = Math.max(middle - REACH_CELLS, 0); near <= last; near++) if (cells[near]) take(near);
      }
    }
    const box = {
      x: left,
      y: top,
      width: Math.min(right, width) - left,
      height: Math.min(bottom, height) - top,
    };
    return { box, pixels };
  }

  for (let y = 0; y < height; y++) countRow(y);
  const regions: Region[] = [];
  for (const cell of changedCells) if (cells[cell]) regions.push(takeRegion(cell));
  return regions.sort((one, other) => other.pixels - one.pixels);
}

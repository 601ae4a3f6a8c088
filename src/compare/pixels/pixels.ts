// Measures how much of two screenshots differs, and draws the difference.
import type { Box, PixelDifference } from '../../model/index.js';
import { alignSequences, gapsOf } from '../../util/sequence.js';
import { differs, type Raster, STRIP_PX, stripAt, withFileOf } from './raster.js';
import { changedRegions } from './regions.js';

// Slides the source's rows to where the target has them, so that content which only moved up or
// down compares as equal. Each strip is aligned by itself, since columns move apart from each other.

interface AlignedRows {
  /** The source, rearranged to the target's size. It is the source itself where nothing moved. */
  raster: Raster;
  /** The pixels of content in the source's rows that the target has no place for. */
  lostPixels: number;
}

function hashesDown(raster: Raster, column: number): Int32Array {
  const hashes = new Int32Array(raster.height);
  for (let y = 0; y < raster.height; y++) hashes[y] = raster.hashes[stripAt(raster, column, y)] as number;
  return hashes;
}

/** How many pixels of two strips differ. */
function countChanged(a: Raster, one: number, b: Raster, other: number, tolerance: number): number {
  if (a.hashes[one] === b.hashes[other]) return 0;
  let count = 0;
  for (let x = 0; x < STRIP_PX; x++)
    if (differs(a.pixels[one * STRIP_PX + x], b.pixels[other * STRIP_PX + x], tolerance)) count++;
  return count;
}

function alignRows(source: Raster, target: Raster, tolerance: number): AlignedRows {
  const { width, height, columns } = target;
  const strips = new Int32Array(columns * height);
  let moved = source.height !== height || source.width !== width;
  let lostPixels = 0;

  for (let column = 0; column < columns; column++) {
    const rows = alignSequences(hashesDown(source, column), hashesDown(target, column));
    const stripOf = (y: number): number => stripAt(source, column, y);

    for (const { from, to } of gapsOf(rows, source.height)) {
      // Rows that one side lacks are held against the ground beside them: more space is no changed content.
      const ground = from[0] > 0 ? from[0] - 1 : Math.min(from[1], source.height - 1);
      for (let y = to[0]; y < to[1]; y++)
        rows[y] = from[0] + y - to[0] < from[1] ? from[0] + y - to[0] : ground;
      for (let y = from[0] + to[1] - to[0]; y < from[1]; y++)
        lostPixels += countChanged(source, stripOf(y), source, stripOf(ground), tolerance);
    }
    for (let y = 0; y < height; y++) {
      moved ||= rows[y] !== y;
      strips[y * columns + column] = stripOf(rows[y] as number);
    }
  }
  return { raster: moved ? { ...source, width, height, columns, strips } : source, lostPixels };
}

const MAX_REGIONS = 20;

export interface Shot {
  file: string;
  raster: Raster;
}

export interface PixelOptions {
  tolerance: number;
  /** In the target's picture. */
  ignore: Box[];
  /** Where odiff draws the difference, and what the report calls that file. */
  diff: { file: string; path: string };
}

export const EQUAL_PIXELS: PixelDifference = {
  changedPercent: 0,
  rawPercent: 0,
  changedPixels: 0,
  regions: [],
};

/** odiff measures a distance in YIQ, where 1 is the widest. This is the distance of two greys `tolerance` apart. */
const odiffThreshold = (tolerance: number): number =>
  Math.min(1, (tolerance + 0.5) * Math.sqrt(0.5053 / 35_215));

async function countWithOdiff(sourceFile: string, target: Shot, options: PixelOptions): Promise<number> {
  const { compare } = await import('odiff-bin');
  const ignoreRegions = options.ignore.map(({ x, y, width, height }) => ({
    x1: Math.max(0, Math.floor(x)),
    y1: Math.max(0, Math.floor(y)),
    x2: Math.max(0, Math.ceil(x + width)),
    y2: Math.max(0, Math.ceil(y + height)),
  }));
  const result = await compare(target.file, sourceFile, options.diff.file, {
    threshold: odiffThreshold(options.tolerance),
    diffOverlay: true,
    // It refuses an empty list, and a long one would overflow the command line.
    ...(ignoreRegions.length > 0 && { ignoreRegions: ignoreRegions.slice(0, 500) }),
  });
  if (result.match) return 0;
  if (result.reason !== 'pixel-diff')
    throw new Error(`odiff could not compare the screenshots (${result.reason})`);
  return result.diffCount;
}

/** The rows that only the taller picture has count whole. */
function countInPlace(a: Raster, b: Raster, tolerance: number): number {
  let count = b.width * Math.abs(a.height - b.height);
  const height = Math.min(a.height, b.height);
  for (let column = 0; column < b.columns; column++) {
    for (let y = 0, inStrip = 0; y < height; y++) {
      const one = stripAt(a, column, y);
      const other = stripAt(b, column, y);
      if (y === 0 || one !== stripAt(a, column, y - 1) || other !== stripAt(b, column, y - 1))
        inStrip = countChanged(a, one, b, other, tolerance);
      count += inStrip;
    }
  }
  return count;
}

export async function comparePixels(
  source: Shot,
  target: Shot,
  options: PixelOptions,
): Promise<PixelDifference> {
  const { width, height } = target.raster;
  const { raster: aligned, lostPixels } = alignRows(source.raster, target.raster, options.tolerance);
  const moved = aligned !== source.raster;
  const drawn = await (moved
    ? withFileOf(aligned, (file) => countWithOdiff(file, target, options))
    : countWithOdiff(source.file, target, options));
  const changedPixels = drawn + lostPixels;
  const percentOf = (pixels: number): number =>
    Math.min(100, Number(((100 * pixels) / (width * Math.max(height, source.raster.height))).toPrecision(3)));
  const regions = changedRegions(aligned, target.raster, options.tolerance, options.ignore).slice(
    0,
    MAX_REGIONS,
  );
  return {
    changedPercent: percentOf(changedPixels),
    rawPercent: percentOf(
      moved ? Math.max(changedPixels, countInPlace(source.raster, target.raster, options.tolerance)) : drawn,
    ),
    changedPixels,
    regions: regions.map(({ box }) => box),
    diff: drawn > 0 ? { path: options.diff.path, width, height } : undefined,
  };
}

// Measures how much of two screenshots differs, and draws the difference.
import { mkdtempSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Box, PixelDifference } from '../../model/index.js';
import { alignSequences, gapsOf } from '../../util/sequence.js';
import { differs, type Raster, writeRaster } from './raster.js';
import { changedRegions } from './regions.js';

// Slides the source's rows to where the target has them, so that content which only moved up or
// down compares as equal. Each strip is aligned by itself, since columns move apart from each other.

const STRIP_PX = 80;

interface AlignedRows {
  /** The source, rearranged to the target's size. It is the source itself where nothing moved. */
  raster: Raster;
  /** The pixels of content in the source's rows that the target has no place for. */
  lostPixels: number;
}

function hashRows({ width, height, pixels }: Raster, left: number, right: number): Int32Array {
  const hashes = new Int32Array(height);
  for (let y = 0; y < height; y++) {
    let hash = 0;
    for (let at = y * width + left, end = y * width + right; at < end; at++) {
      hash = Math.imul(hash ^ (pixels[at] as number), 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    hashes[y] = hash;
  }
  return hashes;
}

function alignRows(source: Raster, target: Raster, tolerance: number): AlignedRows {
  const { width, height } = target;
  const pixels = new Uint32Array(width * height);
  let moved = source.height !== height;
  let lostPixels = 0;

  for (let left = 0; left < width; left += STRIP_PX) {
    const right = Math.min(width, left + STRIP_PX);
    const rows = alignSequences(hashRows(source, left, right), hashRows(target, left, right));
    const rowOf = (y: number): Uint32Array =>
      source.pixels.subarray(y * source.width + left, y * source.width + right);

    for (const { from, to } of gapsOf(rows, source.height)) {
      // Rows that one side lacks are held against the ground beside them: more space is no changed content.
      const ground = from[0] > 0 ? from[0] - 1 : Math.min(from[1], source.height - 1);
      for (let y = to[0]; y < to[1]; y++)
        rows[y] = from[0] + y - to[0] < from[1] ? from[0] + y - to[0] : ground;
      const groundRow = rowOf(ground);
      for (let y = from[0] + to[1] - to[0]; y < from[1]; y++) {
        lostPixels += rowOf(y).reduce(
          (count, pixel, x) => count + Number(differs(pixel, groundRow[x], tolerance)),
          0,
        );
      }
    }
    for (const [y, from] of rows.entries()) {
      moved ||= from !== y;
      pixels.set(rowOf(from), y * width + left);
    }
  }
  return { raster: moved ? { width, height, pixels } : source, lostPixels };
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
export const odiffThreshold = (tolerance: number): number =>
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

/** An interrupted run does not wait for its comparisons. */
const foldersInUse = new Set<string>();
process.on('exit', () => foldersInUse.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

async function countAligned(aligned: Raster, target: Shot, options: PixelOptions): Promise<number> {
  const folder = mkdtempSync(join(tmpdir(), 'uiv-'));
  foldersInUse.add(folder);
  try {
    await writeRaster(aligned, join(folder, 'aligned.png'));
    return await countWithOdiff(join(folder, 'aligned.png'), target, options);
  } finally {
    await rm(folder, { recursive: true, force: true });
    foldersInUse.delete(folder);
  }
}

function countInPlace(a: Raster, b: Raster, tolerance: number): number {
  let count = 0;
  for (let at = Math.max(a.pixels.length, b.pixels.length) - 1; at >= 0; at--) {
    if (differs(a.pixels[at], b.pixels[at], tolerance)) count++;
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
    ? countAligned(aligned, target, options)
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

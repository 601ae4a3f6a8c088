// Decoded pictures. Each row is cut into strips, and equal strips are stored once: a long page is mostly background,
// and would otherwise take hundreds of megabytes.
import { closeSync, mkdtempSync, openSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Box, contrastRatio, luminance } from '../../model/index.js';
import { InputError, messageOf } from '../../util/error.js';

export const STRIP_PX = 80;
const ROWS_AT_ONCE = 256;
const VIPS_HEADER_BYTES = 64;
const TIFF_HEADER_BYTES = 256;

export interface Raster {
  width: number;
  height: number;
  /** How many strips a row has. */
  columns: number;
  /** Row by row, the index of each strip. Strip 0 is empty. */
  strips: Int32Array;
  /** The pixels of all distinct strips. A pixel's bytes are red, green, blue and alpha. */
  pixels: Uint32Array;
  /** By strip. */
  hashes: Int32Array;
}

/** The empty strip where the picture has none. */
export const stripAt = ({ columns, strips }: Raster, column: number, y: number): number =>
  column < columns ? (strips[y * columns + column] ?? 0) : 0;

export function pixelAt({ columns, strips, pixels }: Raster, x: number, y: number): number {
  const column = (x / STRIP_PX) | 0;
  return pixels[((strips[y * columns + column] as number) - column) * STRIP_PX + x] as number;
}

/** `readRows` fills its argument with the next rows. */
function toRaster(width: number, height: number, readRows: (rows: Uint32Array) => void): Raster {
  const columns = Math.ceil(width / STRIP_PX);
  const strips = new Int32Array(columns * height);
  // Memory that is never written is never taken.
  const pixels = new Uint32Array((strips.length + 1) * STRIP_PX);
  const hashes = new Int32Array(strips.length + 1);
  const byHash = new Map<number, number>();
  const rows = new Uint32Array(width * ROWS_AT_ONCE);
  let count = 1;

  const bytes = Buffer.from(rows.buffer);
  const repeatsRow = (start: number): boolean =>
    bytes.compare(bytes, 4 * (start - width), 4 * start, 4 * start, 4 * (start + width)) === 0;

  function isStrip(strip: number, start: number, end: number): boolean {
    for (let at = start, own = strip * STRIP_PX; at < end; at++, own++)
      if (rows[at] !== pixels[own]) return false;
    return true;
  }

  function stripOf(start: number, end: number): number {
    let hash = 0;
    for (let at = start; at < end; at++) {
      hash = Math.imul(hash ^ (rows[at] as number), 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    // A small integer is the quickest key.
    const known = byHash.get(hash >> 2);
    if (known !== undefined && hashes[known] === hash && isStrip(known, start, end)) return known;
    pixels.set(rows.subarray(start, end), count * STRIP_PX);
    hashes[count] = hash;
    byHash.set(hash >> 2, count);
    return count++;
  }

  function addRow(y: number, rowStart: number): void {
    for (let column = 0; column < columns; column++) {
      const start = rowStart + column * STRIP_PX;
      const end = Math.min(start + STRIP_PX, rowStart + width);
      const above = y > 0 ? (strips[(y - 1) * columns + column] as number) : 0;
      strips[y * columns + column] = y > 0 && isStrip(above, start, end) ? above : stripOf(start, end);
    }
  }

  for (let y = 0; y < height; y++) {
    const rowStart = (y % ROWS_AT_ONCE) * width;
    if (rowStart === 0) readRows(rows);
    if (rowStart > 0 && repeatsRow(rowStart)) strips.copyWithin(y * columns, (y - 1) * columns, y * columns);
    else addRow(y, rowStart);
  }
  return { width, height, columns, strips, pixels, hashes };
}

/** An interrupted run does not wait for its comparisons. */
const foldersInUse = new Set<string>();
process.on('exit', () => foldersInUse.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

async function withTemporaryFile<Result>(
  name: string,
  work: (file: string) => Promise<Result>,
): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), 'uiv-'));
  foldersInUse.add(folder);
  try {
    return await work(join(folder, name));
  } finally {
    await rm(folder, { recursive: true, force: true });
    foldersInUse.delete(folder);
  }
}

function withOpenFile<Result>(file: string, flags: 'r' | 'w', work: (descriptor: number) => Result): Result {
  const descriptor = openSync(file, flags);
  try {
    return work(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** It goes through a file in libvips' plain format, since sharp hands over a picture only whole. */
export async function readRaster(png: string | Uint8Array): Promise<Raster> {
  const { default: sharp } = await import('sharp');
  // Its cache goes by file name and would keep every screenshot of the run.
  sharp.cache(false);
  return withTemporaryFile('picture.v', async (file) => {
    const { width, height } = await sharp(png, { limitInputPixels: false })
      .ensureAlpha()
      .toFile(file)
      .catch((error: unknown) => {
        const why = messageOf(error);
        if (typeof png !== 'string' || /write|no space/i.test(why)) throw error;
        throw new InputError(
          `The screenshot ${png} is damaged: it cannot be decoded (${why.split('\n')[0]}).`,
          'Copy the whole run folder again, or repeat the run.',
        );
      });
    return withOpenFile(file, 'r', (descriptor) => {
      readSync(descriptor, Buffer.alloc(VIPS_HEADER_BYTES));
      return toRaster(width, height, (rows) => readSync(descriptor, rows));
    });
  });
}

/** For uncompressed RGBA in one piece, which follows it. */
function tiffHeader({ width, height }: Raster): Buffer {
  const tags: [name: string, id: number, value: number][] = [
    ['ImageWidth', 256, width],
    ['ImageLength', 257, height],
    ['BitsPerSample', 258, 8],
    ['PhotometricInterpretation', 262, 2],
    ['StripOffsets', 273, TIFF_HEADER_BYTES],
    ['SamplesPerPixel', 277, 4],
    ['StripByteCounts', 279, 4 * width * height],
    ['ExtraSamples', 338, 1],
  ];
  const header = Buffer.alloc(TIFF_HEADER_BYTES);
  header.write('II*\0\b');
  header.writeUInt16LE(tags.length, 8);
  for (const [index, [, id, value]] of tags.entries()) {
    const at = 10 + 12 * index;
    header.writeUInt16LE(id, at);
    // One number of 32 bits.
    header.writeUInt16LE(4, at + 2);
    header.writeUInt32LE(1, at + 4);
    header.writeUInt32LE(value, at + 8);
  }
  return header;
}

function writeTiff(raster: Raster, descriptor: number): void {
  const { width, height, pixels } = raster;
  const rows = new Uint32Array(width * ROWS_AT_ONCE);
  writeFileSync(descriptor, tiffHeader(raster));
  for (let top = 0; top < height; top += ROWS_AT_ONCE) {
    let to = 0;
    for (let y = top; y < Math.min(height, top + ROWS_AT_ONCE); y++) {
      // Most of a row is as the one above, which is copied at once.
      if (y > top) rows.copyWithin(to, to - width, to);
      for (let left = 0; left < width; left += STRIP_PX) {
        const strip = stripAt(raster, left / STRIP_PX, y);
        if (y > top && strip === stripAt(raster, left / STRIP_PX, y - 1)) continue;
        for (let at = 0, length = Math.min(STRIP_PX, width - left); at < length; at++)
          rows[to + left + at] = pixels[strip * STRIP_PX + at] as number;
      }
      to += width;
    }
    writeFileSync(descriptor, rows.subarray(0, to));
  }
}

/** Lends a picture to odiff. A TIFF can be written piece by piece, and odiff swaps the colours of a BMP. */
export const withFileOf = <Result>(
  raster: Raster,
  work: (file: string) => Promise<Result>,
): Promise<Result> =>
  withTemporaryFile('picture.tiff', (file) => {
    withOpenFile(file, 'w', (descriptor) => writeTiff(raster, descriptor));
    return work(file);
  });

/** Whether any colour channel differs by more than the tolerance. */
export function differs(a: number | undefined, b: number | undefined, tolerance: number): boolean {
  if (a === b) return false;
  if (a === undefined || b === undefined) return true;
  return (
    Math.abs((a & 255) - (b & 255)) > tolerance ||
    Math.abs(((a >> 8) & 255) - ((b >> 8) & 255)) > tolerance ||
    Math.abs(((a >> 16) & 255) - ((b >> 16) & 255)) > tolerance
  );
}

/** The contrast between the lightest and the darkest pixel of an area. Nothing where it lies outside the picture. */
export function contrastWithin(raster: Raster, box: Box): number | undefined {
  const { width, height } = raster;
  let [darkest, lightest] = [Infinity, -Infinity];
  for (let y = Math.max(0, Math.ceil(box.y)); y < Math.min(height, Math.floor(box.y + box.height)); y++) {
    for (let x = Math.max(0, Math.ceil(box.x)); x < Math.min(width, Math.floor(box.x + box.width)); x++) {
      const pixel = pixelAt(raster, x, y);
      const own = luminance(pixel & 255, (pixel >> 8) & 255, (pixel >> 16) & 255);
      darkest = Math.min(darkest, own);
      lightest = Math.max(lightest, own);
    }
  }
  return darkest > lightest ? undefined : contrastRatio(darkest, lightest);
}

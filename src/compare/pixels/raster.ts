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
const BMP_HEADER_BYTES = 54;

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

  for (let y = 0; y < height; y++) {
    if (y % ROWS_AT_ONCE === 0) readRows(rows);
    const rowStart = (y % ROWS_AT_ONCE) * width;
    for (let column = 0; column < columns; column++) {
      const start = rowStart + column * STRIP_PX;
      const end = Math.min(start + STRIP_PX, rowStart + width);
      const above = y > 0 ? (strips[(y - 1) * columns + column] as number) : 0;
      strips[y * columns + column] = y > 0 && isStrip(above, start, end) ? above : stripOf(start, end);
    }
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

function bmpHeader({ width, height }: Raster, rowBytes: number): Buffer {
  const header = Buffer.alloc(BMP_HEADER_BYTES);
  header.write('BM');
  header.writeUInt32LE(BMP_HEADER_BYTES + rowBytes * height, 2);
  header.writeUInt32LE(BMP_HEADER_BYTES, 10);
  header.writeUInt32LE(40, 14);
  header.writeInt32LE(width, 18);
  header.writeInt32LE(height, 22);
  header.writeUInt16LE(1, 26);
  header.writeUInt16LE(24, 28);
  return header;
}

/** From the bottom up, with each pixel as blue, green and red. */
function writeBmp(raster: Raster, descriptor: number): void {
  const { width, height, pixels } = raster;
  const rowBytes = 4 * Math.ceil((3 * width) / 4);
  const rows = new Uint8Array(rowBytes * ROWS_AT_ONCE);
  writeFileSync(descriptor, bmpHeader(raster, rowBytes));
  for (let done = 0; done < height; done += ROWS_AT_ONCE) {
    const count = Math.min(ROWS_AT_ONCE, height - done);
    for (let row = 0; row < count; row++) {
      for (let left = 0, to = row * rowBytes; left < width; left += STRIP_PX) {
        const start = stripAt(raster, left / STRIP_PX, height - 1 - done - row) * STRIP_PX;
        for (let from = start, end = start + Math.min(STRIP_PX, width - left); from < end; from++) {
          const pixel = pixels[from] as number;
          rows[to++] = pixel >> 16;
          rows[to++] = pixel >> 8;
          rows[to++] = pixel;
        }
      }
    }
    writeFileSync(descriptor, rows.subarray(0, count * rowBytes));
  }
}

/** Lends a picture to another program. A BMP can be written piece by piece, and needs no decoding. */
export const withFileOf = <Result>(raster: Raster, work: (file: string) => Promise<Result>): Promise<Result> =>
  withTemporaryFile('picture.bmp', (file) => {
    withOpenFile(file, 'w', (descriptor) => writeBmp(raster, descriptor));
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

// Slides the source's rows to where the target has them, so that content which only moved up or
// down compares as equal. Each strip is aligned by itself, since columns move apart from each other.
import { alignSequences, gapsOf } from '../pairing/sequence.js';
import { differs, type Raster } from './raster.js';

const STRIP_PX = 80;

export interface AlignedRows {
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

export function alignRows(source: Raster, target: Raster, tolerance: number): AlignedRows {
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

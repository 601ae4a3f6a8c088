import type Sharp from 'sharp';
import { firstLineOf, InputError } from '../../util/error.js';
import { type Box, contrastRatio, luminance } from '../../model/index.js';

/** A decoded picture: one number for each pixel, its bytes red, green, blue and alpha. */
export interface Raster {
  width: number;
  height: number;
  pixels: Uint32Array;
}

async function loadSharp(): Promise<typeof Sharp> {
  const { default: sharp } = await import('sharp');
  // Its cache goes by file name and would keep every screenshot of the run.
  sharp.cache(false);
  return sharp;
}

export async function readRaster(png: string | Uint8Array): Promise<Raster> {
  const sharp = await loadSharp();
  const { data, info } = await sharp(png, { limitInputPixels: false })
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true })
    .catch((error: unknown) => {
      if (typeof png !== 'string') throw error;
      const why = firstLineOf(error);
      throw new InputError(
        `The screenshot ${png} is damaged: it cannot be decoded (${why}).`,
        'Copy the whole run folder again, or repeat the run.',
      );
    });
  return {
    width: info.width,
    height: info.height,
    pixels: new Uint32Array(data.buffer, data.byteOffset, data.length / 4),
  };
}

export async function writeRaster({ width, height, pixels }: Raster, file: string): Promise<void> {
  const sharp = await loadSharp();
  const bytes = new Uint8Array(pixels.buffer, pixels.byteOffset, pixels.byteLength);
  await sharp(bytes, { raw: { width, height, channels: 4 }, limitInputPixels: false })
    .png({ compressionLevel: 1 })
    .toFile(file);
}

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
export function contrastWithin({ width, height, pixels }: Raster, box: Box): number | undefined {
  let [darkest, lightest] = [Infinity, -Infinity];
  for (let y = Math.max(0, Math.ceil(box.y)); y < Math.min(height, Math.floor(box.y + box.height)); y++) {
    for (let x = Math.max(0, Math.ceil(box.x)); x < Math.min(width, Math.floor(box.x + box.width)); x++) {
      const pixel = pixels[y * width + x] as number;
      const own = luminance(pixel & 255, (pixel >> 8) & 255, (pixel >> 16) & 255);
      darkest = Math.min(darkest, own);
      lightest = Math.max(lightest, own);
    }
  }
  return darkest > lightest ? undefined : contrastRatio(darkest, lightest);
}

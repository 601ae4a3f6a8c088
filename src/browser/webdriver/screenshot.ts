import sharp from 'sharp';
import { RECORDER, type Viewport } from '../../model/index.js';
import type { Window } from './window.js';

const CHANNELS = 3;

/** Scrolls through the page, and joins the pictures of the viewport. A tile is scaled down to CSS pixels. */
export async function stitchScreenshot(
  window: Window,
  viewport: Viewport,
  wantedHeight: number,
): Promise<Uint8Array> {
  await window.evaluate(`window.${RECORDER}?.hideScrollbars()`);
  const first = await window.screenshot();
  const { width, height: tileHeight } = viewport;
  const height = Math.max(wantedHeight, tileHeight);
  if (width === 0 || (height === tileHeight && (await sharp(first).metadata()).width === width)) return first;

  const rowBytes = width * CHANNELS;
  const pixels = Buffer.alloc(height * rowBytes, 255);
  const paste = async (png: Buffer, top: number, scrolledTo: number): Promise<void> => {
    const tile = await sharp(png)
      .resize(width, tileHeight, { fit: 'fill', kernel: 'linear' })
      .flatten({ background: 'white' })
      .toColourspace('srgb')
      .raw()
      .toBuffer();
    if (top - scrolledTo < tileHeight)
      tile.copy(pixels, top * rowBytes, Math.max(0, top - scrolledTo) * rowBytes);
  };
  await paste(first, 0, 0);
  for (let top = tileHeight; top < height; top += tileHeight) {
    const scrolledTo = await window.evaluate<number>(`${RECORDER}.showTile(${top})`);
    await paste(await window.screenshot(), top, scrolledTo);
  }
  if (height > tileHeight) await window.evaluate(`${RECORDER}.endTiles()`);
  return sharp(pixels, { raw: { width, height, channels: CHANNELS }, limitInputPixels: false })
    .png({ compressionLevel: 1 })
    .toBuffer();
}

import { join } from 'node:path';
import type { CheckContext } from '../checks/check.js';
import { comparePixels, EQUAL_PIXELS, type Shot } from '../compare/pixels.js';
import { readRaster } from '../compare/raster.js';
import { type Capture, ok, type Screenshot, valueOf } from '../model/capture.js';
import type { Comparison } from '../model/comparison.js';
import { messageOf } from '../model/error.js';
import { fileNameOf } from '../store/file-name.js';
import type { RunFolder } from '../store/run-folder.js';

export async function comparePair(
  target: Capture,
  reference: Capture,
  context: CheckContext,
  folder: RunFolder,
): Promise<Comparison> {
  const [before, after] = [valueOf(reference.parts.screenshot), valueOf(target.parts.screenshot)];
  if (!before || !after) return {};
  if (before.hash === after.hash) return { pixels: ok(EQUAL_PIXELS) };
  const load = async ({ path }: Screenshot): Promise<Shot> => ({
    file: join(folder.dir, path),
    raster: await readRaster(join(folder.dir, path)),
  });
  const path = `screenshots/diff/${fileNameOf(target.place)}.png`;
  const options = {
    tolerance: context.settings.visual.tolerance,
    ignore: [],
    diff: { path, file: folder.claim(path) },
  };
  try {
    return { pixels: ok(await comparePixels(...(await Promise.all([load(before), load(after)])), options)) };
  } catch (error) {
    return { pixels: { status: 'failed', reason: messageOf(error) } };
  }
}

import { join } from 'node:path';
import type { CheckContext } from '../checks/check.js';
import { splitNoise } from './noise/noise.js';
import { comparePixels, EQUAL_PIXELS } from './pixels/pixels.js';
import { areasOf } from './causes/unexplained-pixels.js';
import { type Capture, ok, valueOf } from '../model/page/capture.js';
import type { Comparison } from '../model/page/comparison.js';
import { messageOf } from '../util/error.js';
import { fileNameOf } from '../store/file-name.js';
import type { RunFolder } from '../store/run-folder.js';
import { type Examination, examinePair } from '../run/examine-pair.js';

/** All of a comparison but the count of changed pixels. */
export function compareOutlines(
  target: Capture,
  reference: Capture,
  { pairing, differences }: Examination,
): Comparison | undefined {
  const [before, after] = [valueOf(reference.parts.outline), valueOf(target.parts.outline)];
  if (!before || !after) return undefined;
  const outlines = { source: before, target: after };
  if (!pairing) return { ...outlines, toSource: [...after.nodes.keys()], differences, noisy: [] };
  const { real, noisy } = splitNoise(pairing, differences, {
    source: reference.noise,
    target: target.noise,
  });
  return { ...outlines, toSource: pairing.toSource, differences: real, noisy };
}

export async function comparePair(
  target: Capture,
  reference: Capture,
  context: CheckContext,
  folder: RunFolder,
): Promise<Comparison | undefined> {
  const { tolerance } = context.settings.visual;
  const examination = await examinePair(target, reference, tolerance, folder.dir);
  const comparison = compareOutlines(target, reference, examination);
  const { pairing, pictures } = examination;
  const [before, after] = [reference.parts.screenshot, target.parts.screenshot];
  if (!comparison || !before || !after) return comparison;
  if (before.status !== 'ok') return { ...comparison, pixels: before };
  if (after.status !== 'ok') return { ...comparison, pixels: after };
  if (!pictures || !pairing || 'equal' in pictures) return { ...comparison, pixels: ok(EQUAL_PIXELS) };

  const path = `screenshots/diff/${fileNameOf(target.place)}.png`;
  const pixels = await comparePixels(
    { file: join(folder.dir, before.value.path), raster: pictures.source },
    { file: join(folder.dir, after.value.path), raster: pictures.target },
    {
      tolerance,
      ignore: comparison.noisy.flatMap((noise) => areasOf(pairing, noise)),
      diff: { path, file: folder.claim(path) },
    },
  ).then(ok, (error: unknown) => ({ status: 'failed' as const, reason: messageOf(error) }));
  return { ...comparison, pixels };
}

// How two captures differ. `compare` is the costly part and is done once; noise that is learned later only filters its result.
import { join } from 'node:path';
import type { Capture, CheckSettings, Comparison, Difference, Pair, StateCheck } from '../model/index.js';
import { areEqualOutlines, ok, valueOf } from '../model/index.js';
import { withoutApp } from '../url/url.js';
import { messageOf } from '../util/error.js';
import { findDifferences, withFormat1Pairing } from './causes/differences.js';
import type { Pictures } from './causes/evidence.js';
import { areasOf } from './causes/unexplained-pixels.js';
import { splitNoise, hasVariation } from './noise/noise.js';
import { type Pairing, pairOutlines } from './pairing/pairing.js';
import { comparePixels, EQUAL_PIXELS } from './pixels/pixels.js';
import { readRaster } from './pixels/raster.js';

export interface Diff {
  /** Absent where the two outlines and pictures are equal. */
  pairing?: Pairing;
  pictures: Pictures;
  /** With the noise still in them. */
  differences: Difference[];
  /** What the comparison threw. Nothing is then known of the differences. */
  error?: string;
  states?: StateDiff[];
}

/** All that is kept of a pairing, once the differences are found. That of a long page takes tens of megabytes. */
interface Differences {
  pairing?: Pick<Pairing, 'toSource'>;
  differences: Difference[];
}

export interface StateDiff extends Differences {
  check: StateCheck;
  key: string;
}

export interface CompareOptions {
  tolerance: number;
  /** The run folder, which holds the screenshots. */
  dir: string;
}

export const compareOptions = ({ dir }: { dir: string }, { visual }: CheckSettings): CompareOptions => ({
  tolerance: visual.tolerance,
  dir,
});

/** Another system's fonts give text other sizes and places. */
const DEPENDS_ON_RENDERER = /^(shift|size|font|pixels)$/;

async function picturesOf(target: Capture, reference: Capture, dir: string): Promise<Pictures> {
  const [before, after] = [valueOf(reference.parts.screenshot), valueOf(target.parts.screenshot)];
  if (!before || !after) return undefined;
  if (before.hash === after.hash) return { equal: after };
  const [source, own] = await Promise.all([
    readRaster(join(dir, before.path)),
    readRaster(join(dir, after.path)),
  ]);
  return { source, target: own };
}

/** Each app shows its own address, as in a link to share. One that has lost its host is another. */
function isOwnAddress(difference: Difference, target: Capture, reference: Capture): boolean {
  if (difference.kind !== 'text' && difference.kind !== 'trait') return false;
  const { from = '', to = '' } = difference;
  const [before, after] = [withoutApp(reference.appUrl, from), withoutApp(target.appUrl, to)];
  return before === after && before !== from && after !== to;
}

export async function compare(
  target: Capture,
  reference: Capture,
  { tolerance, dir }: CompareOptions,
): Promise<Diff> {
  const pictures = await picturesOf(target, reference, dir);
  const [before, after] = [valueOf(reference.parts.outline), valueOf(target.parts.outline)];
  if (!before || !after || ((!pictures || 'equal' in pictures) && areEqualOutlines(before, after)))
    return { pictures, differences: [] };
  const pairing = pairOutlines(before, after);
  const found = findDifferences(pairing, pictures, tolerance);
  const differences = withFormat1Pairing(found, pairing, pictures, tolerance);
  for (const one of differences) if (isOwnAddress(one, target, reference)) one.dropped = true;
  return {
    pairing,
    pictures,
    differences: differences.filter(({ kind }) => !reference.foreign || !DEPENDS_ON_RENDERER.test(kind)),
  };
}

/** All of a comparison but the count of changed pixels. */
export function withoutNoise(
  { pairing, differences }: Differences,
  target: Capture,
  reference: Capture,
): Comparison | undefined {
  const [before, after] = [valueOf(reference.parts.outline), valueOf(target.parts.outline)];
  if (!before || !after) return undefined;
  const outlines = { source: before, target: after };
  if (!pairing) return { ...outlines, toSource: [...after.nodes.keys()], differences, noisy: [] };
  const noises = { source: reference.noise, target: target.noise };
  const { real, noisy } =
    hasVariation(noises.source) || hasVariation(noises.target)
      ? splitNoise(pairOutlines(before, after), differences, noises)
      : { real: differences, noisy: [] };
  return {
    ...outlines,
    toSource: pairing.toSource,
    differences: real.filter(({ dropped }) => !dropped),
    format1Differences: real.filter(({ replaces }) => !replaces),
    noisy,
  };
}

/** Draws the difference too, into the file that `claimFile` names. */
export async function countPixels(
  { pairing, pictures }: Diff,
  { target, reference, comparison }: Pair,
  { tolerance, dir }: CompareOptions,
  claimFile: () => { path: string; file: string },
): Promise<Comparison['pixels']> {
  const [before, after] = [reference?.parts.screenshot, target.parts.screenshot];
  if (!comparison || !before || !after) return undefined;
  if (before.status !== 'ok') return before;
  if (after.status !== 'ok') return after;
  if (!pictures || !pairing || 'equal' in pictures) return ok(EQUAL_PIXELS);
  const diff = claimFile();
  try {
    return ok(
      await comparePixels(
        { file: join(dir, before.value.path), raster: pictures.source },
        { file: join(dir, after.value.path), raster: pictures.target },
        { tolerance, ignore: comparison.noisy.flatMap((noise) => areasOf(pairing, noise)), diff },
      ),
    );
  } catch (error) {
    return { status: 'failed', reason: messageOf(error) };
  }
}

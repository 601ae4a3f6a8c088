// The costly half of a comparison. A pair is looked at while it is open and again from the record, and this is done once.
import { join } from 'node:path';
import { findDifferences } from '../compare/causes/differences.js';
import type { Pictures } from '../compare/causes/evidence.js';
import { pairOutlines, type Pairing } from '../compare/pairing/pairing.js';
import { readRaster } from '../compare/pixels/raster.js';
import { type Capture, valueOf } from '../model/page/capture.js';
import type { Difference } from '../model/page/difference.js';
import type { Outline } from '../model/page/outline.js';

export interface Examination {
  /** Absent where the two outlines and pictures are equal. */
  pairing?: Pairing;
  pictures: Pictures;
  /** With the noise still in them. */
  differences: Difference[];
}

/** Another system's fonts give text other sizes and places. */
const DEPENDS_ON_RENDERER = /^(shift|size|font|pixels)$/;

const known = new WeakMap<Capture, WeakMap<Capture, Promise<Examination>>>();

const areEqual = (a: Outline | undefined, b: Outline | undefined): boolean =>
  a?.nodes.length === b?.nodes.length && JSON.stringify(a) === JSON.stringify(b);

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

async function examine(
  target: Capture,
  reference: Capture,
  tolerance: number,
  dir: string,
): Promise<Examination> {
  const pictures = await picturesOf(target, reference, dir);
  const [before, after] = [valueOf(reference.parts.outline), valueOf(target.parts.outline)];
  if (!before || !after || ((!pictures || 'equal' in pictures) && areEqual(before, after)))
    return { pictures, differences: [] };
  const pairing = pairOutlines(before, after);
  const differences = findDifferences(pairing, pictures, tolerance);
  return {
    pairing,
    pictures,
    differences: differences.filter(({ kind }) => !reference.foreign || !DEPENDS_ON_RENDERER.test(kind)),
  };
}

/** `dir` is the run folder, which holds the screenshots. */
export function examinePair(
  target: Capture,
  reference: Capture,
  tolerance: number,
  dir: string,
): Promise<Examination> {
  const withTarget = known.get(target) ?? new WeakMap<Capture, Promise<Examination>>();
  const examination = withTarget.get(reference) ?? examine(target, reference, tolerance, dir);
  known.set(target, withTarget.set(reference, examination));
  return examination;
}

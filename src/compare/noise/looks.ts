// Records what a changed picture shows on each side, so that it can be known again.
import { type Box, type Difference, LOOK_GRID, lookFrom, type Side } from '../../model/index.js';
import { stablePath } from '../../url/identity.js';
import { shortHash } from '../../util/hash.js';
import type { Evidence, Pictures } from '../causes/evidence.js';
import type { Pairing } from '../pairing/pairing.js';
import { pixelAt, type Raster } from '../pixels/raster.js';

function lookAt(raster: Raster, box: Box): string {
  const { width, height } = raster;
  const cell = (start: number, length: number, at: number, max: number): [number, number] => {
    const from = Math.round(start) + Math.floor((at * length) / LOOK_GRID);
    const to = Math.round(start) + Math.ceil(((at + 1) * length) / LOOK_GRID);
    return [Math.max(0, from), Math.min(max, to)];
  };
  const channels: number[] = [];
  for (let index = 0; index < LOOK_GRID ** 2; index++) {
    const [left, right] = cell(box.x, box.width, index % LOOK_GRID, width);
    const [top, bottom] = cell(box.y, box.height, Math.floor(index / LOOK_GRID), height);
    let [red, green, blue, count] = [0, 0, 0, 0];
    for (let y = top; y < bottom; y++) {
      for (let x = left; x < right; x++, count++) {
        const pixel = pixelAt(raster, x, y);
        red += pixel & 255;
        green += (pixel >> 8) & 255;
        blue += (pixel >> 16) & 255;
      }
    }
    channels.push(...[red, green, blue].map((sum) => Math.round(sum / (count || 1))));
  }
  return lookFrom(channels);
}

export function withLooks(
  difference: Difference,
  pairing: Pairing,
  pictures: Pictures,
  evidence: Evidence,
): Difference {
  const rasters = pictures && !('equal' in pictures) ? pictures : undefined;
  if (difference.kind === 'pixels' && rasters)
    return { ...difference, looks: { target: lookAt(rasters.target, difference.box) } };
  if (difference.kind !== 'picture') return difference;
  const lookOn = (side: Side): string => {
    const index = difference[side] ?? -1;
    const node = pairing[side].nodes[index];
    if (!node || node.broken) return 'broken';
    if (rasters && evidence.shows(side, index)) return lookAt(rasters[side], node.box);
    const file = `${node.drawing} ${stablePath(node.url ?? '')}`;
    return `file ${shortHash(file)}`;
  };
  return { ...difference, looks: { source: lookOn('source'), target: lookOn('target') } };
}

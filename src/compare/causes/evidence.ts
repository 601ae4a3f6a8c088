// What the two screenshots say of an element. A style that changes no pixel is no cause.
import type { Box, Tree } from '../../model/index.js';
import { nodeAt, type Side, styleAt } from '../../model/index.js';
import { contrastWithin, differs, pixelAt, type Raster } from '../pixels/raster.js';

const BLOCK_PX = 4;
/** Smoothing moves a block's mean colour by less than this. */
const SMOOTHING = 36;
const MIN_GROUND_SHARE = 0.02;
/** Nobody tells two grounds apart that are nearer, in each channel. */
const MAX_GROUND_DISTANCE = 3;

export interface Evidence {
  tolerance: number;
  /** Whether the screenshots show all of a node: a scroll container or the height cap may hide it. */
  shows(side: Side, index: number): boolean;
  /** How much of an area's height lies in a side's picture. */
  heightShown(side: Side, area: Box): number;
  /** Whether two areas hold the same pixels, as far as both pictures have them. */
  same(source: Box, target: Box): boolean;
  /** The share of two areas, of the smaller's size, that differs by more than smoothing or compression would. */
  roughChange(source: Box, target: Box, tolerance?: number): number;
  /** Whether two areas, of any sizes, are filled with the same colours in about the same shares. */
  sameGrounds(source: Box, target: Box): boolean;
  /** Between the lightest and the darkest pixel of an area, where the pictures differ. */
  contrast(side: Side, area: Box): number | undefined;
}

/** For each node, the part of the picture in which it can be seen. */
function windowsOf(tree: Tree, picture: { width: number; height: number }): Box[] {
  const windows: Box[] = [];
  for (const { parent } of tree.nodes) {
    const outer = windows[parent] ?? { x: 0, y: 0, ...picture };
    const holder = tree.nodes[parent];
    const clips =
      holder &&
      (holder.tag === 'iframe' ||
        (/auto|scroll/.test(styleAt(tree, parent)['overflow'] ?? '') && !/^(html|body)$/.test(holder.tag)));
    if (!clips) {
      windows.push(outer);
      continue;
    }
    const [x, y] = [Math.max(outer.x, holder.box.x), Math.max(outer.y, holder.box.y)];
    const [right, bottom] = [
      Math.min(outer.x + outer.width, holder.box.x + holder.box.width),
      Math.min(outer.y + outer.height, holder.box.y + holder.box.height),
    ];
    windows.push({ x, y, width: right - x, height: bottom - y });
  }
  return windows;
}

/** The two areas as whole pixels of one size, cut to what both pictures have. */
function overlay(
  a: Raster,
  from: Box,
  b: Raster,
  to: Box,
): { fromX: number; fromY: number; toX: number; toY: number; width: number; height: number } {
  const [fromX, fromY, toX, toY] = [from.x, from.y, to.x, to.y].map(Math.round) as [
    number,
    number,
    number,
    number,
  ];
  const [left, top] = [Math.max(0, -fromX, -toX), Math.max(0, -fromY, -toY)];
  return {
    fromX: fromX + left,
    fromY: fromY + top,
    toX: toX + left,
    toY: toY + top,
    width: Math.min(Math.round(Math.min(from.width, to.width)), a.width - fromX, b.width - toX) - left,
    height: Math.min(Math.round(Math.min(from.height, to.height)), a.height - fromY, b.height - toY) - top,
  };
}

function samePixels(a: Raster, from: Box, b: Raster, to: Box): boolean {
  if (Math.abs(from.width - to.width) >= 1 || Math.abs(from.height - to.height) >= 1) return false;
  const { fromX, fromY, toX, toY, width, height } = overlay(a, from, b, to);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++)
      if (differs(pixelAt(a, fromX + x, fromY + y), pixelAt(b, toX + x, toY + y), 1)) return false;
  }
  return true;
}

function roughChange(a: Raster, from: Box, b: Raster, to: Box, tolerance: number): number {
  const { fromX, fromY, toX, toY, width, height } = overlay(a, from, b, to);
  let [blocks, changed] = [0, 0];
  for (let top = 0; top < height; top += BLOCK_PX) {
    for (let left = 0; left < width; left += BLOCK_PX) {
      let [red, green, blue, count] = [0, 0, 0, 0];
      for (let y = top; y < Math.min(height, top + BLOCK_PX); y++) {
        for (let x = left; x < Math.min(width, left + BLOCK_PX); x++, count++) {
          const one = pixelAt(a, fromX + x, fromY + y);
          const other = pixelAt(b, toX + x, toY + y);
          red += (one & 255) - (other & 255);
          green += ((one >> 8) & 255) - ((other >> 8) & 255);
          blue += ((one >> 16) & 255) - ((other >> 16) & 255);
        }
      }
      blocks++;
      if (Math.max(Math.abs(red), Math.abs(green), Math.abs(blue)) / count > tolerance) changed++;
    }
  }
  return blocks === 0 ? 0 : changed / blocks;
}

/** The share of an area that each colour fills. Only even patches count, which letters and lines are too thin for. */
function groundsIn(raster: Raster, box: Box): Map<number, number> {
  const counts = new Map<number, number>();
  const [right, bottom] = [
    Math.min(raster.width, box.x + box.width),
    Math.min(raster.height, box.y + box.height),
  ];
  let total = 0;
  for (let y = Math.max(0, Math.ceil(box.y)); y + BLOCK_PX < bottom; y += BLOCK_PX) {
    for (let x = Math.max(0, Math.ceil(box.x)); x + BLOCK_PX < right; x += BLOCK_PX) {
      const colour = pixelAt(raster, x, y) as number;
      if (colour !== pixelAt(raster, x + BLOCK_PX - 1, y + BLOCK_PX - 1)) continue;
      counts.set(colour, (counts.get(colour) ?? 0) + 1);
      total++;
    }
  }
  return new Map([...counts].map(([colour, count]) => [colour, count / total]));
}

function sameGrounds(a: Map<number, number>, b: Map<number, number>, tolerance: number): boolean {
  const shareIn = (grounds: Map<number, number>, colour: number): number =>
    [...grounds].reduce((sum, [own, share]) => (differs(own, colour, tolerance) ? sum : sum + share), 0);
  const large = [...a, ...b].filter(([, share]) => share >= MIN_GROUND_SHARE);
  return (
    large.length > 0 &&
    large.every(([colour]) => {
      const shares = [shareIn(a, colour), shareIn(b, colour)];
      return Math.max(...shares) < 1.5 * Math.min(...shares);
    })
  );
}

export type Pictures =
  { source: Raster; target: Raster } | { equal: { width: number; height: number } } | undefined;

export function evidenceOf(
  trees: { source: Tree; target: Tree },
  pictures: Pictures,
  tolerance: number,
): Evidence {
  if (!pictures)
    return {
      tolerance,
      shows: () => false,
      heightShown: () => 0,
      same: () => false,
      roughChange: () => 0,
      sameGrounds: () => false,
      contrast: () => undefined,
    };
  const sizeOf = (side: Side): { width: number; height: number } => {
    const { width, height } = 'equal' in pictures ? pictures.equal : pictures[side];
    return { width, height };
  };
  const windows = {
    source: windowsOf(trees.source, sizeOf('source')),
    target: windowsOf(trees.target, sizeOf('target')),
  };
  return {
    tolerance,
    shows(side, index) {
      const [{ box }, window] = [nodeAt(trees[side], index), windows[side][index] as Box];
      const fits = (start: number, length: number, from: number, room: number): boolean =>
        start >= from - 1 && (start + length <= from + room + 1 || start < from + room / 2);
      return (
        fits(Math.max(0, box.x), box.width, window.x, window.width) &&
        fits(Math.max(0, box.y), box.height, window.y, window.height)
      );
    },
    heightShown: (side, { y, height }) =>
      Math.max(0, Math.min(y + height, sizeOf(side).height) - Math.max(y, 0)),
    same: (from, to) => 'equal' in pictures || samePixels(pictures.source, from, pictures.target, to),
    roughChange: (from, to, limit = SMOOTHING) =>
      'equal' in pictures ? 0 : roughChange(pictures.source, from, pictures.target, to, limit),
    sameGrounds: (from, to) =>
      'equal' in pictures ||
      sameGrounds(
        groundsIn(pictures.source, from),
        groundsIn(pictures.target, to),
        Math.min(tolerance, MAX_GROUND_DISTANCE),
      ),
    contrast: (side, area) => ('equal' in pictures ? undefined : contrastWithin(pictures[side], area)),
  };
}

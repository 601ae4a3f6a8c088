// Geometry of boxes, in CSS pixels.
import type { Box } from '../place.js';

export const areaOf = ({ width, height }: Box): number => width * height;

export function union(a: Box | undefined, b: Box): Box {
  if (!a) return b;
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  return {
    x,
    y,
    width: Math.max(a.x + a.width, b.x + b.width) - x,
    height: Math.max(a.y + a.height, b.y + b.height) - y,
  };
}

export const inflate = ({ x, y, width, height }: Box, across: number, down = across): Box => ({
  x: x - across,
  y: y - down,
  width: width + 2 * across,
  height: height + 2 * down,
});

export const intersects = (a: Box, b: Box): boolean =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

export const encloses = (outer: Box, inner: Box): boolean =>
  outer.x <= inner.x &&
  outer.y <= inner.y &&
  inner.x + inner.width <= outer.x + outer.width &&
  inner.y + inner.height <= outer.y + outer.height;

/** Layout rounds to fractions of a pixel, in which two ways to the same look differ. */
export const isChange = (pixels: number): boolean => Math.abs(pixels) > 0.6;

export const isResized = (a: Box, b: Box): boolean =>
  isChange(a.width - b.width) || isChange(a.height - b.height);

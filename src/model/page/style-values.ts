// Computed values in the form in which equal looks are equal texts.
import { stablePath } from '../../url/identity.js';
import type { Style } from './outline.js';
import { INITIAL_VALUES, SIDES } from './style-properties.js';

const TRANSPARENT_SHADOW =
  /rgba\([^)]*, 0\)( -?[\d.]+px)+( inset)?(, )?|rgba?\([^)]*\)( 0px){4}( inset)?(, )?/g;
export const COLOUR = /rgba?\((\d+), (\d+), (\d+)(?:, ([\d.]+))?\)/g;

const SYNONYMS: Record<string, Record<string, string>> = {
  'text-align': {
    left: 'start',
    '-webkit-left': 'start',
    '-webkit-center': 'center',
    '-webkit-right': 'right',
    end: 'right',
  },
  'justify-content': { 'flex-start': 'normal', start: 'normal', 'flex-end': 'end' },
  'align-items': { stretch: 'normal', 'flex-start': 'start', 'flex-end': 'end' },
  'min-width': { auto: '0px' },
  'min-height': { auto: '0px' },
  'letter-spacing': { '0px': 'normal' },
  gap: { '0px': 'normal' },
  transform: { 'matrix(1, 0, 0, 1, 0, 0)': 'none' },
};

const PADDING_SIDES = new Map(SIDES.map((side, at) => [`padding-${side}`, at]));

export function valueIn(style: Style, property: string): string {
  const side = PADDING_SIDES.get(property);
  if (side !== undefined) {
    const [top = '0px', right = top, bottom = top, left = right] = style['padding']?.split(' ') ?? [];
    return [top, right, bottom, left][side] as string;
  }
  const value = style[property] ?? INITIAL_VALUES[property] ?? '';
  if (property === 'box-shadow') return value.replace(TRANSPARENT_SHADOW, '').replace(/, $/, '') || 'none';
  if (property === 'background-image')
    return value.replace(/url\("([^"]*)"\)/g, (_, url: string) => `url(${stablePath(url)})`);
  return SYNONYMS[property]?.[value] ?? value;
}

/** Whether two values differ in nothing but colours that lie within the tolerance. */
export function isFaint(from: string, to: string, tolerance: number): boolean {
  if (from.replace(COLOUR, '') !== to.replace(COLOUR, '')) return false;
  const channels = (value: string): number[] =>
    [...value.matchAll(COLOUR)].flatMap(([, red, green, blue, alpha = '1']) => [
      Number(red),
      Number(green),
      Number(blue),
      Number(alpha) * 255,
    ]);
  const others = channels(to);
  return channels(from).every((channel, index) => Math.abs(channel - (others[index] ?? 0)) <= tolerance);
}

/** Whether every length in a value grew by one ratio, as lengths in `em` do with the font. */
export function scalesBy(from: string, to: string, ratio: number): boolean {
  const LENGTH = /-?(?<![\d.])[\d.]+(?=px)/g;
  const [before, after] = [from.match(LENGTH) ?? [], to.match(LENGTH) ?? []];
  const follows = (length: string, index: number): boolean =>
    length === after[index] || Math.abs(Number(length) * ratio - Number(after[index])) < 0.11;
  return ratio !== 1 && from.replace(LENGTH, '') === to.replace(LENGTH, '') && before.every(follows);
}

export const fontRatio = (before: Style, after: Style): number =>
  parseFloat(after['font-size'] ?? '') / parseFloat(before['font-size'] ?? '') || 1;

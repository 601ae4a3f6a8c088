import { type Emulation, type MediaSettings, type Viewport, viewportLabel } from '../../model/index.js';
import type { Field } from '../field.js';
import type { ViewportInput } from '../input.js';

const DEFAULT_VIEWPORTS = [{ size: '1280x720' }, { size: '375x667' }];
const NAMED_SIZES: Record<string, string> = {
  desktop: '1920x1080',
  laptop: '1366x768',
  tablet: '768x1024',
  mobile: '375x812',
  mobilesmall: '320x568',
};
const USUAL_WIDTHS = { from: 320, to: 1920 };
const MAX_PIXELS = 10_000;

export function readViewports(inputs: ViewportInput[] = DEFAULT_VIEWPORTS, field: Field): Viewport[] {
  const viewports = inputs.flatMap((input, index) => readViewport(input, field.at(index)) ?? []);
  return [...new Map(viewports.map((viewport) => [viewportLabel(viewport), viewport])).values()];
}

function readViewport({ size, width, height }: ViewportInput, field: Field): Viewport | undefined {
  if (size === undefined) {
    if (width && height) return { width, height };
    const missing = width ? 'height' : 'width';
    if (!field.at('size').refused)
      field.at(missing).refuse(`has no \`${missing}\``, 'Write it like 1280x720.');
    return undefined;
  }
  if (width ?? height) field.refuse('has both `size` and a width or height', 'Keep only one of them.');
  const dimensions = NAMED_SIZES[size.toLowerCase().replace(/[-_ ]/, '')] ?? size;
  const [across = 0, down = 0] = (dimensions.match(/\d+/g) ?? []).map(Number);
  if (Math.min(across, down) < 1 || Math.max(across, down) > MAX_PIXELS) {
    field.at('size').refuse('is out of range', `Width and height go from 1 to ${MAX_PIXELS} pixels.`);
  }
  return { width: across, height: down };
}

/** A scenario that lists its viewports has said which widths matter. */
export function mediaSettings(
  viewports: Viewport[],
  areListed: boolean,
  { colorScheme, variants = [] }: Emulation,
): MediaSettings {
  const restWidths = viewports.map(({ width }) => width);
  const widths = areListed ? { from: Math.min(...restWidths), to: Math.max(...restWidths) } : USUAL_WIDTHS;
  const isDarkAtRest = [{ colorScheme }, ...variants].some((variant) => variant.colorScheme === 'dark');
  return { widths, restWidths, dark: !isDarkAtRest };
}

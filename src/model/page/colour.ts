// Colours as they are painted, and their contrast as WCAG defines it.

export type Rgb = [red: number, green: number, blue: number];

export const WHITE: Rgb = [255, 255, 255];

/** What a computed colour, which may be translucent, looks like on a ground. */
export function paintedOver(colour: string | undefined, ground: Rgb, opacity = 1): Rgb {
  const channels = colour?.match(/[\d.]+/g)?.map(Number) ?? [0, 0, 0, 0];
  const share = (channels[3] ?? 1) * opacity;
  return ground.map((under, at) => (channels[at] ?? 0) * share + under * (1 - share)) as Rgb;
}

const LINEAR = Array.from({ length: 256 }, (_, channel) => {
  const share = channel / 255;
  return share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4;
});

const linear = (channel: number): number => LINEAR[Math.round(channel)] ?? 0;

export const luminance = (red: number, green: number, blue: number): number =>
  0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue);

export const contrastRatio = (a: number, b: number): number =>
  (Math.max(a, b) + 0.05) / (Math.min(a, b) + 0.05);

export const contrastOf = (a: Rgb, b: Rgb): number => contrastRatio(luminance(...a), luminance(...b));

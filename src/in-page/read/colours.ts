const MODERN_COLOUR = /\b(?:oklch|oklab|lab|lch|color)\([^()]*\)/g;

const known = new Map<string, string>();
let pen: OffscreenCanvasRenderingContext2D | null | undefined;

function toRgb(colour: string): string {
  pen ??= new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  if (!pen) return colour;
  const alpha = /\/ ([\d.]+)\)$/.exec(colour)?.[1];
  pen.fillStyle = colour.replace(/ \/ [\d.]+\)$/, ')');
  pen.fillRect(0, 0, 1, 1);
  const channels = pen.getImageData(0, 0, 1, 1).data.slice(0, 3).join(', ');
  return alpha === undefined ? `rgb(${channels})` : `rgba(${channels}, ${alpha})`;
}

/** The browser keeps a colour in the notation that it was written in, and two notations may be one colour. */
export function inRgb(value: string): string {
  if (!/lab\(|lch\(|color\(/.test(value)) return value;
  return value.replace(
    MODERN_COLOUR,
    (colour) => known.get(colour) ?? (known.set(colour, toRgb(colour)).get(colour) as string),
  );
}

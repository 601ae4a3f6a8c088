// Finds the text whose contrast is beyond doubt. Working out what lies behind each text is half of axe's time, and most
// text is dark on a plain light background.
import { encloses, intersects } from '../model/page/box.js';
import { contrastOf, paintedOver, type Rgb, WHITE } from '../model/page/colour.js';
import { type Outline, type Style, TEXT } from '../model/page/outline.js';
import type { Box } from '../model/place.js';
import { createBoxIndex } from './box-index.js';

const RGB = /^rgba?\(/;

/** What an element's ancestors and the element itself paint behind its text. */
interface Background {
  colour: Rgb;
  /** The colour holds only inside each of these. */
  boxes: Box[];
}

function backgroundOf(style: Style, box: Box | undefined, outer: Background): Background | undefined {
  const colour = style['background-color'];
  if (style['opacity'] || style['filter'] || style['background-image']) return undefined;
  if (colour === undefined) return outer;
  if (!RGB.test(colour)) return undefined;
  const below = colour.startsWith('rgba') ? outer.boxes : [];
  return { colour: paintedOver(colour, outer.colour), boxes: box ? [...below, box] : below };
}

/** By element, the lowest contrast of its own texts. It is 0 where anything but plain colours of its ancestors may lie behind one. */
export function plainContrasts({ nodes, styles, truncated }: Outline): Map<number, number> {
  const contrasts = new Map<number, number>();
  if (truncated || nodes[0]?.tag !== 'html') return contrasts;
  const backgrounds: (Background | undefined)[] = [];
  const painted = createBoxIndex<number>();
  for (const [index, { tag, parent, box, style: at, boundary }] of nodes.entries()) {
    const style = styles[at] ?? {};
    const outer = parent < 0 ? { colour: WHITE, boxes: [] } : backgrounds[parent];
    const isElement = tag !== TEXT && !tag.startsWith('::');
    // The body's colour fills the window only where the root has none.
    const fillsWindow = tag === 'html' || (tag === 'body' && outer?.colour === WHITE);
    const isFrame = boundary && tag.endsWith('frame');
    backgrounds.push(
      isElement && outer && !isFrame ? backgroundOf(style, fillsWindow ? undefined : box, outer) : undefined,
    );
    if (isElement && style['background-color']) painted.add(box, index);
  }

  function isAbove(ancestor: number, index: number): boolean {
    while (index > ancestor) index = nodes[index]?.parent ?? -1;
    return index === ancestor;
  }
  const meetsOther = (text: number, box: Box): boolean =>
    painted.someNear(box, (other) => intersects(nodes[other]?.box ?? box, box) && !isAbove(other, text));

  for (const [index, { tag, parent, box, style }] of nodes.entries()) {
    if (tag !== TEXT) continue;
    const { color = '', 'text-shadow': shadow } = styles[style] ?? {};
    const background = backgrounds[parent];
    const isPlain =
      background &&
      RGB.test(color) &&
      !shadow &&
      background.boxes.every((outer) => encloses(outer, box)) &&
      !meetsOther(index, box);
    const contrast = isPlain ? contrastOf(paintedOver(color, background.colour), background.colour) : 0;
    contrasts.set(parent, Math.min(contrast, contrasts.get(parent) ?? Infinity));
  }
  return contrasts;
}

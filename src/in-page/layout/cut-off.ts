import type { LayoutFaults } from '../../model/page/page-parts.js';
import { TEXT } from '../../model/page/outline.js';
import { styleAt } from '../../model/page/tree.js';
import type { LiveOutline } from '../read/outline.js';
import { ancestorsOf, containersOf, isPageRoot, overflowOf } from './geometry.js';

/** A text's box is taller than its letters, and a tight line clips that margin alone. */
const SLACK_OF_FONT_SIZE = 0.4;

/** An ellipsis, a fade, a slider or a ticker cuts text on purpose. */
function cutsOnPurpose(outline: LiveOutline, text: number, container: number): boolean {
  const ancestors = ancestorsOf(outline, text);
  const between = ancestors.slice(0, ancestors.indexOf(container) + 1);
  return between.some((at) => {
    const element = outline.sources[at] as Element;
    const computed = getComputedStyle(element);
    const isMoved = at !== container && (computed.transform !== 'none' || computed.animationName !== 'none');
    const isFaded =
      computed.maskImage !== 'none' ||
      getComputedStyle(element, '::after').backgroundImage.includes('gradient');
    return (
      isMoved ||
      isFaded ||
      computed.textOverflow === 'ellipsis' ||
      computed.webkitLineClamp !== 'none' ||
      element.getAttribute('aria-hidden') === 'true'
    );
  });
}

/** Text that a box with hidden overflow cuts through. What lies wholly outside is taken as put away, like a slide. */
export function findCutOff(outline: LiveOutline): LayoutFaults['cutOff'] {
  if (!outline.styles.some((style) => /hidden|clip/.test(style['overflow'] ?? ''))) return [];
  const faults = new Map<number, LayoutFaults['cutOff'][number]>();
  for (const [index, { tag, box, parent }] of outline.nodes.entries()) {
    if (tag !== TEXT) continue;
    const slack = parseFloat(styleAt(outline, index)['font-size'] ?? '16') * SLACK_OF_FONT_SIZE;
    const scrolls = { x: false, y: false };
    for (const by of containersOf(outline, index)) {
      const frame = outline.nodes[by]?.box;
      if (!frame || isPageRoot(outline, by)) break;
      const overflow = overflowOf(styleAt(outline, by));
      scrolls.x ||= /auto|scroll/.test(overflow.x);
      scrolls.y ||= /auto|scroll/.test(overflow.y);
      const shownWidth = Math.min(box.x + box.width, frame.x + frame.width) - Math.max(box.x, frame.x);
      const shownHeight = Math.min(box.y + box.height, frame.y + frame.height) - Math.max(box.y, frame.y);
      if (overflow.x === 'visible' && overflow.y === 'visible') continue;
      if (shownWidth <= 0 || shownHeight <= 0) break;
      const pixels = Math.max(
        !scrolls.x && overflow.x !== 'visible' ? box.width - shownWidth : 0,
        !scrolls.y && overflow.y !== 'visible' ? box.height - shownHeight : 0,
      );
      if (pixels <= slack) continue;
      if (!faults.has(by) && !cutsOnPurpose(outline, index, by))
        faults.set(by, { node: parent, by, pixels: Math.round(pixels) });
      break;
    }
  }
  return [...faults.values()];
}

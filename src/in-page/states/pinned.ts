// Whether sticky and fixed elements stay in view. All is scrolled back within the task, so the page hears of nothing.
import type { Pinned } from '../../model/page/media.js';
import { styleAt } from '../../model/page/tree.js';
import { ancestorsOf, isPageRoot } from '../layout/geometry.js';
import type { LiveOutline } from '../read/outline.js';
import { pageScroller } from '../roots.js';
import { scrollsInside } from '../settle/reveal.js';

const MAX_PINNED = 20;
const PAST_PX = 50;
/** A page that scrolls less than this past an element shows nothing of how it behaves. */
const MIN_TRAVEL_PX = 20;

const OBSTACLES: Record<string, [property: string, harmless: RegExp][]> = {
  sticky: [
    ['overflow-x', /^(visible|clip|auto)$/],
    ['overflow-y', /^(visible|clip)$/],
  ],
  fixed: [
    ['transform', /^none$/],
    ['filter', /^none$/],
    ['backdrop-filter', /^(none|)$/],
    ['perspective', /^none$/],
    ['will-change', /^(?!.*(transform|filter|perspective))/],
    ['contain', /^(?!.*(layout|paint|strict|content))/],
  ],
};

function obstacleOf(outline: LiveOutline, index: number, position: string): Pinned['obstacle'] {
  for (const node of ancestorsOf(outline, index)) {
    const style = getComputedStyle(outline.sources[node] as Element);
    const [property] =
      OBSTACLES[position]?.find(([name, harmless]) => !harmless.test(style.getPropertyValue(name))) ?? [];
    if (property) return { node, declaration: `${property}: ${style.getPropertyValue(property)}` };
  }
  return undefined;
}

function behaviourOf(outline: LiveOutline, node: number, position: string): Pinned | undefined {
  const element = outline.sources[node] as Element;
  const inner = ancestorsOf(outline, node)
    .filter((at) => position === 'sticky' && !isPageRoot(outline, at))
    .map((at) => outline.sources[at] as Element)
    .find(scrollsInside);
  const scroller = inner ?? pageScroller();
  const [start, end] = [scroller.scrollTop, scroller.scrollHeight - scroller.clientHeight];
  const view = inner?.getBoundingClientRect() ?? { top: 0, bottom: innerHeight };
  const atRest = element.getBoundingClientRect();
  const leavesAt = start + (position === 'fixed' ? 0 : atRest.top - view.top);
  if (end - leavesAt < MIN_TRAVEL_PX) return undefined;
  const past = Math.round(Math.min(end, start + atRest.bottom - view.top + PAST_PX));
  const halfWay = Math.round((past + end) / 2);
  const staysAt = (top: number): boolean => {
    scroller.scrollTo({ top, behavior: 'instant' });
    const now = element.getBoundingClientRect();
    const keptUp = now.top + scroller.scrollTop - start - atRest.top > 2;
    return keptUp && now.bottom > view.top && now.top < view.bottom;
  };
  const stays: Pinned['stays'] = [staysAt(past), staysAt(halfWay), staysAt(end)];
  scroller.scrollTo({ top: start, behavior: 'instant' });
  return {
    node,
    position,
    stays,
    scrolledPx: inner ? undefined : [past, halfWay],
    obstacle: stays.every(Boolean) ? undefined : obstacleOf(outline, node, position),
  };
}

export function readPinned(outline: LiveOutline): Pinned[] {
  const pinned: Pinned[] = [];
  for (const [index, { tag, box, hiddenBy, masked }] of outline.nodes.entries()) {
    const position = styleAt(outline, index)['position'] ?? '';
    if (!(position in OBSTACLES) || !/^\w/.test(tag) || hiddenBy || masked) continue;
    const isInSight = box.width * box.height > 0 && box.x < innerWidth && box.x + box.width > 0;
    if (!isInSight || outline.sources[index]?.ownerDocument !== document) continue;
    const behaviour = behaviourOf(outline, index, position);
    if (behaviour && pinned.push(behaviour) >= MAX_PINNED) break;
  }
  return pinned;
}

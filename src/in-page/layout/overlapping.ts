import type { LayoutFaults } from '../../model/page/page-parts.js';
import { TEXT } from '../../model/page/outline.js';
import { styleAt } from '../../model/page/tree.js';
import type { LiveOutline } from '../read/outline.js';
import { ancestorsOf, containersOf, isPageRoot, isPinned } from './geometry.js';

const BAND_PX = 100;
const MAX_FAULTS = 20;
/** The part of a line's box, at its top and at its bottom, that holds no letters. */
const LEADING = 0.3;
const MIN_OVERLAP_PX = 4;

type Edges = Pick<DOMRect, 'left' | 'right' | 'top' | 'bottom'>;

const intersect = (a: Edges, b: Edges): Edges => ({
  left: Math.max(a.left, b.left),
  right: Math.min(a.right, b.right),
  top: Math.max(a.top, b.top),
  bottom: Math.min(a.bottom, b.bottom),
});

const overlaps = (a: Edges, b: Edges): boolean => {
  const { left, right, top, bottom } = intersect(a, b);
  return right - left >= MIN_OVERLAP_PX && bottom - top >= 1;
};

/** The letters of each line, less what a container clips. */
function lettersOf(outline: LiveOutline, index: number): Edges[] {
  const range = document.createRange();
  range.selectNodeContents(outline.sources[index] as Node);
  const clips = containersOf(outline, index)
    .filter((at) => styleAt(outline, at)['overflow'] && !isPageRoot(outline, at))
    .map((at) => (outline.sources[at] as Element).getBoundingClientRect());
  return [...range.getClientRects()].map(({ left, right, top, bottom, height }) =>
    clips.reduce<Edges>(intersect, {
      left,
      right,
      top: top + height * LEADING,
      bottom: bottom - height * LEADING,
    }),
  );
}

/** Text on a ground of its own hides what is under it; turned, faint or decorative text is a design. */
function isLayered(outline: LiveOutline, index: number, other: number): boolean {
  const shared = new Set(ancestorsOf(outline, other));
  return ancestorsOf(outline, index).some((at) => {
    if (shared.has(at)) return false;
    const style = styleAt(outline, at);
    const hasGround =
      (style['background-color'] ?? style['background-image']) !== undefined &&
      style['position'] !== undefined;
    const isTurned =
      style['rotate'] !== undefined || /^matrix(3d|\((?!1, 0, 0, 1))/.test(style['transform'] ?? '');
    return (
      hasGround ||
      isTurned ||
      Number(style['opacity'] ?? 1) < 0.5 ||
      (outline.sources[at] as Element).getAttribute('aria-hidden') === 'true'
    );
  });
}

export function findOverlapping(outline: LiveOutline): LayoutFaults['overlapping'] {
  const faults = new Map<string, LayoutFaults['overlapping'][number]>();
  const bands = new Map<number, number[]>();
  const edgesOf = (index: number): Edges => {
    const { x = 0, y = 0, width = 0, height = 0 } = outline.nodes[index]?.box ?? {};
    return { left: x, right: x + width, top: y + 3, bottom: y + height - 3 };
  };
  const collide = (a: number, b: number): boolean => {
    const [first, second] = [outline.nodes[a], outline.nodes[b]];
    if (first?.line === second?.line || first?.text === second?.text || !overlaps(edgesOf(a), edgesOf(b)))
      return false;
    const others = lettersOf(outline, b);
    if (!lettersOf(outline, a).some((line) => others.some((other) => overlaps(line, other)))) return false;
    return (
      isPinned(outline, a) === isPinned(outline, b) && !isLayered(outline, a, b) && !isLayered(outline, b, a)
    );
  };

  for (const [index, { tag, box, parent }] of outline.nodes.entries()) {
    if (tag !== TEXT || outline.sources[index]?.ownerDocument !== document) continue;
    const neighbours = new Set<number>();
    for (let band = Math.floor(box.y / BAND_PX); band <= (box.y + box.height) / BAND_PX; band++) {
      const members = bands.get(band) ?? [];
      for (const member of members) neighbours.add(member);
      bands.set(band, [...members, index]);
    }
    for (const other of neighbours) {
      const node = outline.nodes[other]?.parent ?? 0;
      if (collide(index, other)) faults.set(`${node} ${parent}`, { node, by: parent });
    }
    if (faults.size >= MAX_FAULTS) break;
  }
  return [...faults.values()];
}

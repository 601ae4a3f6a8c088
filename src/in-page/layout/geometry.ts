import type { Style } from '../../model/page/outline.js';
import { styleAt } from '../../model/page/tree.js';
import type { LiveOutline } from '../read/outline.js';

/** From the parent up to the root. */
export function ancestorsOf({ nodes }: LiveOutline, index: number): number[] {
  const ancestors: number[] = [];
  for (let at = nodes[index]?.parent ?? -1; at >= 0; at = nodes[at]?.parent ?? -1) ancestors.push(at);
  return ancestors;
}

export function overflowOf(style: Style): { x: string; y: string } {
  const [x = 'visible', y = x] = style['overflow']?.split(' ') ?? [];
  return { x, y };
}

/** The ancestors whose overflow applies to a node: a positioned element escapes those that are not. */
export function containersOf(outline: LiveOutline, index: number): number[] {
  const containers: number[] = [];
  let position = outline.nodes[index]?.tag === '#text' ? undefined : styleAt(outline, index)['position'];
  for (const ancestor of ancestorsOf(outline, index)) {
    const style = styleAt(outline, ancestor);
    const holds =
      style['transform'] !== undefined ||
      (position === 'absolute' ? style['position'] !== undefined : position !== 'fixed');
    if (!holds) continue;
    containers.push(ancestor);
    position = style['position'];
  }
  return containers;
}

/** The overflow of these two belongs to the viewport. */
export const isPageRoot = ({ nodes }: LiveOutline, index: number): boolean =>
  /^(html|body)$/.test(nodes[index]?.tag ?? '');

export const isPinned = (outline: LiveOutline, index: number): boolean =>
  [index, ...ancestorsOf(outline, index)].some((at) =>
    /fixed|sticky/.test(styleAt(outline, at)['position'] ?? ''),
  );

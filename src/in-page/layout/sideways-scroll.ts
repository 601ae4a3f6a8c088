import type { LayoutFaults } from '../../model/page/page-parts.js';
import { TEXT } from '../../model/page/outline.js';
import { styleAt } from '../../model/page/tree.js';
import type { LiveOutline } from '../read/outline.js';
import { pageScroller } from '../roots.js';
import { ancestorsOf, containersOf, isPageRoot, overflowOf } from './geometry.js';

const MAX_NODES = 5;

function viewportScrolls(): boolean {
  const root = getComputedStyle(document.documentElement).overflowX;
  const overflow = root === 'visible' && document.body ? getComputedStyle(document.body).overflowX : root;
  return overflow !== 'hidden' && overflow !== 'clip';
}

export function findSidewaysScroll(outline: LiveOutline): LayoutFaults['sidewaysScroll'] {
  const { scrollWidth: pageWidth, clientWidth: viewportWidth } = pageScroller();
  if (pageWidth <= viewportWidth + 1 || !viewportScrolls()) return undefined;

  const rightToLeft = getComputedStyle(document.body ?? document.documentElement).direction === 'rtl';
  const excess = (index: number): number => {
    const { x = 0, width = 0 } = outline.nodes[index]?.box ?? {};
    return rightToLeft ? -x : x + width - viewportWidth;
  };
  const widensPage = (index: number): boolean =>
    ![index, ...ancestorsOf(outline, index)].some(
      (at) =>
        styleAt(outline, at)['position'] === 'fixed' || (outline.nodes[at]?.tag === 'iframe' && at !== index),
    ) &&
    containersOf(outline, index).every(
      (at) => isPageRoot(outline, at) || overflowOf(styleAt(outline, at)).x === 'visible',
    );

  // The outermost of those that stick out: what is inside them only follows.
  const culprits = outline.nodes.flatMap((node, index) => {
    const sticksOut = excess(index) > 1 && node.hiddenBy !== 'display: none' && !node.tag.startsWith('::');
    if (!sticksOut || (node.parent >= 0 && excess(node.parent) >= excess(index) - 1) || !widensPage(index))
      return [];
    return [{ node: node.tag === TEXT ? node.parent : index, excess: excess(index) }];
  });
  const outermost = culprits.filter(
    ({ node }) => !ancestorsOf(outline, node).some((at) => culprits.some((other) => other.node === at)),
  );
  const nodes = [...new Set(outermost.sort((a, b) => b.excess - a.excess).map(({ node }) => node))];
  return { pageWidth, viewportWidth, nodes: nodes.slice(0, MAX_NODES) };
}

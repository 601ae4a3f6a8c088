// An outline, with what comparing needs to know of each node.
import type { Box } from '../place.js';
import { union } from './box.js';
import { type Outline, type OutlineNode, paints, type Style } from './outline.js';

export interface Tree extends Outline {
  /** For each node, the index just past its last descendant. */
  ends: Int32Array;
}

export function treeOf(outline: Outline): Tree {
  const ends = Int32Array.from(outline.nodes, (_, index) => index + 1);
  for (let index = outline.nodes.length - 1; index > 0; index--) {
    const { parent } = outline.nodes[index] as OutlineNode;
    if (parent >= 0) ends[parent] = Math.max(ends[parent] as number, ends[index] as number);
  }
  return { ...outline, ends };
}

export const nodeAt = ({ nodes }: Outline, index: number): OutlineNode => nodes[index] as OutlineNode;

export const styleAt = (outline: Outline, index: number | undefined): Style =>
  outline.styles[outline.nodes[index ?? -1]?.style ?? -1] ?? {};

export const paintsAt = (outline: Outline, index: number): boolean => paints(styleAt(outline, index));

export const isPseudo = ({ tag }: OutlineNode): boolean => tag.startsWith('::');

export const contains = ({ ends }: Tree, outer: number, inner: number): boolean =>
  outer <= inner && inner < (ends[outer] ?? 0);

export function childrenOf({ ends }: Tree, index: number): number[] {
  const children: number[] = [];
  for (let child = index + 1; child < (ends[index] ?? 0); child = ends[child] as number) children.push(child);
  return children;
}

/** The nearest sibling before or after a node that takes room in the flow. */
export function siblingOf(tree: Tree, index: number, step: -1 | 1): number | undefined {
  const { parent } = nodeAt(tree, index);
  for (let at = index; ;) {
    const near = step > 0 ? (tree.ends[at] as number) : at - 1;
    if (near === parent || !contains(tree, parent, near)) return undefined;
    at = closest(tree, near, (node) => node.parent === parent) as number;
    const node = nodeAt(tree, at);
    const isLoose = node.text === undefined && /absolute|fixed/.test(styleAt(tree, at)['position'] ?? '');
    if (!node.hiddenBy && !isPseudo(node) && !isLoose) return at;
  }
}

/** The node itself, or its nearest ancestor, for which the test holds. */
export function closest(
  outline: Outline,
  index: number,
  test: (node: OutlineNode, index: number) => boolean,
): number | undefined {
  for (let at = index; at >= 0; at = nodeAt(outline, at).parent) if (test(nodeAt(outline, at), at)) return at;
  return undefined;
}

export const boxAround = (outline: Outline, indexes: number[]): Box =>
  indexes.reduce<Box | undefined>((box, index) => union(box, nodeAt(outline, index).box), undefined) ?? {
    x: 0,
    y: 0,
    width: 0,
    height: 0,
  };

// A widget whose markup was written anew has other measures all over, which say little one by one.
import type { Comparison, Difference, Tree, WiderChange } from '../../model/index.js';
import { childrenOf, closest, isPseudo, nameOf, nodeAt, TEXT, textOf, treeOf } from '../../model/index.js';
import { wordsOf } from '../../text/text.js';
import { ofKind } from '../shared/differences.js';

/** Of ways in which its markup changed. Like elements that came, went or became another tag count once. */
const MIN_KINDS = 3;
const MAX_NODES_PER_CHANGE = 12;
/** With fewer, the findings say more by themselves. */
const MIN_FINDINGS = 8;
const WHOLE_PAGE = /^(html|body|main)$/;

type Nodes = Pick<Difference, 'source' | 'target'>;

/** Gives the target's node, or for what is gone the one that held it. */
function placeFinder({ source, toSource }: Comparison): (nodes: Nodes) => number | undefined {
  const toTarget = new Map(Array.from(toSource, (from, to) => [from, to]));
  return (nodes) =>
    nodes.target ?? toTarget.get(closest(source, nodes.source ?? -1, (_, at) => toTarget.has(at)) ?? NaN);
}

/** For each of the target's nodes, the changes of markup inside it. */
function markupChanges(comparison: Comparison): Map<number, string[]> {
  const { source, target, toSource, differences } = comparison;
  const placeOf = placeFinder(comparison);
  const inside = new Map<number, string[]>();
  function add(kind: string, node = -1): void {
    for (let at = node; at >= 0; at = nodeAt(target, at).parent) {
      const kinds = inside.get(at) ?? [];
      kinds.push(kind);
      inside.set(at, kinds);
    }
  }
  for (const difference of differences.filter(({ kind }) => /^(missing|extra|reordered)$/.test(kind))) {
    const node = target.nodes[difference.target ?? -1] ?? source.nodes[difference.source ?? -1];
    add(`${difference.kind} ${node?.tag}`, placeOf(difference));
  }
  for (const [index, { tag }] of target.nodes.entries()) {
    const was = source.nodes[toSource[index] ?? -1]?.tag ?? tag;
    if (was !== tag) add(`${was} ${tag}`, index);
  }
  return inside;
}

function rebuiltRoots(comparison: Comparison): Set<number> {
  const inside = markupChanges(comparison);
  const tree: Tree = treeOf(comparison.target);
  const isMostlyRebuilt = (index: number): boolean => {
    const shown = childrenOf(tree, index).filter(
      (child) => !nodeAt(tree, child).hiddenBy && !isPseudo(nodeAt(tree, child)),
    );
    const changed = shown.filter((child) => inside.has(child)).length;
    return changed === shown.length || (changed > 1 && changed * 2 >= shown.length);
  };
  const outermost = (index: number): number | undefined => {
    const { parent, tag, classes } = nodeAt(tree, index);
    if (WHOLE_PAGE.test(tag)) return undefined;
    return (parent >= 0 && isMostlyRebuilt(parent) && outermost(parent)) || (classes ? index : undefined);
  };
  const isMixed = (index: number): boolean => new Set(inside.get(index)).size >= MIN_KINDS;
  const innermost = [...inside].filter(
    ([index, kinds]) =>
      isMixed(index) &&
      !childrenOf(tree, index).some(isMixed) &&
      (tree.ends[index] as number) - index <= MAX_NODES_PER_CHANGE * kinds.length,
  );
  return new Set(innermost.flatMap(([index]) => outermost(index) ?? []));
}

/** Gives the rebuilt part that holds a difference. */
export function rebuiltParts(comparison: Comparison): (nodes: Nodes) => WiderChange[] {
  const roots = rebuiltRoots(comparison);
  if (roots.size === 0) return () => [];
  const { target } = comparison;
  const placeOf = placeFinder(comparison);
  return (nodes) => {
    const root = closest(target, placeOf(nodes) ?? -1, (_, at) => roots.has(at));
    if (root === undefined) return [];
    const name = nameOf(target, root).replace(/ ".*"$/, '');
    return [
      { key: `rebuilt ${name}`, lead: `${name} was rebuilt`, harm: 'content', minFindings: MIN_FINDINGS },
    ];
  };
}

/** Another element with other words pairs with the one whose place it took, and differs from it in every style. */
export function replacedElements(comparison: Comparison): (nodes: Nodes) => WiderChange[] {
  const { source, target } = comparison;
  const holderOf = (outline: Comparison['source'], index = 0): number =>
    nodeAt(outline, index).tag === TEXT ? nodeAt(outline, index).parent : index;
  const replaced = new Map<number | undefined, WiderChange[]>();
  for (const text of ofKind(comparison, 'text')) {
    const [from, to] = [holderOf(source, text.source), holderOf(target, text.target)];
    const [was, is] = [nodeAt(source, from), nodeAt(target, to)];
    const rewritten = (text.changes ?? []).reduce((sum, { from: [start, end] }) => sum + end - start, 0);
    if (was.tag === is.tag || was.classes === is.classes || rewritten * 2 <= wordsOf(text.from).length)
      continue;
    const lead = `${nameOf(source, from)} gave way to another element`;
    replaced.set(to, [{ key: `replaced ${textOf(source, from, 200)}`, lead, minFindings: 2 }]);
  }
  return (nodes) => replaced.get(nodes.target) ?? [];
}

// What one side shows and the other does not, and what changed its place in the order.
import type { Difference, Side, Tree } from '../../model/index.js';
import { areaOf, childrenOf, isChange, nodeAt, paintsAt, TEXT, textOf } from '../../model/index.js';
import { holdsPaired, matchRange, type Pairing, sourceOf } from '../pairing/pairing.js';
import { squeeze, type PairingUnit } from '../pairing/units.js';

const HIDDEN_TEXT_START = 40;

/** The outermost element that holds nothing but unpaired content stands for all of it, less the wrappers around it. */
function rootsOf(pairing: Pairing, side: Side, units: PairingUnit[]): Map<number, number> {
  const tree = pairing[side];
  const weights = new Map<number, number>();
  const holders = new Map<number, Set<number>>();
  for (const {
    kind,
    nodes: [first],
    box,
  } of units) {
    if (kind === 'mask') continue;
    let root = first;
    for (
      let up = nodeAt(tree, root).parent;
      up >= 0 && !holdsPaired(pairing.spans[side], up) && nodeAt(tree, up).tag !== 'body';
      up = nodeAt(tree, up).parent
    ) {
      holders.set(up, (holders.get(up) ?? new Set<number>()).add(root));
      root = up;
    }
    weights.set(root, (weights.get(root) ?? 0) + areaOf(box));
  }
  const unwrap = (index: number): number => {
    const [only, another] = holders.get(index) ?? [];
    const isWrapper = /^(div|span|li|p)$/.test(nodeAt(tree, index).tag) && !paintsAt(tree, index);
    return only !== undefined && another === undefined && isWrapper && nodeAt(tree, only).tag !== TEXT
      ? unwrap(only)
      : index;
  };
  return new Map([...weights].map(([root, weight]) => [unwrap(root), weight]));
}

/** Finds, for an element that the target does not show, the hidden one that holds it. */
function hiddenFinder({ source, target }: Pairing): (index: number) => number | undefined {
  const keysOf = (tree: Tree, index: number, text: string): string[] => {
    const { tag, url, name, classes, id } = nodeAt(tree, index);
    const start = squeeze(text).slice(0, HIDDEN_TEXT_START);
    return start ? [start] : [url, name, id, classes].flatMap((trait) => (trait ? [`${tag} ${trait}`] : []));
  };
  const hiddenIn = (tree: Tree): [string, number][] =>
    tree.nodes.flatMap((node, index) =>
      node.hiddenBy ? keysOf(tree, index, node.value ?? '').map((key): [string, number] => [key, index]) : [],
    );
  const alwaysHidden = new Set(
    hiddenIn(source).map(([key, index]) => `${key} ${nodeAt(source, index).classes}`),
  );
  const hidden = new Map(
    hiddenIn(target).filter(([key, index]) => !alwaysHidden.has(`${key} ${nodeAt(target, index).classes}`)),
  );
  return (index) =>
    keysOf(source, index, textOf(source, index, 4 * HIDDEN_TEXT_START))
      .map((key) => hidden.get(key))
      .find((at) => at !== undefined);
}

/** Markup in another order is a difference only where the things are also drawn in another place. */
function reordered(pairing: Pairing): Difference[] {
  const { matches, target, spans } = pairing;
  const found = new Map<number, Difference>();
  const travel = (place: number): [number, number] => {
    const match = matches[place];
    return match
      ? [match.target.box.x - match.source.box.x, match.target.box.y - match.source.box.y]
      : [0, 0];
  };
  let steady = -1;
  for (const [place, match] of matches.entries()) {
    if (!match.moved) steady = place;
    const [[across, down], [steadyAcross, steadyDown]] = [travel(place), travel(steady)];
    const stayed =
      (!isChange(across) && !isChange(down)) ||
      (!isChange(across - steadyAcross) && !isChange(down - steadyDown));
    if (!match.moved || stayed || match.target.kind === 'mask') continue;
    // A moved item may hold a word that its neighbours have too, which stays in order.
    const mostlyMoved = (index: number): boolean => {
      const [first, last] = matchRange(spans.target, index);
      return (
        last - first < 500 &&
        matches.slice(first, last + 1).filter(({ moved }) => moved).length * 2 > last - first + 1
      );
    };
    let root = match.target.nodes[0];
    for (
      let up = nodeAt(target, root).parent;
      up >= 0 && mostlyMoved(up) && (nodeAt(target, root).tag === TEXT || keepsItsParts(pairing, up));
      up = nodeAt(target, up).parent
    )
      root = up;
    const before = childrenOf(target, nodeAt(target, root).parent).findLast(
      (sibling) => sibling < root && holdsPaired(spans.target, sibling),
    );
    found.set(root, {
      kind: 'reordered',
      target: root,
      source: sourceOf(pairing, root),
      after: before,
      weight: areaOf(nodeAt(target, root).box),
    });
  }
  return [...found.values()];
}

/** Whether an element moved as a whole, its first and last content still in that order. */
function keepsItsParts({ matches, spans }: Pairing, index: number): boolean {
  const [first, last] = matchRange(spans.target, index);
  const moved = matches.slice(first, last + 1).map(({ source }) => source.nodes[0]);
  return moved.every((node, at) => node >= (moved[at - 1] ?? 0));
}

export function presenceChanges(pairing: Pairing): Difference[] {
  const lost = rootsOf(pairing, 'source', pairing.lost);
  const findHidden = lost.size > 0 ? hiddenFinder(pairing) : undefined;
  const kindOf = (side: Side, index: number): string => {
    const { tag, classes } = nodeAt(pairing[side], index);
    return `${tag} ${classes}`;
  };
  // A painted box that lost all its content is not new for being empty.
  const lostUnits = new Set(pairing.lost.map(({ nodes }) => nodes[0]));
  const filled = new Set(
    [...lost.keys()].filter((index) => !lostUnits.has(index)).map((index) => kindOf('source', index)),
  );
  const gained = pairing.gained.filter(
    ({ kind, nodes }) => kind !== 'shape' || !filled.has(kindOf('target', nodes[0])),
  );
  return [
    ...[...lost].map(([source, weight]): Difference => ({
      kind: 'missing',
      source,
      weight,
      hiddenAs: findHidden?.(source),
    })),
    ...[...rootsOf(pairing, 'target', gained)].map(([target, weight]): Difference => ({
      kind: 'extra',
      target,
      weight,
    })),
    ...reordered(pairing),
  ];
}

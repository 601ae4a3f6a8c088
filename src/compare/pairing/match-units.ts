// Pairs what two pages show: equal things in order, then things that moved, then things that changed.
import { diffArrays } from 'diff';
import { withoutNumbers } from '../../text/text.js';
import { groupBy } from '../../util/group-by.js';
import { findNamesakes, findRegrouped, matchLeftovers } from './match-leftovers.js';
import { alignSequences, type UnpairedRun, gapsOf } from '../../util/sequence.js';
import type { OutlineNode, Tree } from '../../model/index.js';
import { boxAround, closest, contains, nodeAt } from '../../model/index.js';
import { type PairingUnit, unitsOf } from './units.js';

const MAX_EDITS = 200;
const SIDE_ORDERS = [
  [0, 1],
  [1, 0],
] as const;

export interface Match {
  source: PairingUnit;
  target: PairingUnit;
  /** It is out of order with the rest. */
  moved?: true;
}

export interface Matching {
  /** In the target's order. */
  matches: Match[];
  lost: PairingUnit[];
  gained: PairingUnit[];
  /** Format 1 paired some leftovers otherwise: it knew no classes, names of controls or numbers. */
  differsFromFormat1: boolean;
}

function fillByEdits(from: string[], to: string[]): (gap: UnpairedRun, partners: Int32Array) => void {
  return (gap, partners) => {
    let [at, index] = [gap.from[0], gap.to[0]];
    for (const { added, removed, count } of diffArrays(from.slice(...gap.from), to.slice(...gap.to), {
      maxEditLength: MAX_EDITS,
    }) ?? []) {
      if (!added && !removed)
        for (let offset = 0; offset < count; offset++) partners[index + offset] = at + offset;
      if (!added) at += count;
      if (!removed) index += count;
    }
  };
}

const alignKeys = (from: string[], to: string[]): Int32Array =>
  alignSequences(from, to, fillByEdits(from, to));

const pairedCount = (partners: Int32Array): number => partners.filter((partner) => partner >= 0).length;

/** Where a number has taken the value of the one after the next label, either may seem to have moved. The label has not. */
function withLabelsInPlace(from: string[], to: string[], partners: Int32Array): Int32Array {
  const isLabel = (key: string): boolean => /^text \D*$/.test(key);
  const paired = new Set(partners);
  const lost = new Set(from.filter((key, at) => !paired.has(at) && isLabel(key)));
  if (!to.some((key, at) => partners[at] === -1 && lost.has(key))) return partners;
  const labelsOf = (keys: string[], other: string): string[] =>
    keys.map((key) => (isLabel(key) ? key : other));
  const byLabels = alignKeys(labelsOf(from, 'source'), labelsOf(to, 'target'));
  for (const gap of gapsOf(byLabels, from.length)) {
    for (const [at, partner] of alignKeys(from.slice(...gap.from), to.slice(...gap.to)).entries())
      if (partner >= 0) byLabels[gap.to[0] + at] = gap.from[0] + partner;
  }
  const labelCount = (one: Int32Array): number => pairedCount(one.filter((_, at) => isLabel(to[at] ?? '')));
  return pairedCount(byLabels) >= pairedCount(partners) && labelCount(byLabels) > labelCount(partners)
    ? byLabels
    : partners;
}

function joined(tree: Tree, units: PairingUnit[]): PairingUnit {
  const nodes = units.flatMap((unit) => unit.nodes) as PairingUnit['nodes'];
  const text = units.map((unit) => unit.text).join(' ');
  return {
    kind: 'text',
    key: `text ${text}`,
    nodes,
    text,
    box: boxAround(tree, nodes),
    joined: units.length > 1,
  };
}

/** Leftovers that are equal have moved, if there is no doubt which is which. */
function findMoved(lost: PairingUnit[], gained: PairingUnit[], all: [PairingUnit[], PairingUnit[]]): Match[] {
  const [before, after] = all.map((units) => groupBy(units, (unit) => unit.key));
  const [lostByKey, gainedByKey] = [groupBy(lost, (unit) => unit.key), groupBy(gained, (unit) => unit.key)];
  return [...gainedByKey].flatMap(([key, units]) => {
    const partners = lostByKey.get(key);
    if (!partners || before?.get(key)?.length !== after?.get(key)?.length) return [];
    return units.flatMap((target, index) =>
      partners[index] ? [{ source: partners[index], target, moved: true as const }] : [],
    );
  });
}

/** Two items that keep their places and trade a value, such as a price, have each changed it: nothing moved. */
function findSwapped(
  tree: Tree,
  from: PairingUnit[],
  to: PairingUnit[],
  gaps: UnpairedRun[],
): (Match & { onlyByNumber: boolean })[] {
  const lone = gaps.flatMap(({ from: [start, end], to: [first, last] }) => {
    const [source, target] = [from[start], to[first]];
    return end - start === 1 && last - first === 1 && source?.kind === 'text' && target?.kind === 'text'
      ? [{ source, target, neighbours: [from[start - 1], from[end]] }]
      : [];
  });
  const origins = new Map(lone.map(({ source }) => [source.key, source.nodes[0]]));
  return lone.flatMap(({ source, target, neighbours }) => {
    const origin = origins.get(target.key);
    const item =
      origin === undefined
        ? undefined
        : closest(tree, source.nodes[0], ({ parent }) => contains(tree, parent, origin));
    const stayed =
      item !== undefined && neighbours.some((unit) => unit && contains(tree, item, unit.nodes[0]));
    // A label need not share an element with its number.
    const isNumber = origin !== undefined && withoutNumbers(source.text) === withoutNumbers(target.text);
    return stayed || isNumber ? [{ source, target, onlyByNumber: !stayed }] : [];
  });
}

/** Equal words may stand twice, in a new menu and in the heading. Each goes to the one in its own kind of element. */
function preferLikeHolders(
  trees: [Tree, Tree],
  units: [PairingUnit[], PairingUnit[]],
  partners: Int32Array,
): void {
  const holderOf = (side: 0 | 1, index: number): OutlineNode =>
    nodeAt(trees[side], nodeAt(trees[side], units[side][index]?.nodes[0] ?? 0).parent);
  const likeness = (a: OutlineNode, b: OutlineNode): number =>
    a.tag === b.tag ? 1 + Number(a.classes === b.classes) : 0;
  const pairs = [...partners.entries()]
    .filter(([, from]) => from >= 0)
    .map(([to, from]) => [from, to] as [number, number]);
  // The alignment takes the first of equals, so a better one comes later.
  let next: [number, number] = [units[0].length, units[1].length];
  for (const pair of pairs.reverse()) {
    const unit = units[0][pair[0]] as PairingUnit;
    for (const [side, other] of unit.kind === 'text' ? SIDE_ORDERS : []) {
      for (let at = pair[side] + 1; at < next[side]; at++) {
        if (units[side][at]?.key !== unit.key) continue;
        const wanted = holderOf(other, pair[other]);
        if (likeness(holderOf(side, at), wanted) > likeness(holderOf(side, pair[side]), wanted))
          pair[side] = at;
      }
    }
    next = pair;
  }
  partners.fill(-1);
  for (const [from, to] of pairs) partners[to] = from;
}

const nodesOf = (pairs: PairingUnit[][]): string =>
  pairs.flatMap((pair) => pair.map(({ nodes }) => nodes[0])).join();

/** Without `isCurrent`, it pairs as format 1 did. */
export function matchUnits(source: Tree, target: Tree, isCurrent: boolean): Matching {
  const [from, to] = [unitsOf(source), unitsOf(target)];
  const [fromKeys, toKeys] = [from.map((unit) => unit.key), to.map((unit) => unit.key)];
  const aligned = alignKeys(fromKeys, toKeys);
  const partners = isCurrent ? withLabelsInPlace(fromKeys, toKeys, aligned) : aligned;
  preferLikeHolders([source, target], [from, to], partners);
  const matches: Match[] = to.flatMap((unit, index) => {
    const partner = from[partners[index] ?? -1];
    return partner ? [{ source: partner, target: unit }] : [];
  });
  const taken = new Set(matches.flatMap((match) => [match.source, match.target]));
  const free = (units: PairingUnit[]): PairingUnit[] => units.filter((unit) => !taken.has(unit));
  const take = (match: Match, ...units: PairingUnit[]): void => {
    matches.push(match);
    for (const unit of [match.source, match.target, ...units]) taken.add(unit);
  };

  const gaps = gapsOf(partners, from.length);
  const leftoversOf = (gap: UnpairedRun): Parameters<typeof findRegrouped>[0] => {
    const [above, aboveNow] = [from[gap.from[0] - 1]?.box, to[gap.to[0] - 1]?.box];
    const shiftPx = above && aboveNow ? aboveNow.y + aboveNow.height - above.y - above.height : 0;
    return { source: free(from.slice(...gap.from)), target: free(to.slice(...gap.to)), shiftPx };
  };
  const swapped = findSwapped(source, from, to, gaps).filter(
    ({ onlyByNumber }) => isCurrent || !onlyByNumber,
  );
  for (const match of swapped) take({ source: match.source, target: match.target });
  for (const match of findMoved(free(from), free(to), [from, to])) take(match);
  let differsFromFormat1 = partners !== aligned || swapped.some(({ onlyByNumber }) => onlyByNumber);
  for (const gap of gaps) {
    for (const group of findRegrouped(leftoversOf(gap))) {
      take(
        { source: joined(source, group.source), target: joined(target, group.target) },
        ...group.source,
        ...group.target,
      );
    }
    const leftovers = leftoversOf(gap);
    let pairs = matchLeftovers(source, target, leftovers, isCurrent);
    differsFromFormat1 ||=
      isCurrent && nodesOf(pairs) !== nodesOf(matchLeftovers(source, target, leftovers, false));
    // New icons in another order would each be taken for the one that stood in its place.
    const namesakes = isCurrent ? findNamesakes(source, target, leftovers) : [];
    const partnerOf = new Map(pairs);
    if (namesakes.some(([a, b]) => partnerOf.get(a) !== b)) {
      differsFromFormat1 = true;
      let last = -1;
      for (const [a, b] of namesakes) {
        take({ source: a, target: b, ...(a.nodes[0] < last && { moved: true }) });
        last = Math.max(last, a.nodes[0]);
      }
      pairs = matchLeftovers(source, target, leftoversOf(gap), isCurrent);
    }
    for (const [a, b] of pairs) take({ source: a, target: b });
  }
  return {
    matches: matches.sort((a, b) => a.target.nodes[0] - b.target.nodes[0]),
    lost: free(from),
    gained: free(to),
    differsFromFormat1,
  };
}

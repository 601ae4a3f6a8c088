// Pairs the units between two anchors, which are not equal: by likeness, kind and position.
import type { Box, Tree } from '../../model/index.js';
import { areaOf, closest, isLinkOrButton, nodeAt, styleAt } from '../../model/index.js';
import { hasWords, wordsOf } from '../../text/text.js';
import { groupBy } from '../../util/group-by.js';
import { squeeze, type PairingUnit } from './units.js';

/** How far from the diagonal a partner is looked for, which keeps a page that differs everywhere linear. */
const BAND = 24;
const MIN_SCORE = 1;
/** A box of another tag, and more times as large, is no icon's counterpart. */
const MAX_GROWTH = 4;
const MAX_REGROUPED = 200;

export interface Leftovers {
  source: PairingUnit[];
  target: PairingUnit[];
  /** How far the content before them has moved down. */
  shiftPx: number;
}

interface Features {
  unit: PairingUnit;
  words: Set<string>;
  tag: string;
  role?: string;
  font: string;
  name?: string;
  classes?: string;
  url?: string;
}

function featuresOf(tree: Tree, unit: PairingUnit, byClasses: boolean): Features {
  const [first] = unit.nodes;
  const own = nodeAt(tree, first);
  const holder = closest(
    tree,
    first,
    (node, at) =>
      node.text === undefined && (node.role !== undefined || styleAt(tree, at)['display'] !== 'inline'),
  );
  const { tag, role, url, classes } = unit.kind === 'text' ? nodeAt(tree, holder ?? 0) : own;
  const style = styleAt(tree, first);
  const words = new Set(wordsOf(unit.text.toLowerCase()).map((word) => word.trim()));
  return {
    unit,
    words,
    tag,
    role,
    url,
    name: own.name,
    classes: byClasses ? classes : undefined,
    font: `${style['font-size']} ${style['font-weight']}`,
  };
}

function nearness(a: Box, b: Box, shiftPx: number): number {
  const across = Math.min(
    Math.abs(a.x - b.x),
    Math.abs(a.x + a.width - b.x - b.width),
    Math.abs(a.x + a.width / 2 - b.x - b.width / 2),
  );
  return Math.max(0, 1 - (across + Math.abs(a.y + shiftPx - b.y)) / 60);
}

function score(a: Features, b: Features, shiftPx: number): number {
  const isText = a.unit.kind === 'text';
  if (isText !== (b.unit.kind === 'text') || (a.unit.kind === 'mask') !== (b.unit.kind === 'mask')) return 0;
  const near = nearness(a.unit.box, b.unit.box, shiftPx);
  const sameUrl = Number(a.url !== undefined && a.url === b.url);
  const sameClasses = Number(a.classes !== undefined && a.classes === b.classes);
  if (!isText) {
    if ((a.unit.kind === 'field') !== (b.unit.kind === 'field')) return 0;
    const sameName = Number(a.name !== undefined && a.name === b.name);
    const areas = [areaOf(a.unit.box), areaOf(b.unit.box)];
    const isOtherThing = a.tag !== b.tag && Math.max(...areas) > MAX_GROWTH * Math.min(...areas);
    if (isOtherThing && [a, b].some(({ unit }) => unit.kind === 'shape') && !sameUrl && !sameName) return 0;
    return (
      near +
      sameUrl +
      sameName +
      sameClasses +
      Number(a.unit.kind === b.unit.kind) * 0.6 +
      Number(a.tag === b.tag) * 0.4 +
      Number(a.role === b.role) * 0.1
    );
  }
  if (hasWords(a.unit.text) !== hasWords(b.unit.text) && near < 1) return 0;
  let shared = 0;
  for (const word of a.words) if (b.words.has(word)) shared++;
  const likeness = (2 * shared) / (a.words.size + b.words.size);
  return (
    2.5 * likeness +
    0.8 * near +
    0.5 * sameUrl +
    Number(a.tag === b.tag && a.role === b.role) * (0.6 + 0.6 * sameClasses) +
    Number(a.font === b.font) * 0.4
  );
}

/** The pairs with the best total score that keep their order. */
export function matchLeftovers(
  source: Tree,
  target: Tree,
  gap: Leftovers,
  byClasses: boolean,
): [PairingUnit, PairingUnit][] {
  const from = gap.source.map((unit) => featuresOf(source, unit, byClasses));
  const to = gap.target.map((unit) => featuresOf(target, unit, byClasses));
  interface Step {
    total: number;
    pair: [PairingUnit, PairingUnit];
    previous?: Step;
  }
  // The best chain that uses only the first so many of `to`, kept up to `filled`.
  const best = Array.from<Step | undefined>({ length: to.length + 1 });
  let filled = 0;
  const band = from.length * to.length <= 20_000 ? to.length : BAND + Math.ceil(to.length / from.length);
  for (const [row, a] of from.entries()) {
    const centre = Math.round((row * to.length) / from.length);
    const [start, end] = [Math.max(0, centre - band), Math.min(to.length, centre + band + 1)];
    for (; filled < end; filled++) best[filled + 1] = best[filled];
    let diagonal = best[start];
    for (let column = start; column < end; column++) {
      const b = to[column] as Features;
      const gain = score(a, b, gap.shiftPx);
      const [above, left] = [best[column + 1], best[column]];
      let step = (left?.total ?? 0) > (above?.total ?? 0) ? left : above;
      const total = (diagonal?.total ?? 0) + gain;
      if (gain >= MIN_SCORE && total > (step?.total ?? 0))
        step = { total, pair: [a.unit, b.unit], previous: diagonal };
      best[column + 1] = step;
      diagonal = above;
    }
  }
  const pairs: [PairingUnit, PairingUnit][] = [];
  for (let step = best[filled]; step; step = step.previous) pairs.push(step.pair);
  return pairs.reverse();
}

function byControlName(tree: Tree, units: PairingUnit[]): Map<string | undefined, PairingUnit[]> {
  return groupBy(
    units.filter(({ kind }) => kind === 'picture' || kind === 'shape'),
    ({ nodes: [first] }) => tree.nodes[closest(tree, first, isLinkOrButton) ?? -1]?.name,
  );
}

/** The icons of controls that have one name on both sides, in whichever order. Each is the only one of that name. */
export function findNamesakes(source: Tree, target: Tree, gap: Leftovers): [PairingUnit, PairingUnit][] {
  const before = byControlName(source, gap.source);
  return [...byControlName(target, gap.target)].flatMap(([name, [icon, another]]) => {
    const [old, anotherOld] = before.get(name) ?? [];
    return name && old && icon && !another && !anotherOld ? [[old, icon] as [PairingUnit, PairingUnit]] : [];
  });
}

/** Runs that hold the same letters but are cut differently, as when a word gains a link or a block of its own. */
export function findRegrouped({
  source,
  target,
}: Leftovers): { source: PairingUnit[]; target: PairingUnit[] }[] {
  const [from, to] = [source, target].map((units) => units.filter((unit) => unit.kind === 'text')) as [
    PairingUnit[],
    PairingUnit[],
  ];
  const [fromText, toText] = [from, to].map((units) => units.map((unit) => squeeze(unit.text))) as [
    string[],
    string[],
  ];
  const groups: { source: PairingUnit[]; target: PairingUnit[] }[] = [];
  let firstFree = 0;
  for (let start = 0; start < from.length; start++) {
    for (let other = firstFree; other < Math.min(to.length, firstFree + MAX_REGROUPED); other++) {
      let [end, otherEnd] = [start + 1, other + 1];
      let [a, b] = [fromText[start] as string, toText[other] as string];
      while (a !== b && (a.startsWith(b) ? otherEnd < to.length : b.startsWith(a) && end < from.length)) {
        if (a.length > b.length) b += toText[otherEnd++];
        else a += fromText[end++];
      }
      if (a !== b) continue;
      groups.push({ source: from.slice(start, end), target: to.slice(other, otherEnd) });
      [start, firstFree] = [end - 1, otherEnd];
      break;
    }
  }
  return groups;
}

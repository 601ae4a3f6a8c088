// Inherited styles, compared where they show: on the text. Which wrapper sets them does not matter.
import type { Box, DifferenceOf, Tree } from '../../model/index.js';
import {
  areaOf,
  closest,
  fontRatio,
  isChange,
  isFaint,
  nodeAt,
  scalesBy,
  type Side,
  styleAt,
  valueIn,
} from '../../model/index.js';
import { matchRange, type Pairing, type PiecePair, sourceOf } from '../pairing/pairing.js';
import { glyphOf } from '../pairing/units.js';
import type { Evidence } from './evidence.js';
import type { Movement } from './movement.js';

export const OF_LETTERS = [
  'font-size',
  'font-family',
  'font-weight',
  'font-style',
  'letter-spacing',
  'word-spacing',
  'text-transform',
];
const OF_INK = ['color', 'text-shadow'];
const OF_LINES = ['line-height', 'text-align', 'text-indent', 'white-space', 'direction', 'word-break'];

export const INHERITED = new Set([...OF_LETTERS, ...OF_INK, ...OF_LINES]);

type TextStyleChange = DifferenceOf<'style'>;

/** The outermost pair of elements from which the text inherits this very change. */
function originOf(pairing: Pairing, piece: PiecePair, property: string): TextStyleChange {
  const { source, target } = pairing;
  const holder = (side: Side): number =>
    nodeAt(pairing[side], piece[side]).text === undefined
      ? piece[side]
      : nodeAt(pairing[side], piece[side]).parent;
  const changeAt = (from: number, to: number): TextStyleChange => ({
    kind: 'style',
    property,
    source: from,
    target: to,
    from: valueIn(styleAt(source, from), property),
    to: valueIn(styleAt(target, to), property),
    weight: 0,
  });
  let change = changeAt(holder('source'), holder('target'));
  const ratio = parseFloat(change.to) / parseFloat(change.from);
  for (let at = holder('target'); ;) {
    const up = closest(
      target,
      nodeAt(target, at).parent,
      (_, index) => sourceOf(pairing, index) !== undefined,
    );
    if (up === undefined) return change;
    const outer = changeAt(sourceOf(pairing, up) as number, up);
    const isSame = outer.from === change.from && outer.to === change.to;
    const scalesAlike =
      /^(font-size|line-height)$/.test(property) &&
      outer.from !== outer.to &&
      scalesBy(outer.from, outer.to, ratio);
    if (!isSame && !scalesAlike) return change;
    [change, at] = [outer, up];
  }
}

/** Letters at another fraction of a pixel are smoothed differently, whatever their style. */
export const isAligned = (a: Box, b: Box): boolean =>
  [a.x - b.x, a.y - b.y].every((moved) => Math.abs(moved - Math.round(moved)) < 0.05);

function shows(
  property: string,
  piece: PiecePair,
  pairing: Pairing,
  movement: Movement,
  evidence: Evidence,
): boolean {
  const [before, after] = [
    nodeAt(pairing.source, piece.source).box,
    nodeAt(pairing.target, piece.target).box,
  ];
  if (nodeAt(pairing.target, piece.target).tag === 'svg' && property !== 'color') return false;
  const [place] = matchRange(pairing.spans.target, piece.target);
  const { above, below, across, resized } = movement;
  if (property === 'line-height') return Boolean(above[place] || below[place] || resized[place]);
  const pictured = evidence.shows('source', piece.source) && evidence.shows('target', piece.target);
  const match = pairing.matches[place];
  const [from, to] = piece.same || !match ? [before, after] : [match.source.box, match.target.box];
  if (OF_LINES.includes(property))
    return (
      Boolean(across[place] || resized[place]) && !(pictured && from.x === to.x && evidence.same(from, to))
    );
  if (Math.abs(from.width - to.width) > 0.2 || isChange(from.height - to.height)) return true;
  if (!pictured) return property !== 'font-family';
  if (property === 'font-family' || property === 'text-transform')
    return isAligned(from, to) && evidence.roughChange(from, to) > 0.05;
  return !evidence.same(from, to);
}

/** An icon with a colour of its own does not show that of the text around it. */
function isInTextColour(tree: Tree, index: number): boolean {
  const { color, fill, stroke } = styleAt(tree, index);
  if (nodeAt(tree, index).tag === 'svg') return fill === color || stroke === color;
  const glyph = glyphOf(tree, index);
  return glyph !== undefined && styleAt(tree, glyph)['color'] === color;
}

/** What shows inherited styles and has no text node: filled fields and icons. */
function letteredElements({ matches, source: before, target: after }: Pairing): PiecePair[] {
  return matches.flatMap((match): PiecePair[] => {
    const [[source], [target]] = [match.source.nodes, match.target.nodes];
    const { kind } = match.target;
    const hasLetters =
      kind === 'field'
        ? (nodeAt(after, target).value ?? '').replace(/^(un)?checked$/, '') !== ''
        : kind !== 'text' && isInTextColour(before, source) && isInTextColour(after, target);
    return hasLetters ? [{ source, target, same: true }] : [];
  });
}

export function textStyleChanges(
  pairing: Pairing,
  movement: Movement,
  evidence: Evidence,
): TextStyleChange[] {
  const differing = new Map<string, string[]>();
  const changes = new Map<string, TextStyleChange>();
  for (const piece of [...pairing.pieces, ...letteredElements(pairing)]) {
    const [before, after] = [styleAt(pairing.source, piece.source), styleAt(pairing.target, piece.target)];
    const styles = `${nodeAt(pairing.source, piece.source).style} ${nodeAt(pairing.target, piece.target).style}`;
    const properties =
      differing.get(styles) ??
      [...INHERITED].filter((property) => {
        const [from, to] = [valueIn(before, property), valueIn(after, property)];
        return from !== to && (property === 'font-size' || !scalesBy(from, to, fontRatio(before, after)));
      });
    differing.set(styles, properties);
    for (const property of properties.filter((name) => shows(name, piece, pairing, movement, evidence))) {
      const origin = originOf(pairing, piece, property);
      const key = `${origin.target} ${property} ${origin.from}`;
      const change =
        changes.get(key) ??
        (isFaint(origin.from, origin.to, evidence.tolerance) ? { ...origin, faint: true as const } : origin);
      change.weight += areaOf(nodeAt(pairing.target, piece.target).box);
      changes.set(key, change);
    }
  }
  return [...changes.values()];
}

// Accounts for every changed pixel: a region that no cause and no movement explains is a cause itself.
import type { Box, Difference, DifferenceOf, Tree } from '../../model/index.js';
import {
  areaOf,
  BOTH_SIDES,
  contains,
  encloses,
  inflate,
  intersects,
  isChange,
  isPseudo,
  nodeAt,
  paints,
  styleAt,
  TEXT,
} from '../../model/index.js';
import { uniqueBy } from '../../util/group-by.js';
import { matchRange, type Pairing, sourceOf, targetOf } from '../pairing/pairing.js';
import type { Raster } from '../pixels/raster.js';
import { changedRegions } from '../pixels/regions.js';
import type { Evidence } from './evidence.js';
import { PSEUDO_REACH_PX } from './pseudo-styles.js';

const MAX_REGIONS = 40;
const MARKER_PX = 48;

/** How far outside its box a node may draw. */
export function reachOf(tree: Tree, index: number): Box {
  const [node, style] = [nodeAt(tree, index), styleAt(tree, index)];
  const lengths =
    `${style['box-shadow']} ${style['text-shadow']} ${style['filter']} ${style['outline']}`.match(
      /(?<![\d.])[\d.]+(?=px)/g,
    ) ?? [];
  const margin = 4 + 2 * Math.max(0, ...lengths.map(Number)) + (isPseudo(node) ? PSEUDO_REACH_PX : 0);
  return inflate(node.box, margin + (style['display'] === 'list-item' ? MARKER_PX : 0), margin);
}

/** The words after a text, or after the text of an inline element, which it may have pushed along. */
function restOfLine(tree: Tree, index: number): number[] {
  if (nodeAt(tree, index).tag !== TEXT && styleAt(tree, index)['display'] !== 'inline') return [];
  const line = tree.nodes.slice(index, tree.ends[index]).findLast(({ tag }) => tag === TEXT)?.line;
  if (line === undefined) return [];
  return tree.nodes
    .slice(index, index + 200)
    .flatMap((piece, offset) => (piece.line === line ? [index + offset] : []));
}

/** The page's own ground fills the whole picture. */
function restylesPage(pairing: Pairing, difference: Difference): boolean {
  return (
    difference.kind === 'style' &&
    BOTH_SIDES.some((side) => /^(html|body)$/.test(pairing[side].nodes[difference[side] ?? -1]?.tag ?? ''))
  );
}

/** The areas of a cause, or of noise, in both pictures. */
export function areasOf(pairing: Pairing, difference: Difference): Box[] {
  if (difference.kind === 'pixels') return [difference.box];
  if (restylesPage(pairing, difference)) return [{ x: 0, y: 0, width: 1e5, height: 1e6 }];
  return BOTH_SIDES.flatMap((side) => {
    const [tree, index] = [pairing[side], difference[side]];
    if (index === undefined) return [];
    const inside = [index, ...restOfLine(tree, index)];
    const escaping = [];
    for (let at = index + 1; at < (tree.ends[index] as number); at++)
      if (!nodeAt(tree, at).hiddenBy && styleAt(tree, at)['position']) escaping.push(at);
    return [...inside, ...escaping].map((at) => reachOf(tree, at));
  });
}

/** What a box that only grew or shrank draws anew: the strips along its far edges. */
function changedEdges(before: Box, after: Box, margin: number): Box[] {
  const [right, bottom] = [Math.min(before.width, after.width), Math.min(before.height, after.height)];
  const [width, height] = [Math.max(before.width, after.width), Math.max(before.height, after.height)];
  return [
    ...(right === width ? [] : [{ x: after.x + right, y: after.y, width: width - right, height }]),
    ...(bottom === height ? [] : [{ x: after.x, y: after.y + bottom, width, height: height - bottom }]),
  ].map((strip) => inflate(strip, margin));
}

function movedAreas(pairing: Pairing): Box[] {
  const hasMoved = (a: Box, b: Box): boolean => Math.abs(a.x - b.x) > 0.25 || Math.abs(a.y - b.y) > 0.25;
  const hasGrown = (a: Box, b: Box): boolean =>
    Math.abs(a.width - b.width) > 0.25 || Math.abs(a.height - b.height) > 0.25;
  const areas = pairing.matches.flatMap(({ source, target }) =>
    hasMoved(source.box, target.box) || hasGrown(source.box, target.box)
      ? [source.box, target.box].map((box) => inflate(box, MARKER_PX, 8))
      : [],
  );
  const anyMoved = areas.length > 0 || pairing.lost.length + pairing.gained.length > 0;
  for (const side of BOTH_SIDES) {
    const [tree, other] =
      side === 'source' ? [pairing.source, pairing.target] : [pairing.target, pairing.source];
    for (const [index, node] of tree.nodes.entries()) {
      const style = styleAt(tree, index);
      if (node.masked) areas.push(node.box);
      if (node.tag === TEXT || node.hiddenBy || !(paints(style) || isPseudo(node))) continue;
      const owner = isPseudo(node) ? node.parent : index;
      const twin =
        other.nodes[(side === 'source' ? targetOf(pairing, owner) : sourceOf(pairing, owner)) ?? -1]?.box;
      const reach = reachOf(tree, index);
      if (
        !twin
          ? anyMoved
          : hasMoved(node.box, twin) ||
            (hasGrown(node.box, twin) && (style['background-image'] || isPseudo(node)))
      )
        areas.push(reach);
      else if (twin && hasGrown(node.box, twin))
        areas.push(
          ...changedEdges(
            node.box,
            twin,
            node.box.y - reach.y + Math.min(parseFloat(style['border-radius'] ?? '0'), 200),
          ),
        );
    }
  }
  return areas;
}

/** The smallest element that holds most of a region. */
function elementUnder(tree: Tree, region: Box): number {
  const core = inflate(region, -Math.min(8, region.width / 2 - 1), -Math.min(8, region.height / 2 - 1));
  let [found, least] = [0, Infinity];
  for (const [index, { box, hiddenBy, tag }] of tree.nodes.entries()) {
    if (encloses(inflate(box, 4), core) && !hiddenBy && !tag.startsWith('::') && areaOf(box) <= least)
      [found, least] = [index, areaOf(box)];
  }
  return found;
}

export function unexplainedPixels(
  pairing: Pairing,
  pictures: { source: Raster; target: Raster },
  evidence: Evidence,
  causes: Difference[],
): Difference[] {
  if (causes.some((cause) => restylesPage(pairing, cause))) return [];
  const drawn = causes.filter(
    ({ kind, ...cause }) => kind !== 'role' && (!('trait' in cause) || cause.trait === 'value'),
  );
  const moved = movedAreas(pairing);
  // All of an element's styles have the same areas.
  const distinct = uniqueBy(drawn, (one) => (one.kind === 'style' ? `${one.source} ${one.target}` : one));
  const explained = [...moved, ...distinct.flatMap((cause) => areasOf(pairing, cause))];
  const regions = changedRegions(pictures.source, pictures.target, evidence.tolerance, explained);
  return (
    regions
      // What borders on something that moved is its shadow, its marker or its overflow.
      .filter(
        ({ box }) =>
          !explained.some((area) => intersects(area, inflate(box, 1))) ||
          explained.length === 0 ||
          (moved.length === 0 && areaOf(box) > 2000),
      )
      .slice(0, MAX_REGIONS)
      .map(({ box, pixels }): Difference => {
        const target = elementUnder(pairing.target, box);
        const isLetters =
          nodeAt(pairing.target, target).tag === TEXT ||
          pairing.target.nodes.some((node) => node.tag === TEXT && intersects(node.box, box));
        const faint =
          pixels <= 4 ||
          evidence.roughChange(
            box,
            box,
            isLetters || pixels < areaOf(box) / 4 ? undefined : evidence.tolerance,
          ) === 0;
        return { kind: 'pixels', source: sourceOf(pairing, target), target, box, faint, weight: pixels };
      })
  );
}

// A changed clip mostly does nothing, and else acts outside its box. It is named for what nothing else explains.

type Clip = DifferenceOf<'style'>;

export const isClip = ({ property }: Clip): boolean => property === 'overflow' || property === 'clip-path';

function placeOf({ source, target }: Clip, pairing: Pairing): [Tree, number] {
  return target === undefined ? [pairing.source, source as number] : [pairing.target, target];
}

const isAmong = (causes: Difference[], clip: Clip): boolean =>
  causes.some(
    (cause) =>
      cause.kind === 'style' &&
      cause.property === clip.property &&
      cause.source === clip.source &&
      cause.target === clip.target,
  );

const elementAt = (tree: Tree, index: number): number =>
  nodeAt(tree, index).tag === TEXT ? nodeAt(tree, index).parent : index;

/** Whether a region leaves the clipping box, where something in that box may draw. */
function mayHaveCut(clip: Clip, region: Box, pairing: Pairing): boolean {
  const [tree, index] = placeOf(clip, pairing);
  if (encloses(nodeAt(tree, index).box, region)) return false;
  for (let at = index; contains(tree, index, at); at++)
    if (!nodeAt(tree, at).hiddenBy && intersects(reachOf(tree, at), region)) return true;
  return false;
}

/** The changed regions, with the clip in place of those where one cut off a shadow, a marker or a badge. */
export function blameClips(
  clips: Clip[],
  regions: Difference[],
  causes: Difference[],
  pairing: Pairing,
): Difference[] {
  const sizeOf = (clip: Clip): number => areaOf(nodeAt(...placeOf(clip, pairing)).box);
  const parentOf = (clip: Clip): number => nodeAt(...placeOf(clip, pairing)).parent;
  const smallestFirst = clips.toSorted((a, b) => sizeOf(a) - sizeOf(b));
  const blamed = new Map<Clip, number>();
  const left = regions.filter((region) => {
    if (region.kind !== 'pixels' || region.faint) return true;
    const cutters = smallestFirst.filter((clip) => mayHaveCut(clip, region.box, pairing));
    // The innermost cuts first. Its like, such as the other items of a list, share the region.
    const innermost = cutters.filter((clip) => parentOf(clip) === parentOf(cutters[0] as Clip));
    for (const clip of innermost)
      blamed.set(clip, (blamed.get(clip) ?? 0) + region.weight / innermost.length);
    return cutters.length === 0;
  });
  const named = [...blamed].map(([clip, weight]) => ({ ...clip, weight: Math.round(weight) }));
  return [...named.filter((clip) => !isAmong(causes, clip)), ...left];
}

/** A box that clips stands in its line on its lower edge, and not on its words. */
export function clipsThatMoved(
  clips: Clip[],
  movements: Difference[],
  causes: Difference[],
  pairing: Pairing,
): Clip[] {
  const shifted = movements.flatMap(({ kind, target }) =>
    kind === 'shift' && target !== undefined ? [elementAt(pairing.target, target)] : [],
  );
  return clips.flatMap((clip) => {
    const { property, target, from, to } = clip;
    if (property !== 'overflow' || target === undefined || ![from, to].includes('visible')) return [];
    const hasMoved =
      styleAt(pairing.target, target)['display'] === 'inline-block' &&
      shifted.some((at) => contains(pairing.target, at, target));
    return hasMoved && !isAmong(causes, clip)
      ? [{ ...clip, weight: areaOf(nodeAt(pairing.target, target).box) }]
      : [];
  });
}

/** A box grows by its children's margins and floats when it clips, but not by a gap between two of them. */
export function grewByGap(
  { property, source, target }: Clip,
  movements: Difference[],
  pairing: Pairing,
): boolean {
  if (property !== 'overflow' || source === undefined || target === undefined) return false;
  if (isChange(nodeAt(pairing.source, source).box.width - nodeAt(pairing.target, target).box.width))
    return false;
  const startOf = (index: number): number => matchRange(pairing.spans.target, index)[0];
  return movements.some(
    (shift) =>
      shift.kind === 'shift' &&
      shift.acrossPx === 0 &&
      shift.target !== undefined &&
      contains(pairing.target, target, shift.target) &&
      startOf(shift.target) > startOf(target),
  );
}

// A changed clip mostly does nothing, and else acts outside its box. It is named for what nothing else explains.
import type { Box, Difference, DifferenceOf } from '../../model/index.js';
import { areaOf, encloses, intersects, isChange, TEXT } from '../../model/index.js';
import type { Pairing } from '../pairing/pairing.js';
import { matchRange } from '../pairing/spans.js';
import { contains, nodeAt, styleAt, type Tree } from '../pairing/tree.js';
import { reachOf } from './unexplained-pixels.js';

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

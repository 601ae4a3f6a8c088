// All the ways in which two pages differ, each as near to its cause as the record allows.
import type { Difference } from '../../model/index.js';
import { closest, inflate, nodeAt, TEXT } from '../../model/index.js';
import { groupBy } from '../../util/group-by.js';
import { withLooks } from '../noise/looks.js';
import { format1Pairing, holdsPaired, matchRange, type Pairing } from '../pairing/pairing.js';
import { allStyleChanges, boxStyleChanges, WEAK_PROPERTIES } from './box-styles.js';
import { causeMapOf } from './cause-map.js';
import { type Evidence, evidenceOf, type Pictures } from './evidence.js';
import { invisibleTexts } from './invisible-text.js';
import { hasEffect, LAYOUT_PROPERTIES } from './layout-effect.js';
import { meaningChanges } from './meaning-changes.js';
import { type Movement, movementOf } from './movement.js';
import { withoutEffect } from './no-effect.js';
import { pictureChanges } from './picture-changes.js';
import { presenceChanges } from './presence.js';
import { pseudoChanges } from './pseudo-styles.js';
import { textChanges } from './text-changes.js';
import { textStyleChanges } from './text-styles.js';
import { corrections } from './corrections.js';
import { unexplainedMovement } from './unexplained-movement.js';
import { blameClips, clipsThatMoved, grewByGap, isClip, unexplainedPixels } from './unexplained-pixels.js';

/** Rounding moves things by this much, as does a change of layout some way off. */
const SLIGHT_PX = 2;

/** A rule that became a border, or a star that became a ::after, is gone from the outline and not from the picture. */
function markUnseen(difference: Difference, pairing: Pairing, evidence: Evidence): Difference {
  if (difference.kind !== 'missing' && difference.kind !== 'extra') return difference;
  const side = difference.kind === 'missing' ? 'source' : 'target';
  const index = difference[side] as number;
  const holder = closest(
    pairing[side],
    index,
    (node, at) => node.tag !== TEXT && holdsPaired(pairing.spans[side], at),
  );
  const near = pairing.matches[matchRange(pairing.spans[side], holder ?? 0)[0]];
  const own = inflate(nodeAt(pairing[side], index).box, 1);
  const travelPx = near ? (near.target.box.y - near.source.box.y) * (side === 'source' ? 1 : -1) : 0;
  const there = { ...own, y: own.y + travelPx };
  // Above the picture there is nothing to compare it with.
  const isUnseen =
    there.y >= Math.min(own.y, -1) &&
    evidence.shows(side, index) &&
    (side === 'source' ? evidence.same(own, there) : evidence.same(there, own));
  if (!isUnseen) return difference;
  const lackedPx =
    evidence.heightShown(side, own) - evidence.heightShown(side === 'source' ? 'target' : 'source', there);
  return { ...difference, unseen: lackedPx > SLIGHT_PX ? 'past-the-end' : true };
}

function firstCauses(
  pairing: Pairing,
  pictures: Pictures,
  evidence: Evidence,
  movement: Movement,
): Difference[] {
  const styleChanges = allStyleChanges(pairing);
  const clips = styleChanges.filter(isClip);
  const boxes = boxStyleChanges(styleChanges, pairing, movement, evidence);
  const isWeak = ({ property, source, target }: (typeof boxes)[number]): boolean =>
    WEAK_PROPERTIES.includes(property) &&
    !hasEffect(
      property,
      target === undefined ? 'source' : 'target',
      target ?? source ?? 0,
      pairing,
      movement,
    );

  const causes: Difference[] = [
    ...presenceChanges(pairing).map((difference) => markUnseen(difference, pairing, evidence)),
    ...textChanges(pairing),
    ...textStyleChanges(pairing, movement, evidence),
    ...boxes.filter((change) => !isWeak(change)),
    ...pseudoChanges(pairing, evidence),
    ...meaningChanges(pairing),
  ];
  const seen = (): Difference[] => causes.filter((cause) => !('unseen' in cause));
  causes.push(...pictureChanges(pairing, evidence, seen()));

  const explained = causeMapOf(
    pairing,
    seen().filter(({ kind }) => kind !== 'role' && kind !== 'trait'),
  );
  const isPicturedAlike = pictures !== undefined && 'equal' in pictures;
  let movements = unexplainedMovement(pairing, movement, causes);
  const weak = boxes.filter(
    (change) =>
      isWeak(change) &&
      change.target !== undefined &&
      !explained.touches(...matchRange(pairing.spans.target, change.target)) &&
      !grewByGap(change, movements, pairing),
  );
  if (!isPicturedAlike) weak.push(...clipsThatMoved(clips, movements, weak, pairing));
  if (weak.length > 0) {
    causes.push(...weak);
    movements = unexplainedMovement(pairing, movement, causes);
  }
  causes.push(
    ...movements.filter(({ target }) => !isPicturedAlike || !evidence.shows('target', target ?? 0)),
  );
  if (pictures && !isPicturedAlike)
    causes.push(
      ...blameClips(clips, unexplainedPixels(pairing, pictures, evidence, seen()), causes, pairing),
    );
  return causes.map((cause) => withLooks(cause, pairing, pictures, evidence));
}

function leavesMovement(causes: Difference[], pairing: Pairing, movement: Movement): boolean {
  const isLaidOutAnew = causes.some(
    (cause) => cause.kind === 'style' && LAYOUT_PROPERTIES.includes(cause.property),
  );
  return unexplainedMovement(pairing, movement, causes).some(
    (moved) => !isLaidOutAnew || moved.kind !== 'shift' || Math.abs(moved.downPx) > SLIGHT_PX,
  );
}

/** With a flag on those that a second look dropped, since released acceptances are known by all the first causes. */
export function findDifferences(pairing: Pairing, pictures: Pictures, tolerance: number): Difference[] {
  const evidence = evidenceOf(pairing, pictures, tolerance);
  const movement = movementOf(pairing);
  const first = firstCauses(pairing, pictures, evidence, movement);
  const corrected = corrections(first, pairing, evidence);
  const idle = withoutEffect(first, pairing, evidence);
  const dropped = new Set([...idle, ...corrected.flatMap(({ replaced }) => replaced)]);
  const added = corrected.flatMap(({ by, replaced }) =>
    by ? [{ ...withLooks(by, pairing, pictures, evidence), replaces: replaced }] : [],
  );
  // What moved must keep a cause. If none is left, one of those styles had an effect after all.
  const rest = [...first.filter((cause) => !dropped.has(cause)), ...added];
  if (idle.length > 0 && leavesMovement(rest, pairing, movement))
    for (const change of idle) dropped.delete(change);

  for (const cause of dropped) cause.dropped = true;
  const all = [...first, ...added];
  const kept = all.filter((cause) => !cause.dropped);
  for (const [cause, texts] of invisibleTexts(kept, pairing, evidence))
    Object.assign(cause, { hides: texts });
  return all;
}

/** A released acceptance knows the differences of its own pairing. Those that only that one finds are dropped, and replaced by the new ones. */
export function withFormat1Pairing(
  differences: Difference[],
  pairing: Pairing,
  pictures: Pictures,
  tolerance: number,
): Difference[] {
  const earlier = format1Pairing(pairing);
  if (!earlier) return differences;
  const keyOf = (difference: Difference): string =>
    JSON.stringify({ ...difference, dropped: undefined, hides: undefined, movedBelowPx: undefined });
  const unclaimed = groupBy(differences, keyOf);
  const replaced: Difference[] = [];
  const shared = firstCauses(
    earlier,
    pictures,
    evidenceOf(earlier, pictures, tolerance),
    movementOf(earlier),
  ).map((old) => {
    const same = unclaimed.get(keyOf(old))?.shift();
    if (!same) replaced.push(Object.assign(old, { dropped: true }));
    return same ?? old;
  });
  const own = [...unclaimed.values()].flat();
  return [
    ...shared,
    ...own.map((one) => (one.replaces?.length === 0 ? one : { ...one, replaces: replaced })),
  ];
}

// Pictures and CSS rules cost far more than reading a state, so they are taken only for what a check will tell.
import { sideWithout } from '../../checks/states/changes.js';
import type { Diff } from '../../compare/compare.js';
import { changeOf, signatureOf } from '../../compare/states/states.js';
import type { Difference, StatePair } from '../../model/index.js';
import { BOTH_SIDES } from '../../model/index.js';
import { uniqueBy } from '../../util/group-by.js';

/** Of a state that one app lacks as a whole, a finding names the biggest change and only lists the others. */
const LEADING_CHANGES = 2;
/** A crop shows this much of what lies below an element. */
const MARGIN_PX = 200;

/** Those of a state's differences that a finding may name. */
export function differencesToExplain(own: Difference[], reach: StatePair['reach']): Difference[] {
  const seen = own.filter(
    (difference) => !difference.dropped && !('faint' in difference && difference.faint),
  );
  if (!sideWithout({ reach })) return seen;
  const changes = new Set(seen.toSorted((a, b) => b.weight - a.weight).map(changeOf));
  if (changes.size <= LEADING_CHANGES + 1) return seen;
  const leading = [...changes].slice(0, LEADING_CHANGES);
  // What may block leads the finding, however small it is.
  return seen.filter((one) => leading.includes(changeOf(one)) || one.kind === 'missing' || 'hides' in one);
}

export const restsOnPicture = (one: Difference): boolean =>
  one.kind === 'pixels' || (one.kind === 'style' && one.hides !== undefined);

/** How much of the page, from its top, shows the first element with each of these changes. Of a tall one, a screen is enough. */
export function heightShowing(differences: Difference[], diff: Diff, screenPx: number): number {
  const { source, target } = diff.pairing ?? {};
  const outlines = { source, target };
  const isFirst = new Set(uniqueBy(differences, (one) => signatureOf(diff, one)));
  const boxes = differences
    .filter((one) => isFirst.has(one) || 'hides' in one)
    .flatMap((difference) => [
      ...BOTH_SIDES.flatMap((side) => outlines[side]?.nodes[difference[side] ?? -1] ?? []),
      ...(('hides' in difference && difference.hides) || []).flatMap((at) => target?.nodes[at] ?? []),
    ]);
  return boxes.reduce(
    (lowest, { box }) => Math.max(lowest, Math.ceil(box.y + Math.min(box.height + MARGIN_PX, screenPx))),
    screenPx,
  );
}

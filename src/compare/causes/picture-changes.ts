// Pictures and fields, whose looks no style tells.
import type { Box, Difference } from '../../model/index.js';
import { areaOf, inflate, isChange, isResized, nodeAt } from '../../model/index.js';
import { stablePath } from '../../url/identity.js';
import type { Pairing } from '../pairing/pairing.js';
import { causeMapOf } from './cause-map.js';
import type { Evidence } from './evidence.js';
import { LAYOUT_PROPERTIES } from './layout-effect.js';

/** Another encoder, or a picture at another fraction of a pixel, changes less of it than this. */
const MIN_CHANGE = 0.02;
const RIM_PX = 4;
const RECOLOURING =
  /^(opacity|filter|fill|stroke|color|object-.*|background-.*|border-.*|transform|rotate|scale)$/;

/** A change that goes on past a picture's edge is of what lies over or under it. */
function differsAround(before: Box, after: Box, evidence: Evidence): boolean {
  const rimsOf = ({ x, y, width, height }: Box): Box[] => [
    { x, y: y - RIM_PX, width, height: RIM_PX },
    { x, y: y + height, width, height: RIM_PX },
    { x: x - RIM_PX, y, width: RIM_PX, height },
    { x: x + width, y, width: RIM_PX, height },
  ];
  const rims = rimsOf(after);
  return rimsOf(before).some(
    (rim, side) => evidence.roughChange(rim, rims[side] as Box, Math.max(evidence.tolerance, 4)) > 0.5,
  );
}

export function pictureChanges(pairing: Pairing, evidence: Evidence, causes: Difference[]): Difference[] {
  const repainted = causeMapOf(
    pairing,
    causes.filter((cause) => cause.kind === 'style' && RECOLOURING.test(cause.property)),
  );
  const isLaidOutAnew = causes.some(
    (cause) => cause.kind === 'style' && LAYOUT_PROPERTIES.includes(cause.property),
  );
  return pairing.matches.flatMap(({ source: from, target: to }, place): Difference[] => {
    if (from.kind !== 'picture' && to.kind !== 'picture') return [];
    const [source, target] = [from.nodes[0], to.nodes[0]];
    const [before, after] = [nodeAt(pairing.source, source), nodeAt(pairing.target, target)];
    const about = {
      kind: 'picture' as const,
      source,
      target,
      weight: Math.max(areaOf(before.box), areaOf(after.box)),
    };
    if (after.broken) return before.broken ? [] : [{ ...about, how: 'broken' }];
    const isOtherFile =
      before.tag !== after.tag ||
      before.drawing !== after.drawing ||
      stablePath(before.url ?? '') !== stablePath(after.url ?? '');
    const canTell =
      !isResized(before.box, after.box) &&
      evidence.shows('source', source) &&
      evidence.shows('target', target);
    if (!canTell || repainted.covers(place, place))
      return isOtherFile && after.tag !== 'iframe' ? [{ ...about, how: 'other' }] : [];
    // Its edges blend with whatever is behind it, and a drawing that moved is smoothed anew.
    const moved = isChange(before.box.x - after.box.x) || isChange(before.box.y - after.box.y);
    const change = evidence.roughChange(
      inflate(before.box, -1),
      inflate(after.box, -1),
      moved && !isOtherFile ? undefined : Math.max(evidence.tolerance, 4),
    );
    if (change <= (moved && !isOtherFile ? 0.3 : MIN_CHANGE)) return [];
    if (!isOtherFile && isLaidOutAnew && differsAround(before.box, after.box, evidence)) return [];
    return [{ ...about, how: 'other', weight: about.weight * change }];
  });
}

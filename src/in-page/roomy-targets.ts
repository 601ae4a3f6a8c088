// Finds the controls that cannot break axe's `target-size`. Sorting what lies around each one is two fifths of axe's
// time on a long page, and most controls are large enough or stand alone.
import { encloses, inflate, intersects } from '../model/page/box.js';
import type { Box } from '../model/place.js';
import { createBoxIndex } from './box-index.js';
import { queryAll } from './roots.js';

/** WCAG 2.5.8: a target is this large, or has this much room around its centre. */
const MIN_PX = 24;
/** Only these count as targets, and as their neighbours. */
const MAY_TAKE_FOCUS = 'a, area, button, input, select, textarea, summary, details, [tabindex]';

function boxOf(element: Element): Box {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + scrollX, y: y + scrollY, width, height };
}

const isOnePiece = (element: Element): boolean => element.getClientRects().length === 1;

/** The test holds for the page as it stands now. */
export function findRoomyTargets(): (element: Element) => boolean {
  const index = createBoxIndex<{ other: Element; box: Box }>();
  for (const other of queryAll('*')) {
    const box = boxOf(other);
    if (box.width > 0 || box.height > 0 || other.getClientRects().length > 0) index.add(box, { other, box });
  }

  return (element) => {
    if (!element.matches(MAY_TAKE_FOCUS)) return true;
    const own = boxOf(element);
    const isLarge = own.width >= MIN_PX && own.height >= MIN_PX;
    if (!isLarge && !isOnePiece(element)) return false;
    const centre = { x: own.x + own.width / 2, y: own.y + own.height / 2, width: 0, height: 0 };
    const room = isLarge ? own : inflate(centre, MIN_PX);
    // axe takes the centre of each part that is left uncovered. What encloses a control covers all of it or none.
    const mayCoverPart = (other: Element, box: Box): boolean =>
      intersects(box, own) &&
      (other.matches(MAY_TAKE_FOCUS) ||
        !(element.contains(other) || (encloses(box, own) && isOnePiece(other))));
    return !index.someNear(
      isLarge ? own : inflate(own, MIN_PX),
      ({ other, box }) =>
        other !== element &&
        ((intersects(box, room) && other.matches(MAY_TAKE_FOCUS)) || (!isLarge && mayCoverPart(other, box))),
    );
  };
}

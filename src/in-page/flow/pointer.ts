// Finds where the pointer reaches an element, as a person would: by scrolling to it.
import type { Obstacle } from '../../model/flow/flow-agent.js';
import type { ScrollPosition } from '../../model/page/page-parts.js';
import type { Point } from '../../model/place.js';
import { native, nextFrame } from '../natives.js';
import { elementAt, pageScroller, queryAll } from '../roots.js';
import { finishAnimations } from '../settle/animations.js';
import { drawnLabelOf } from './locate.js';
import { describeElement, FIELDS } from './names.js';
import { keepInTab } from './one-tab.js';
import { allElements, ancestorsOf, isDrawn } from './visible-text.js';

/** Shares of a box's width and height: its middle first, then what a badge or a bar may have left free. */
const SPOTS = [
  [0.5, 0.5],
  [0.15, 0.5],
  [0.85, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
] as const;

export const isDisabled = (element: Element): boolean =>
  ancestorsOf(element).some((at) => at.matches(':disabled:not(fieldset), [aria-disabled=true]'));

function pointsOn(element: Element): Point[] {
  const boxesOf = (drawn: Element): DOMRect[] =>
    [...drawn.getClientRects()].filter(({ width, height }) => width > 0 && height > 0);
  const boxes = boxesOf(element).length > 0 ? boxesOf(element) : allElements(element).flatMap(boxesOf);
  return boxes.slice(0, 5).flatMap((box) => {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    if (width <= 0 || height <= 0) return [];
    return SPOTS.map(([across, down]) => ({
      x: Math.floor(left + width * across),
      y: Math.floor(top + height * down),
    }));
  });
}

function reaches(hit: Element | undefined, element: Element): boolean {
  if (!hit) return false;
  // Text inside a control often leaves the pointer to that control, and slotted text leaves it to its host.
  const control = element.closest('a[href], button, label, [role=button]');
  if (hit.shadowRoot && ancestorsOf(element).includes(hit) && element.querySelector('slot')) return true;
  return ancestorsOf(hit).some(
    (at) => at === element || at === control || (at instanceof HTMLLabelElement && at.control === element),
  );
}

/** Where the last step left the page, before the app could answer. */
let stepScrollY: number | undefined;
const MAX_SCROLL_FRAMES = 120;

export async function scrollPosition(): Promise<ScrollPosition> {
  for (let [frames, still, last] = [0, 0, scrollY]; still < 3 && frames < MAX_SCROLL_FRAMES; frames++) {
    await nextFrame();
    [still, last] = [scrollY === last ? still + 1 : 0, scrollY];
  }
  const y = Math.round(scrollY);
  return { y, isAtEnd: y > 0 && y + innerHeight >= pageHeight() - 1, byStep: scrollY === stepScrollY };
}

export const restoreScroll = (top: number): void => native.scrollTo({ top, behavior: 'instant' });

export function scrollToElement(element: Element, block: ScrollLogicalPosition = 'center'): void {
  element.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
  stepScrollY = scrollY;
}

export function aimAt(element: Element, offset: Point): Point | Obstacle {
  if (isDisabled(element)) return { obstacle: 'is disabled' };
  finishAnimations();
  const { width, height } = element.getBoundingClientRect();
  if (offset.x > width || offset.y > height)
    return {
      obstacle: `is ${Math.round(width)}×${Math.round(height)}px, so the position is outside it`,
      lasting: true,
    };
  let hit: Element | undefined;
  for (const block of [undefined, 'center', 'start', 'end'] as const) {
    if (block) scrollToElement(element, block);
    const { left, top } = element.getBoundingClientRect();
    const point = { x: Math.ceil(left + offset.x), y: Math.ceil(top + offset.y) };
    hit = elementAt(point);
    if (reaches(hit, element)) return point;
  }
  return {
    obstacle: hit ? `is covered there by ${describeElement(hit)}` : 'has that position outside the viewport',
  };
}

export function aim(element: Element, action: 'click' | 'hover'): Point | Obstacle {
  if (action === 'click' && isDisabled(element)) return { obstacle: 'is disabled' };
  finishAnimations();
  const targets = [element, drawnLabelOf(element)].filter((target) => target && isDrawn(target)) as Element[];
  let cover: Element | undefined;
  // A frame cannot tell whether it is itself in view, so it always scrolls.
  for (const block of [...(window === top ? [undefined] : []), 'center', 'end', 'start'] as const) {
    for (const target of targets) {
      if (block) scrollToElement(target, block);
      const points = pointsOn(target);
      const point = points.find((spot) => reaches(elementAt(spot), element));
      if (point) {
        if (action === 'click') keepInTab(element);
        stepScrollY = scrollY;
        return point;
      }
      cover = (points[0] && elementAt(points[0])) ?? cover;
    }
  }
  if (!cover) return { obstacle: 'is outside the viewport, and scrolling does not bring it in' };
  return {
    obstacle: ancestorsOf(element).includes(cover)
      ? 'takes no pointer events, or is cut off'
      : `is covered by ${describeElement(cover)}`,
  };
}

const LAYERS = 'dialog[open], [popover], [role*=dialog], [role=menu], [role=listbox], [aria-modal=true]';
const OPERABLE = `a[href], button, label, summary, iframe, ${FIELDS}, [role=button], [role=link]`;
/** The edges first: what opens mostly stands in the middle. */
const OUTSIDE_SPOTS = [0.99, 0.5, 0.01, 0.75, 0.25].flatMap((down) =>
  [0.99, 0.01, 0.5, 0.75, 0.25].map((across) => [across, down] as const),
);

export function aimOutside(element?: Element): Point | Obstacle {
  finishAnimations();
  const boxes = (element ? [element] : queryAll(LAYERS).filter(isDrawn)).map((one) =>
    one.getBoundingClientRect(),
  );
  // A dialog's role is often on the backdrop that fills the window.
  const covering = boxes.filter(({ width, height }) => width < innerWidth - 1 || height < innerHeight - 1);
  const point = OUTSIDE_SPOTS.map(([across, down]) => ({
    x: Math.floor(innerWidth * across),
    y: Math.floor(innerHeight * down),
  })).find(({ x, y }) => {
    const hit = elementAt({ x, y });
    const isInside = covering.some(
      ({ left, right, top, bottom }) => x >= left && x <= right && y >= top && y <= bottom,
    );
    return !isInside && !(hit && ancestorsOf(hit).some((at) => at.matches(OPERABLE)));
  });
  return point ?? { obstacle: 'leaves no free place to click on' };
}

export function scrollPage(to: 'top' | 'bottom'): void {
  const canScroll = (element: Element): boolean => element.scrollHeight > element.clientHeight + 1;
  const page = pageScroller();
  // Many apps hold the page still, and scroll their largest pane.
  const [pane] = canScroll(page)
    ? [page]
    : allElements()
        .filter((element) => canScroll(element) && /auto|scroll/.test(getComputedStyle(element).overflowY))
        .sort((a, b) => b.clientWidth * b.clientHeight - a.clientWidth * a.clientHeight);
  pane?.scrollTo({ top: to === 'top' ? 0 : pane.scrollHeight, behavior: 'instant' });
  stepScrollY = scrollY;
}

export const pageHeight = (): number => Math.max(innerHeight, pageScroller().scrollHeight);

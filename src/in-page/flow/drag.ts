// Dragging. The pointer does it, except in HTML's own drag and drop, which no driver can start in every engine.
import type { Point } from '../../model/place.js';
import { elementAt } from '../roots.js';
import { scrollToElement } from './pointer.js';
import { ancestorsOf } from './visible-text.js';

/** A sortable list puts an item after the one whose middle the pointer has passed. */
const PAST_MIDDLE_PX = 2;

let drag: { source: Element; data: DataTransfer; over?: Element; isAccepted?: boolean } | undefined;

/** False where the page has prevented its default. */
const fire = (target: Element, type: string, { x, y }: Point, dataTransfer: DataTransfer): boolean =>
  target.dispatchEvent(
    new DragEvent(type, {
      bubbles: true,
      cancelable: true,
      composed: true,
      clientX: x,
      clientY: y,
      dataTransfer,
    }),
  );

export function dropPoint(element: Element, from: Point): Point {
  const middle = (): Point => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return { x: Math.floor(x + width / 2), y: Math.floor(y + height / 2) };
  };
  if (!elementAt(middle())) scrollToElement(element, 'nearest');
  const { x, y } = middle();
  return { x: x + PAST_MIDDLE_PX * Math.sign(x - from.x), y: y + PAST_MIDDLE_PX * Math.sign(y - from.y) };
}

export function startDrag(at: Point): boolean {
  const hit = elementAt(at);
  const source = hit && ancestorsOf(hit).find((one) => one.matches('[draggable=true]'));
  const data = new DataTransfer();
  drag = source && fire(source, 'dragstart', at, data) ? { source, data } : undefined;
  return drag !== undefined;
}

export function dragOver(at: Point): void {
  const over = elementAt(at);
  if (!drag || !over) return;
  fire(drag.source, 'drag', at, drag.data);
  if (over !== drag.over) fire(over, 'dragenter', at, drag.data);
  if (drag.over && over !== drag.over) fire(drag.over, 'dragleave', at, drag.data);
  drag.over = over;
  drag.isAccepted = !fire(over, 'dragover', at, drag.data);
}

export function drop(at: Point): void {
  if (!drag) return;
  const { source, data, over, isAccepted } = drag;
  drag = undefined;
  if (over) fire(over, isAccepted ? 'drop' : 'dragleave', at, data);
  fire(source, 'dragend', at, data);
  // The button is still down where the drag began, and letting it go must not click there.
  const done = new AbortController();
  const swallow = (event: Event): void => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener('click', swallow, { capture: true, once: true, signal: done.signal });
  for (const type of ['pointerdown', 'keydown'])
    addEventListener(type, () => done.abort(), { capture: true, signal: done.signal });
}

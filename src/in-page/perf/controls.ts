// Chooses the controls whose clicks give the INP, and keeps those clicks from reaching any server.
import type { Point } from '../../model/place.js';
import { isDestructiveControl } from '../../text/destructive.js';
import { groupBy } from '../../util/group-by.js';
import { native, nextFrame } from '../natives.js';
import { discoverShadowRoots, isShown, queryAll } from '../roots.js';
import { nameElement } from './name.js';

const MAX_CLICKS = 6;
const CONTROLS = `button, summary, [onclick]:not(a, body), [role=button], [role=tab], [role=switch],
  input:is([type=button], [type=checkbox], [type=radio])`;

let controls: HTMLElement[] = [];

/** The page is cut off by then. What destroys is left alone all the same. */
const isHarmless = (control: HTMLElement): boolean =>
  !control.matches(':disabled, [aria-disabled=true], a[href]') &&
  !(control instanceof HTMLButtonElement && control.form && control.type !== 'button') &&
  !isDestructiveControl(nameElement(control).name);

/** The first of each look, then the second of each, and so on: forty equal buttons share one handler. */
function varied(all: HTMLElement[]): HTMLElement[] {
  const kinds = [
    ...groupBy(all, ({ localName, id, className }) => `${localName} ${id} ${className}`).values(),
  ];
  return Array.from({ length: MAX_CLICKS }, (_, turn) => kinds.flatMap((kind) => kind[turn] ?? []))
    .flat()
    .slice(0, MAX_CLICKS);
}

export function disarm(): number {
  const nothing = (): null => null;
  const prevent = (event: Event): void => event.preventDefault();
  // A socket is open already; a new window, a worker and a beacon each have a network of their own, or outlive the page.
  for (const channel of ['WebSocket', 'RTCDataChannel'] as const) window[channel].prototype.send = nothing;
  Worker.prototype.postMessage = nothing;
  if ('ServiceWorker' in window) ServiceWorker.prototype.postMessage = nothing;
  navigator.sendBeacon = () => true;
  window.open = nothing;
  HTMLFormElement.prototype.submit = nothing;
  // A link that a script makes and clicks is in no document, so no listener hears of it.
  HTMLAnchorElement.prototype.click = nothing;
  HTMLAnchorElement.prototype.dispatchEvent = () => false;
  native.addEventListener('submit', prevent, true);
  native.addEventListener(
    'click',
    (event) => event.composedPath().some((part) => part instanceof HTMLAnchorElement) && prevent(event),
    true,
  );
  (Reflect.get(window, 'navigation') as EventTarget | undefined)?.addEventListener('navigate', prevent);

  discoverShadowRoots();
  controls = varied(queryAll(CONTROLS).filter((control) => isShown(control) && isHarmless(control)));
  return controls.length;
}

export async function aim(index: number): Promise<Point | undefined> {
  const control = controls[index];
  if (!control?.isConnected || !isShown(control)) return undefined;
  control.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  await nextFrame();
  const { x, y, width, height } = control.getBoundingClientRect();
  const point = { x: x + width / 2, y: y + height / 2 };
  const hit = (control.getRootNode() as Document).elementFromPoint(point.x, point.y);
  return control.contains(hit) ? point : undefined;
}

/** The control that an event's target is a part of. */
export const controlAround = (node: Node | null | undefined): Node | null | undefined =>
  (node instanceof Element ? node.closest(`a, ${CONTROLS}`) : undefined) ?? node;

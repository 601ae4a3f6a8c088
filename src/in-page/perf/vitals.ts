// The Core Web Vitals as web-vitals defines them, each with the element behind it.
import { onCLS, onFCP, onINP, onLCP, onTTFB } from 'web-vitals/attribution';
import type { Interaction, NamedElement, Sample, Shift } from '../../model/perf/perf-record.js';
import { delay, idle, native, nextFrame } from '../natives.js';
import { isShown } from '../roots.js';
import { controlAround } from './controls.js';
import { nameElement } from './name.js';

// The browser tells what moved. This also tells what pushed it.

const MAX_ARRIVALS = 200;
/** How long before a shift an element may have arrived and still be its cause. */
const RECENT_MS = 1000;
/** One that arrived within so long of it is the likelier cause. */
const JUST_NOW_MS = 200;

/** Elements that were added, changed or loaded after the first paint, with the time. The latest comes last. */
const arrivals = new Map<Element, number>();

function note(node: unknown): void {
  if (!(node instanceof Element)) return;
  arrivals.delete(node);
  arrivals.set(node, native.now());
  if (arrivals.size > MAX_ARRIVALS) arrivals.delete(arrivals.keys().next().value as Element);
}

/** A picture with a width and a height has its room before it loads. */
const hasRoomKept = (target: EventTarget | null): boolean =>
  target instanceof HTMLImageElement && getComputedStyle(target).aspectRatio !== 'auto';

function watchArrivals(): void {
  new native.MutationObserver((records) => {
    for (const { addedNodes, target } of records.slice(-MAX_ARRIVALS))
      for (const node of addedNodes.length > 0 ? addedNodes : [target])
        note(node instanceof Text ? target : node);
  }).observe(document, {
    childList: true,
    subtree: true,
    attributeFilter: ['class', 'style', 'hidden', 'open'],
  });
  document.addEventListener('load', ({ target }) => !hasRoomKept(target) && note(target), true);
}

interface Move {
  node: Node | null;
  /** Its top edge afterwards. */
  top: number;
  moved: Shift['moved'];
  /** Its part in the shift, roughly. */
  impact: number;
}

function moveOf({ node, previousRect: before, currentRect }: LayoutShiftAttribution): Move {
  // The browser gives only the part in the viewport, and nothing of an element that has left it.
  const now =
    currentRect.height === 0 && node instanceof Element ? node.getBoundingClientRect() : currentRect;
  const isKnown = now.height > 0 && before.height > 0;
  const [x, y] = isKnown ? [Math.round(now.x - before.x), Math.round(now.y - before.y)] : [0, 0];
  return { node, top: now.top, moved: { x, y }, impact: before.width * before.height * Math.hypot(x, y) };
}

/** Those that take up room in the page. */
const arrivalsBy = (atMs: number): { element: Element; box: DOMRect }[] =>
  [...arrivals].flatMap(([element, arrivedMs]) =>
    arrivedMs < atMs - RECENT_MS || /^(fixed|absolute)$/.test(getComputedStyle(element).position)
      ? []
      : { element, box: element.getBoundingClientRect() },
  );

function nextShown(element: Element): Element | undefined {
  for (let next = element.nextElementSibling; next; next = next.nextElementSibling)
    if (isShown(next)) return next;
  return element.parentElement ? nextShown(element.parentElement) : undefined;
}

function describeShift({ sources, startTime }: LayoutShift): Shift | undefined {
  const [move] = sources.map(moveOf).sort((a, b) => b.impact - a.impact);
  if (!move) return undefined;
  const { node, top, moved } = move;
  const shift = { ...nameElement(node), moved, atMs: Math.round(startTime) };
  const recent = arrivalsBy(startTime).filter(({ element }) => !element.contains(node));

  // The browser names only the outermost of what moved, which may have moved by a mere margin.
  const isFresh = (element: Element): number =>
    Number((arrivals.get(element) ?? 0) >= startTime - JUST_NOW_MS);
  const [inner] = recent
    .filter(
      ({ element, box }) =>
        node?.contains(element) && box.top < innerHeight && box.height > 2 * Math.abs(moved.y),
    )
    .sort((a, b) => isFresh(b.element) - isFresh(a.element) || b.box.height - a.box.height);
  const whyUnfit = ({ box }: { box: DOMRect }): number => Math.abs(box.height - moved.y);
  const [above] = recent
    .filter(({ box }) => moved.y > 0 && box.top < top && box.height >= moved.y / 3)
    .sort((a, b) => whyUnfit(a) - whyUnfit(b));
  if (above) return { ...shift, cause: nameElement(above.element) };
  const pushed = inner && nextShown(inner.element);
  return pushed
    ? { ...shift, ...nameElement(pushed), moved: { x: 0, y: 0 }, cause: nameElement(inner.element) }
    : shift;
}

/** The browser reports no shorter interaction, but for the first. */
const MIN_EVENT_MS = 16;
const REPORT_MS = 2000;
/** It rounds durations to 8 ms. */
const ROUNDING_MS = 16;

export const vitals: Pick<Sample, 'values' | 'largestPaint' | 'shift'> = { values: {} };
let slowest: Interaction | undefined;
/** How long the slowest click held up the page, by the probe's own clock. */
let heldMs = 0;

// Named at once, since the element may be gone when the metric is read.
const generateTarget = (node: Node | null): string => native.stringify(nameElement(node));
const named = (target: string | undefined): NamedElement =>
  target?.startsWith('{') ? (JSON.parse(target) as NamedElement) : nameElement(undefined);

export function watchVitals(): void {
  const { values } = vitals;
  const reportAllChanges = true;
  let worstShift: LayoutShift | undefined;
  onTTFB(({ value }) => (values.ttfb = Math.round(value)));
  onFCP(({ value }) => {
    values.fcp = Math.round(value);
    values.cls ??= 0;
    watchArrivals();
  });
  onLCP(
    ({ value, attribution }) => {
      values.lcp = Math.round(value);
      vitals.largestPaint = {
        ...named(attribution.target),
        url: attribution.url?.startsWith('http') ? attribution.url : undefined,
        requestDelayMs: Math.round(attribution.resourceLoadDelay),
        downloadMs: Math.round(attribution.resourceLoadDuration),
        renderDelayMs: Math.round(attribution.elementRenderDelay),
      };
    },
    { reportAllChanges, generateTarget },
  );
  onCLS(
    ({ value, attribution: { largestShiftEntry } }) => {
      values.cls = Number(value.toFixed(4));
      if (largestShiftEntry && largestShiftEntry !== worstShift)
        vitals.shift = describeShift(largestShiftEntry);
      worstShift = largestShiftEntry;
    },
    { reportAllChanges },
  );
  onINP(
    ({ value, attribution: { interactionTarget, processingDuration, longestScript } }) => {
      slowest = {
        ...named(interactionTarget),
        durationMs: Math.round(value),
        handlerMs: Math.round(processingDuration),
        script: longestScript?.entry.sourceURL || undefined,
      };
    },
    {
      reportAllChanges,
      durationThreshold: MIN_EVENT_MS,
      generateTarget: (node) => generateTarget(controlAround(node) ?? null),
    },
  );
  for (const type of ['pointerdown', 'click'])
    native.addEventListener(
      type,
      ({ timeStamp }) =>
        native.requestAnimationFrame(() => (heldMs = Math.max(heldMs, native.now() - timeStamp))),
      true,
    );
}

export async function slowestClick(): Promise<Interaction | undefined> {
  await nextFrame();
  await nextFrame();
  await idle();
  // The browser tells of a click only after the frame is on the screen, which a busy machine puts off.
  const untilMs = native.now() + REPORT_MS;
  while ((slowest?.durationMs ?? -Infinity) < heldMs - 2 * ROUNDING_MS && native.now() < untilMs)
    await delay(10);
  heldMs = 0;
  return slowest;
}

// The browser tells what moved. This also tells what pushed it.
import type { Shift } from '../../model/perf-record.js';
import { native } from '../natives.js';
import { nameElement } from './name.js';

const MOST_ARRIVALS = 200;
/** How long before a shift an element may have arrived and still be its cause. */
const RECENT_MS = 1000;
const SLACK_PX = 2;

/** Elements that were added, changed or loaded after the first paint, with the time. The latest comes last. */
const arrivals = new Map<Element, number>();

function note(node: unknown): void {
  if (!(node instanceof Element)) return;
  arrivals.delete(node);
  arrivals.set(node, native.now());
  if (arrivals.size > MOST_ARRIVALS) arrivals.delete(arrivals.keys().next().value as Element);
}

export function watchArrivals(): void {
  new native.MutationObserver((records) => {
    for (const { addedNodes, target } of records.slice(-MOST_ARRIVALS))
      for (const node of addedNodes.length > 0 ? addedNodes : [target])
        note(node instanceof Text ? target : node);
  }).observe(document, {
    childList: true,
    subtree: true,
    attributeFilter: ['class', 'style', 'hidden', 'open'],
  });
  document.addEventListener('load', ({ target }) => note(target), true);
}

/** Of the recent arrivals above an element that moved down, the one whose height best explains the distance. */
function pusherOf(
  { node, currentRect }: LayoutShiftAttribution,
  distance: number,
  atMs: number,
): Element | undefined {
  const candidates = [...arrivals].flatMap(([element, arrivedMs]) => {
    if (arrivedMs < atMs - RECENT_MS || element.contains(node ?? null)) return [];
    const { top, height } = element.getBoundingClientRect();
    const isInFlow = !/^(fixed|absolute)$/.test(getComputedStyle(element).position);
    // What holds the newcomer may move with it, where their margins meet.
    const isAbove = top <= currentRect.top + SLACK_PX;
    return isInFlow && isAbove && height >= distance / 3
      ? { element, misfit: Math.abs(height - distance) }
      : [];
  });
  return candidates.sort((a, b) => a.misfit - b.misfit)[0]?.element;
}

const areaOf = ({ currentRect, previousRect }: LayoutShiftAttribution): number =>
  Math.max(currentRect.width * currentRect.height, previousRect.width * previousRect.height);

export function describeShift({ sources, startTime }: LayoutShift): Shift | undefined {
  // One that left the viewport has no place to tell the distance by.
  const [source] = sources.toSorted(
    (a, b) => Number(b.currentRect.height > 0) - Number(a.currentRect.height > 0) || areaOf(b) - areaOf(a),
  );
  if (!source) return undefined;
  const { currentRect: now, previousRect: before } = source;
  const isKnown = now.height > 0 && before.height > 0;
  const moved = isKnown
    ? { x: Math.round(now.x - before.x), y: Math.round(now.y - before.y) }
    : { x: 0, y: 0 };
  const pusher = moved.y > 0 ? pusherOf(source, moved.y, startTime) : undefined;
  return {
    ...nameElement(source.node),
    moved,
    atMs: Math.round(startTime),
    cause: pusher && nameElement(pusher),
  };
}

// Times a flow's clicks and keys. The browser's own clock does it, which winding the page's leaves alone.
import type { Interaction } from '../../model/perf/perf-record.js';
import { groupBy } from '../../util/group-by.js';
import { controlAround } from '../perf/controls.js';
import { nameElement } from '../perf/name.js';

let observer: PerformanceObserver | undefined;
let entries: PerformanceEventTiming[] = [];

export function installInteractions(): void {
  if (window !== top || !PerformanceObserver.supportedEntryTypes.includes('event')) return;
  observer = new PerformanceObserver((list) =>
    entries.push(...(list.getEntries() as PerformanceEventTiming[])),
  );
  observer.observe({ type: 'event', durationThreshold: 16 } as PerformanceObserverInit);
}

/** The slowest since the last call. */
export function takeInteraction(): Interaction | null {
  const taken = [...entries, ...((observer?.takeRecords() ?? []) as PerformanceEventTiming[])];
  entries = [];
  const [slowest] = [
    ...groupBy(
      taken.filter(({ interactionId }) => interactionId),
      ({ interactionId }) => interactionId,
    ).values(),
  ]
    .map((events) => ({
      target: events.find(({ target }) => target)?.target,
      durationMs: Math.max(...events.map(({ duration }) => duration)),
      handlerMs: Math.round(
        Math.max(...events.map(({ processingStart, processingEnd }) => processingEnd - processingStart)),
      ),
    }))
    .sort((a, b) => b.handlerMs - a.handlerMs);
  if (!slowest) return null;
  const { target, ...times } = slowest;
  return { ...nameElement(controlAround(target)), ...times };
}

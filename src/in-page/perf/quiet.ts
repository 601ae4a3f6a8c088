// Tells when a page has done what it had in store, so that a plain page costs no long wait and a late banner is seen.
import { idle, native, nextFrame } from '../natives.js';
import { discoverShadowRoots, isShown, queryAll } from '../roots.js';

/** Timers and animations that end later than this after the load event are not waited for. */
const HORIZON_MS = 3000;
const STILL_MS = 300;
/** A page that stays empty is taken for one that paints nothing. */
const FIRST_PAINT_MS = 5000;

/** When each timer that has not yet run is due. */
const timers = new Map<number, number>();
let lastChangeMs = 0;

export const navigationEntry = (): PerformanceNavigationTiming =>
  performance.getEntriesByType('navigation')[0] as PerformanceNavigationTiming;

export function watchActivity(): void {
  for (const name of ['setTimeout', 'setInterval'] as const) {
    window[name] = new Proxy(window[name], {
      apply(schedule, _self, args: [TimerHandler, number?]) {
        const id = Reflect.apply(schedule, window, args) as number;
        // A shorter one has run before the page counts as still.
        if (Number(args[1]) >= STILL_MS / 3) timers.set(id, native.now() + Number(args[1]));
        return id;
      },
    }) as typeof window.setTimeout;
  }
  for (const name of ['clearTimeout', 'clearInterval'] as const) {
    window[name] = new Proxy(window[name], {
      apply(clear, _self, args: [number]) {
        timers.delete(args[0]);
        Reflect.apply(clear, window, args);
      },
    });
  }
  const changes = new PerformanceObserver(() => (lastChangeMs = native.now()));
  for (const type of ['layout-shift', 'largest-contentful-paint', 'longtask']) changes.observe({ type });
}

function animationEnds(): number[] {
  return document
    .getAnimations()
    .flatMap(({ effect, startTime, playState }) =>
      playState === 'running' ? Number(startTime) + Number(effect?.getComputedTiming().endTime) : [],
    );
}

function shows(selector: string): boolean {
  discoverShadowRoots();
  return queryAll(selector).some(isShown);
}

export async function isQuiet(waitFor?: string): Promise<boolean> {
  const { loadEventEnd } = navigationEntry();
  if (loadEventEnd === 0) return false;
  const isDone = (): boolean => {
    const horizonMs = loadEventEnd + HORIZON_MS;
    const lastMs = [...timers.values(), ...animationEnds()].reduce(
      (last, dueMs) => (dueMs <= horizonMs ? Math.max(last, dueMs) : last),
      Math.max(loadEventEnd, Math.min(lastChangeMs, horizonMs)),
    );
    const isPainted = performance.getEntriesByName('first-contentful-paint').length > 0;
    return native.now() > (isPainted ? lastMs + STILL_MS : loadEventEnd + FIRST_PAINT_MS);
  };
  if (!isDone() || (waitFor && !shows(waitFor))) return false;
  // On a busy machine, time passes without the page having had its turn.
  await nextFrame();
  await idle();
  return isDone();
}

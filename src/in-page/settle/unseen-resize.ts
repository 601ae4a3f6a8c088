// A full-page picture resizes or scrolls the page for a moment. Its scripts must not hear of that, or they would
// change what the outline has read.
import { inNewTask, native } from '../natives.js';

let muted = false;
let deferred: (() => void)[] = [];

/** Added before any listener of the page, and so called first. */
function stop(event: Event): void {
  if (muted) event.stopImmediatePropagation();
}

/** An observer tells of a change only once, so what it has to tell is kept for later. */
function deferring<Observer extends new (...args: never[]) => object>(observer: Observer): Observer {
  return new Proxy(observer, {
    construct(target, [callback, ...rest]: unknown[], newTarget) {
      function tell(this: unknown, ...args: unknown[]): void {
        const call = (): void => void Reflect.apply(callback as () => void, this, args);
        if (muted) deferred.push(call);
        else call();
      }
      const args = [typeof callback === 'function' ? tell : callback, ...rest];
      return Reflect.construct(target, args, newTarget) as object;
    },
  });
}

/** Comes before `installReveal`, which would take its listeners for the page's. */
export function installResizeMuting(): void {
  for (const type of ['resize', 'scroll', 'scrollend', 'orientationchange']) {
    native.addEventListener(type, stop, true);
    visualViewport?.addEventListener(type, stop, true);
  }
  window.matchMedia = new Proxy(Reflect.get(window, 'matchMedia'), {
    apply(match, target, args) {
      const query = Reflect.apply(match, target, args) as MediaQueryList | null;
      query?.addEventListener('change', stop, true);
      return query;
    },
  });
  window.ResizeObserver = deferring(ResizeObserver);
  window.IntersectionObserver = deferring(IntersectionObserver);
}

export function muteResizes(mute: boolean): void {
  muted = mute;
  if (mute) return;
  for (const call of deferred) void inNewTask(call);
  deferred = [];
}

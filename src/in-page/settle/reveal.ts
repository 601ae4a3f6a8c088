// Brings on the content that a page shows only once it is scrolled to.
import { isPane } from '../flow/panes.js';
import { inNewTask, native, nextFrame } from '../natives.js';
import { queryAll } from '../roots.js';
import { renewSpan, runNextTask } from './timers.js';

const MAX_STOPS = 120;
const MAX_INNER_SCROLLERS = 8;
/** A throttled scroll handler does its work in a timer or a frame, and must do it before the next stop. */
const TASKS_AT_A_STOP = 4;

let watchesScrolling = false;
let revealing = false;

export function installReveal(): void {
  EventTarget.prototype.addEventListener = new Proxy(Reflect.get(EventTarget.prototype, 'addEventListener'), {
    apply(add, target, args) {
      if (args[0] === 'scroll') watchesScrolling = true;
      return Reflect.apply(add, target, args) as void;
    },
  });
  window.IntersectionObserver = new Proxy(IntersectionObserver, {
    construct(
      target,
      [callback, options]: [IntersectionObserverCallback, IntersectionObserverInit?],
      newTarget,
    ) {
      watchesScrolling = true;
      // What has been revealed stays: many pages hide it again as it leaves the view.
      const onlyArrivals: IntersectionObserverCallback = (entries, observer) => {
        const told = revealing ? entries.filter((entry) => entry.isIntersecting) : entries;
        if (told.length > 0) callback.call(observer, told, observer);
      };
      return Reflect.construct(target, [onlyArrivals, options], newTarget) as IntersectionObserver;
    },
  });
  // The browser paints nothing of an off-screen `content-visibility: auto` element, in a screenshot too.
  native.addEventListener(
    'contentvisibilityautostatechange',
    ({ target }) => (target as HTMLElement).style.setProperty('content-visibility', 'visible'),
    true,
  );
}

export const scrollsInside = (element: Element): boolean =>
  element !== document.scrollingElement && isPane(element);

async function scrollThrough(scroller: Element): Promise<void> {
  const start = scroller.scrollTop;
  // The end is measured once: an endless list would move it on for ever.
  const end = scroller.scrollHeight - scroller.clientHeight;
  const stride = Math.max(Math.min(scroller.clientHeight, innerHeight) * 0.9, end / MAX_STOPS);
  const stops = Array.from({ length: Math.ceil(end / stride) }, (_, index) =>
    Math.min(end, (index + 1) * stride),
  );
  for (const top of [...stops, start]) {
    scroller.scrollTo({ top, behavior: 'instant' });
    await nextFrame();
    await inNewTask();
    for (let task = 0; task < TASKS_AT_A_STOP && (await runNextTask()); task++);
  }
}

export async function reveal(): Promise<boolean> {
  if (!watchesScrolling && !window.onscroll && !document.onscroll) return false;
  const page = document.scrollingElement;
  const scrollers = [
    ...(page && page.scrollHeight > page.clientHeight + 1 ? [page] : []),
    ...queryAll('*').filter(scrollsInside).slice(0, MAX_INNER_SCROLLERS),
  ];
  if (scrollers.length === 0) return false;
  revealing = true;
  try {
    for (const scroller of scrollers) {
      if (scroller !== page) scroller.scrollIntoView({ block: 'nearest', behavior: 'instant' });
      await scrollThrough(scroller);
    }
    native.scrollTo({ top: 0, left: 0, behavior: 'instant' });
    await nextFrame();
  } finally {
    revealing = false;
  }
  renewSpan('frames');
  return true;
}

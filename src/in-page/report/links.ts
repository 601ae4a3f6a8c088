// A link within the report must arrive, though its target be folded away, filtered out or under a bar.
import { unpack } from './deferred.js';
import { on, one } from './dom.js';
import { letThrough } from './filters.js';
import { showInViewer } from './viewer.js';

const GAP_PX = 8;

function reveal(hash: string): HTMLElement | null {
  const target = document.getElementById(hash.slice(1));
  if (target?.matches('.item[hidden]')) letThrough(target);
  for (let fold = target?.closest('details'); fold; fold = fold.parentElement?.closest('details')) {
    unpack(fold);
    fold.open = true;
  }
  return target;
}

/** The part of the window that neither bar covers. */
function clearSpan(): { top: number; bottom: number } {
  const filters = one('#filters')?.getBoundingClientRect();
  const decisions = one('#decisions:not([hidden])')?.getBoundingClientRect();
  return {
    top: filters && filters.top <= 0 ? Math.max(0, filters.bottom) : 0,
    bottom: decisions?.top ?? innerHeight,
  };
}

/** Puts an element just under the filters, whose height varies. */
export function scrollToTop(element: Element): void {
  element.scrollIntoView();
  scrollBy(0, element.getBoundingClientRect().top - clearSpan().top - GAP_PX);
}

function keepFocusClearOfBars(): void {
  const element = document.activeElement;
  if (!element?.closest('main') || element.closest('#filters')) return;
  const [box, clear] = [element.getBoundingClientRect(), clearSpan()];
  const [above, below] = [box.top - clear.top - GAP_PX, box.bottom - clear.bottom + GAP_PX];
  if (above < 0) scrollBy(0, above);
  else if (below > 0) scrollBy(0, Math.min(above, below));
}

function arrive(): void {
  const target = reveal(location.hash);
  if (target) scrollToTop(target);
}

export function enableLinks(): void {
  on('click', 'a[href^="#"]', (link, event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const { hash } = link as HTMLAnchorElement;
    // First the new entry of the history, so that the old one keeps its filters.
    location.hash = hash;
    const target = reveal(hash);
    if (!target) return;
    if (target.matches('.item')) one('summary', target)?.focus({ preventScroll: true });
    const viewer = link.matches('.crop') && showInViewer(target, link);
    scrollToTop(target);
    // A page's list of findings may push its pictures off the screen.
    if (viewer && viewer.getBoundingClientRect().bottom > clearSpan().bottom) scrollToTop(viewer);
  });
  // The browser has scrolled by the next frame.
  document.addEventListener(
    'keydown',
    ({ key }) => key === 'Tab' && requestAnimationFrame(keepFocusClearOfBars),
  );
  addEventListener('hashchange', () => {
    // On the way back the browser restores the place itself, so only a target that was out of sight is scrolled to.
    if (one('.item:target:is([hidden], :not([open]))')) arrive();
  });
  arrive();
}

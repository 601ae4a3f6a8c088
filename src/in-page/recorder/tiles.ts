// WebDriver pictures the viewport alone, so a whole page is scrolled through. It must look as if it had not been:
// the page hears nothing of it, and what is fixed or stuck shows in the first tile only.
import { native, nextFrame } from '../natives.js';
import { allRoots, discoverShadowRoots, queryAll } from '../roots.js';

let undos: (() => void)[] | undefined;
let isMuted = false;

let noScrollbars: CSSStyleSheet | undefined;

/** WebKit has no setting for it, and its bars fade in and out of the pictures. */
export function hideScrollbars(): void {
  if (!noScrollbars) {
    noScrollbars = new CSSStyleSheet();
    noScrollbars.replaceSync(
      '* { scrollbar-width: none !important } ::-webkit-scrollbar { display: none !important }',
    );
  }
  discoverShadowRoots();
  for (const root of allRoots()) {
    const isOwn = (root.ownerDocument ?? root) === document;
    if (isOwn && !root.adoptedStyleSheets.includes(noScrollbars))
      root.adoptedStyleSheets = [...root.adoptedStyleSheets, noScrollbars];
  }
}

export function installTiles(): void {
  hideScrollbars();
  for (const type of ['scroll', 'scrollend'])
    native.addEventListener(type, (event) => isMuted && event.stopImmediatePropagation(), true);
  window.IntersectionObserver = new Proxy(IntersectionObserver, {
    construct(
      target,
      [callback, options]: [IntersectionObserverCallback, IntersectionObserverInit?],
      newTarget,
    ) {
      const unlessMuted: IntersectionObserverCallback = (entries, observer) => {
        if (!isMuted) callback.call(observer, entries, observer);
      };
      return Reflect.construct(target, [unlessMuted, options], newTarget) as IntersectionObserver;
    },
  });
}

/** By an animation, which leaves the markup alone and which no content security policy refuses. */
function restyle(element: Element, style: Keyframe, pseudoElement?: string): () => void {
  const animation = element.animate([style, style], { duration: 0, fill: 'forwards', pseudoElement });
  return () => animation.cancel();
}

function unstick(element: Element): (() => void)[] {
  const before = element.getBoundingClientRect();
  const undo = restyle(element, { top: 'auto', bottom: 'auto' });
  const wasStuckInView =
    before.top < innerHeight && Math.abs(element.getBoundingClientRect().top - before.top) > 1;
  return wasStuckInView ? [undo, restyle(element, { opacity: 0 })] : [undo];
}

/** A transformed ancestor takes a fixed element along as it scrolls. */
function hideWhatStays(fixed: Element[], top: number): (() => void)[] {
  const before = fixed.map((element) => element.getBoundingClientRect().top);
  native.scrollTo({ left: 0, top, behavior: 'instant' });
  const staying = fixed.filter((element, index) => element.getBoundingClientRect().top === before[index]);
  return staying.map((element) => restyle(element, { opacity: 0 }));
}

function leaveFirstTile(top: number): (() => void)[] {
  discoverShadowRoots();
  const elements = queryAll('*');
  const positioned = (position: string, pseudo?: string): Element[] =>
    elements.filter((element) => getComputedStyle(element, pseudo).position === position);
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('html { scroll-snap-type: none !important; overflow-anchor: none !important; }');
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  return [
    () => (document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet)),
    ...positioned('sticky').flatMap(unstick),
    ...['::before', '::after'].flatMap((pseudo) =>
      positioned('fixed', pseudo).map((element) => restyle(element, { opacity: 0 }, pseudo)),
    ),
    ...hideWhatStays(positioned('fixed'), top),
  ];
}

export function showTile(top: number): number {
  isMuted = true;
  undos ??= leaveFirstTile(top);
  native.scrollTo({ left: 0, top, behavior: 'instant' });
  return Math.round(scrollY);
}

export async function endTiles(): Promise<void> {
  native.scrollTo({ left: 0, top: 0, behavior: 'instant' });
  for (const undo of undos ?? []) undo();
  undos = undefined;
  await nextFrame();
  isMuted = false;
}

// A page is a document and all its shadow roots, which selectors and style sheets do not cross.
import type { Point } from '../model/place.js';

const shadowRoots = new Set<ShadowRoot>();

/** Opens closed shadow roots, so that what a visitor sees in them can be checked. */
export function installShadowRoots(): void {
  Element.prototype.attachShadow = new Proxy(Reflect.get(Element.prototype, 'attachShadow'), {
    apply(attach, host: Element, [options]: [ShadowRootInit]) {
      const root = attach.call(host, { ...options, mode: 'open' });
      shadowRoots.add(root);
      return root;
    },
  });
}

/** Finds the roots that came with the markup, where no script attached them. */
export function discoverShadowRoots(root: Document | ShadowRoot = document): void {
  for (const { shadowRoot } of root.querySelectorAll('*')) {
    if (!shadowRoot) continue;
    shadowRoots.add(shadowRoot);
    discoverShadowRoots(shadowRoot);
  }
}

export const allRoots = (): (Document | ShadowRoot)[] => [
  document,
  ...[...shadowRoots].filter((root) => root.isConnected),
];

export const queryAll = <Found extends Element = HTMLElement>(selector: string): Found[] =>
  allRoots().flatMap((root) => [...root.querySelectorAll<Found>(selector)]);

/** As they are drawn: through shadow roots and slots. */
export function childrenOf(element: Element): Node[] {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return assigned.length > 0 ? assigned : [...(element.shadowRoot ?? element).childNodes];
}

export const pageScroller = (): Element => document.scrollingElement ?? document.documentElement;

/** What takes the pointer there, inside shadow roots too. */
export function elementAt({ x, y }: Point): Element | undefined {
  let hit = document.elementFromPoint(x, y) ?? undefined;
  for (;;) {
    const inner = hit?.shadowRoot?.elementFromPoint(x, y);
    if (!inner || inner === hit) return hit;
    hit = inner;
  }
}

export function isShown(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0 && getComputedStyle(element).visibility === 'visible';
}

export function badSelectors(selectors: string[]): string[] {
  return selectors.filter((selector) => {
    try {
      document.createDocumentFragment().querySelector(selector);
      return false;
    } catch {
      return true;
    }
  });
}

/** The document of a frame that this one may read. */
export const frameDocument = (element: Element): Document | undefined =>
  /^i?frame$/.test(element.localName)
    ? ((element as HTMLIFrameElement).contentDocument ?? undefined)
    : undefined;

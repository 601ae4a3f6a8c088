// The page as it is drawn: through shadow roots and slots, and without what is hidden.
import { oneLine } from '../../text/text.js';
import { childrenOf } from '../roots.js';

function parentOf(element: Element): Element | undefined {
  const parent = element.assignedSlot ?? element.parentNode;
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : undefined;
}

/** The element itself comes first. */
export function ancestorsOf(element: Element): Element[] {
  const chain: Element[] = [];
  for (let at: Element | undefined = element; at; at = parentOf(at)) chain.push(at);
  return chain;
}

/** In reading order. */
export function allElements(
  from: Element = document.body ?? document.documentElement,
  found: Element[] = [],
): Element[] {
  found.push(from);
  for (const child of childrenOf(from)) if (child instanceof Element) allElements(child, found);
  return found;
}

export function isDrawn(element: Element): boolean {
  const { display, visibility } = getComputedStyle(element);
  if (display === 'none') return false;
  const { width, height } = element.getBoundingClientRect();
  // The inside of a closed details element has a size.
  if (width > 0 && height > 0) return visibility === 'visible' && (element.checkVisibility?.() ?? true);
  if (display === 'contents') return childrenOf(element).some(isDrawnNode);
  // A box with no size of its own still shows the children that float or stand out of it.
  const overflows = getComputedStyle(element).overflow === 'visible';
  return overflows && childrenOf(element).some((child) => child instanceof Element && isDrawn(child));
}

function isDrawnNode(node: Node): boolean {
  if (node instanceof Element) return isDrawn(node);
  const range = document.createRange();
  range.selectNode(node);
  return range.getBoundingClientRect().width > 0;
}

/** Faded out, or folded away inside a box with no size. */
export const isFaded = (element: Element): boolean =>
  ancestorsOf(element).some((ancestor) => {
    const { opacity, overflow, display } = getComputedStyle(ancestor);
    const clips =
      overflow !== 'visible' && display !== 'contents' && !/^(html|body)$/.test(ancestor.localName);
    return opacity === '0' || (clips && ancestor.getBoundingClientRect().height === 0);
  });

const SILENT = /^(head|script|style|noscript|template|textarea)$/;

/** Gives a function that reads the words in an element, a line for each block, and remembers what it has read. */
export function textReader(): (element: Element) => string {
  const known = new Map<Element, string>();
  function read(element: Element, isAsked: boolean): string {
    if (SILENT.test(element.localName)) return '';
    const { display, visibility } = getComputedStyle(element);
    if (!isAsked && display === 'none') return '';
    let text = known.get(element);
    if (text === undefined) {
      if (element instanceof HTMLInputElement)
        text = /^(button|submit|reset)$/.test(element.type) ? element.value : '';
      else if (element instanceof HTMLSelectElement) text = element.selectedOptions[0]?.label ?? '';
      else {
        const folded = element instanceof HTMLDetailsElement && !element.open;
        text = childrenOf(element)
          .filter((child) => !folded || child.nodeName === 'SUMMARY')
          .map((child) => {
            if (child instanceof Element) return read(child, false);
            return child instanceof Text && visibility === 'visible' ? child.data.replace(/\s+/g, ' ') : '';
          })
          .join('');
      }
      known.set(element, text);
    }
    return /^(inline|contents)$/.test(display) && element.localName !== 'br' ? text : `\n${text}\n`;
  }
  return (element) => read(element, true);
}

export const linesOf = (text: string): string[] => text.split('\n').map(oneLine).filter(Boolean);

// Names a live element as a person would.
import { nameOf, selectorOf } from '../../model/page/element-name.js';
import { type OutlineNode, TEXT } from '../../model/page/outline.js';
import type { NamedElement } from '../../model/perf/perf-record.js';
import { givenName, roleOf } from '../read/semantics.js';

const ENOUGH_LETTERS = 80;

/** Unlike `innerText` it forces no layout, which would be measured as the page's. */
function wordsIn(element: Element): string {
  if (element instanceof HTMLInputElement) return /^(button|submit)$/.test(element.type) ? element.value : '';
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let words = '';
  while (words.length < ENOUGH_LETTERS && walker.nextNode()) {
    const { nodeValue, parentElement } = walker.currentNode;
    if (nodeValue?.trim() && !parentElement?.matches('script, style, textarea'))
      words += ` ${nodeValue.trim()}`;
  }
  return words;
}

const NOWHERE = { style: 0, box: { x: 0, y: 0, width: 0, height: 0 } };

const nodeOf = (element: Element, index: number): OutlineNode => ({
  ...NOWHERE,
  parent: index - 1,
  tag: element.localName,
  id: element.getAttribute('id') ?? undefined,
  classes: element.getAttribute('class') ?? undefined,
  role: roleOf(element),
  name: givenName(element),
  url: element instanceof HTMLImageElement ? element.currentSrc : undefined,
});

/** By an outline of the element and its ancestors alone, so that it has the name that other checks give it. */
export function nameElement(node: Node | null | undefined): NamedElement {
  const element = node instanceof Element ? node : node?.parentElement;
  if (!element) return { name: 'an element that is gone' };
  const line = [element];
  for (let parent = element.parentElement; parent; parent = parent.parentElement) line.unshift(parent);
  const index = line.length - 1;
  const nodes = [...line.map(nodeOf), { ...NOWHERE, parent: index, tag: TEXT, text: wordsIn(element) }];
  const outline = { nodes, styles: [] };
  return { name: nameOf(outline, index), selector: selectorOf(outline, index) };
}

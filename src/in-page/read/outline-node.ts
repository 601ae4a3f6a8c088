// Reads one element into the outline's terms.
import type { OutlineNode } from '../../model/page/outline.js';
import { oneLine, truncate } from '../../text/text.js';
import { appRelative } from '../../url/url.js';
import { shortened } from './addresses.js';
import { hash } from './hash.js';
import { givenName, roleOf, shownValue, spokenText } from './semantics.js';

const MAX_VALUE_LENGTH = 300;
const MAX_FOLDED_TEXT_LENGTH = 10_000;

/** The declaration that keeps an element and all inside it from being seen. */
export function hiddenBy(computed: CSSStyleDeclaration, rect: DOMRect): string | undefined {
  if (computed.display === 'none') return 'display: none';
  if (computed.display === 'contents') return undefined;
  if (computed.opacity === '0') return 'opacity: 0';
  const hasNoRoom = rect.width <= 1 || rect.height <= 1;
  if (hasNoRoom && computed.overflow !== 'visible' && rect.width * rect.height <= 1) {
    return rect.height <= 1 ? `height: ${rect.height}px` : `width: ${rect.width}px`;
  }
  if (computed.position === 'static') return undefined;
  if (/^rect\((\dpx),? \1,? \1,? \1\)$/.test(computed.getPropertyValue('clip')))
    return `clip: ${computed.getPropertyValue('clip')}`;
  if (hasNoRoom) return undefined;
  if (rect.right + scrollX <= 0 && computed.direction === 'ltr') return `left: ${computed.left}`;
  if (rect.bottom + scrollY <= 0 && computed.position !== 'relative') return `top: ${computed.top}`;
  return undefined;
}

function addressOf(element: Element): string | undefined {
  if (element.localName === 'a')
    return element.hasAttribute('href') ? (element as HTMLAnchorElement).href : undefined;
  if (!/^(img|video|iframe|embed)$/.test(element.localName)) return undefined;
  const { currentSrc, src } = element as HTMLImageElement;
  return shortened(currentSrc || src) || undefined;
}

/** What a visitor reads on opening it. */
const foldedText = (details: Element): string =>
  oneLine(
    [...details.childNodes]
      .filter(({ nodeName }) => nodeName !== 'SUMMARY')
      .map(spokenText)
      .join(' '),
  ).slice(0, MAX_FOLDED_TEXT_LENGTH);

/** The shapes alone: ids, classes and their order differ between tools that draw the same. */
const shapesOf = (drawing: Element): string =>
  [...drawing.querySelectorAll('*')]
    .map((shape) =>
      ['d', 'points', 'r', 'cx', 'cy', 'x', 'y', 'width', 'height']
        .map((name) => shape.getAttribute(name) ?? '')
        .join(),
    )
    .join(';');

export function describeElement(element: Element, node: OutlineNode, appUrl: string): void {
  const id = element.getAttribute('id');
  const classes = element.getAttribute('class')?.trim();
  if (id) node.id = truncate(id, 60);
  if (classes) node.classes = classes.split(/\s+/, 3).join(' ');
  const role = roleOf(element);
  if (role) node.role = role;
  const name = element.hasAttributes() || role || node.tag === 'svg' ? givenName(element) : undefined;
  if (name) node.name = truncate(name, MAX_VALUE_LENGTH);
  const value = node.hiddenBy
    ? oneLine(node.tag === 'select' ? '' : (element.textContent ?? '').slice(0, 2000))
    : shownValue(element);
  if (value) node.value = truncate(value, MAX_VALUE_LENGTH);
  const address = addressOf(element);
  if (typeof address === 'string') node.url = appRelative(appUrl, address);
  if (node.hiddenBy) return;

  if (node.tag === 'details' && !element.hasAttribute('open')) node.folded = foldedText(element);
  if (role === 'button' && element.matches(':disabled, [aria-disabled=true]')) node.disabled = true;
  if (!name && (role === 'link' || role === 'button')) {
    const spoken = oneLine(spokenText(element)) || element.getAttribute('title');
    const visible = oneLine((element as HTMLElement).textContent ?? '');
    if (spoken && spoken !== visible) node.name = truncate(spoken, MAX_VALUE_LENGTH);
  }
  const image = element as HTMLImageElement;
  if (node.tag === 'img' && image.complete && image.naturalWidth === 0 && address && !/\.svg/.test(address))
    node.broken = true;
  if (node.tag === 'svg') node.drawing = hash(shapesOf(element));
}

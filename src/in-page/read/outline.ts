// Walks the page as it is drawn, and lists what a visitor perceives.
import {
  FIELD_TAGS,
  type Outline,
  type OutlineNode,
  PICTURE_TAGS,
  type Style,
  TEXT,
} from '../../model/page/outline.js';
import type { Box } from '../../model/place.js';
import { stableClass } from '../../text/generated-names.js';
import { oneLine, truncate } from '../../text/text.js';
import { appRelative } from '../../url/url.js';
import { memoizeWeakly } from '../../util/memoize.js';
import { frameDocument } from '../roots.js';
import { shortened, withAppUrls } from './addresses.js';
import { componentOf } from './component.js';
import { hash } from './hash.js';
import { givenName, roleOf, shownValue, spokenText } from './semantics.js';
import { readStyle } from './styles.js';

const MAX_NODES = 100_000;
const NEVER_DRAWN = /^(head|script|style|link|meta|title|template|noscript|datalist|source|track|wbr|map)$/;

/** The outline, and the page's own node for each of its nodes. */
export interface LiveOutline extends Outline {
  sources: Node[];
}

/** The outline's index for each of the page's nodes that it holds. */
export const nodeIndexes = memoizeWeakly(
  ({ sources }: LiveOutline): Map<Node | undefined, number> =>
    // An element is also the source of its pseudo-elements, which come after it.
    new Map(sources.map((source, index): [Node | undefined, number] => [source, index]).reverse()),
);

interface WalkContext {
  parent: number;
  display: string;
  visible: boolean;
  masked: boolean;
  /** Where the viewport of the element's own frame stands in the screenshot. */
  offset: { x: number; y: number };
}

const round = (value: number): number => Math.round(value * 10) / 10;

const toBox = (rect: DOMRect, offset: WalkContext['offset']): Box => ({
  x: round(rect.x + offset.x),
  y: round(rect.y + offset.y),
  width: round(rect.width),
  height: round(rect.height),
});

function drawnChildren(element: Element): Iterable<Node> {
  if (element.shadowRoot) return element.shadowRoot.childNodes;
  if (element.localName === 'slot') {
    const assigned = (element as HTMLSlotElement).assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  if (element.localName === 'details' && !element.hasAttribute('open'))
    return element.querySelectorAll(':scope > summary');
  return element.childNodes;
}

/** An element's box in the page, in whole pixels. */
export function clipOf(element: Element): Box {
  const { left, top, width, height } = element.getBoundingClientRect();
  const [x, y] = [Math.max(0, Math.round(left + scrollX)), Math.max(0, Math.round(top + scrollY))];
  return { x, y, width: Math.ceil(width), height: Math.ceil(height) };
}

/** With `only`, it is of that element alone, as if its corner were the page's. */
export function readOutline(appUrl: string, mask: string[], only?: Element): LiveOutline {
  const outline: LiveOutline = { nodes: [], styles: [], sources: [] };
  const styleIndexes = new Map<string, number>();
  const range = document.createRange();
  let line = 0;
  let lastText: OutlineNode | undefined;

  function intern(style: Style): number {
    let key = '';
    for (const property in style) key += `${property}:${style[property]};`;
    if (!styleIndexes.has(key)) styleIndexes.set(key, outline.styles.push(style) - 1);
    return styleIndexes.get(key) ?? 0;
  }

  function add(node: OutlineNode, source: Node, masked: boolean): number {
    if (masked) node.masked = true;
    outline.sources.push(source);
    return outline.nodes.push(node) - 1;
  }

  function addSpace(): void {
    if (lastText?.line === line && !lastText.text?.endsWith(' ')) lastText.text += ' ';
  }

  function addText(source: Node, context: WalkContext): void {
    const text = (source.nodeValue ?? '').replace(/[\u200b\u00ad\ufeff]/g, '').replace(/\s+/g, ' ');
    if (text === ' ') return addSpace();
    if (text === '' || !context.visible) return;
    // Frameworks split one sentence into many text nodes.
    const joins =
      lastText !== undefined &&
      lastText === outline.nodes.at(-1) &&
      lastText.parent === context.parent &&
      lastText.line === line;
    range.selectNodeContents(source);
    if (joins) range.setStart(outline.sources.at(-1) ?? source, 0);
    const rect = range.getBoundingClientRect();
    if (rect.width === 0 || rect.height === 0) return;
    const box = toBox(rect, context.offset);
    if (joins && lastText) {
      Object.assign(lastText, { box, text: `${lastText.text}${text}`.replace('  ', ' ') });
      return;
    }
    lastText = {
      parent: context.parent,
      tag: TEXT,
      box,
      style: outline.nodes[context.parent]?.style ?? 0,
      text,
      line,
    };
    add(lastText, source, context.masked);
  }

  function addPseudo(element: Element, tag: '::before' | '::after', context: WalkContext): void {
    const computed = getComputedStyle(element, tag);
    const { content } = computed;
    if (content === 'none' || content === 'normal' || !context.visible) return;
    const owner = outline.nodes[context.parent];
    if (!owner || computed.display === 'none' || computed.opacity === '0') return;
    const style = intern(readStyle(element, computed, context.display, appUrl, true));
    const value = withAppUrls(content, appUrl).slice(0, 200);
    add({ parent: context.parent, tag, box: owner.box, style, value }, element, context.masked);
  }

  function addElement(element: Element, context: WalkContext): void {
    const tag = element.localName;
    if (tag === 'br') return addSpace();
    if (NEVER_DRAWN.test(tag) || (tag === 'input' && (element as HTMLInputElement).type === 'hidden')) return;
    const computed = getComputedStyle(element);
    const rect = element.getBoundingClientRect();
    const visible = computed.visibility === 'visible';
    const isRoot = tag === 'html' || tag === 'body';
    const hidden =
      (isRoot && computed.display !== 'none' && computed.opacity !== '0'
        ? undefined
        : hiddenBy(computed, rect)) ??
      (!visible && !showsDescendant(element) ? 'visibility: hidden' : undefined);
    const style = hidden ? {} : readStyle(element, computed, context.display, appUrl);
    const node: OutlineNode = {
      parent: context.parent,
      tag,
      box: toBox(rect, context.offset),
      style: intern(style),
    };
    if (hidden) node.hiddenBy = hidden;
    describeElement(element, node, appUrl);
    const masked = context.masked || mask.some((selector) => element.matches(selector));
    const parent = add(node, element, masked);
    if (hidden) return;

    const display = style['display'] === 'contents' ? context.display : (style['display'] ?? '');
    const standsAlone =
      !/^(inline|contents|ruby)$/.test(style['display'] ?? '') ||
      node.role === 'link' ||
      node.role === 'button' ||
      masked !== context.masked;
    const inner: WalkContext = { parent, display, visible, masked, offset: context.offset };
    const frameRoot = frameDocument(element)?.documentElement;
    if (frameRoot || element.shadowRoot) node.boundary = true;
    if (standsAlone || frameRoot) line++;
    if (frameRoot) {
      const x = context.offset.x + rect.x + element.clientLeft + parseFloat(computed.paddingLeft);
      const y = context.offset.y + rect.y + element.clientTop + parseFloat(computed.paddingTop);
      addElement(frameRoot, { ...inner, display: 'block', offset: { x, y } });
    } else if (!PICTURE_TAGS.has(tag) && !FIELD_TAGS.has(tag) && computed.contentVisibility !== 'hidden') {
      addPseudo(element, '::before', inner);
      for (const child of drawnChildren(element)) addNode(child, inner);
      addPseudo(element, '::after', inner);
    }
    if (standsAlone || frameRoot) line++;
  }

  function addNode(node: Node, context: WalkContext): void {
    if (outline.nodes.length >= MAX_NODES) outline.truncated = true;
    else if (node.nodeType === 1) addElement(node as Element, context);
    else if (node.nodeType === 3) addText(node, context);
  }

  const corner = only ? clipOf(only) : { x: 0, y: 0 };
  const offset = { x: scrollX - corner.x, y: scrollY - corner.y };
  addNode(only ?? document.documentElement, {
    parent: -1,
    display: 'block',
    visible: true,
    masked: false,
    offset,
  });
  return outline;
}

/** Unlike `display: none`, `visibility: hidden` can be undone further down. */
const showsDescendant = (element: Element): boolean =>
  [...element.querySelectorAll('*')].some((inner) => getComputedStyle(inner).visibility === 'visible');

// Reads one element into the outline's terms.

const MAX_VALUE_LENGTH = 300;
const MAX_FOLDED_TEXT_LENGTH = 10_000;

/** The declaration that keeps an element and all inside it from being seen. */
function hiddenBy(computed: CSSStyleDeclaration, rect: DOMRect): string | undefined {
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

function describeElement(element: Element, node: OutlineNode, appUrl: string): void {
  const id = element.getAttribute('id');
  const classes = element.getAttribute('class')?.trim();
  if (id) node.id = truncate(id, 60);
  if (classes) node.classes = classes.split(/\s+/, 3).join(' ');
  const component = classes && !node.classes?.split(' ').some(stableClass) && componentOf(element);
  if (component) node.component = component;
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

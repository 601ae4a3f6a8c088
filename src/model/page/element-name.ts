// Names an outline's nodes as a person would.
import { isGeneratedClass, stableClass } from '../../text/generated-names.js';
import { oneLine, quote, truncate } from '../../text/text.js';
import { readableUrl, withoutQuery } from '../../url/url.js';
import type { ElementRef } from '../report/report.js';
import { type Outline, type OutlineNode, TEXT } from './outline.js';

const MAX_NAME_LENGTH = 40;
const NOUNS: Record<string, string> = {
  img: 'image',
  svg: 'drawing',
  iframe: 'frame',
  input: 'field',
  textarea: 'field',
  select: 'field',
};
/** These are known by what they are; the words inside them would only mislead. */
const CONTAINERS = /^(html|body|main|nav|header|footer|aside|form|table|tbody|thead|ul|ol|dl)$/;

/** The index just past a node's last descendant. */
export function endOf({ nodes }: Outline, index: number): number {
  let end = index + 1;
  while ((nodes[end]?.parent ?? -1) >= index) end++;
  return end;
}

/** The words inside a node, read no further than is needed for `most` characters. */
export function textOf({ nodes }: Outline, index: number, most = Infinity): string {
  let [text, line] = ['', -1];
  for (let at = index; text.length <= most; at++) {
    const node = nodes[at];
    if (!node || (at > index && node.parent < index)) break;
    if (node.tag !== TEXT) continue;
    text += node.line === line ? node.text : ` ${node.text}`;
    line = node.line ?? -1;
  }
  return oneLine(text);
}

export const fileOf = (url: string): string =>
  readableUrl(withoutQuery(url).split('/').findLast(Boolean) ?? url);

/** Ids that a framework made up say nothing to a person, and change with every build. */
const isReadable = (name: string): boolean =>
  /^[a-z][\w-]*$/i.test(name) && !/\d{3}|^(radix|headlessui|ember|mui)\b/.test(name);

/** A CSS module's class is found by the part that its author wrote. */
function ownSelector({ tag, id, classes }: OutlineNode, forQuery = false): string {
  const names = classes?.split(' ') ?? [];
  const written = names.find((name) => isReadable(name) && !isGeneratedClass(name));
  if (written) return `${tag}.${written}`;
  if (id && isReadable(id)) return `${tag}#${id}`;
  const part = names.filter(isGeneratedClass).map(stableClass).find(Boolean);
  return !part ? tag : forQuery ? `${tag}[class*="${part}"]` : `${tag}.${part}`;
}

/** Such as `div.card`, or `<Card> div` where it has no class to go by. */
function headOf(node: OutlineNode): string {
  if (node.head) return node.head;
  const own = ownSelector(node);
  return own === node.tag && node.component ? `<${node.component}> ${own}` : own;
}

/** The outline with its elements named as in an accepted file of format 1: by the first readable class, generated or not. */
export function withFormat1Names(outline: Outline): Outline {
  const nodes = outline.nodes.map((node) => {
    const name = node.classes?.split(' ').find(isReadable);
    const id = node.id && isReadable(node.id) ? `#${node.id}` : '';
    return { ...node, head: `${node.tag}${name ? `.${name}` : id}` };
  });
  return { ...outline, nodes };
}

export function nameOf(outline: Outline, index: number): string {
  const node = outline.nodes[index];
  if (!node) return 'the page';
  if (node.tag === TEXT) return nameOf(outline, node.parent);
  if (node.tag.startsWith('::')) return `${node.tag} of ${nameOf(outline, node.parent)}`;
  const noun = node.role === 'link' || node.role === 'button' ? node.role : NOUNS[node.tag];
  const inside = node.hiddenBy ? node.value : textOf(outline, index, MAX_NAME_LENGTH);
  if (!noun) {
    const words = CONTAINERS.test(node.tag) ? node.name : inside || node.name;
    const head = /^h[1-6]$/.test(node.tag) ? node.tag : headOf(node);
    return words ? `${head} ${quote(words, MAX_NAME_LENGTH)}` : head;
  }
  const words = inside || node.name || (noun === 'button' ? node.value : undefined);
  const file =
    node.tag === 'img' && node.url && !/^(data|blob):/.test(node.url)
      ? truncate(fileOf(node.url), MAX_NAME_LENGTH)
      : undefined;
  if (words) return `${noun} ${quote(words, MAX_NAME_LENGTH)}${file ? ` (${file})` : ''}`;
  const own = headOf(node);
  return file ? `${noun} ${file}` : own === node.tag ? noun : own;
}

/** Enough of a selector to find the element by: itself, its nearest named ancestor, and every host on the way. */
export function selectorOf({ nodes }: Outline, index: number): string {
  let selector = '';
  let anchored = false;
  for (let node = nodes[index]; node; node = nodes[node.parent]) {
    if (node.tag === TEXT) continue;
    const own = ownSelector(node, true);
    if (selector === '') selector = own;
    else if (node.boundary) selector = `${own} >>> ${selector}`;
    else if (!anchored && (own !== node.tag || CONTAINERS.test(own)) && !/^(html|body)$/.test(node.tag)) {
      selector = `${own} ${selector}`;
      anchored = true;
    }
  }
  return selector;
}

/** The node as a report shows it, with its box on the given side. */
export function elementRef(outline: Outline, index: number, side: 'source' | 'target'): ElementRef {
  return {
    name: nameOf(outline, index),
    selector: selectorOf(outline, index),
    [side]: outline.nodes[index]?.box,
  };
}

// What an element is and is called, as assistive technology would say.
import { oneLine } from '../../text/text.js';
import { childrenOf } from '../roots.js';

const ROLES: Record<string, string> = {
  button: 'button',
  summary: 'button',
  nav: 'navigation',
  main: 'main',
  header: 'banner',
  footer: 'contentinfo',
  aside: 'complementary',
  search: 'search',
  form: 'form',
  dialog: 'dialog',
  table: 'table',
  tr: 'row',
  th: 'columnheader',
  td: 'cell',
  ul: 'list',
  ol: 'list',
  li: 'listitem',
  img: 'img',
  textarea: 'textbox',
  select: 'combobox',
  progress: 'progressbar',
  meter: 'meter',
};

const INPUT_ROLES: Record<string, string> = {
  button: 'button',
  submit: 'button',
  reset: 'button',
  image: 'button',
  checkbox: 'checkbox',
  radio: 'radio',
  range: 'slider',
  number: 'spinbutton',
  search: 'searchbox',
};

export function roleOf(element: Element): string | undefined {
  const tag = element.localName;
  const given = element.getAttribute('role')?.trim().split(/\s+/)[0];
  if (given) return given === 'none' || given === 'presentation' ? undefined : given;
  if (/^h[1-6]$/.test(tag)) return 'heading';
  if (tag === 'a') return element.hasAttribute('href') ? 'link' : undefined;
  if (tag === 'input') return INPUT_ROLES[(element as HTMLInputElement).type] ?? 'textbox';
  if (/^(header|footer)$/.test(tag) && element.parentElement?.closest('article, aside, main, nav, section'))
    return undefined;
  return Object.hasOwn(ROLES, tag) ? ROLES[tag] : undefined;
}

/** The text inside, hidden or not, with pictures read as their alternatives. */
export function spokenText(node: Node): string {
  if (node.nodeType === 3) return node.nodeValue ?? '';
  if (node.nodeType !== 1) return '';
  const element = node as Element;
  if (
    /^(script|style|select|textarea)$/.test(element.localName) ||
    element.getAttribute('aria-hidden') === 'true'
  )
    return '';
  const label = element.getAttribute('aria-label') ?? element.getAttribute('alt');
  return label ? ` ${label} ` : [...element.childNodes].map(spokenText).join('');
}

/** The name that attributes or labels give. The text inside is not counted. */
export function givenName(element: Element): string | undefined {
  const root = element.getRootNode() as Document;
  const labelledBy = element
    .getAttribute('aria-labelledby')
    ?.split(/\s+/)
    .flatMap((id) => root.getElementById(id) ?? []);
  const isField = /^(input|select|textarea|progress|meter)$/.test(element.localName);
  const candidates = [
    labelledBy?.map(spokenText).join(' '),
    element.getAttribute('aria-label'),
    isField ? [...((element as HTMLInputElement).labels ?? [])].map(spokenText).join(' ') : undefined,
    element.getAttribute('alt'),
    element.localName === 'svg' ? element.querySelector(':scope > title')?.textContent : undefined,
    isField || element.localName === 'iframe' ? element.getAttribute('title') : undefined,
  ];
  return candidates.map((candidate) => oneLine(candidate ?? '')).find(Boolean);
}

/** The name that its content gives as it is drawn. Outlines store `spokenText`, which also counts what is hidden. */
export const drawnName = (element: Element): string => childrenOf(element).map(contentName).join('');

function contentName(node: Node): string {
  if (!(node instanceof Element)) return node instanceof Text ? node.data : '';
  const { display } = getComputedStyle(node);
  if (display === 'none' || node.matches('style, script, [aria-hidden=true]')) return '';
  const name = givenName(node) ?? drawnName(node);
  return display === 'inline' && node.localName !== 'img' ? name : ` ${name} `;
}

/** What a field shows. A password is never read. */
export function shownValue(element: Element): string | undefined {
  const field = element as HTMLInputElement;
  switch (element.localName) {
    case 'select':
      return [...(element as HTMLSelectElement).selectedOptions].map((option) => option.label).join(', ');
    case 'progress':
    case 'meter':
      return String(field.value);
    case 'textarea':
    case 'input':
      if (field.type === 'checkbox' || field.type === 'radio') return field.checked ? 'checked' : 'unchecked';
      return field.type === 'password' ? undefined : field.value || undefined;
    default:
      return undefined;
  }
}

// What elements are called, and how closely a locator's words fit that.
import type { Purpose } from '../../model/flow/flow.js';
import { escapeRegExp, oneLine } from '../../text/text.js';
import { drawnName, givenName, roleOf } from '../read/semantics.js';

export const FIELDS =
  'input:not([type=hidden]), select, textarea, [contenteditable]:not([contenteditable=false])';

/** Roles that people do not tell apart when they write a step. */
const KIN: Record<string, string[]> = {
  textbox: ['searchbox', 'spinbutton'],
  checkbox: ['switch', 'menuitemcheckbox'],
  menuitem: ['menuitemcheckbox', 'menuitemradio'],
  dialog: ['alertdialog'],
  cell: ['gridcell'],
  table: ['grid', 'treegrid'],
  img: ['image'],
  image: ['img'],
};
/** Implicit roles that an outline leaves out, each with the elements that have it. */
const MORE_ROLES: Record<string, string> = {
  article: 'article',
  blockquote: 'blockquote',
  caption: 'caption, figcaption',
  code: 'code',
  definition: 'dd',
  deletion: 'del, s',
  document: 'html',
  emphasis: 'em',
  figure: 'figure',
  generic: 'div, span',
  group: 'fieldset, details, optgroup, address, hgroup',
  insertion: 'ins',
  list: 'menu',
  listbox: 'select[multiple], select[size]:not([size="1"])',
  mark: 'mark',
  math: 'math',
  option: 'option',
  paragraph: 'p',
  region: 'section',
  rowgroup: 'thead, tbody, tfoot',
  rowheader: 'th[scope=row], tbody th:has(~ td)',
  separator: 'hr',
  status: 'output',
  strong: 'strong',
  subscript: 'sub',
  superscript: 'sup',
  term: 'dt, dfn',
  time: 'time',
};

export function fullRoleOf(element: Element): string | undefined {
  if (element.matches('[contenteditable]:not([contenteditable=false], [role])')) return 'textbox';
  return roleOf(element);
}

export function hasRole(element: Element, wanted: string): boolean {
  const role = fullRoleOf(element) ?? '';
  const implicit = MORE_ROLES[wanted];
  const hasImplicit = implicit !== undefined && !element.hasAttribute('role') && element.matches(implicit);
  return role === wanted || hasImplicit || (KIN[wanted]?.includes(role) ?? false);
}

/** Its accessible name first, then whatever else a person might call it. */
export function namesOf(element: Element): string[] {
  const isButton = element instanceof HTMLInputElement && /^(button|submit|reset)$/.test(element.type);
  return [
    givenName(element),
    element.querySelector(':scope > :is(legend, caption, figcaption)')?.textContent,
    isButton ? element.value || element.type : undefined,
    element.matches(FIELDS) ? undefined : drawnName(element),
    element.getAttribute('title'),
    element.getAttribute('placeholder'),
  ]
    .map((name) => oneLine(name ?? ''))
    .filter(Boolean);
}

/** Gives a function that ranks a text: 0 the same, 1 the same but for case and ornament, 2 it holds the words. */
export function wordRanker(words: string, part: 'words' | 'letters'): (text: string) => number | undefined {
  const wanted = oneLine(words);
  const bare = (text: string): string => text.toLowerCase().replace(/^[\s*]+|(?<![\s*:])[\s*:]+$/g, '');
  // "1 item" is never a part of "11 items". Scripts that put no space between words have no edges to keep.
  const edge = part === 'words' ? '[\\p{N}\\p{Script=Latin}]' : '\\p{N}';
  const before = new RegExp(`^${edge}`, 'u').test(wanted) ? `(?<!${edge})` : '';
  const after = new RegExp(`${edge}$`, 'u').test(wanted) ? `(?!${edge})` : '';
  const holds = new RegExp(`${before}${escapeRegExp(wanted)}${after}`, 'iu');
  return (raw) => {
    const text = oneLine(raw);
    return text === wanted ? 0 : bare(text) === bare(wanted) ? 1 : holds.test(text) ? 2 : undefined;
  };
}

const PURPOSES: Record<Purpose, RegExp> = {
  edit: /^(edit|rename|modify)\b|^[✎✏]/iu,
  delete: /^(delete|remove|destroy|trash)\b|^[×✕✖🗑]/iu,
  confirm: /^(delete|remove|confirm|yes|ok)\b/i,
  next: /^\W*(next|older|(load|show) more)\b|\bnext page\b|^[›»>→]$|^(page )?2$/i,
  previous: /^\W*(prev|previous|newer)\b|\bprevious page\b|^[‹«<←]$|^(page )?1$/i,
};

export function servesPurpose(element: Element, purpose: Purpose): boolean {
  if (!/^(button|link|menuitem)$/.test(roleOf(element) ?? '')) return false;
  if (purpose === 'confirm' && !element.closest('dialog, [role*=dialog], [aria-modal=true]')) return false;
  const names = namesOf(element);
  const clues = names.length > 0 ? names : [...element.classList].flatMap((name) => name.split(/[-_]/));
  return [...clues, element.getAttribute('rel') ?? ''].some((clue) => PURPOSES[purpose].test(clue));
}

/** For a message: `div.overlay "Cookies"`. */
export function describeElement(element: Element): string {
  const mark = element.id ? `#${element.id}` : element.classList[0] ? `.${element.classList[0]}` : '';
  const name = namesOf(element)[0];
  return `${element.localName}${mark}${name ? ` "${name.slice(0, 40)}"` : ''}`;
}

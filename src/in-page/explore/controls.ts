// Lists what a visitor can operate without leaving the page.
import type { Control, Controls, ExploreSettings } from '../../model/explore/explore.js';
import { nameOf } from '../../model/page/element-name.js';
import { oneLine, quote } from '../../text/text.js';
import { appRelative, withoutQuery } from '../../url/url.js';
import { groupBy } from '../../util/group-by.js';
import { drawnLabelOf } from '../flow/locate.js';
import { FIELDS, fullRoleOf, namesOf } from '../flow/names.js';
import { isPane } from '../flow/panes.js';
import { isDisabled } from '../flow/pointer.js';
import { ancestorsOf, isDrawn, isFaded } from '../flow/visible-text.js';
import { hash } from '../read/hash.js';
import type { LiveOutline } from '../read/outline.js';
import { queryAll } from '../roots.js';
import { hoverHosts } from './hover-hosts.js';
import { type Gesture, hearsEverything, isListenedTo, listenerOf } from './listeners.js';

const MAX_LISTED = 400;
const MAX_OPTIONS = 5;
const MAX_WORDS_LENGTH = 80;
/** How many levels of markup must be equal for two controls to be alike. */
const LIKE_LEVELS = 4;

const CLICKED_ROLES = /^(button|tab|checkbox|radio|switch|option|treeitem|menuitem(checkbox|radio)?)$/;
const INTERACTIVE = `a[href], button, label, summary, ${FIELDS}, [role=button], [role=tab], [role=option], [role^=menuitem], [role=combobox]`;
const OPENS =
  '[aria-haspopup]:not([aria-haspopup=false]), [aria-expanded], [aria-controls], [popovertarget], [commandfor]';
const TOGGLE_ATTRIBUTE = /^data-(\w+-)?(toggle|dismiss|slide|slide-to|open|lightbox|fancybox)$/;
const ROWS = 'tr, li, article, [role=row], [role=listitem]';
const SEARCH_WORDS = /search|filter|find|query|such|recherch|busca|^q$/i;

const hasToggleAttribute = (element: Element): boolean =>
  element.getAttributeNames().some((name) => TOGGLE_ATTRIBUTE.test(name));

/** A link that leads to a page is checked by visiting that page. */
function isScriptedLink(link: Element): boolean {
  const href = link.getAttribute('href')?.trim() ?? '';
  if (/^(#!?$|javascript:)/i.test(href) || link.matches(OPENS) || hasToggleAttribute(link)) return true;
  return /^#[^/!]/.test(href) && (isListenedTo(link, 'click') || link.matches('[role=button], [role=tab]'));
}

function kindOfField(field: HTMLInputElement): string | undefined {
  if (field.readOnly || !/^(text|search)$/.test(field.type)) return undefined;
  if (field.matches('[role=combobox], [aria-autocomplete]')) return 'suggest';
  const isSearch =
    field.type === 'search' ||
    field.closest('search, [role=search]') !== null ||
    [field.name, field.id, ...namesOf(field)].some((words) => SEARCH_WORDS.test(words));
  // The fields of a bigger form do nothing until it is submitted.
  const { form } = field;
  const actsAlone = !form || (form.elements.length === 1 && isListenedTo(form, 'submit'));
  return isSearch || (actsAlone && field.value === '') ? 'field' : undefined;
}

/** An element with no role that takes clicks, as opposed to one that only hears those of the controls inside it. */
function isPlainControl(element: Element, hasPointer: () => boolean): boolean {
  if (element.matches('html, body, main') || hearsEverything(element) || element.closest(INTERACTIVE))
    return false;
  if (!isListenedTo(element, 'click') && !hasToggleAttribute(element) && !hasPointer()) return false;
  const { width, height } = element.getBoundingClientRect();
  const fillsWindow = width >= innerWidth * 0.9 && height >= innerHeight * 0.9;
  return !fillsWindow && (!element.querySelector(INTERACTIVE) || (element.matches(ROWS) && hasPointer()));
}

/** The hand is inherited, so only the outermost element that has it counts. */
const startsPointer = (element: Element): boolean =>
  getComputedStyle(element).cursor === 'pointer' &&
  (!element.parentElement || getComputedStyle(element.parentElement).cursor !== 'pointer');

function kindOf(element: Element): string | undefined {
  const role = fullRoleOf(element) ?? '';
  if (element instanceof HTMLSelectElement) return 'select';
  if (element.matches('a[href]')) return isScriptedLink(element) ? (role ?? 'link') : undefined;
  if (CLICKED_ROLES.test(role)) return element.localName === 'option' ? undefined : role;
  if (element instanceof HTMLInputElement) return kindOfField(element);
  if (role === 'combobox') return element.querySelector('input') ? undefined : role;
  if (isListenedTo(element, 'scroll') && !hearsEverything(element) && isPane(element)) return 'pane';
  return isPlainControl(element, () => startsPointer(element)) ? 'plain' : undefined;
}

function isWithinReach(element: Element): boolean {
  const shown = drawnLabelOf(element) ?? element;
  const { left, right } = shown.getBoundingClientRect();
  // A closed drawer stands beside the window. A bare input is often transparent, over a picture of itself.
  if (right <= 0 || left >= innerWidth || !isDrawn(shown) || isDisabled(element)) return false;
  if (isFaded(shown.matches('input, select') ? (shown.parentElement ?? shown) : shown)) return false;
  return !ancestorsOf(element).some((at) => at.matches('[inert], [aria-hidden=true]'));
}

/** Rows do the same to different items, and so do the days of a calendar. The buttons of a toolbar do not. */
function likeOf(element: Element, kind: string, name: string): string {
  const ancestors = ancestorsOf(element).slice(0, LIKE_LEVELS);
  const path = ancestors.map((at) => `${at.localName}.${at.classList[0] ?? ''}`).join();
  const row = element.parentElement?.closest(ROWS);
  const hasRows = row && (row.nextElementSibling ?? row.previousElementSibling)?.localName === row.localName;
  const isNumber = /^\s*\d+\s*$/.test(element.textContent);
  if (kind === 'option' || kind === 'hover' || isNumber || (kind === 'plain' && element.matches(ROWS)))
    return `${kind} ${path}`;
  // A link to nowhere that says nothing of itself is mostly a placeholder.
  const isBare = element.getAttributeNames().every((one) => /^(href|class|title|aria-label)$/.test(one));
  if (isBare && element.matches('[href="#"], [href="#!"]') && !isListenedTo(element, 'click'))
    return `${kind} ${element.className} ${path}`;
  // An item of a menu holds nothing but its control, and a submenu that is hidden.
  const isInItem =
    hasRows && oneLine((row as HTMLElement).innerText) !== oneLine((element as HTMLElement).innerText ?? '');
  return isInItem
    ? `${kind} ${path} ${[...row.querySelectorAll(element.localName)].indexOf(element)}`
    : `${kind} ${path} ${name.replace(/\d+/g, '')}`;
}

/** What it names by id, and what is hidden beside it. */
function markupBehind(element: Element, hidden: Set<Element>): Element[] {
  const named = [...element.attributes]
    .filter(({ name }) => /^(aria-controls|popovertarget|commandfor|href|data-(\w+-)?target)$/.test(name))
    .flatMap(({ value }) => document.getElementById(value.replace(/^#/, '')) ?? []);
  const beside = [...(element.parentElement?.children ?? [])].slice(0, 20).filter((one) => hidden.has(one));
  return element.localName === 'summary' ? [element.parentElement ?? element] : [...named, ...beside];
}

/** Frameworks put each page's own data into inline scripts, and each component's styles into the head. */
function codeOf(appUrl: string): Pick<Controls, 'scripts' | 'styles'> {
  const textOf = (element: Element): string => {
    const url = (element as HTMLScriptElement).src || (element as HTMLLinkElement).href;
    return url ? appRelative(appUrl, url) : element.textContent;
  };
  const scripts = queryAll('script:not([type*=json])')
    .map(textOf)
    .filter((text) => !/^\W*(self\.__next_f|window\.__\w+__ ?=)/.test(text));
  const styles = queryAll('link[rel~=stylesheet], style:not([data-jss], [data-emotion], [data-styled])').map(
    textOf,
  );
  return { scripts: hash(scripts.join()), styles: hash(styles.join()) };
}

function gesturesOf(element: Element, kind: string): Gesture[] {
  if (kind === 'pane') return ['scroll'];
  const submits =
    (element as HTMLButtonElement).form &&
    (kind === 'field' || element.matches('[type=submit], button:not([type])'));
  return [
    ...(element.matches(FIELDS) ? (['input'] as const) : []),
    'click',
    ...(submits ? (['submit'] as const) : []),
  ];
}

/** The elements by which this frame stands in the page. */
const framesAround = (view: Window = window): Element[] =>
  view.frameElement ? [view.frameElement, ...framesAround(view.parent)] : [];

type Choice = Pick<ExploreSettings, 'include' | 'exclude'>;

interface Candidate extends Pick<Control, 'node' | 'name' | 'kind' | 'like' | 'excluded'> {
  element: Element;
}

function candidatesIn(outline: LiveOutline, hidden: Element[], { include, exclude }: Choice): Candidate[] {
  const counts = new Map<string, number>();
  const hosts = hoverHosts(hidden);

  function candidateOf(element: Element, node: number, kind: string): Candidate {
    const [words] = namesOf(element);
    const noun = element.matches('select, input:read-write') ? 'field' : kind;
    const own =
      words && !/^(plain|pane|hover)$/.test(kind) ? `${noun} ${quote(words, 40)}` : nameOf(outline, node);
    const count = (counts.get(own) ?? 0) + 1;
    counts.set(own, count);
    const isWithin = (selector: string): boolean =>
      ancestorsOf(element).some((at) => at.matches(selector)) ||
      framesAround().some((at) => at.closest(selector));
    const excluded = exclude.some(isWithin) || (include.length > 0 && !include.some(isWithin)) || undefined;
    const like = hash(`${likeOf(element, kind, own)} ${excluded}`);
    return { node, element, kind, like, excluded, name: count > 1 ? `${own} (number ${count})` : own };
  }

  return outline.nodes.flatMap(({ tag, masked }, node) => {
    const element = outline.sources[node];
    // One in another frame is of that frame's own class, and is listed there.
    if (!(element instanceof Element) || tag.startsWith('::') || masked) return [];
    const kinds = [kindOf(element) ?? [], hosts.has(element) ? 'hover' : []].flat();
    return kinds.length > 0 && isWithinReach(element)
      ? kinds.map((kind) => candidateOf(element, node, kind))
      : [];
  });
}

/** This frame's controls. Of those that are alike, the first and the last are listed. */
export function readControls(outline: LiveOutline, appUrl: string, choice: Choice): Controls {
  const hidden = new Set(
    outline.nodes.flatMap(({ hiddenBy }, node) => (hiddenBy ? [outline.sources[node] as Element] : [])),
  );
  const closedHere = [...hidden].filter((one) => one instanceof Element);
  const markupOf = (elements: Element[]): string =>
    hash(elements.map(({ outerHTML }) => outerHTML.replace(/<input [^<>]*type="hidden"[^<>]*>/g, '')).join());
  // A transparent input, or a label for screen readers, is nothing that a control could open.
  const closed = [...hidden].filter(
    (one) => one.textContent.trim() !== '' && !one.matches('span, label, legend, select'),
  );
  const allHidden = markupOf([...closed, ...queryAll('template')]);

  function describe({ element, ...candidate }: Candidate): Control {
    const behind = markupBehind(element, hidden);
    const file = listenerOf(element, gesturesOf(element, candidate.kind));
    // An icon is known by its class.
    const clues = [
      ...namesOf(element),
      ...(namesOf(element).some((name) => /\p{L}/u.test(name))
        ? []
        : [element.outerHTML.match(/(?<= (class|id|data-testid)=")[^"]*/g)?.join(' ')]),
    ];
    const isNative =
      candidate.kind === 'hover' ||
      behind.length > 0 ||
      element.matches(`${OPENS}, [type=checkbox], [type=radio], [type=reset], [href^="javascript:"]`);
    return {
      ...candidate,
      markup: markupOf([element, ...behind]) + (behind.length > 0 ? '' : allHidden),
      words: clues.join(' ').slice(0, MAX_WORDS_LENGTH),
      href: element instanceof HTMLAnchorElement ? appRelative(appUrl, element.href) : undefined,
      options:
        element instanceof HTMLSelectElement
          ? [...element.options]
              .filter(({ selected, disabled, value }) => !selected && !disabled && value !== '')
              .slice(0, MAX_OPTIONS)
              .map(({ label }) => label)
          : undefined,
      script: file?.startsWith('http') ? withoutQuery(appRelative(appUrl, file)) : file,
      isNative: isNative || undefined,
    };
  }

  const groups = [...groupBy(candidatesIn(outline, closedHere, choice), ({ like }) => like).values()];
  const list = groups.slice(0, MAX_LISTED).flatMap(([first, ...others]): Control[] => {
    const last = others.pop();
    return [
      { ...describe(first), more: others.length || undefined },
      ...(last ? [{ ...describe(last), isSecond: true as const }] : []),
    ];
  });
  return { ...codeOf(appUrl), list, more: groups.slice(MAX_LISTED).flat().length || undefined };
}

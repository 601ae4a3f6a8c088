// What a page's scripts do to an element while it is hovered or focused. Only one element can be, but each one's
// effect is noted, so that all can be shown at once beside the states that the browser forces.
import { ancestorsOf } from '../flow/visible-text.js';
import { idle, native } from '../natives.js';
import { allRoots } from '../roots.js';
import { withoutNetwork } from '../settle/activity.js';
import { finishAnimations } from '../settle/animations.js';
import { lastTimerId, runTimersSetSince } from '../settle/timers.js';

/** Longer than any tooltip's delay. */
const REACTION_MS = 2000;
/** Setting these draws nothing, or loads something. Style sheets do select by some ARIA states. */
const NOT_REPLAYED = /^(aria-(?!expanded|selected|hidden)|(id|title|tabindex|value|src|srcset|href)$)/;

interface AttributeChange {
  element: Element;
  name: string;
  value: string | null;
}

interface Addition {
  element: Element;
  copy: Element;
  parent: ParentNode;
  next: Node | null;
}

export interface Effect {
  attributes: AttributeChange[];
  added: Addition[];
}

/** Elements that a page's code and styles are likely to treat alike. */
export function kindOf(element: Element): string {
  const own = (one: Element | null): string => `${one?.localName} ${one?.getAttribute('class')}`;
  return `${own(element)} ${element.getAttribute('role')} ${element.getAttributeNames().join()} ${own(element.parentElement)}`;
}

export const isInside = (element: Element, outer: Element): boolean => ancestorsOf(element).includes(outer);

function setAttribute({ element, name, value }: AttributeChange): void {
  if (value === null) element.removeAttribute(name);
  // A content security policy refuses the attribute, and not the property.
  else if (name === 'style') (element as HTMLElement).style.cssText = value;
  else element.setAttribute(name, value);
}

async function react(timerId: number): Promise<void> {
  await idle();
  await runTimersSetSince(timerId, REACTION_MS);
}

/** Lets the page's scripts react to a change, and nothing else go on. */
export async function withReaction(change: () => void): Promise<void> {
  const timerId = lastTimerId();
  change();
  await react(timerId);
}

export interface EffectLog {
  /** Lets the page react to the events since the last call, and returns what differs from the page at rest by that. */
  take(): Promise<Effect>;
  /** Of an effect, what went away again. What stayed was the page's own doing, or marks a field as touched. */
  passingPart(effect: Effect): Effect;
  /** Undoes what stayed, as far as that leaves a framework its nodes. */
  close(): void;
}

/** Until it is closed the page sends nothing, so that no late reply passes for another element's effect. */
export function openEffectLog(): EffectLog {
  const atRest = new Map<Element, Map<string, string | null>>();
  const allAdded = new Set<Element>();
  let records: MutationRecord[] = [];
  let timerId = lastTimerId();
  const restoreNetwork = withoutNetwork(() => undefined);
  const observer = new native.MutationObserver((news) => void (records = records.concat(news)));
  for (const root of allRoots())
    observer.observe(root, { subtree: true, childList: true, attributeOldValue: true });

  function effectOf(news: MutationRecord[]): Effect {
    const touched = new Map<Element, Set<string>>();
    const added = new Set<Element>();
    for (const { target, attributeName: name, oldValue, addedNodes } of news) {
      for (const node of addedNodes)
        if (node instanceof Element && !document.head?.contains(node)) added.add(node);
      if (name === null || NOT_REPLAYED.test(name)) continue;
      const element = target as Element;
      const values = atRest.get(element) ?? new Map<string, string | null>();
      if (!values.has(name)) atRest.set(element, values.set(name, oldValue));
      touched.set(element, (touched.get(element) ?? new Set<string>()).add(name));
    }
    const isInAdded = (element: Element | null): boolean =>
      element !== null && ancestorsOf(element).some((at) => added.has(at));
    const outermost = [...added].filter(
      (element) => element.isConnected && !isInAdded(element.parentElement),
    );
    for (const element of outermost) allAdded.add(element);
    return {
      attributes: [...touched]
        .filter(([element]) => element.isConnected && !isInAdded(element))
        .flatMap(([element, names]) =>
          [...names].map((name) => ({ element, name, value: element.getAttribute(name) })),
        )
        .filter(
          ({ element, name, value }) =>
            (value ?? '') !== (atRest.get(element)?.get(name) ?? '') || value === '',
        ),
      added: outermost.map((element) => ({
        element,
        copy: element.cloneNode(true) as Element,
        parent: element.parentNode as ParentNode,
        next: element.nextSibling,
      })),
    };
  }

  return {
    async take() {
      await react(timerId);
      timerId = lastTimerId();
      const news = records.concat(observer.takeRecords());
      records = [];
      if (news.length > 0) finishAnimations();
      return effectOf(news);
    },
    passingPart: ({ attributes, added }) => ({
      attributes: attributes.filter(({ element, name, value }) => element.getAttribute(name) !== value),
      added: added.filter(
        ({ element, copy }) =>
          !element.isConnected ||
          !element.isEqualNode(copy) ||
          element.matches('[role=tooltip], :has([role=tooltip])'),
      ),
    }),
    close() {
      observer.disconnect();
      restoreNetwork();
      for (const [element, values] of atRest)
        for (const [name, value] of values)
          if (element.getAttribute(name) !== value) setAttribute({ element, name, value });
      for (const element of allAdded)
        if (element.isConnected && isFloating(element)) (element as HTMLElement).style.display = 'none';
    },
  };
}

/** It stands over the page, itself or by all that it wraps. */
export function isFloating(element: Element): boolean {
  if (/absolute|fixed/.test(getComputedStyle(element).position)) return true;
  return (
    element.childNodes.length === 1 &&
    element.firstElementChild !== null &&
    isFloating(element.firstElementChild)
  );
}

export const isEmpty = ({ attributes, added }: Effect): boolean => attributes.length + added.length === 0;

/** Shows the effects, and returns the undo. */
export function replay(effects: Effect[]): () => void {
  const undos: (() => void)[] = [];
  for (const { attributes, added } of effects) {
    for (const change of attributes) {
      const value = change.element.getAttribute(change.name);
      undos.push(() => setAttribute({ ...change, value }));
      setAttribute(change);
    }
    for (const { copy, parent, next } of added) {
      parent.insertBefore(copy, next?.parentNode === parent ? next : null);
      undos.push(() => copy.remove());
    }
  }
  return () => undos.reverse().forEach((undo) => undo());
}

// Follows the focus while uiv presses Tab: where it stops, where it is trapped, and what each stop's scripts do.
import type { KeyboardSurvey } from '../../model/page/input-states.js';
import { oneLine, truncate } from '../../text/text.js';
import { allElements, ancestorsOf, isFaded } from '../flow/visible-text.js';
import { native } from '../natives.js';
import { type LiveOutline, nodeIndexes } from '../read/outline.js';
import { spokenText } from '../read/semantics.js';
import { type Effect, isEmpty, isInside, kindOf, openEffectLog, withReaction } from './effects.js';
import { elementsOf, MAX_FORCED, nodesOf, replacedIn, sample, stagedStates } from './pointer.js';
import { findSubjects } from './subjects.js';

const MAX_PRESSES = 300;
/** Further like elements are taken to be stops too, and jumped over. */
const TRIED_OF_A_KIND = 12;

const FOCUSABLE =
  'a[href], area[href], button, input, select, textarea, summary, iframe, audio[controls], video[controls], [tabindex], [contenteditable]:not([contenteditable=false])';
/** Tab moves through their inner parts while they keep the focus. */
const HAS_PARTS =
  'iframe, frame, embed, object, audio, video, input:is([type^=date], [type=time], [type=week], [type=month])';
const MODAL = 'dialog, [role=dialog], [role=alertdialog], [aria-modal=true]';
const ARIA_STATES = ['expanded', 'pressed', 'selected', 'checked', 'current'];

function focused(): HTMLElement | undefined {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element && element !== document.body ? (element as HTMLElement) : undefined;
}

function exclusionOf(element: Element): string | undefined {
  if (element.matches(':disabled')) return 'disabled';
  if (ancestorsOf(element).some((at) => at.hasAttribute('inert'))) return 'inert';
  const tabindex = element.getAttribute('tabindex');
  return Number(tabindex) < 0 ? `tabindex="${tabindex}"` : undefined;
}

/** Where the browser should stop, as far as markup and styles tell. Of a group of radio buttons it takes one. */
const likelyStops = (): HTMLElement[] =>
  allElements().filter(
    (element): element is HTMLElement =>
      element.matches(FOCUSABLE) &&
      !exclusionOf(element) &&
      element.checkVisibility({ visibilityProperty: true }),
  );

/** A field is often transparent under a drawing of it, and a guard that passes the focus on has no words. */
function isUnseen(element: Element): boolean {
  if (element.matches('input, select') || !spokenText(element).trim()) return false;
  const { right, left, bottom } = element.getBoundingClientRect();
  return isFaded(element) || right <= 0 || bottom + scrollY <= 0 || left >= innerWidth;
}

function ariaStatesOf(element: Element): Record<string, string> {
  const states: Record<string, string> = {};
  // A browser tells assistive technology of these by itself.
  if (element.matches('details > summary'))
    states['expanded'] = String(element.parentElement?.hasAttribute('open'));
  if (element.matches('input:is([type=checkbox], [type=radio])')) states['checked'] = 'native';
  for (const name of ARIA_STATES) {
    const value = element.getAttribute(`aria-${name}`);
    if (value) states[name] ??= truncate(value.toLowerCase(), 20);
  }
  return states;
}

/** A page that holds on to the focus must not hear that it is taken away. */
function blurQuietly(): void {
  const mute = (event: Event): void => event.stopImmediatePropagation();
  for (const type of ['blur', 'focusout']) native.addEventListener(type, mute, true);
  focused()?.blur();
  for (const type of ['blur', 'focusout']) removeEventListener(type, mute, true);
}

export interface TabWalk {
  /** After each press of Tab. False when the walk is over. */
  noteStop(): Promise<boolean>;
  end(): Promise<KeyboardSurvey>;
}

export async function beginTabWalk(outline: LiveOutline): Promise<TabWalk> {
  const aria = elementsOf(outline)
    .filter(([, node]) => !outline.nodes[node]?.masked)
    .map(([element, node]) => [node, ariaStatesOf(element)] as const)
    .filter(([, states]) => Object.keys(states).length > 0);
  const excluded = elementsOf(outline).flatMap(([element, node]) => {
    const exclusion = element.matches(FOCUSABLE) && exclusionOf(element);
    return exclusion ? [[node, exclusion] as const] : [];
  });
  const likely = likelyStops();
  const mayJump = likely.every(({ tabIndex }) => tabIndex <= 0);
  const scrolls = allElements(document.documentElement)
    .filter(
      (element) => element.scrollHeight > element.clientHeight || element.scrollWidth > element.clientWidth,
    )
    .map((element) => ({ element, left: element.scrollLeft, top: element.scrollTop }));

  const focusedAtRest = focused();
  if (focusedAtRest) await withReaction(() => focusedAtRest.blur());
  const log = openEffectLog();
  const stops: HTMLElement[] = [];
  const [jumped, unseen] = [new Set<Element>(), new Set<Element>()];
  const effects = new Map<Element, Effect>();
  const triedOfKind = new Map<string, number>();
  /** How many stops came before the focus left the page. The walk may have begun at a field that had it. */
  let leftAfter: number | undefined;
  let trap: HTMLElement[] | undefined;
  let [presses, isComplete] = [0, false];

  function jumpOverLikeStops(from: HTMLElement): void {
    const start = mayJump ? likely.indexOf(from) + 1 : 0;
    const isKnown = (element: HTMLElement): boolean =>
      (triedOfKind.get(kindOf(element)) ?? 0) >= TRIED_OF_A_KIND && !element.matches('[type=radio], iframe');
    let end = start;
    while (start > 0 && likely[end] && isKnown(likely[end] as HTMLElement)) end++;
    const run = likely.slice(start, end).filter((element) => !stops.includes(element));
    if (run.length < 2 || run.length < end - start) return;
    run.at(-1)?.focus({ preventScroll: true });
    for (const element of run) jumped.add(element);
    stops.push(...run);
  }

  /** The focus is back at a stop that it has been to. */
  function closeCycle(element: HTMLElement): void {
    const cycle = stops.slice(stops.indexOf(element));
    const hasLeft = leftAfter !== undefined && leftAfter > stops.indexOf(element);
    const isModal = cycle.every((stop) => ancestorsOf(stop).some((at) => at.matches(MODAL)));
    const isMissed = (one: HTMLElement): boolean =>
      one.isConnected && !cycle.includes(one) && !one.matches('[type=radio]');
    if (!hasLeft && !isModal && likely.some(isMissed)) trap = cycle;
    isComplete = !trap;
  }

  async function noteStop(): Promise<boolean> {
    const effect = await log.take();
    const element = focused();
    if (!element) {
      // With no stop at all, the focus never enters the page.
      isComplete = leftAfter === stops.length;
      leftAfter = stops.length;
    } else if (!stops.includes(element)) {
      stops.push(element);
      effects.set(element, effect);
      triedOfKind.set(kindOf(element), (triedOfKind.get(kindOf(element)) ?? 0) + 1);
      // Smooth scrolling would leave it out of view for now.
      element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
      if (isUnseen(element)) unseen.add(element);
      jumpOverLikeStops(element);
    } else if (element !== stops.at(-1) || !element.matches(HAS_PARTS) || leftAfter === stops.length)
      closeCycle(element);
    return !isComplete && !trap && ++presses < MAX_PRESSES;
  }

  /** What the focus opens beside a stop, such as a list of suggestions, is no part of its indicator. */
  function indicatorOf(stop: Element, { attributes, added }: Effect): Effect {
    const near = ancestorsOf(stop).slice(0, 3).at(-1) ?? stop;
    return {
      attributes: attributes.filter(({ element }) => isInside(stop, element) || isInside(element, near)),
      added: added.filter(({ parent }) => parent instanceof Element && isInside(parent, stop)),
    };
  }

  async function end(): Promise<KeyboardSurvey> {
    focused()?.blur();
    await log.take();
    blurQuietly();
    const indicators = [...effects].map(
      ([stop, effect]) => [stop, indicatorOf(stop, log.passingPart(effect))] as const,
    );
    log.close();
    for (const { element, left, top } of scrolls) element.scrollTo({ left, top, behavior: 'instant' });

    // The browser also stops at a box that scrolls, which depends on how much it holds.
    const ordered = [
      ...stops.slice(leftAfter),
      ...(leftAfter === undefined ? [] : stops.slice(0, leftAfter)),
    ].filter((stop) => stop.matches(FOCUSABLE));
    const reached = new Set(stops);
    const unreached = isComplete ? [] : likely.filter((element) => !reached.has(element));
    const forced = new Set(sample([...ordered, ...unreached], MAX_FORCED));
    const scripted = new Set(
      indicators.filter(([, effect]) => !isEmpty(effect)).map(([stop]) => kindOf(stop)),
    );
    const leftOut = ordered.filter(
      (stop) => !forced.has(stop) || (jumped.has(stop) && scripted.has(kindOf(stop))),
    );
    const subjects = findSubjects(/^focus/);
    const holders = [...forced]
      .flatMap(ancestorsOf)
      .filter((at) => subjects.elements.get('focus-within')?.has(at));
    // A shadow root's host has the focus when something inside it has.
    const hosts = [...forced].flatMap((stop) => (stop.getRootNode() as ShadowRoot).host ?? []);
    stagedStates.set('focus', {
      forced: new Map([
        ...holders.map((holder): [Element, string[]] => [holder, ['focus-within']]),
        ...hosts.map((host): [Element, string[]] => [host, ['focus', 'focus-within']]),
        ...[...forced].map((stop): [Element, string[]] => [stop, ['focus', 'focus-visible', 'focus-within']]),
      ]),
      effects: indicators.map(([, effect]) => effect),
    });
    if (focusedAtRest) await withReaction(() => focusedAtRest.focus({ preventScroll: true }));

    const replaced = replacedIn(outline).map((node) => [node, 'replaced'] as const);
    const nearestNode = (element: Element): number =>
      ancestorsOf(element).flatMap((at) => nodeIndexes(outline).get(at) ?? [])[0] ?? 0;
    return {
      stops: nodesOf(outline, ordered),
      isComplete,
      trap: trap?.map(nearestNode),
      unseen: [...unseen].map((stop) => ({
        node: nearestNode(stop),
        words: truncate(oneLine(spokenText(stop)), 40),
      })),
      excluded: Object.fromEntries([...excluded, ...replaced]),
      aria: Object.fromEntries(aria),
      leftOut: nodesOf(outline, [...leftOut, ...unreached]),
      untried: jumped.size + (trap ? 0 : unreached.length),
      pictureOnlyStyles: { focus: subjects.pictureOnlyHash('focus') },
    };
  }

  return { noteStop, end };
}

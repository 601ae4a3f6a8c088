// What a mouse finds on a page: the elements that react to it, their tooltips and their cursors.
import type { Cursor, InputAgent, InputState } from '../../model/page/input-states.js';
import { oneLine, truncate } from '../../text/text.js';
import { groupBy } from '../../util/group-by.js';
import { ancestorsOf, isFaded } from '../flow/visible-text.js';
import { type LiveOutline, nodeIndexes } from '../read/outline.js';
import { isShown } from '../roots.js';
import { type Effect, isEmpty, isFloating, isInside, kindOf, openEffectLog } from './effects.js';
import { forEachRule, type PageRule } from './rules.js';
import { findSubjects } from './subjects.js';

export const MAX_FORCED = 500;
const MAX_TRIED = 400;
/** Opening and closing a tooltip takes a framework as long as all other elements together. */
const MAX_TOOLTIPS = 30;
const TOOLTIPS_OF_A_KIND = 2;
/** Of like elements that do not react, and have no sign that they would. */
const SILENT_OF_A_KIND = 2;
const MAX_TOOLTIP_LENGTH = 200;

const CONTROL =
  'a[href], button, input, select, textarea, summary, label, [role=button], [role=link], [role=tab], [role=menuitem]';
const MAY_REACT = `${CONTROL}, [aria-label], [aria-describedby], [aria-haspopup], [tabindex]`;

/** The elements of a state, with the pseudo-classes that each is given, and what scripts do in it. */
export interface Staged {
  forced: Map<Element, string[]>;
  effects: Effect[];
}

export const stagedStates = new Map<InputState['kind'], Staged>();

/** Without those of frames, and without text, which has its parent's. */
export const elementsOf = ({ sources, nodes }: LiveOutline): [Element, number][] =>
  sources.flatMap((source, index) =>
    source instanceof Element && !nodes[index]?.tag.startsWith('::')
      ? [[source, index] as [Element, number]]
      : [],
  );

/** At most so many, with one of each kind before any kind's second. */
export function sample(elements: Element[], most: number): Element[] {
  if (elements.length <= most) return elements;
  const ranked = [...groupBy(elements, kindOf).values()].flatMap((same) =>
    same.map((element, rank) => ({ element, rank })),
  );
  return ranked
    .sort((a, b) => a.rank - b.rank)
    .slice(0, most)
    .map(({ element }) => element);
}

export const nodesOf = (outline: LiveOutline, elements: Iterable<Element>): number[] =>
  [...elements].flatMap((element) => nodeIndexes(outline).get(element) ?? []);

/** The nodes whose elements the page has taken out since it was read. */
export const replacedIn = (outline: LiveOutline): number[] =>
  elementsOf(outline).flatMap(([element, node]) => (element.isConnected ? [] : node));

// Scripts

function send(element: Element, types: string[], relatedTarget: Element | null): void {
  const { x, y, width, height } = element.getBoundingClientRect();
  for (const type of types) {
    const spreads = !/enter|leave/.test(type);
    const init = { bubbles: spreads, composed: spreads, view: window, relatedTarget };
    const at = { clientX: x + width / 2, clientY: y + height / 2 };
    element.dispatchEvent(
      type.startsWith('pointer')
        ? new PointerEvent(type, { ...init, ...at, pointerType: 'mouse', pointerId: 1, isPrimary: true })
        : new MouseEvent(type, { ...init, ...at }),
    );
  }
}

/** The mouse comes from the parent and goes back to it, so that only this element is entered. */
function enter(element: Element): void {
  const parent = ancestorsOf(element)[1] ?? null;
  // React works out what was entered from the event that leaves the parent.
  if (parent) send(parent, ['pointerout', 'mouseout'], element);
  send(element, ['pointerover', 'pointerenter', 'mouseover', 'mouseenter'], parent);
  send(element, ['pointermove', 'mousemove'], null);
}

const leave = (element: Element): void =>
  send(element, ['pointerout', 'pointerleave', 'mouseout', 'mouseleave'], ancestorsOf(element)[1] ?? null);

const tooltipText = (text: string | null): string => truncate(oneLine(text ?? ''), MAX_TOOLTIP_LENGTH);

/** What an effect has put over the page, outside the element itself. */
function openedBy(element: Element, { added, attributes }: Effect, outline: LiveOutline): Element[] {
  const wasHidden = (one: Element): boolean => {
    const node = outline.nodes[nodeIndexes(outline).get(one) ?? -1];
    return node === undefined || node.hiddenBy !== undefined;
  };
  const shown = attributes
    .map((change) => change.element)
    .filter((one) => wasHidden(one) && !isInside(one, element));
  return [...new Set([...added.map((addition) => addition.element), ...shown])].filter(
    (one) =>
      isFloating(one) && one.checkVisibility({ visibilityProperty: true }) && tooltipText(one.textContent),
  );
}

interface Reactions {
  effects: Map<Element, Effect>;
  tooltips: Map<Element, string>;
  untried: Set<Element>;
}

async function passOver(outline: LiveOutline): Promise<Reactions> {
  const drawn = elementsOf(outline)
    .filter(([element, node]) => {
      const { hiddenBy, masked, tag } = outline.nodes[node] ?? {};
      return !hiddenBy && !masked && tag !== 'html' && tag !== 'body' && isShown(element);
    })
    .map(([element]) => element);
  const reactions: Reactions = { effects: new Map(), tooltips: new Map(), untried: new Set() };
  const kinds = new Map<string, { tried: number; reacts: boolean; opened: number }>();
  const log = openEffectLog();
  let tried = 0;
  try {
    for (const element of drawn) {
      const kind = kinds.get(kindOf(element)) ?? { tried: 0, reacts: false, opened: 0 };
      kinds.set(kindOf(element), kind);
      const isLikely = kind.reacts || (element.matches(MAY_REACT) && kind.tried < 10 * SILENT_OF_A_KIND);
      // Its events would reach that element too.
      const isInTrigger = ancestorsOf(element).some(
        (at) => reactions.tooltips.has(at) || reactions.untried.has(at),
      );
      if (isInTrigger || !element.isConnected || (!isLikely && kind.tried >= SILENT_OF_A_KIND)) continue;
      if (
        tried >= MAX_TRIED ||
        reactions.tooltips.size >= MAX_TOOLTIPS ||
        kind.opened >= TOOLTIPS_OF_A_KIND
      ) {
        if (isLikely) reactions.untried.add(element);
        continue;
      }
      tried++;
      kind.tried++;
      enter(element);
      const effect = await log.take();
      const text = openedBy(element, effect, outline).map((one) => tooltipText(one.textContent))[0];
      leave(element);
      await log.take();
      const passing = log.passingPart(effect);
      if (isEmpty(passing)) continue;
      kind.reacts = true;
      reactions.effects.set(element, passing);
      if (text === undefined) continue;
      kind.opened++;
      reactions.tooltips.set(element, text);
    }
  } finally {
    log.close();
  }
  return reactions;
}

// The states

/** Hovering it is as good as hovering a control, where one fills it or holds it. */
function isControlLike(element: Element): boolean {
  const areaOf = (one: Element): number =>
    one.getBoundingClientRect().width * one.getBoundingClientRect().height;
  return (
    ancestorsOf(element).some((at) => at.matches(CONTROL)) ||
    [...element.querySelectorAll(CONTROL)].some((control) => areaOf(control) >= 0.8 * areaOf(element))
  );
}

const takesPointer = (element: Element): boolean =>
  getComputedStyle(element).pointerEvents !== 'none' || !isShown(element) || isFaded(element);

export async function surveyPointer(outline: LiveOutline): ReturnType<InputAgent['surveyPointer']> {
  const subjects = findSubjects(/^(hover|active)$/);
  const { effects, tooltips, untried } = await passOver(outline);
  const pressable = subjects.elements.get('active') ?? new Set();
  const all = new Set([...(subjects.elements.get('hover') ?? []), ...pressable].filter(takesPointer));
  // What is hidden comes last: it may be a menu that hovering opens, or a dialog that stays shut.
  const drawn = sample([...all].filter(isShown), MAX_FORCED);
  const hidden = sample(
    [...all].filter((element) => !isShown(element)),
    MAX_FORCED - drawn.length,
  );
  const hovered = new Set([...drawn, ...hidden].flatMap(ancestorsOf).filter((element) => all.has(element)));
  const around = [...hovered].filter((element) => !isControlLike(element));

  const stage = (kind: InputState['kind'], elements: Element[], triggers: Element[]): void =>
    void stagedStates.set(kind, {
      forced: new Map(
        elements.map((one) => [
          one,
          kind === 'pressed' && pressable.has(one) ? ['hover', 'active'] : ['hover'],
        ]),
      ),
      effects: triggers.flatMap((trigger) => effects.get(trigger) ?? []),
    });
  const withoutTooltip = [...effects.keys()].filter((element) => !tooltips.has(element));
  stage('hover', [...hovered], [...effects.keys()]);
  stage(
    'hover-around',
    around,
    withoutTooltip.filter((element) => !isControlLike(element)),
  );
  stage('pressed', [...hovered], withoutTooltip);

  const holdsControl = (element: Element): boolean =>
    subjects.stylingOthers.has(element) &&
    [...element.querySelectorAll(CONTROL)].some((control) => hovered.has(control));
  const leftOut = new Set([
    ...untried,
    ...[...all].filter((element) => !hovered.has(element) && isShown(element)),
  ]);
  const titled = elementsOf(outline).flatMap(([element, node]) => {
    const { hiddenBy, masked, tag } = outline.nodes[node] ?? {};
    const text = tooltips.get(element) ?? tooltipText(element.getAttribute('title'));
    return text && !hiddenBy && !masked && tag !== 'iframe' ? [{ node, text }] : [];
  });
  return {
    states: [
      ...(hovered.size + effects.size > 0 ? (['hover'] as const) : []),
      ...(around.some(holdsControl) ? (['hover-around'] as const) : []),
      ...(drawn.some((element) => pressable.has(element)) ? (['pressed'] as const) : []),
    ],
    tooltips: titled,
    leftOut: [...nodesOf(outline, leftOut), ...replacedIn(outline)],
    untried: leftOut.size,
    pictureOnlyStyles: {
      hover: subjects.pictureOnlyHash('hover'),
      pressed: subjects.pictureOnlyHash('active'),
    },
    hoverSetsCursor: subjects.setsCursor,
  };
}

// Cursors

const MAX_TRACED_CURSORS = 50;

function ruleSetting(element: Element, value: string, rules: PageRule[]): Pick<Cursor, 'rule' | 'file'> {
  const matches = (rule: PageRule): boolean => {
    try {
      return (
        rule.style.cursor === value && rule.root === element.getRootNode() && element.matches(rule.selector())
      );
    } catch {
      // A style sheet may hold a selector that no script can ask for.
      return false;
    }
  };
  const rule = rules.findLast(matches);
  return rule
    ? {
        rule: truncate(rule.selector(), 200),
        file: rule.style.parentRule?.parentStyleSheet?.href ?? undefined,
      }
    : {};
}

export function readCursors(outline: LiveOutline): Cursor[] {
  const rules: PageRule[] = [];
  forEachRule((rule) => {
    if (rule.style.cursor) rules.push(rule);
  });
  const values = new Map<number, string>();
  const traced = new Map<string, Pick<Cursor, 'rule' | 'file'>>();
  return elementsOf(outline).flatMap(([element, node]): Cursor[] => {
    const inherited = values.get(outline.nodes[node]?.parent ?? -1) ?? 'auto';
    const { cursor, pointerEvents } = getComputedStyle(element);
    // The mouse passes through such an element, and shows the cursor of what lies behind it.
    const value = pointerEvents === 'none' ? inherited : cursor.replace(/url\("[^"]*"\)[^,]*/g, 'a picture');
    values.set(node, value);
    if (value === inherited) return [];
    const kind = `${kindOf(element)} ${value}`;
    if (!traced.has(kind) && traced.size < MAX_TRACED_CURSORS)
      traced.set(kind, ruleSetting(element, cursor, rules));
    return [{ node, value, ...traced.get(kind) }];
  });
}

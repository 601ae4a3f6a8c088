// What a mouse shows: hover and pressed styles, tooltips and the cursor.
import type {
  Comparison,
  Cursor,
  Difference,
  Fact,
  Outline,
  Pair,
  PointerSurvey,
  Side,
  StatePair,
} from '../../model/index.js';
import {
  BOTH_SIDES,
  fileOf,
  isContent,
  isMobile,
  MAX_FACT_ELEMENTS,
  nameOf,
  referenceOf,
  restKeyOf,
  TEXT,
  textOf,
} from '../../model/index.js';
import { stableSelector } from '../../text/generated-names.js';
import { andMore, plural, quote, truncate } from '../../text/text.js';
import { withoutIds } from '../../url/identity.js';
import { groupBy } from '../../util/group-by.js';
import type { Check, CheckContext } from '../check.js';
import { ofKind, refOf } from '../shared/differences.js';
import { changesIn, surveysOf, sideWithout, type StateWording } from './changes.js';
import {
  differsBefore,
  isToldAtRest,
  lineageOf,
  ownDifferences,
  type SideInState,
  sidesIn,
  targetsOf,
  toldIn,
  withDifferences,
} from './input-changes.js';

type Surveys = Record<Side, PointerSurvey>;

/** So many changes, on a page where one app has next to no hover styles, have one cause. */
const MIN_CHANGES_OF_A_WHOLE = 3;

const stateOf = ({ states = [] }: Pair, kind: string): StatePair | undefined =>
  states.find(({ check, state }) => check === 'pointer' && state.kind === kind);

// Hover and pressed styles

const STATES = [
  { kind: 'hover', rule: 'pointer/hover', name: 'on hover' },
  { kind: 'hover-around', rule: 'pointer/hover', name: 'on hover of an element around it' },
  { kind: 'pressed', rule: 'pointer/pressed', name: 'when pressed' },
] as const;

const squeezed = (text: string): string => text.replace(/\s/g, '').slice(0, 100);

/** Whether a node is in something that the state brought, and that has a tooltip's words. */
function isInTooltip(
  { outline, rest, toRest }: SideInState,
  index: number | undefined,
  texts: Set<string>,
): boolean {
  return lineageOf(outline, index ?? -1).some((at) => {
    const before = rest.nodes[toRest[at] ?? -1];
    return (!before || before.hiddenBy) && texts.has(squeezed(textOf(outline, at, 200)));
  });
}

function styleFacts(pair: Pair, atRest: Comparison, surveys: Surveys, context: CheckContext): Fact[] {
  const tooltips = new Set(
    BOTH_SIDES.flatMap((side) => surveys[side].tooltips.map(({ text }) => squeezed(text))),
  );
  const leftOut = { source: surveys.source.leftOut, target: surveys.target.leftOut };
  const told = new Set<string>();

  function tell(state: StatePair, differences: Difference[], wording: StateWording): Fact[] {
    const facts = changesIn(withDifferences(state, differences), context).filter(
      (fact) => !told.has(restKeyOf(fact)),
    );
    const keys = new Set(facts.map(restKeyOf));
    for (const key of keys) told.add(key);
    const whole = keys.size >= MIN_CHANGES_OF_A_WHOLE ? wording.whole : undefined;
    return facts.map((fact) => toldIn(state, fact, { ...wording, whole }));
  }

  return STATES.flatMap(({ kind, rule, name }) => {
    const state = stateOf(pair, kind);
    if (!state?.comparison.differences.length) return [];
    const sides = sidesIn(state, atRest);
    // A pressed element is hovered too.
    const hovered = kind === 'pressed' ? stateOf(pair, 'hover') : undefined;
    const fromHover = hovered && sidesIn(state, hovered.comparison);
    const own = ownDifferences(state, atRest, sides, leftOut).filter(
      (difference) => !fromHover || (difference.kind === 'style' && !differsBefore(difference, fromHover)),
    );
    const byPlace = groupBy(own, (difference) =>
      BOTH_SIDES.some((side) => isInTooltip(sides[side], difference[side], tooltips)),
    );
    // Whether a tooltip is there, and what it says, is judged from the surveys.
    const inTooltips = (byPlace.get(true) ?? []).filter((difference) => difference.kind === 'style');
    const without = sideWithout(state);
    const whole = without && {
      cause: `${kind} not on the ${without}`,
      before: `${name}, the page has ${without === 'target' ? 'lost its styles' : `styles that ${referenceOf(pair).name} has not`}:`,
    };
    return [
      ...tell(state, byPlace.get(false) ?? [], { rule, name, whole }),
      ...tell(state, inTooltips, { rule: 'pointer/tooltip', name: 'in a tooltip' }),
    ];
  });
}

// Tooltips

/** Times and ids in it change by themselves. */
const wordingOf = (text: string): string => squeezed(withoutIds(text).replace(/\d+(?= \w+ ago)/g, '#'));

function tooltipFacts(pair: Pair, atRest: Comparison, { source, target }: Surveys): Fact[] {
  const targets = targetsOf(atRest);
  const hovered = stateOf(pair, 'hover');
  const drawnIn = ({ nodes }: Outline, text: string): number =>
    nodes.filter((node) => !node.hiddenBy && (node.text ?? node.value)?.includes(text)).length;

  const changes = source.tooltips.flatMap(({ node, text }) => {
    const twin = targets.get(node);
    const words = textOf(atRest.source, node, 200);
    // An element that is lost, renamed or reworded is a finding at rest, and a tooltip that repeats it says nothing.
    const isKnown = twin === undefined || words !== textOf(atRest.target, twin, 200) || words === text;
    if (isKnown || atRest.differences.some((one) => one.source === node && one.kind === 'trait')) return [];
    const around = lineageOf(atRest.target, twin);
    const isRelated = (other: number): boolean =>
      around.includes(other) || lineageOf(atRest.target, other).includes(twin);
    if (target.leftOut.some(isRelated)) return [];
    const now = target.tooltips.filter((tooltip) => isRelated(tooltip.node));
    const isDrawnByStyles =
      hovered && drawnIn(hovered.comparison.target, text) > drawnIn(atRest.target, text);
    if (
      now.some((tooltip) => wordingOf(tooltip.text) === wordingOf(text)) ||
      (isDrawnByStyles && now.length === 0)
    )
      return [];
    return [
      {
        ref: refOf(atRest, { source: node, target: twin }),
        from: text,
        to: now.find((one) => one.node === twin)?.text,
      },
    ];
  });

  return [...groupBy(changes, ({ from, to }) => (to === undefined ? 'lost' : `${from} ${to}`))].map(
    ([cause, same]) => {
      const [{ ref, from, to }] = same;
      const who = andMore(ref.name, same.length);
      const how =
        to === undefined
          ? `${who}: the tooltip ${quote(from, 80)} no longer opens`
          : `${who}: tooltip ${quote(from, 80)} → ${quote(to, 80)}`;
      return {
        rule: 'pointer/tooltip',
        harm: 'content',
        cause,
        message: `on hover, ${how}`,
        count: same.length,
        elements: same.slice(0, MAX_FACT_ELEMENTS).map((change) => change.ref),
        extent: same.map((change) => change.from),
        details: {
          from,
          ...(to !== undefined && { to }),
          ...(same.length > 1 && {
            list: same.map((change) => `${change.ref.name}: ${quote(change.from, 80)}`).join('\n'),
          }),
        },
      };
    },
  );
}

// The cursor

/** The browser picks between these by what is under the mouse. None of them says that a thing can be used. */
const plainCursor = (value = 'auto'): string => (/^(auto|default|text)$/.test(value) ? 'default' : value);

function cursorFinder(outline: Outline, { cursors }: PointerSurvey): (index: number) => Cursor | undefined {
  const byNode = new Map(cursors.map((cursor) => [cursor.node, cursor]));
  return (index) => lineageOf(outline, index).flatMap((at) => byNode.get(at) ?? [])[0];
}

function originOf(before?: Cursor, after?: Cursor): { text: string; cssRule: string } | undefined {
  const cursor = after?.rule ? after : before;
  if (!cursor?.rule) return undefined;
  const cssRule = stableSelector(cursor.rule);
  const file = cursor.file ? `, ${truncate(fileOf(cursor.file), 40)}` : '';
  return { cssRule, text: ` (${cursor === after ? '' : 'was set by '}${truncate(cssRule, 60)}${file})` };
}

const MAX_SEARCHED_NODES = 50;

/** The node with this text, inside an element. Either app may wrap it. */
function textIn({ nodes }: Outline, element = -1, text?: string): number | undefined {
  const last = element < 0 ? 0 : element + MAX_SEARCHED_NODES;
  for (let at = element + 1; at < last && (nodes[at]?.parent ?? -1) >= element; at++)
    if (nodes[at]?.text?.trim() === text?.trim()) return at;
  return undefined;
}

/** Compared where there is something to point at, since a wrapper's cursor shows nowhere else. */
function cursorFacts(atRest: Comparison, surveys: Surveys): Fact[] {
  const { source, target, toSource } = atRest;
  const [cursorBefore, cursorAfter] = [
    cursorFinder(source, surveys.source),
    cursorFinder(target, surveys.target),
  ];
  const changes = new Map<number, { source: number; target: number; before?: Cursor; after?: Cursor }>();
  const added = new Set(ofKind(atRest, 'extra').map((extra) => extra.target));
  for (const [index, node] of target.nodes.entries()) {
    if (node.masked || node.hiddenBy || !(isContent(node) || node.role === 'button')) continue;
    const lineage = lineageOf(target, index);
    // Its words may stand elsewhere on the source, but it had no cursor there.
    if (lineage.some((at) => added.has(at))) continue;
    const paired = lineage.filter((at) => (toSource[at] ?? -1) >= 0 && target.nodes[at]?.tag !== TEXT);
    const [nearest = index] = paired;
    const twin = node.tag === TEXT ? textIn(source, toSource[nearest], node.text) : toSource[index];
    if (twin === undefined || twin < 0) continue;
    const [before, after] = [cursorBefore(twin), cursorAfter(index)];
    const isUnknown = before?.value === '' || after?.value === '';
    if (isUnknown || plainCursor(before?.value) === plainCursor(after?.value)) continue;
    const owner = paired.find((at) => at === after?.node || toSource[at] === before?.node) ?? nearest;
    const from = toSource[owner] ?? -1;
    if (!isToldAtRest(atRest, from)) changes.set(owner, { source: from, target: owner, before, after });
  }

  const valuesOf = (change: { before?: Cursor; after?: Cursor }): string =>
    `${plainCursor(change.before?.value)} → ${plainCursor(change.after?.value)}`;
  return [...groupBy([...changes.values()], valuesOf)].map(([values, same]) => {
    const [{ before, after, target: first }] = same;
    const origin = originOf(before, after);
    return {
      rule: 'pointer/cursor',
      cause: values,
      message: `on hover, ${andMore(nameOf(target, first), same.length)}: cursor ${values}${origin?.text ?? ''}`,
      count: same.length,
      elements: same.slice(0, MAX_FACT_ELEMENTS).map((change) => refOf(atRest, change)),
      extent: [],
      details: {
        property: 'cursor',
        from: plainCursor(before?.value),
        to: plainCursor(after?.value),
        ...(origin && { cssRule: origin.cssRule }),
      },
    };
  });
}

export const pointer: Check = {
  name: 'pointer',
  defaults: { harm: 'looks', recheck: 'never', advice: 'Review what changed under the mouse' },
  needs: ['pointer', 'outline'],
  needsReference: true,
  appliesTo: ({ flow, device, viewport }) =>
    flow === undefined && device === undefined && !isMobile({ width: Number.parseInt(viewport), height: 0 }),
  rules: {
    'pointer/hover': {
      recheck: 'difference',
      severity: 'warn',
      priority: 'P2',
      summary:
        'An element looks different when it, or an element around it, is hovered. It blocks where text becomes unreadable, or a menu no longer opens.',
      fix: 'Restore the `:hover` rule, and see that no other rule or layer overrides it. Or accept the change.',
    },
    'pointer/pressed': {
      severity: 'warn',
      priority: 'P3',
      summary: 'An element looks different while it is pressed. It blocks where text becomes unreadable.',
      fix: 'Restore the `:active` rule, or accept the change.',
    },
    'pointer/tooltip': {
      severity: 'warn',
      priority: 'P2',
      summary: 'A tooltip no longer opens, says something else, or looks different.',
      fix: 'Hover the element on both apps. Restore its `title`, or the script or style of its tooltip.',
    },
    'pointer/cursor': {
      severity: 'warn',
      priority: 'P3',
      summary: 'The mouse cursor over an element is another.',
      fix: 'Set `cursor` as it was: a reset style sheet may have stopped doing so.',
    },
  },
  judge(pair, context) {
    const surveys = surveysOf(pair, 'pointer');
    const { comparison } = pair;
    if (!surveys || !comparison) return [];
    return [
      ...styleFacts(pair, comparison, surveys, context),
      ...tooltipFacts(pair, comparison, surveys),
      ...cursorFacts(comparison, surveys),
    ];
  },
  leftOut(pair) {
    const { source, target } = surveysOf(pair, 'pointer') ?? {};
    const count = Math.max(source?.untried ?? 0, target?.untried ?? 0);
    return count > 0 ? [`Like elements were sampled, which left ${plural(count, 'element')} unhovered.`] : [];
  },
};

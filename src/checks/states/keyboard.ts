// What a keyboard meets: where Tab stops and in what order, traps, focus indicators and ARIA states.
import type {
  Comparison,
  Difference,
  Fact,
  KeyboardSurvey,
  Outline,
  Pair,
  Side,
  StatePair,
} from '../../model/index.js';
import { endOf, MAX_FACT_ELEMENTS, nameOf, referenceOf, styleAt, textOf } from '../../model/index.js';
import { andMore, listSome, plural, quote } from '../../text/text.js';
import { groupBy } from '../../util/group-by.js';
import { alignSequences } from '../../util/sequence.js';
import type { Check, CheckContext } from '../check.js';
import { refOf } from '../shared/differences.js';
import { changesIn, surveysOf, type StateWording } from './changes.js';
import {
  drawnValue,
  holdersAtRest,
  isToldAtRest,
  lineageOf,
  nestedAmong,
  ownDifferences,
  type SideInState,
  sidesIn,
  targetsOf,
  toldIn,
  withDifferences,
} from './input-changes.js';

type Surveys = Record<Side, KeyboardSurvey>;
type Twins = Record<Side, number>;

/** Pairing goes by what is drawn, so a hidden skip link or a transparent box is found by its name. */
function counterparts(atRest: Comparison): (source: number) => number | undefined {
  const targets = targetsOf(atRest);
  const hiddenIn = (outline: Outline): Map<string, number[]> =>
    groupBy(
      [...outline.nodes.keys()].filter((index) => outline.nodes[index]?.hiddenBy),
      (index) => nameOf(outline, index),
    );
  const [before, after] = [hiddenIn(atRest.source), hiddenIn(atRest.target)];
  for (const [name, sources] of before)
    if (after.get(name)?.length === sources.length)
      for (const [rank, source] of sources.entries()) targets.set(source, after.get(name)?.[rank] ?? -1);
  return (source) => targets.get(source);
}

/** Each of the source's stops that the target has an element for: a stop there too, or not. */
function pairStops(atRest: Comparison, { source, target }: Surveys): { kept: Twins[]; lost: Twins[] } {
  const counterpartOf = counterparts(atRest);
  const [reachable, unclaimed] = [new Set(target.stops), new Set(target.stops)];
  const [kept, lost]: [Twins[], Twins[]] = [[], []];
  for (const stop of source.stops) {
    const twin = counterpartOf(stop);
    if (twin === undefined) continue;
    const reached = nestedAmong(atRest.target, twin, unclaimed);
    if (reached !== undefined && unclaimed.delete(reached)) kept.push({ source: stop, target: reached });
    // Two stops in one control, such as a button in a link, may have become one.
    else if (nestedAmong(atRest.target, twin, reachable) === undefined)
      lost.push({ source: stop, target: twin });
  }
  return { kept, lost };
}

// Reach, order and traps

/** Arrow keys move within these, and Tab stops once. */
const COMPOSITE_ROLE = /^(tablist|radiogroup|menu|menubar|toolbar|grid|treegrid|tree|listbox)$/;

function isReachedByArrows({ target }: Comparison, node: number, { stops }: KeyboardSurvey): boolean {
  const lineage = lineageOf(target, node);
  const group = lineage.find((at) => COMPOSITE_ROLE.test(target.nodes[at]?.role ?? ''));
  if (group !== undefined) return stops.some((stop) => lineageOf(target, stop).includes(group));
  // Which radio button is the stop follows which is checked.
  return target.nodes[node]?.role === 'radio' && stops.some((stop) => target.nodes[stop]?.role === 'radio');
}

function aboutElements(
  atRest: Comparison,
  twins: Partial<Twins>[],
): Pick<Fact, 'count' | 'elements' | 'extent' | 'details'> & { who: string } {
  const refs = twins.map((pair) => refOf(atRest, pair));
  const names = refs.map(({ name }) => name);
  return {
    who: andMore(names[0], refs.length),
    count: refs.length,
    elements: refs.slice(0, MAX_FACT_ELEMENTS),
    extent: names,
    details: refs.length > 1 ? { list: names.join('\n') } : undefined,
  };
}

const CONTROL_TAG = /^(a|button|input|select|textarea|summary)$/;
/** Such an element is a stop only to be read or scrolled. */
const PASSIVE_ROLE =
  /^(|tabpanel|region|group|main|article|heading|img|list|listitem|table|presentation|none)$/;

function reachFacts(atRest: Comparison, { target }: Surveys, lost: Twins[]): Fact[] {
  if (!target.isComplete) return [];
  const missed = lost.filter(
    (stop) =>
      !isToldAtRest(atRest, stop.source) &&
      !/^(disabled|replaced)$/.test(target.excluded[stop.target] ?? '') &&
      !isReachedByArrows(atRest, stop.target, target),
  );
  const reasonFor = ({ target: node }: Twins): string => {
    const { hiddenBy, tag } = atRest.target.nodes[node] ?? {};
    const exclusion = target.excluded[node];
    if (exclusion) return exclusion === 'inert' ? 'it is inert' : `it has ${exclusion}`;
    if (hiddenBy && /^(display|visibility)/.test(hiddenBy)) return `it has ${hiddenBy}`;
    return CONTROL_TAG.test(tag ?? '') ? 'the focus passes it by' : `a ${tag} needs tabindex="0"`;
  };
  const reachedUrls = new Set(target.stops.flatMap((stop) => atRest.target.nodes[stop]?.url ?? []));
  const losesNothing = (stop: Twins): boolean => {
    const { tag = '', role = '', url = '' } = atRest.source.nodes[stop.source] ?? {};
    // Links that scripts handle often share an address such as `#`.
    const isRepeated = !url.endsWith('#') && !url.startsWith('javascript:') && reachedUrls.has(url);
    return isRepeated || (!CONTROL_TAG.test(tag) && PASSIVE_ROLE.test(role));
  };
  return [...groupBy(missed, reasonFor)].map(([reason, stops]) => {
    const { who, ...about } = aboutElements(atRest, stops);
    return {
      ...about,
      rule: 'keyboard/unreachable',
      severity: stops.every(losesNothing) ? 'warn' : undefined,
      cause: `${about.extent?.[0]} ${reason}`,
      message: `Tab no longer reaches ${who}: ${reason}`,
    };
  });
}

function unseenFacts(atRest: Comparison, { source, target }: Surveys): Fact[] {
  const known = new Set(source.unseen.map(({ words }) => words));
  const stops = target.unseen.filter(({ words }) => !known.has(words));
  if (!source.isComplete || stops.length === 0) return [];
  const words = stops.map((stop) => quote(stop.words, 30));
  return [
    {
      rule: 'keyboard/hidden-stop',
      cause: words[0] ?? '',
      message: `Tab now stops at ${plural(stops.length, 'control')} that cannot be seen: ${listSome(words)}`,
      count: stops.length,
      elements: [refOf(atRest, { target: stops[0]?.node })],
      extent: words,
    },
  ];
}

function newStopFacts(atRest: Comparison, { source, target }: Surveys, kept: Twins[]): Fact[] {
  const known = new Set(kept.map((stop) => stop.target));
  const stops = target.stops.filter((stop) => !known.has(stop) && (atRest.toSource[stop] ?? -1) >= 0);
  if (!source.isComplete || stops.length === 0) return [];
  const { who, ...about } = aboutElements(
    atRest,
    stops.map((stop) => ({ source: atRest.toSource[stop], target: stop })),
  );
  return [
    {
      ...about,
      rule: 'keyboard/new-stop',
      cause: about.extent?.[0] ?? '',
      message: `Tab now also stops at ${who}`,
    },
  ];
}

function orderFacts(pair: Pair, atRest: Comparison, { source, target }: Surveys, kept: Twins[]): Fact[] {
  // Content in another order is a finding at rest, or is drawn by lot.
  const isShuffled =
    atRest.differences.some(({ kind }) => kind === 'reordered') ||
    atRest.noisy.some(({ kind }) => /^(reordered|missing|extra)$/.test(kind));
  if (isShuffled || source.trap || target.trap) return [];
  const byTarget = new Map(kept.map((stop) => [stop.target, stop]));
  const now = target.stops.flatMap((stop) => byTarget.get(stop) ?? []);
  const partners = alignSequences(kept, now);
  const moved = now.filter((_, index) => partners[index] === -1);
  const [first] = moved;
  if (!first) return [];
  const placeIn = (order: Twins[]): string => {
    const before = order[order.indexOf(first) - 1];
    return before ? `after ${nameOf(atRest.target, before.target)}` : 'first';
  };
  const { who, ...about } = aboutElements(atRest, moved);
  const others = moved.length > 1 ? `; ${moved.length - 1} more moved too` : '';
  const name = about.extent?.[0] ?? who;
  const message = `The Tab order changed: ${name} now comes ${placeIn(now)}, and ${referenceOf(pair).on} ${placeIn(kept)}${others}`;
  return [{ ...about, rule: 'keyboard/order', cause: name, message }];
}

function trapFacts(atRest: Comparison, { source, target }: Surveys): Fact[] {
  if (!target.trap || source.trap) return [];
  const { who, ...about } = aboutElements(
    atRest,
    target.trap.map((node) => ({ target: node })),
  );
  const message = `The keyboard focus is trapped: Tab cannot leave ${who}, so the rest of the page is out of reach`;
  return [{ ...about, rule: 'keyboard/trap', cause: about.extent?.[0] ?? '', message }];
}

// Focus indicators

/** A ring is often raised over its neighbours, which shows nothing by itself. */
const NO_INDICATOR = /^(position|z-index|outline-offset)$/;
const MAX_WRAPPERS = 3;

/** The nodes that may draw a stop's indicator: up to its wrappers that hold no other stop, and the element after it. */
function surroundingsOf(rest: Outline, stop: number, stops: number[]): [start: number, end: number] {
  const holdsAnother = (start: number, end: number): boolean =>
    stops.some((other) => other !== stop && other >= start && other < end);
  const outermost =
    lineageOf(rest, stop)
      .slice(0, MAX_WRAPPERS + 1)
      .findLast((at) => at === stop || !holdsAnother(at, endOf(rest, at))) ?? stop;
  const end = endOf(rest, outermost);
  const isBeforeLabel =
    rest.nodes[end]?.parent === rest.nodes[outermost]?.parent && !holdsAnother(end, endOf(rest, end));
  return [outermost, isBeforeLabel ? endOf(rest, end) : end];
}

/** The nodes at rest that the state draws otherwise, or gives something new to hold. */
function redrawnIn(side: SideInState): number[] {
  const { outline, rest, toRest } = side;
  return outline.nodes.flatMap((node, index) => {
    const before = rest.nodes[toRest[index] ?? -1];
    const [from, to] = [styleAt(rest, toRest[index]), styleAt(outline, index)];
    const isRedrawn =
      !before ||
      before.hiddenBy !== node.hiddenBy ||
      (before.style !== node.style &&
        Object.keys({ ...from, ...to }).some(
          (name) => !NO_INDICATOR.test(name) && drawnValue(from, name) !== drawnValue(to, name),
        ));
    return isRedrawn ? (holdersAtRest(side, index)[0] ?? []) : [];
  });
}

function indicatorFacts(
  state: StatePair,
  atRest: Comparison,
  surveys: Surveys,
  kept: Twins[],
  context: CheckContext,
): Fact[] {
  if (state.comparison.differences.length === 0) return [];
  const sides = sidesIn(state, atRest);
  // A stop that only one app has is told as that.
  const leftOutOn = (side: Side): number[] => {
    const shared = new Set(kept.map((stop) => stop[side]));
    const { stops, leftOut } = surveys[side];
    return [...leftOut, ...stops.filter((stop) => !shared.has(stop))];
  };
  const differences = ownDifferences(state, atRest, sides, {
    source: leftOutOn('source'),
    target: leftOutOn('target'),
  });
  if (differences.length === 0) return [];

  const redrawn = { source: redrawnIn(sides.source), target: redrawnIn(sides.target) };
  const areaOf = (side: Side, stop: Twins): [number, number] =>
    surroundingsOf(atRest[side], stop[side], surveys[side].stops);
  const hasIndicator = (side: Side, stop: Twins): boolean => {
    const [start, end] = areaOf(side, stop);
    return redrawn[side].some((node) => node >= start && node < end);
  };
  const unknown = new Set(surveys.source.leftOut);
  const lostAreas = kept
    .filter((stop) => !unknown.has(stop.source))
    .filter((stop) => !hasIndicator('target', stop) && hasIndicator('source', stop))
    .map((stop) => areaOf('source', stop));
  const byLoss = groupBy(differences, ({ source }) => {
    const [node = -1] = holdersAtRest(sides.source, source);
    return lostAreas.some(([start, end]) => node >= start && node < end);
  });

  const name = 'on keyboard focus';
  const tell = (some: Difference[] = [], wording: StateWording): Fact[] =>
    changesIn(withDifferences(state, some), context).map((fact) => toldIn(state, fact, wording));
  const whole = { cause: 'indicator lost', before: `${name}, no indicator shows any more on` };
  return [
    ...tell(byLoss.get(true), { rule: 'keyboard/focus-lost', name, whole }),
    ...tell(byLoss.get(false), { rule: 'keyboard/focus-style', name }),
  ];
}

// ARIA states

/** A widget says that it can be expanded, pressed or checked by `false`. For the others, that is as good as nothing. */
function meaningOf(name: string, value?: string): string | undefined {
  if (name === 'current') return value && value !== 'false' ? 'true' : undefined;
  return name === 'selected' && value === 'false' ? undefined : value;
}

function ariaFacts(atRest: Comparison, { source, target }: Surveys): Fact[] {
  const counterpartOf = counterparts(atRest);
  const noisy = new Set(
    atRest.noisy.flatMap((difference) => lineageOf(atRest.source, difference.source ?? -1).slice(0, 3)),
  );
  const holders = new Set(Object.keys(target.aria).map(Number));
  const changes = Object.entries(source.aria).flatMap(([key, states]) => {
    const [node, twin] = [Number(key), counterpartOf(Number(key))];
    if (twin === undefined || noisy.has(node) || isToldAtRest(atRest, node)) return [];
    if (textOf(atRest.source, node, 100) !== textOf(atRest.target, twin, 100)) return [];
    return Object.entries(states).flatMap(([name, from]) => {
      const holder = nestedAmong(atRest.target, twin, holders) ?? twin;
      const to = target.aria[holder]?.[name];
      // Whether a real box is ticked is told at rest.
      const isSame = from === 'native' || to === 'native' || meaningOf(name, from) === meaningOf(name, to);
      return isSame ? [] : [{ source: node, target: holder, name, from, to }];
    });
  });
  return [...groupBy(changes, ({ name, from, to }) => `${name} ${from} ${to}`)].map(([cause, same]) => {
    const [{ name, from, to }] = same;
    const { who, ...about } = aboutElements(atRest, same);
    const how =
      to === undefined ? `aria-${name}=${quote(from)} is lost` : `aria-${name} ${quote(from)} → ${quote(to)}`;
    return {
      ...about,
      rule: 'keyboard/aria-state',
      cause,
      message: `${who}: ${how}`,
      details: { ...about.details, from, to: to ?? '' },
    };
  });
}

export const keyboard: Check = {
  name: 'keyboard',
  defaults: { harm: 'access', recheck: 'never', advice: 'Restore what keyboard users have lost' },
  needs: ['keyboard', 'outline'],
  needsReference: true,
  appliesTo: ({ flow, device }) => flow === undefined && device === undefined,
  rules: {
    'keyboard/trap': {
      severity: 'block',
      priority: 'P1',
      harm: 'broken',
      summary: 'Tab cannot leave an element or a group of them, outside a dialog.',
      fix: 'Find the handler that takes the focus back on `blur`, or cancels Tab on `keydown`.',
    },
    'keyboard/unreachable': {
      severity: 'block',
      priority: 'P1',
      summary:
        'Tab no longer reaches a control. It warns for an element that is no control, and for a link whose address Tab still reaches.',
      fix: 'Use a real link or button, and remove `tabindex="-1"` or `inert`.',
    },
    'keyboard/order': {
      severity: 'warn',
      priority: 'P2',
      summary: 'Tab reaches the same controls in another order.',
      fix: 'Put the markup in the order in which it is drawn, and use no `tabindex` above 0.',
    },
    'keyboard/hidden-stop': {
      severity: 'warn',
      priority: 'P2',
      summary: 'Tab now stops at a control that stays out of sight, as in a closed menu.',
      fix: 'Hide it with `display: none`, `visibility: hidden` or `inert`, and not by position or opacity alone.',
    },
    'keyboard/new-stop': {
      severity: 'info',
      priority: 'P3',
      summary: 'Tab stops at an element that it used to pass.',
    },
    'keyboard/focus-lost': {
      severity: 'warn',
      priority: 'P2',
      summary: 'A control no longer shows that it has the focus.',
      fix: 'Give it a `:focus-visible` style, and see that no rule sets `outline-style: none` over it.',
    },
    'keyboard/focus-style': {
      recheck: 'difference',
      severity: 'warn',
      priority: 'P2',
      harm: 'looks',
      summary:
        'A control looks different while it has the focus. It blocks where text becomes unreadable, or no longer shows.',
      fix: 'Restore the `:focus` or `:focus-visible` rule, or accept the change.',
    },
    'keyboard/aria-state': {
      severity: 'warn',
      priority: 'P2',
      summary:
        '`aria-expanded`, `-pressed`, `-selected`, `-checked` or `-current` is lost or has another value.',
      fix: 'Set the attribute from the state that the control shows.',
    },
  },
  judge(pair, context) {
    const surveys = surveysOf(pair, 'keyboard');
    const { comparison, states = [] } = pair;
    if (!surveys || !comparison) return [];
    const { kept, lost } = pairStops(comparison, surveys);
    const focus = states.find(({ check }) => check === 'keyboard');
    return [
      ...trapFacts(comparison, surveys),
      ...reachFacts(comparison, surveys, lost),
      ...orderFacts(pair, comparison, surveys, kept),
      ...unseenFacts(comparison, surveys),
      ...newStopFacts(comparison, surveys, kept),
      ...(focus ? indicatorFacts(focus, comparison, surveys, kept, context) : []),
      ...ariaFacts(comparison, surveys),
    ];
  },
  leftOut(pair) {
    const { source, target } = surveysOf(pair, 'keyboard') ?? {};
    const count = Math.max(source?.untried ?? 0, target?.untried ?? 0);
    return [
      ...(count > 0
        ? [`Like elements were sampled, which left ${plural(count, 'control')} that Tab was not pressed on.`]
        : []),
      ...(source?.trap
        ? [`Tab is trapped ${referenceOf(pair).on}, so the stops after that were not compared.`]
        : []),
    ];
  },
};

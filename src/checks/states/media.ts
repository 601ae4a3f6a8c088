import type {
  Breakpoint,
  Fact,
  MediaState,
  MediaSurvey,
  Pair,
  Side,
  StatePair,
  WidthRange,
} from '../../model/index.js';
import {
  breakpointsOf,
  hasWidths,
  holdsWidth,
  joinRanges,
  MAX_RANGES,
  nameOf,
  nameOfRanges,
  pinnedOtherwise,
  rangesBetweenViewports,
  referenceOf,
  restKeyOf,
} from '../../model/index.js';
import { plural } from '../../text/text.js';
import { groupBy } from '../../util/group-by.js';
import type { Check, CheckContext } from '../check.js';
import { isLoss, refOf } from '../shared/differences.js';
import {
  changesIn,
  surveysOf,
  inState,
  isUnreadable,
  layoutFaultsIn,
  sideWithout,
  type StateWording,
} from './changes.js';

type Surveys = Record<Side, MediaSurvey>;

/** Nothing where both apps load the same. */
const statesOf = ({ states = [] }: Pair, kind: MediaState['kind']): StatePair[] =>
  states.filter(({ check, state }) => check === 'media' && state.kind === kind);

const widthOf = ({ state }: Pick<StatePair, 'state'>): number =>
  'width' in state ? Number(state.width) : NaN;

/** Content that is gone cannot be reached, unless something stands in its place, as a menu button does for links. */
const blocks = (fact: Fact, { comparison }: StatePair): boolean =>
  isUnreadable(fact) || (isLoss(fact) && !comparison.differences.some(({ kind }) => kind === 'extra'));

// Widths

type Breakpoints = Record<Side, Breakpoint[]>;

function breakpointsIn({ source, target }: Surveys, { viewport }: CheckContext): Breakpoints {
  return { source: breakpointsOf(source, viewport.height), target: breakpointsOf(target, viewport.height) };
}

function rangesIn({ source, target }: Breakpoints, { viewport, settings }: CheckContext): WidthRange[] {
  return hasWidths(viewport.width, settings.media)
    ? rangesBetweenViewports([...source, ...target], settings.media)
    : [];
}

const pointsAt = (width: number, own: Breakpoint[]): Breakpoint[] =>
  own.filter((point) => point.width === width);

const withoutLengths = ({ condition }: Breakpoint): string => condition.replace(/[\d.]+[a-z]*/g, '');

type Ends = Partial<Record<Side, Breakpoint>>;

/** The rules that one end's query has lost are those that the other end's has gained. Both apps may have both. */
function movedRules(left: number, reached: number, { source, target }: Breakpoints): Ends | undefined {
  const rulesAt = (width: number, own: Breakpoint[]): number =>
    pointsAt(width, own).reduce((sum, { query }) => sum + (query?.rulesHash ?? 0), 0);
  const lost = rulesAt(left, source) - rulesAt(left, target);
  if (lost <= 0 || lost !== rulesAt(reached, target) - rulesAt(reached, source)) return undefined;
  const changed = (width: number, own: Breakpoint[], other: Breakpoint[]): Breakpoint | undefined =>
    pointsAt(width, own).find(({ query }) =>
      pointsAt(width, other).every((point) => point.query?.rulesHash !== query?.rulesHash),
    );
  return { source: changed(left, source, target), target: changed(reached, target, source) };
}

/** A breakpoint that `own` alone has at `width`, and the other app's at the range's other end, where it may have moved. */
function unsharedEnd(own: Side, width: number, otherEnd: number, breakpoints: Breakpoints): Ends | undefined {
  const other = own === 'source' ? 'target' : 'source';
  const unshared = pointsAt(width, breakpoints[own]);
  if (unshared.length === 0 || pointsAt(width, breakpoints[other]).length > 0) return undefined;
  const keyOf = (point: Breakpoint): string => `${withoutLengths(point)} ${point.query?.rulesHash}`;
  const known = pointsAt(otherEnd, breakpoints[own]).map(keyOf);
  const added = pointsAt(otherEnd, breakpoints[other]).filter((point) => !known.includes(keyOf(point)));
  for (const point of unshared) {
    const twin = added.find((one) => withoutLengths(one) === withoutLengths(point));
    if (twin) return { [own]: point, [other]: twin };
  }
  return { [own]: unshared[0], [other]: known.length === 0 ? added[0] : undefined };
}

/** The breakpoints at a range's ends in which the apps differ. With one of each app, it has moved. */
function endsOf({ from, to }: WidthRange, breakpoints: Breakpoints): Ends {
  const end = to + 1;
  return (
    movedRules(from, end, breakpoints) ??
    movedRules(end, from, breakpoints) ??
    unsharedEnd('source', from, end, breakpoints) ??
    unsharedEnd('source', end, from, breakpoints) ??
    unsharedEnd('target', from, end, breakpoints) ??
    unsharedEnd('target', end, from, breakpoints) ??
    {}
  );
}

function isMove(range: WidthRange, breakpoints: Breakpoints): boolean {
  const { source, target } = endsOf(range, breakpoints);
  return source !== undefined && target !== undefined;
}

/** All that differs over a range which only one app's breakpoint begins or ends is that breakpoint's doing. */
function wholeOf(range: WidthRange, breakpoints: Breakpoints, pair: Pair): StateWording['whole'] {
  const { source, target } = endsOf(range, breakpoints);
  const only = source ?? target;
  if (!only) return undefined;
  const after =
    source && target
      ? `a breakpoint moved: ${source.condition} → ${target.condition}`
      : `only ${source ? referenceOf(pair).name : 'the target'} has ${only.condition}`;
  return { cause: `breakpoint ${range.from} ${range.to}`, before: `${nameOfRanges([range])},`, after };
}

function widthFacts(pair: Pair, surveys: Surveys, context: CheckContext): Fact[] {
  const breakpoints = breakpointsIn(surveys, context);
  const sightings = rangesIn(breakpoints, context).flatMap((range) => {
    const state = statesOf(pair, 'width').findLast((one) => holdsWidth(range, widthOf(one)));
    if (!state) return [];
    const atWidth = { ...context, viewport: { ...context.viewport, width: widthOf(state) } };
    return [
      ...changesIn(state, atWidth).map((fact) => ({ range, state, fact, isFault: false })),
      ...layoutFaultsIn(state, atWidth).map((fact) => ({ range, state, fact, isFault: true })),
    ];
  });
  // Each element is told under its own ranges.
  const keyOf = ({ fact }: { fact: Fact }): string => `${restKeyOf(fact)} ${fact.elements?.[0]?.name}`;
  const changes = [...groupBy(sightings, keyOf).values()].map((same) => ({
    same,
    spans: joinRanges(same.map(({ range }) => range)),
  }));
  const moves = changes.flatMap(({ spans }) => spans).filter((span) => isMove(span, breakpoints));

  return changes.flatMap(({ same, spans }) => {
    const tell = (differing: WidthRange[], whole?: StateWording['whole']): Fact[] => {
      const first = same.find(({ range }) => holdsWidth(differing[0] ?? range, range.from)) ?? same[0];
      const wording = {
        name: nameOfRanges(differing),
        widths: { all: context.settings.media.widths, differing },
      };
      return same
        .filter(({ state }) => state === first.state)
        .map(({ fact, state, isFault }) =>
          inState(
            fact,
            state,
            isFault
              ? { ...wording, rule: fact.rule }
              : { ...wording, rule: 'media/width', blocks: blocks(fact, state), whole },
          ),
        );
    };
    if (same[0].isFault) return tell(spans);
    // A breakpoint that both apps have may cut a moved one's range in two.
    const wholes = spans.map((span) => {
      const move = moves.find((one) => holdsWidth(one, span.from) && holdsWidth(one, span.to));
      return { span, whole: wholeOf(move ?? span, breakpoints, pair) };
    });
    const edited = wholes.filter(({ whole }) => !whole).map(({ span }) => span);
    return [
      ...wholes.flatMap(({ span, whole }) => (whole ? tell([span], whole) : [])),
      ...(edited.length > 0 ? tell(edited) : []),
    ];
  });
}

// Dark mode and print

const MODES = {
  dark: { rule: 'media/dark', name: 'in dark mode', noun: 'dark styles' },
  print: { rule: 'media/print', name: 'in print', noun: 'print styles' },
} as const;

function modeFacts(pair: Pair, kind: keyof typeof MODES, context: CheckContext): Fact[] {
  const { rule, name, noun } = MODES[kind];
  return statesOf(pair, kind).flatMap((state) => {
    const without = sideWithout(state);
    const whole = without && {
      cause: `${kind} not on the ${without}`,
      before: `${name}, the page has ${without === 'target' ? `lost its ${noun}` : `${noun} that ${referenceOf(pair).name} has not`}:`,
    };
    return changesIn(state, context).map((fact) =>
      // A page leaves out of print what it likes.
      inState(fact, state, { rule, name, whole, blocks: kind === 'dark' && blocks(fact, state) }),
    );
  });
}

// Scrolling

function pinnedFacts(pair: Pair, surveys: Surveys): Fact[] {
  const { comparison } = pair;
  if (!comparison) return [];
  const [scrolled] = statesOf(pair, 'scrolled');
  return pinnedOtherwise(surveys, comparison.toSource).map(({ source, target, at }): Fact => {
    const ref = refOf(comparison, { source: source.node, target: target.node });
    const stays = target.stays[at];
    const { obstacle } = stays ? source : target;
    const owner = obstacle && nameOf(stays ? comparison.source : comparison.target, obstacle.node);
    const why = obstacle ? `: ${owner} ${stays ? 'had' : 'has'} ${obstacle.declaration}` : '';
    const what = stays
      ? 'now stays in view'
      : `no longer stays in view, though it has position: ${target.position}`;
    const fact: Fact = {
      rule: 'media/sticky',
      cause: `${ref.name} ${stays}`,
      message: `${ref.name} ${what}${why}`,
      certain: true,
    };
    const name = 'when the page is scrolled';
    const topPx = scrolled && 'topPx' in scrolled.state ? Number(scrolled.state.topPx) : 0;
    // A scrolled page's picture is of the viewport. One that left it is marked where it would have stayed.
    const held = (stays ? ref.target : ref.source) ?? { x: 0, y: 0, width: 0, height: 0 };
    const box = { ...held, y: target.position === 'sticky' && held.y < topPx ? 0 : held.y };
    const told =
      scrolled &&
      inState({ ...fact, elements: [{ ...ref, source: box, target: box }] }, scrolled, {
        rule: fact.rule,
        name,
      });
    return {
      ...(told ?? { ...fact, message: `${name}, ${fact.message}`, elements: [ref] }),
      cause: fact.cause,
    };
  });
}

export const media: Check = {
  name: 'media',
  defaults: {
    harm: 'looks',
    recheck: 'difference',
    advice: 'Review the changes at other widths, in dark mode and in print',
  },
  needs: ['media', 'outline'],
  needsReference: true,
  appliesTo: ({ flow, device }) => flow === undefined && device === undefined,
  rules: {
    'media/width': {
      severity: 'warn',
      priority: 'P2',
      summary:
        'The page differs in a range of widths that no viewport shows. It blocks where content is lost or unreadable there.',
      fix: 'Make the window that wide to see it. Restore the breakpoint or the rule, or accept the change.',
    },
    'media/dark': {
      severity: 'warn',
      priority: 'P2',
      summary: 'The page differs in dark mode. It blocks where content is lost or unreadable there.',
      fix: 'Emulate `prefers-color-scheme: dark` to see it. Restore the dark styles, or accept the change.',
    },
    'media/print': {
      severity: 'warn',
      priority: 'P3',
      summary: 'The page differs in print.',
      fix: 'Open the print preview to see it. Restore the print rule, and see that no later rule overrides it.',
    },
    'media/sticky': {
      severity: 'warn',
      priority: 'P2',
      summary: 'A sticky or fixed element stays in view on one app, and scrolls away on the other.',
      fix: 'An ancestor’s `overflow` undoes `sticky`: use `overflow: clip`. Its `transform` or `filter` undoes `fixed`.',
    },
  },
  judge(pair, context) {
    const surveys = surveysOf(pair, 'media');
    if (!surveys) return [];
    return [
      ...widthFacts(pair, surveys, context),
      ...modeFacts(pair, 'dark', context),
      ...modeFacts(pair, 'print', context),
      ...pinnedFacts(pair, surveys),
    ];
  },
  leftOut(pair, context) {
    const surveys = surveysOf(pair, 'media');
    if (!surveys) return [];
    const ranges = rangesIn(breakpointsIn(surveys, context), context);
    const read = statesOf(pair, 'width').map(widthOf);
    const unread = ranges.filter((range) => !read.some((width) => holdsWidth(range, width)));
    const which = `${unread.length} of ${plural(ranges.length, 'range')} of widths (${nameOfRanges(joinRanges(unread))})`;
    const widths =
      pair.reference?.approved && ranges.length <= MAX_RANGES
        ? `The baseline has no width in ${which}. \`uiv approve\` adds them.`
        : `Left out ${which}, since at most ${MAX_RANGES} are compared on a page.`;
    return [
      ...new Set([...surveys.source.leftOut, ...surveys.target.leftOut]),
      ...(unread.length > 0 ? [widths] : []),
    ];
  },
};

// The states of the `media` check: ranges of widths, dark mode, print, and the page scrolled.
import { ask } from '../../capture/agent.js';
import { navigate } from '../../capture/navigate.js';
import { settle } from '../../capture/settle.js';
import { playStory } from '../../capture/story.js';
import { revealSheets, withReaction } from '../../capture/states.js';
import type { Visit } from '../../capture/visit.js';
import { leavePage } from '../../capture/write-guard.js';
import type { CheckContext } from '../../checks/check.js';
import type { Breakpoint, MediaQuery, MediaState, MediaSurvey, WidthRange } from '../../model/index.js';
import {
  breakpointsOf,
  hasWidths,
  MAX_RANGES,
  pinnedOtherwise,
  rangesBetweenViewports,
  rangesOf,
} from '../../model/index.js';
import { listSome } from '../../text/text.js';
import { withoutQuery } from '../../url/url.js';
import type { StateDriver } from './driver.js';

const MAX_CONTAINER_BREAKPOINTS = 8;

const DARK = /prefers-color-scheme/;
const PRINT = /\b(print|screen)\b/;

/** Searches each range between two media queries, in which a container grows steadily with the page. */
async function containerBreakpoints(
  visit: Visit,
  ranges: WidthRange[],
): Promise<Pick<MediaSurvey, 'containers' | 'leftOut'>> {
  const { tab, settings } = visit;
  const containers: Breakpoint[] = [];
  const leftOut: string[] = [];
  if (Object.keys(await visit.ask('containerAnswers')).length === 0) return { containers, leftOut };
  type Probe = { width: number; answers: Record<string, string> };

  async function probe(width: number): Promise<Probe> {
    await visit.guard(Promise.resolve(tab.resize?.({ ...settings.viewport, width })));
    return { width, answers: await visit.ask('containerAnswers') };
  }

  async function search(low: Probe, high: Probe): Promise<void> {
    const query = Object.keys(low.answers).find((text) => low.answers[text] !== high.answers[text]);
    if (query === undefined) return;
    if (containers.length >= MAX_CONTAINER_BREAKPOINTS)
      leftOut[0] = `Only ${MAX_CONTAINER_BREAKPOINTS} widths at which container queries switch were searched for.`;
    else if (high.width - low.width === 1)
      containers.push({ width: high.width, condition: `@container ${query}` });
    else {
      const middle = await probe(Math.floor((low.width + high.width) / 2));
      await search(low, middle);
      await search(middle, high);
    }
  }

  for (const { from, to } of ranges.slice(0, MAX_RANGES)) await search(await probe(from), await probe(to));
  await probe(settings.viewport.width);
  return { containers, leftOut };
}

const asksOnce = ({ script }: MediaQuery): boolean => script === 'once';

function widthState(width: number, breakpoints: Breakpoint[], { viewport }: CheckContext): MediaState {
  const reloads = breakpoints.some(
    (point) => point.query && asksOnce(point.query) && point.width > width !== point.width > viewport.width,
  );
  return { key: `width ${width}`, kind: 'width', width, ...(reloads && { reloads }) };
}

/** Dark mode and print, where a query asks for them or `always`. */
function otherStates(
  queries: MediaQuery[],
  { viewport, settings }: CheckContext,
  always = false,
): MediaState[] {
  const dark = queries.filter(({ text }) => DARK.test(text));
  const prints =
    hasWidths(viewport.width, settings.media) && (always || queries.some(({ text }) => PRINT.test(text)));
  const states: (MediaState | false)[] = [
    prints && { key: 'print', kind: 'print' },
    (always || dark.length > 0) &&
      settings.media.dark && { key: 'dark', kind: 'dark', ...(dark.some(asksOnce) && { reloads: true }) },
  ];
  return states.filter((state) => state !== false);
}

/** An app may draw itself anew for dark mode, and would again on leaving it. A page that was loaded again is no longer the one at rest. */
function costliestLast(states: MediaState[]): MediaState[] {
  const rank = ({ kind, reloads }: MediaState): number => (reloads ? 2 : 0) + Number(kind === 'dark');
  return states.toSorted((a, b) => rank(a) - rank(b));
}

/** Those that begin or end at a query which the apps do not share come first, and then the widest. */
function likeliest(ranges: WidthRange[], changed: Set<number>): WidthRange[] {
  const rank = ({ from, to }: WidthRange): number => Number(changed.has(from)) + Number(changed.has(to + 1));
  return ranges
    .toSorted((a, b) => rank(b) - rank(a) || b.to - b.from - (a.to - a.from))
    .slice(0, MAX_RANGES)
    .sort((a, b) => a.from - b.from);
}

function unshared(source: Breakpoint[], target: Breakpoint[]): Set<number> {
  const keyOf = ({ width, query }: Breakpoint): string => `${width} ${query?.rulesHash}`;
  const onlyIn = (own: Breakpoint[], other: Breakpoint[]): number[] => {
    const keys = new Set(other.map(keyOf));
    return own.filter((point) => !keys.has(keyOf(point))).map(({ width }) => width);
  };
  return new Set([...onlyIn(source, target), ...onlyIn(target, source)]);
}

async function emulate(visit: Visit, state?: MediaState): Promise<void> {
  const { tab, settings } = visit;
  const width = state?.kind === 'width' ? state.width : settings.viewport.width;
  await withReaction(visit, () =>
    Promise.all([
      tab.resize?.({ ...settings.viewport, width }),
      tab.emulateMedia?.({ print: state?.kind === 'print', dark: state?.kind === 'dark' }),
      visit.ask('scrollWindow', state?.kind === 'scrolled' ? state.topPx : 0),
    ]),
  );
}

const asksForDark = ({ queries }: MediaSurvey): boolean => queries.some(({ text }) => DARK.test(text));

export const mediaDriver: StateDriver<MediaSurvey, MediaState> = {
  check: 'media',

  unsupportedReason: ({ visit }) =>
    visit.tab.resize ? undefined : 'this browser cannot resize an open page',

  async survey({ visit }, { viewport, settings }) {
    const unread = (await revealSheets(visit)).map(withoutQuery);
    const [queries, pinned] = [await visit.ask('mediaQueries'), await visit.ask('pinned')];
    const breakpoints = breakpointsOf({ queries, containers: [] }, viewport.height);
    const ranges = hasWidths(viewport.width, settings.media)
      ? rangesOf(breakpoints, settings.media.widths)
      : [];
    const { containers, leftOut } = await containerBreakpoints(visit, ranges);
    if (unread.length > 0) leftOut.push(`The media queries of ${listSome(unread)} could not be read.`);
    const canSwitch = visit.tab.emulateMedia !== undefined;
    const stuck = canSwitch ? [] : queries.filter(({ text }) => DARK.test(text) || PRINT.test(text));
    if (stuck.length > 0) leftOut.push('This browser cannot switch an open page to dark mode or print.');
    return { queries, containers, pinned, leftOut, ...(!canSwitch && { widthsOnly: true }) };
  },

  plan(surveys, context, rest) {
    const { viewport, settings } = context;
    const [source, target] = [
      breakpointsOf(surveys.source, viewport.height),
      breakpointsOf(surveys.target, viewport.height),
    ];
    const all = [...source, ...target];
    const ranges = hasWidths(viewport.width, settings.media)
      ? rangesBetweenViewports(all, settings.media)
      : [];
    const [moved] = pinnedOtherwise(surveys, rest.pairing?.toSource);
    const topPx = moved?.target.scrolledPx?.[moved.at];
    // A dark mode that only one app has is one change, which the widest viewport shows.
    const isToldElsewhere =
      !hasWidths(viewport.width, settings.media) &&
      asksForDark(surveys.source) !== asksForDark(surveys.target);
    return costliestLast([
      ...(topPx === undefined ? [] : [{ key: 'scrolled', kind: 'scrolled', topPx } as const]),
      ...(surveys.target.widthsOnly || isToldElsewhere
        ? []
        : otherStates([...surveys.source.queries, ...surveys.target.queries], context)),
      // A range's narrow end is where its content is most likely not to fit.
      ...likeliest(ranges, unshared(source, target)).map(({ from }) => widthState(from, all, context)),
    ]);
  },

  /** Both ends of each range, since a breakpoint that moves later passes one of them. And dark and print, which a later page may gain. */
  planAlone(survey, context) {
    const { viewport, settings } = context;
    const breakpoints = breakpointsOf(survey, viewport.height);
    const ranges = hasWidths(viewport.width, settings.media)
      ? rangesOf(breakpoints, settings.media.widths)
      : [];
    const widths = new Set(likeliest(ranges, new Set()).flatMap(({ from, to }) => [from, to]));
    return costliestLast([
      ...(survey.widthsOnly ? [] : otherStates(survey.queries, context, true)),
      ...[...widths]
        .filter((width) => !settings.media.restWidths.includes(width))
        .map((width) => widthState(width, breakpoints, context)),
    ]);
  },

  async enter({ visit }, state) {
    await emulate(visit, state);
    if (!state.reloads) return;
    const url = visit.tab.url();
    await leavePage(visit);
    visit.requests.forgetAnswers();
    await navigate(visit, url);
    await playStory(visit, url);
    await settle(visit);
    await visit.inEveryFrame((frame) => ask(frame, 'freeze'));
  },

  /** What follows reads only menus and timers, so a page need not draw itself again in its light colours. */
  leave: ({ visit }, last) =>
    last?.kind === 'dark'
      ? visit.guard(Promise.resolve(visit.tab.emulateMedia?.({ print: false, dark: false })))
      : emulate(visit),

  continues: (state, earlier, { settings }) =>
    state.kind === 'width' &&
    earlier.kind === 'width' &&
    settings.media.restWidths.every((width) => width > state.width === width > earlier.width),

  viewportIn: (state, atRest) => (state.kind === 'width' ? { ...atRest, width: state.width } : undefined),

  /** An outline leaves out rare styles, so rules that differ are looked at. */
  needsPictures({ kind }, { source, target }, rest) {
    const rulesOf = ({ queries }: MediaSurvey): string =>
      queries
        .filter(
          ({ text }) => kind === (DARK.test(text) ? 'dark' : /\bprint\b/.test(text) ? 'print' : 'width'),
        )
        .flatMap(({ rulesHash }) => rulesHash ?? [])
        .sort((a, b) => a - b)
        .join();
    return kind === 'scrolled' || (rest.differences.length === 0 && rulesOf(source) !== rulesOf(target));
  },
};

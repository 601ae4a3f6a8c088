// What the `media` check reads of a page, and the ranges of widths that its queries mark out.
import { listSome } from '../../text/text.js';
import type { Side } from '../place.js';
import type { State, WidthRange } from './states.js';

/** A page may have hundreds of media queries. The check lists the ranges that were left out. */
export const MAX_RANGES = 16;

export interface MediaSettings {
  widths: WidthRange;
  /** Those of the scenario's viewports, at which pages are compared at rest. */
  restWidths: number[];
  /** False where the scenario shows its pages dark at rest. */
  dark: boolean;
}

export interface MediaQuery {
  /** Such as `(max-width: 600px)`. */
  text: string;
  /**
   * The sum of the hashes of its rules that apply to an element, so what one query loses another may be seen to gain.
   * Absent where only a script or an attribute has the query.
   */
  rulesHash?: number;
  /** A script gave it to `matchMedia`. `once`: and does not listen for a change, so only a new load shows its effect. */
  script?: 'listens' | 'once';
}

/** The first width at which a query has another answer. */
export interface Breakpoint {
  width: number;
  /** Such as `@media (max-width: 600px)`. */
  condition: string;
  query?: MediaQuery;
}

/** A sticky or fixed element, as it behaves when the page is scrolled. */
export interface Pinned {
  node: number;
  position: string;
  /** Whether it stays in view: when scrolled just past, half way down, and at the end. */
  stays: [past: boolean, halfWay: boolean, atEnd: boolean];
  /** How far the page was scrolled for the first two. Absent inside a scroll container. */
  scrolledPx?: [past: number, halfWay: number];
  /** An ancestor's declaration that may keep it from staying. */
  obstacle?: { node: number; declaration: string };
}

export interface MediaSurvey {
  queries: MediaQuery[];
  /** Where container queries switch, which was found by trying widths. */
  containers: Breakpoint[];
  pinned: Pinned[];
  /** What could not be read, each as a sentence. */
  leftOut: string[];
  /** The engine cannot switch an open page to dark mode or print. */
  widthsOnly?: true;
}

export type MediaState = State & {
  /** The page is loaded again in it, for a script that asks only once. */
  reloads?: true;
} & ({ kind: 'width'; width: number } | { kind: 'scrolled'; topPx: number } | { kind: 'dark' | 'print' });

/** In a media query, `em` and `rem` are the browser's default font size. */
const PX_PER_UNIT: Record<string, number> = {
  px: 1,
  em: 16,
  rem: 16,
  pt: 4 / 3,
  pc: 16,
  in: 96,
  cm: 96 / 2.54,
  mm: 96 / 25.4,
};

/** Browsers write any `calc()` as a sum. */
function pixelsOf(length: string): number {
  const terms = [...length.matchAll(/(-\s*)?([\d.]+(?:e\+?\d+)?)([a-z]*)/g)];
  if (terms.length === 0) return NaN;
  return terms.reduce(
    (sum, [, minus, number, unit]) =>
      sum + (minus ? -1 : 1) * Number(number) * (PX_PER_UNIT[unit || 'px'] ?? NaN),
    0,
  );
}

function ratioOf(text: string): number {
  const [across = NaN, down = 1] = text.split('/').map(Number);
  return across / down;
}

const FEATURE = /\(((?:[^()]|\([^()]*\))*)\)/g;
const SIZE = /^(?:device-)?(width|inline-size|aspect-ratio)$/;

/** The whole widths at which one feature, such as `400px <= width < 50em`, changes its answer. */
function edgesOfFeature(feature: string, heightPx: number): number[] {
  if (/^orientation\b/.test(feature)) return [heightPx + 1];
  const words = feature
    .replace(/^min-([\w-]+)\s*:/, '$1>=')
    .replace(/^max-([\w-]+)\s*:/, '$1<=')
    .split(/([<>]=?|[=:])/)
    .map((word) => word.trim());
  const at = words.findIndex((word) => SIZE.test(word));
  if (at < 0) return [];
  return [-1, 1].flatMap((step) => {
    const [sign, value] = [words[at + step], words[at + 2 * step]];
    if (!sign || !value) return [];
    const limit = words[at]?.endsWith('ratio') ? ratioOf(value) * heightPx : pixelsOf(value);
    const [atLimit, pastLimit] = [Math.ceil(limit), Math.floor(limit) + 1];
    if (sign === '=' || sign === ':') return [atLimit, pastLimit];
    const isBelow = sign.startsWith('<') === step > 0;
    return isBelow === sign.endsWith('=') ? [pastLimit] : [atLimit];
  });
}

/** Of a media or a container query. */
export function edgesOf(query: string, heightPx: number): number[] {
  const features = [...query.toLowerCase().matchAll(FEATURE)].map(([, inner = '']) => inner.trim());
  return features
    .flatMap((feature) =>
      /^(not\b|\()/.test(feature) ? edgesOf(feature, heightPx) : edgesOfFeature(feature, heightPx),
    )
    .filter(Number.isFinite);
}

export function breakpointsOf(
  { queries, containers }: Pick<MediaSurvey, 'queries' | 'containers'>,
  heightPx: number,
): Breakpoint[] {
  const onScreen = queries.filter(({ text }) => !/^(only )?print\b[^,]*$/.test(text));
  return [
    ...onScreen.flatMap((query) =>
      edgesOf(query.text, heightPx).map((width) => ({
        width,
        query,
        condition: query.script ? `matchMedia("${query.text}")` : `@media ${query.text}`,
      })),
    ),
    ...containers,
  ];
}

/** The ranges into which these breakpoints cut the widths. */
export function rangesOf(breakpoints: Pick<Breakpoint, 'width'>[], { from, to }: WidthRange): WidthRange[] {
  const inside = breakpoints.map(({ width }) => width).filter((width) => width > from && width <= to);
  const starts = [...new Set([from, ...inside])].sort((a, b) => a - b);
  return starts.map((start, index) => ({ from: start, to: (starts[index + 1] ?? to + 1) - 1 }));
}

export const holdsWidth = ({ from, to }: WidthRange, width: number): boolean => width >= from && width <= to;

/** In order, with those that touch or overlap as one. */
export function joinRanges(ranges: WidthRange[]): WidthRange[] {
  const joined: WidthRange[] = [];
  for (const { from, to } of ranges.toSorted((a, b) => a.from - b.from)) {
    const last = joined.at(-1);
    if (last && last.to + 1 >= from) last.to = Math.max(last.to, to);
    else joined.push({ from, to });
  }
  return joined;
}

export const nameOfRanges = (ranges: WidthRange[]): string =>
  listSome(ranges.map(({ from, to }) => (from === to ? `at ${from}px` : `from ${from} to ${to}px`)));

/** Those that no viewport of the scenario shows at rest. */
export const rangesBetweenViewports = (breakpoints: Breakpoint[], settings: MediaSettings): WidthRange[] =>
  rangesOf(breakpoints, settings.widths).filter(
    (range) => !settings.restWidths.some((width) => holdsWidth(range, width)),
  );

/** Widths and print are the same at every viewport, so one page of a route has them. */
export const hasWidths = (viewportWidth: number, { restWidths }: MediaSettings): boolean =>
  viewportWidth === Math.max(...restWidths);

/** Elements that are sticky or fixed on both apps, and stay in view on one alone. `at` indexes `stays`. */
export function pinnedOtherwise(
  surveys: Record<Side, MediaSurvey>,
  toSource: ArrayLike<number> | undefined,
): { source: Pinned; target: Pinned; at: 0 | 1 }[] {
  return surveys.target.pinned.flatMap((target) => {
    const source = surveys.source.pinned.find(
      ({ node }) => node === (toSource?.[target.node] ?? target.node),
    );
    if (!source) return [];
    const differsAt = (at: 0 | 1 | 2): boolean => source.stays[at] !== target.stays[at];
    // Pages of two heights may end a sticky element's run on either side of one point, but not of two.
    const at = differsAt(0) ? 0 : differsAt(1) && differsAt(2) ? 1 : undefined;
    return at === undefined ? [] : [{ source, target, at }];
  });
}

// What a flow's steps did beside changing the page: where they left it scrolled to, and what they downloaded.
import type { Comparison, Fact, Pair } from '../../model/index.js';
import { referenceOf, TEXT } from '../../model/index.js';
import { listSome, quote } from '../../text/text.js';
import { withoutIds } from '../../url/identity.js';
import type { Rules } from '../check.js';

/** More than a sticky header, which one app may leave room for. */
const SCROLL_TOLERANCE_PX = 150;

export const AFTER_STEP_RULES: Rules = {
  'content/scroll': {
    harm: 'access',
    severity: 'warn',
    priority: 'P2',
    summary: 'After a step, the page is scrolled to a different place.',
    fix: "Check the router's scroll restoration, and any `scrollTo` or `scrollIntoView` that the step used to run.",
  },
  'content/download': {
    harm: 'broken',
    severity: 'block',
    priority: 'P2',
    summary: 'A step no longer downloads a file. Warns if it downloads a new or renamed one.',
    fix: "Check the link's `download` attribute, and the response's Content-Disposition header.",
  },
};

/** How far the first text below a scroll position stands lower on the target. */
function driftAt({ source, target, toSource }: Comparison, y: number): number {
  const pairs = target.nodes.flatMap((node, index) => {
    const twin = source.nodes[toSource[index] ?? -1];
    return node.tag === TEXT && twin && twin.box.y >= y ? [{ from: twin.box.y, to: node.box.y }] : [];
  });
  const [first] = pairs.sort((a, b) => a.from - b.from);
  return first ? first.to - first.from : 0;
}

function scrollFacts(pair: Pair, comparison: Comparison): Fact[] {
  const [before, after] = [pair.reference?.scroll, pair.target.scroll];
  if (!before || !after || (before.byStep && after.byStep) || (before.isAtEnd && after.isAtEnd)) return [];
  const gaps = [0, driftAt(comparison, before.y)].map((drift) => Math.abs(after.y - before.y - drift));
  if (Math.min(...gaps) <= SCROLL_TOLERANCE_PX) return [];
  const [was, is] = [before, after].map(({ y }) => (y === 0 ? 'at the top' : `scrolled down by ${y}px`));
  const { flow, step } = pair.target.place;
  return [
    {
      rule: 'content/scroll',
      cause: `${flow} ${step} ${Math.sign(after.y - before.y)}`,
      extent: [],
      message: `The page is ${is}, but ${was} ${referenceOf(pair).on}`,
      details: { from: `${before.y}px`, to: `${after.y}px` },
    },
  ];
}

function downloadFacts(pair: Pair): Fact[] {
  const [before, after] = [pair.reference?.downloads, pair.target.downloads];
  if (!before || !after) return [];
  const without = (names: string[], others: string[]): string[] =>
    names.filter((name) => !others.some((other) => withoutIds(other) === withoutIds(name)));
  const [lost, gained] = [without(before, after), without(after, before)];
  if (lost.length + gained.length === 0) return [];
  const [was, is] = [lost, gained].map((names) => listSome(names.map((name) => quote(name))));
  return [
    {
      rule: 'content/download',
      cause: JSON.stringify([lost.map(withoutIds), gained.map(withoutIds)]),
      severity: gained.length > 0 ? 'warn' : undefined,
      message: !is
        ? `${was} is no longer downloaded`
        : was
          ? `The download ${was} is now ${is}`
          : `${is} is a new download`,
    },
  ];
}

export const afterStepFacts = (pair: Pair, comparison: Comparison): Fact[] => [
  ...scrollFacts(pair, comparison),
  ...downloadFacts(pair),
];

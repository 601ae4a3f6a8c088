// Tells which engine draws a page differently, and what in it.
import type { Capture, EngineDifference, Fact, LayoutBreak, Outline } from '../../model/index.js';
import { elementRef, fileOf, nameOf, valueOf } from '../../model/index.js';
import { type EngineFact, labelOf, labelsOf } from './behaviour.js';

export const MAX_DIFFERENT_PERCENT = 8;
const MAX_BREAKS = 3;

export interface EnginePair extends EngineDifference {
  /** In the scenario's order. */
  captures: [Capture, Capture];
}

const MEASURES = {
  width: (pixels: number) => `is ${pixels}px wide`,
  height: (pixels: number) => `is ${pixels}px high`,
  across: (pixels: number) => `is ${pixels}px from the left`,
  down: (pixels: number) => `is ${pixels}px from the top`,
};

/** The engine that is in every pair that differs. Where that leaves a choice, the first one is taken to be right. */
function oddOnes(differing: EnginePair[]): { at: Capture; pair: EnginePair; others: Capture[] }[] {
  const [first] = differing;
  if (!first) return [];
  const isInAll = (capture: Capture): boolean =>
    differing.every(({ captures }) => captures.includes(capture));
  const at = first.captures.findLast(isInAll);
  if (at)
    return [
      { at, pair: first, others: differing.flatMap(({ captures }) => captures).filter((one) => one !== at) },
    ];
  return differing
    .filter(({ captures }) => captures[0] === first.captures[0])
    .map((pair) => ({ at: pair.captures[1], pair, others: [pair.captures[0]] }));
}

/** A file that one engine alone did not get. */
function failedAlone(at: Capture, other: Capture): string | undefined {
  const failed = ({ parts }: Capture): string[] =>
    (valueOf(parts.requests) ?? [])
      .filter(
        ({ type, outcome, status = 0 }) =>
          /stylesheet|script|font|image/.test(type) && (outcome === 'failed' || status >= 400),
      )
      .map(({ url }) => url);
  const url = failed(at).find((one) => !failed(other).includes(one) && !one.includes('favicon'));
  return url && `${fileOf(url)} does not load in ${labelOf(at)}`;
}

function layoutFact(
  { kind, nodes, pixels, style }: LayoutBreak,
  at: Capture,
  pair: EnginePair,
  others: Capture[],
): Fact {
  const own = pair.captures.indexOf(at) as 0 | 1;
  const theirs = (1 - own) as 0 | 1;
  const shownIn = nodes[own] === undefined ? theirs : own;
  const outline = valueOf(pair.captures[shownIn].parts.outline) as Outline;
  const node = nodes[shownIn] ?? 0;
  const [name, here, there] = [nameOf(outline, node), labelOf(at), labelsOf(others)];
  const holder = style?.isOfParent ? nameOf(outline, outline.nodes[node]?.parent ?? 0) : name;
  const what =
    kind === 'presence' || !pixels
      ? `is ${shownIn === own ? 'shown' : 'hidden'} in ${here}, but not in ${there}`
      : `${MEASURES[kind](Math.round(pixels[own]))} in ${here}, but ${Math.round(pixels[theirs])}px in ${there}`;
  const why = style
    ? `${style.isOfParent ? holder : 'it'} has ${style.property}: ${style.values[own]} there, not ${style.values[theirs]}`
    : failedAlone(at, pair.captures[theirs]);
  return {
    rule: 'browsers/layout',
    cause: `${here} ${holder} ${style?.property ?? kind}`,
    message: `${name} ${what}${why ? `: ${why}` : ''}`,
    elements: [shownIn === own ? elementRef(outline, node, 'target') : { name }],
  };
}

export function lookFacts(pairs: EnginePair[]): EngineFact[] {
  const broken = oddOnes(pairs.filter(({ breaks }) => breaks.length > 0)).flatMap(({ at, pair, others }) => {
    const facts = pair.breaks.map((one) => layoutFact(one, at, pair, others));
    const causes = [...new Set(facts.map(({ cause }) => cause))].slice(0, MAX_BREAKS);
    return facts.filter(({ cause }) => causes.includes(cause)).map((fact) => ({ at, fact }));
  });
  const unexplained = pairs.filter(
    ({ percent = 0, breaks }) => percent > MAX_DIFFERENT_PERCENT && breaks.length === 0,
  );
  return [
    ...broken,
    ...oddOnes(unexplained).map(({ at, pair, others }): EngineFact => {
      const why =
        failedAlone(at, others[0] ?? at) ??
        'its layout is the same, so look at colours, pictures and effects';
      const message = `${pair.percent}% of the page looks different in ${labelOf(at)} than in ${labelsOf(others)}: ${why}`;
      return { at, fact: { rule: 'browsers/pixels', cause: `${labelOf(at)} ${at.place.route}`, message } };
    }),
  ];
}

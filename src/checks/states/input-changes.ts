// What `pointer` and `keyboard` share: which of a state's differences are that state's own, and are known.
import type { Comparison, Difference, Fact, Outline, Side, StatePair, Style } from '../../model/index.js';
import { BOTH_SIDES, closest, styleAt, textOf, valueIn } from '../../model/index.js';
import { hasWords } from '../../text/text.js';
import { alignSequences } from '../../util/sequence.js';
import { lossSubject, ofKind } from '../shared/differences.js';
import { inState, isUnreadable, type StateWording } from './changes.js';

/** The node itself comes first. */
export function lineageOf({ nodes }: Outline, index: number): number[] {
  const lineage: number[] = [];
  for (let at = index; nodes[at]; at = nodes[at]?.parent ?? -1) lineage.push(at);
  return lineage;
}

/** For each node of the source's outline, its counterpart in the target's. */
export function targetsOf({ toSource }: Comparison): Map<number, number> {
  return new Map(
    Array.from(toSource, (source, target) => [source, target] as const).filter(([source]) => source >= 0),
  );
}

/** The node among `nodes` that is this one, or wraps it or is wrapped by it: a migration moves attributes between those. */
export function nestedAmong(outline: Outline, index: number, nodes: ReadonlySet<number>): number | undefined {
  if (nodes.has(index)) return index;
  const words = textOf(outline, index, 100);
  const inside: number[] = [];
  for (let at = index + 1; inside.length < 10 && (outline.nodes[at]?.parent ?? -1) >= index; at++)
    inside.push(at);
  return [...inside, ...lineageOf(outline, index).slice(1, 4)].find(
    (other) => nodes.has(other) && textOf(outline, other, 100) === words,
  );
}

/** A transparent outline is kept for forced colours, and otherwise draws as none does. */
export function drawnValue(style: Style, property: string): string {
  const value = valueIn(style, property);
  return property === 'outline' && /rgba\([^)]*, 0\)/.test(value) ? 'none' : value;
}

/** One app's page in a state, beside the same page at rest. */
export interface SideInState {
  outline: Outline;
  rest: Outline;
  /** For each node, the one that it is at rest, or -1 where the state brought it. */
  toRest: Int32Array;
}

function keysOf({ nodes }: Outline): string[] {
  const depths: number[] = [];
  return nodes.map(({ parent, tag, text, name }, index) => {
    depths[index] = (depths[parent] ?? 0) + 1;
    return `${depths[index]} ${tag} ${text} ${name}`;
  });
}

export function sidesIn(
  { comparison }: Pick<StatePair, 'comparison'>,
  atRest: Comparison,
): Record<Side, SideInState> {
  const sideOf = (side: Side): SideInState => ({
    outline: comparison[side],
    rest: atRest[side],
    toRest: alignSequences(keysOf(atRest[side]), keysOf(comparison[side])),
  });
  return { source: sideOf('source'), target: sideOf('target') };
}

/** The nodes at rest that are a node or hold it, the innermost first. */
export const holdersAtRest = ({ outline, toRest }: SideInState, index: number | undefined): number[] =>
  lineageOf(outline, index ?? -1)
    .map((at) => toRest[at] ?? -1)
    .filter((at) => at >= 0);

/** With many elements in a state at once, where things stand is no visitor's view. The style that moves them is told. */
const OWN_KINDS = /^(style|missing|extra|text|picture|pixels)$/;
const PLACEMENT = /^(transform|translate|position|top|right|bottom|left|margin-[a-z]+|z-index|width|height)$/;

/** A script made it for this state, as it does a tooltip or a ripple. A style may only uncover what was hidden. */
function isMadeByScript({ outline, rest, toRest }: SideInState, index = -1): boolean {
  if (toRest[index] !== -1 || outline.nodes[index]?.tag.startsWith('::')) return false;
  const holder = closest(outline, index, (_, at) => toRest[at] !== -1);
  return !rest.nodes[toRest[holder ?? -1] ?? -1]?.hiddenBy;
}

/** Whether the two pages differ in this style already, just so, before they are brought into the state. */
export function differsBefore(difference: Difference, sides: Record<Side, SideInState>): boolean {
  if (difference.kind !== 'style' || difference.property === 'content') return false;
  const { property } = difference;
  return BOTH_SIDES.every((side) => {
    const { outline, rest, toRest } = sides[side];
    const index = difference[side];
    if (index === undefined) return true;
    const before = rest.nodes[toRest[index] ?? -1];
    const [was, is] = [styleAt(rest, toRest[index]), styleAt(outline, index)];
    return before !== undefined && !before.hiddenBy && drawnValue(was, property) === drawnValue(is, property);
  });
}

/** Without what the state did not change, and what lies in an element that either app left out. */
export function ownDifferences(
  { comparison }: Pick<StatePair, 'comparison'>,
  atRest: Comparison,
  sides: Record<Side, SideInState>,
  leftOut: Record<Side, number[]>,
): Difference[] {
  const unknown = { source: new Set(leftOut.source), target: new Set(leftOut.target) };
  const isBrought = (side: Side, index = -1): boolean => sides[side].toRest[index] === -1;
  const placedOtherwise = new Set(
    ofKind(atRest, 'style').map(({ source, property }) => `${source} ${property}`),
  );
  return comparison.differences.filter((difference) => {
    const { kind, source, target } = difference;
    const isUnknown = (side: Side): boolean =>
      holdersAtRest(sides[side], difference[side]).some((at) => unknown[side].has(at));
    if (!OWN_KINDS.test(kind) || BOTH_SIDES.some(isUnknown)) return false;
    // These have no element on the other app, which may have left it out.
    if (kind === 'missing') return unknown.target.size === 0 || !isBrought('source', source);
    if (kind === 'extra') return unknown.source.size === 0 || !isBrought('target', target);
    if (kind === 'pixels') return unknown.source.size + unknown.target.size === 0;
    if (kind !== 'style') return true;
    const { property, from, to } = difference;
    // A script works these out from its element's box, and a place that differs at rest differs in each state.
    const isDerived =
      PLACEMENT.test(property) &&
      (BOTH_SIDES.some((side) => isMadeByScript(sides[side], difference[side])) ||
        placedOtherwise.has(`${sides.source.toRest[source ?? -1]} ${property}`));
    const drawsNothing =
      property === 'outline' && [from, to].every((outline) => drawnValue({ outline }, property) === 'none');
    return !isDerived && !drawsNothing && !differsBefore(difference, sides);
  });
}

/** Words that the state uncovers on the reference alone, such as a menu's, with no others in their place. */
function isOutOfReach({ subject }: Fact, comparison: Comparison): boolean {
  const hasWordsAt = (side: Side, node = -1): boolean => hasWords(textOf(comparison[side], node, 100));
  return (
    ofKind(comparison, 'missing').some(
      ({ source = -1 }) => lossSubject(source) === subject && hasWordsAt('source', source),
    ) && !ofKind(comparison, 'extra').some(({ target }) => hasWordsAt('target', target))
  );
}

/** Words and elements may come and go by themselves, and get a second visit. A style does not. */
export function toldIn(state: StatePair, fact: Fact, wording: StateWording): Fact {
  const blocks = isUnreadable(fact) || isOutOfReach(fact, state.comparison);
  const told = inState(fact, state, { ...wording, blocks });
  return { ...told, certain: fact.details?.['property'] !== undefined };
}

export const withDifferences = (state: StatePair, differences: Difference[]): StatePair => ({
  ...state,
  comparison: { ...state.comparison, differences },
});

/** Whether a control's loss of its role, or its being disabled, is a finding at rest. */
export const isToldAtRest = ({ differences }: Comparison, source: number): boolean =>
  differences.some(
    (one) =>
      one.source === source && (one.kind === 'role' || (one.kind === 'trait' && one.trait === 'disabled')),
  );

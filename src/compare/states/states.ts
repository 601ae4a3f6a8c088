// Compares two pages in their states as at rest, and leaves out what they already differ in at rest.
import type {
  Capture,
  Difference,
  Outline,
  Pair,
  StateCheck,
  StatePair,
  StateReading,
} from '../../model/index.js';
import { ok, readingsOf, STATE_CHECKS, textOf, valueOf } from '../../model/index.js';
import { memoizeWeakly } from '../../util/memoize.js';
import { allStyleChanges, WEAK_PROPERTIES } from '../causes/box-styles.js';
import { compare, type CompareOptions, type Diff, type StateDiff, withoutNoise } from '../compare.js';
import { inheritNoise, mergeNoise, hasVariation } from '../noise/noise.js';
import { applyPatch, reachOf } from './patch.js';

const restOutline = ({ parts }: Capture): Outline => valueOf(parts.outline) ?? { nodes: [], styles: [] };

/** The capture as if the page had been read in that state. */
export function captureIn(capture: Capture, reading: StateReading): Capture {
  const { outline, layout, screenshot, styleSources, rareStyles } = reading;
  return {
    ...capture,
    styleSources,
    rareStyles,
    noise: undefined,
    parts: {
      ...capture.parts,
      outline: ok(applyPatch(restOutline(capture), outline)),
      layout: layout && ok(layout),
      screenshot: screenshot && ok(screenshot),
    },
  };
}

/** Effects with no cause of their own. Where the pages differ at rest, that is where they come from. */
const isEffect = ({ kind }: Difference): boolean => /^(shift|size|font|pixels)$/.test(kind);

export const isWeak = (difference: Difference): boolean =>
  difference.kind === 'style' && WEAK_PROPERTIES.includes(difference.property);

export const changeOf = (difference: Difference): string =>
  difference.kind === 'style'
    ? `${difference.property} ${difference.from} ${difference.to}`
    : difference.kind;

/** Node indexes change from state to state, so an element is known by its markup and its words. */
export function signatureOf({ pairing }: Pick<Diff, 'pairing'>, difference: Difference): string {
  const side = difference.target === undefined ? 'source' : 'target';
  const [outline, index] = [pairing?.[side], difference[side] ?? -1];
  const node = outline?.nodes[index];
  const parent = outline?.nodes[node?.parent ?? -1];
  const what =
    difference.kind === 'style'
      ? [difference.property, difference.from, difference.to]
      : difference.kind !== 'text' && outline && textOf(outline, index, 20).slice(0, 20);
  return JSON.stringify([difference.kind, what, node?.tag, node?.classes, node?.name, parent?.tag]);
}

/** With or without an effect. */
const weakChanges = (diff: Pick<Diff, 'pairing'>): string[] =>
  (diff.pairing ? allStyleChanges(diff.pairing) : [])
    .filter(isWeak)
    .map((change) => signatureOf(diff, change));

/** What a page differs in at rest. Each of its states asks. */
const atRest = memoizeWeakly((rest: Diff) => ({
  known: new Set(rest.differences.map((difference) => signatureOf(rest, difference))),
  restyled: new Set(rest.differences.filter((one) => one.kind === 'style' && !one.dropped).map(changeOf)),
}));
const weakAtRest = memoizeWeakly((rest: Diff) => new Set(weakChanges(rest)));

/** Whether the state changes a style, such as `transform`, that counts only where a picture shows its effect. */
export const hasUnconfirmedStyle = (diff: Diff, rest: Diff): boolean =>
  weakChanges(diff).some((change) => !weakAtRest(rest).has(change));

function notAtRest(diff: Diff, rest: Diff): Difference[] {
  const { known, restyled } = atRest(rest);
  const fresh = diff.differences.filter(
    (difference) =>
      !(known.size > 0 && isEffect(difference)) &&
      // On another element it is still the same change, unless it does more harm there.
      (!restyled.has(changeOf(difference)) || 'hides' in difference) &&
      !known.has(signatureOf(diff, difference)),
  );
  if (!fresh.some(isWeak) || fresh.every(isWeak)) return fresh;
  // One that has no effect at rest is blamed for pixels that the state's own changes have moved.
  return fresh.filter((difference) => !weakAtRest(rest).has(signatureOf(diff, difference)));
}

/** `rest` is the comparison of the two captures at rest. Nothing where the outlines are equal in this state. */
export async function compareState(
  { target, reference }: Required<Pick<Pair, 'target' | 'reference'>>,
  readings: { source: StateReading; target: StateReading },
  rest: Diff,
  options: CompareOptions,
): Promise<Diff> {
  const diff = await compare(
    captureIn(target, readings.target),
    captureIn(reference, readings.source),
    options,
  );
  return { ...diff, differences: notAtRest(diff, rest) };
}

/** It lets go of the pictures and of most of the pairing, since a page may have a dozen states. */
export const toStateDiff = ({ pairing, differences }: Diff, check: StateCheck, key: string): StateDiff => ({
  check,
  key,
  pairing: pairing && { toSource: pairing.toSource },
  differences,
});

function readingIn(capture: Capture, check: StateCheck, key: string): StateReading | undefined {
  return readingsOf(capture, check).find(({ state }) => state.key === key);
}

/** Every state that both captures hold. */
export async function compareStates(pair: Pair, rest: Diff, options: CompareOptions): Promise<StateDiff[]> {
  const { target, reference } = pair;
  const diffs: StateDiff[] = [];
  for (const check of STATE_CHECKS) {
    for (const own of readingsOf(target, check)) {
      const { key } = own.state;
      const source = reference && readingIn(reference, check, key);
      if (!source) continue;
      const diff = await compareState({ target, reference }, { source, target: own }, rest, options);
      diffs.push(toStateDiff(diff, check, key));
    }
  }
  return diffs;
}

/** A page that is drawn anew may scale its pictures otherwise. So in a state, pixels count only beside a change that explains them. */
function isExplained(
  { kind, source = -1, target = -1 }: Difference,
  before: Capture,
  after: Capture,
): boolean {
  if (kind !== 'pixels' && kind !== 'picture') return true;
  const drawn = (capture: Capture, index: number): string => {
    const node = valueOf(capture.parts.outline)?.nodes[index];
    return JSON.stringify([
      node?.url,
      node?.drawing,
      node?.broken,
      before.rareStyles && capture.rareStyles?.[index],
    ]);
  };
  return source >= 0 && target >= 0 && drawn(before, source) !== drawn(after, target);
}

/** What varies at rest varies in a state too. */
function withNoise(capture: Capture, reading: StateReading, isNeeded: boolean): Capture {
  const own = captureIn(capture, reading);
  const inherits = isNeeded && hasVariation(capture.noise);
  return { ...own, noise: inherits ? mergeNoise(inheritNoise(own, capture), reading.noise) : reading.noise };
}

export const reachIn = (
  { target, reference }: Required<Pick<Pair, 'target' | 'reference'>>,
  readings: { source: StateReading; target: StateReading },
): StatePair['reach'] => ({
  source: reachOf(restOutline(reference), readings.source.outline),
  target: reachOf(restOutline(target), readings.target.outline),
});

/** The pair in each of its states, with the noise that is known by now taken out. */
export function statePairs({ target, reference }: Pair, diffs: StateDiff[] = []): StatePair[] {
  return diffs.flatMap(({ check, key, ...diff }): StatePair[] => {
    const [before, after] = [reference && readingIn(reference, check, key), readingIn(target, check, key)];
    if (!reference || !before || !after) return [];
    const differs = diff.differences.length > 0;
    const sides = {
      target: withNoise(target, after, differs),
      reference: withNoise(reference, before, differs),
    };
    const comparison = withoutNoise(diff, sides.target, sides.reference);
    if (!comparison) return [];
    const differences = comparison.differences.filter(
      (difference) => !difference.variesOn && isExplained(difference, sides.reference, sides.target),
    );
    const reach = reachIn({ target, reference }, { source: before, target: after });
    return [{ ...sides, check, state: after.state, reach, comparison: { ...comparison, differences } }];
  });
}

// Learns what varies between visits to one app, and takes what varies on both apps out of a comparison.
import type {
  AxeViolation,
  Capture,
  Difference,
  DifferenceOf,
  Noise,
  Outline,
  OutlineNode,
  Side,
  WordChange,
} from '../../model/index.js';
import {
  areEqualOutlines,
  BOTH_SIDES,
  closest,
  endOf,
  inflate,
  intersects,
  looksAlike,
  nodeAt,
  plausibleValues,
  seenAs,
  textOf,
  traitsOf,
  valueOf,
  violationTrait,
} from '../../model/index.js';
import { wordsOf } from '../../text/text.js';
import { unionOf } from '../../util/group-by.js';
import { findDifferences } from '../causes/differences.js';
import type { Pictures } from '../causes/evidence.js';
import { type Pairing, pairOutlines, sourceOf, targetOf } from '../pairing/pairing.js';

const NO_NOISE: Noise = { words: {}, aspects: [], regions: [] };

/** In `Noise.seen`: a visit showed fewer words, or no item of the kind. */
const NOTHING = '';

const OTHER = { source: 'target', target: 'source' } as const;

const twinOf = (pairing: Pairing, side: Side, index = -1): number | undefined =>
  side === 'source' ? targetOf(pairing, index) : sourceOf(pairing, index);

const trimmedWords = (text: string): string[] => wordsOf(text).map((word) => word.trim());

const range = ([start, end]: WordChange['from']): number[] =>
  Array.from({ length: end - start }, (_, offset) => start + offset);

/** Items that come, go or change places vary as a kind, since the next visit brings other ones. */
const kindIn = (outline: Outline, index: number, parent: number | undefined): string =>
  `${parent} holds ${nodeAt(outline, index).tag}.${nodeAt(outline, index).classes ?? ''}`;

const pairedParent = (pairing: Pairing, side: Side, index: number): number | undefined =>
  closest(
    pairing[side],
    nodeAt(pairing[side], index).parent,
    (_, at) => twinOf(pairing, side, at) !== undefined,
  );

/** The nodes inside `holder` that are of an item's kind. */
function itemsLike({ tag, classes }: OutlineNode, outline: Outline, holder = 0): number[] {
  return range([holder + 1, endOf(outline, holder)]).filter(
    (at) => nodeAt(outline, at).tag === tag && nodeAt(outline, at).classes === classes,
  );
}

/** What one side shows, of a difference that has values. */
function valueOn(side: Side, difference: Difference, pairing: Pairing): string | undefined {
  if (difference.kind === 'style' || difference.kind === 'trait')
    return seenAs(side === 'source' ? difference.from : difference.to);
  if (difference.kind === 'picture') return difference.looks?.[side];
  const box = difference.kind === 'size' ? pairing[side].nodes[difference[side] ?? -1]?.box : undefined;
  return box && `${Math.round(box.width)}x${Math.round(box.height)}`;
}

function aspectOf(difference: Difference): string {
  if (difference.kind === 'style') return difference.property;
  return difference.kind === 'trait'
    ? difference.trait
    : /size|shift|font/.test(difference.kind)
      ? 'box'
      : difference.kind;
}

function outlineNoise(pairing: Pairing, pictures: Pictures): Noise {
  const seen: Record<string, string[]> = {};
  const noise: Noise = { words: {}, aspects: [], regions: [], seen };
  for (const difference of findDifferences(pairing, pictures, 0)) {
    const { kind, source, target } = difference;
    if (kind === 'text') {
      const [before, after] = [trimmedWords(difference.from), trimmedWords(difference.to)];
      const count = before.length;
      seen[`${source} text`] = [...before, ...after, ...(after.length < count ? [NOTHING] : [])];
      // A word that only the second visit had marks its neighbour.
      const words = (difference.changes ?? []).flatMap(({ from }) =>
        from[0] < from[1] ? range(from) : [Math.min(from[0], count - 1)],
      );
      // Two random sentences share a few words by chance.
      noise.words[source as number] =
        words.length >= 3 && words.length * 2 >= count ? range([0, count]) : words;
    } else if (kind === 'pixels') {
      noise.regions.push(difference.box);
    } else if (kind === 'extra') {
      const parent = sourceOf(pairing, pairedParent(pairing, 'target', target as number) ?? -1);
      noise.aspects.push(
        kindIn(pairing.target, target as number, parent),
        `shows ${textOf(pairing.target, target as number, 80)}`,
      );
    } else if (source !== undefined) {
      const varies = kind === 'missing' || kind === 'reordered';
      if (varies) {
        const parent = pairedParent(pairing, 'source', source);
        const items = kindIn(pairing.source, source, parent);
        noise.aspects.push(items, `${source} presence`);
        seen[items] ??=
          itemsLike(nodeAt(pairing.source, source), pairing.target, twinOf(pairing, 'source', parent))
            .length === 0
            ? [NOTHING]
            : [];
      } else {
        const aspect = `${source} ${aspectOf(difference)}`;
        noise.aspects.push(aspect);
        (seen[aspect] ??= []).push(...BOTH_SIDES.flatMap((side) => valueOn(side, difference, pairing) ?? []));
      }
    } else if (target !== undefined) {
      noise.aspects.push(
        `${sourceOf(pairing, pairedParent(pairing, 'target', target) ?? -1)} ${aspectOf(difference)}`,
      );
    }
  }
  return noise;
}

export function mergeNoise(a: Noise = NO_NOISE, b: Noise = NO_NOISE): Noise {
  const words = { ...a.words };
  for (const [node, indexes] of Object.entries(b.words))
    words[Number(node)] = [...new Set([...(words[Number(node)] ?? []), ...indexes])];
  const tally = { ...a.tally };
  for (const [key, count] of Object.entries(b.tally ?? {})) tally[key] = (tally[key] ?? 0) + count;
  return {
    words,
    revisits: (a.revisits ?? 0) + (b.revisits ?? 0),
    tally,
    aspects: [...new Set([...a.aspects, ...b.aspects])],
    regions: [...a.regions, ...b.regions],
    seen: unionOf([a.seen, b.seen]),
  };
}

/** What differs between two visits to one app, in terms of the first. With their pictures, it sees canvas and images too. */
export function learnNoise(first: Capture, second: Capture, pictures?: Pictures): Noise {
  const [before, after] = [traitsOf(first), traitsOf(second)];
  const aspects = [...new Set([...before.keys(), ...after.keys()])].filter(
    (key) => before.get(key) !== after.get(key),
  );
  const [one, other] = [valueOf(first.parts.outline), valueOf(second.parts.outline)];
  const areEqual = (!pictures || 'equal' in pictures) && areEqualOutlines(one, other);
  const noise = mergeNoise(
    {
      ...NO_NOISE,
      aspects,
      seen: Object.fromEntries(
        aspects.map((key) => [key, [before, after].map((traits) => seenAs(traits.get(key)))]),
      ),
    },
    one && other && (areEqual ? { ...NO_NOISE, seen: {} } : outlineNoise(pairOutlines(one, other), pictures)),
  );
  const shown = Object.entries(noise.seen ?? {}).flatMap(([aspect, values]) =>
    values.map((value) => [`${aspect} ${value}`, 1] as const),
  );
  return { ...noise, revisits: 1, tally: Object.fromEntries(shown) };
}

/** So a deviation that shows in fewer than one of five visits, as that of a cold cache does, is not pursued. */
const PROJECTED_VISITS = 50;

/** A capture as it would be if many more visits went as those so far. It tells whether they are worth making. */
export function withProjectedNoise(capture: Capture): Capture {
  const { noise } = capture;
  if (!noise?.revisits) return capture;
  const scale = PROJECTED_VISITS / (noise.revisits + 1);
  const tally = Object.entries(noise.tally ?? {}).map(([key, count]) => [key, count * scale] as const);
  return {
    ...capture,
    noise: { ...noise, revisits: PROJECTED_VISITS - 1, tally: Object.fromEntries(tally) },
  };
}

/** The violations of these axe rules that only one of two visits has. Where both have as many, only their selectors varied. */
export function auditNoise(first: AxeViolation[], second: AxeViolation[], rules: string[]): Noise {
  const aspects = rules.flatMap((rule) => {
    const [own, other] = [first, second].map((violations) =>
      (violations.find(({ id }) => id === rule)?.elements ?? []).map(({ selector }) =>
        violationTrait(rule, selector),
      ),
    ) as [string[], string[]];
    const [more, fewer] = own.length > other.length ? [own, other] : [other, own];
    const unmatched = more.filter((trait) => !fewer.includes(trait));
    return unmatched.slice(0, more.length - fewer.length);
  });
  return { ...NO_NOISE, aspects };
}

/** The noise of a page, learned from plain visits, in terms of a flow's snapshot of that page. */
export function inheritNoise(snapshot: Capture, { noise = NO_NOISE, parts }: Capture): Noise {
  const [page, own] = [valueOf(parts.outline), valueOf(snapshot.parts.outline)];
  if (!page || !own) return NO_NOISE;
  const pairing = pairOutlines(page, own);
  const translate = (node: string): number => targetOf(pairing, Number(node)) ?? -1;
  const renumber = (aspect: string): string => aspect.replace(/^\d+/, (node) => String(translate(node)));
  return {
    words: Object.fromEntries(Object.entries(noise.words).map(([node, words]) => [translate(node), words])),
    aspects: noise.aspects.map(renumber),
    regions: [],
    seen:
      noise.seen &&
      Object.fromEntries(Object.entries(noise.seen).map(([key, values]) => [renumber(key), values])),
  };
}

/** The runs of changed words that remain once those which vary anyway are left out. */
function steadyChanges(
  { from, to, changes = [] }: DifferenceOf<'text'>,
  varying: Record<Side, Set<number>>,
): WordChange[] {
  const [before, after] = [wordsOf(from), wordsOf(to)];
  return changes.flatMap((change) => {
    const [lost, gained] = [range(change.from), range(change.to)];
    if (lost.length === gained.length) {
      const steady = lost.flatMap((word, offset) =>
        varying.source.has(word) || varying.target.has(gained[offset] as number) ? [] : [offset],
      );
      if (steady.length === lost.length) return [change];
      return steady.map((offset): WordChange => ({
        from: [change.from[0] + offset, change.from[0] + offset + 1],
        to: [change.to[0] + offset, change.to[0] + offset + 1],
      }));
    }
    const varies = (side: Side, words: number[], at: number): boolean =>
      words.length > 0
        ? words.every((word) => varying[side].has(word))
        : varying[side].has(at) || varying[side].has(at - 1);
    if (varies('source', lost, change.from[0]) || varies('target', gained, change.to[0])) return [];
    const rest = (words: string[], indexes: number[], side: Side): string =>
      indexes.flatMap((word) => (varying[side].has(word) ? [] : (words[word]?.trim() ?? ''))).join(' ');
    return rest(before, lost, 'source') === rest(after, gained, 'target') ? [] : [change];
  });
}

/** Of one side's varying words, those where the other side varies too, or shows a word that this one has shown. */
function sharedVariation(
  side: Side,
  difference: DifferenceOf<'text'>,
  varying: Record<Side, Set<number>>,
  seen: string[] = [],
): Set<number> {
  const [own, other] = side === 'source' ? (['from', 'to'] as const) : (['to', 'from'] as const);
  const otherWords = trimmedWords(difference[other]);
  const isShared = (at: number): boolean =>
    varying[OTHER[side]].has(at) || seen.includes(otherWords[at] ?? '');
  const shared = new Set(varying[side]);
  for (const change of difference.changes ?? []) {
    const [words, twins] = [range(change[own]), range(change[other])];
    const [start, end] = change[other];
    // A run of another length has no word-for-word twins, and a word that only a later visit had marks its neighbour.
    const isRunShared =
      range([start - 1, end + 1]).some((at) => varying[OTHER[side]].has(at)) ||
      (twins.length > 0 ? twins.every(isShared) : seen.includes(NOTHING));
    for (const [offset, word] of words.entries())
      if (!(words.length === twins.length ? isShared(twins[offset] as number) : isRunShared))
        shared.delete(word);
  }
  return shared;
}

/**
 * Splits differences into those that are real and those that are noise. What varies on one app and stands still on the
 * other is real, unless it stands at a value that the first has shown too, and seldom left: both may draw from the same few.
 */
export function splitNoise(
  pairing: Pairing,
  differences: Difference[],
  noises: Record<Side, Noise | undefined>,
): { real: Difference[]; noisy: Difference[] } {
  const aspects = { source: new Set(noises.source?.aspects), target: new Set(noises.target?.aspects) };
  const regions = [...(noises.source?.regions ?? []), ...(noises.target?.regions ?? [])].map((box) =>
    inflate(box, 16),
  );

  // A baseline is not visited again, so nothing says that it stands still.
  const bothRevisited = BOTH_SIDES.every((side) => noises[side]?.seen);

  /** `other` is the side whose noise of the same list counts too. */
  function isInVaryingItem(side: Side, index: number, other?: Side): boolean {
    const varies = (at: number): boolean => {
      const parent = pairedParent(pairing, side, at);
      const twin = twinOf(pairing, side, parent);
      // Bare paragraphs are no kind: one that comes and goes says nothing of the others.
      const isKind =
        nodeAt(pairing[side], at).classes !== undefined ||
        /^(li|tr|article|option)$/.test(nodeAt(pairing[side], at).tag);
      return (
        aspects[side].has(`${at} presence`) ||
        (isKind &&
          (aspects[side].has(kindIn(pairing[side], at, parent)) ||
            (other !== undefined && aspects[other].has(kindIn(pairing[side], at, twin)))))
      );
    };
    return closest(pairing[side], index, (_, at) => varies(at)) !== undefined;
  }

  function variesOnEither(difference: Difference): boolean {
    const aspect = aspectOf(difference);
    if (difference.kind === 'pixels' && regions.some((box) => intersects(box, difference.box))) return true;
    return BOTH_SIDES.some((side) => {
      const index = difference[side];
      if (index === undefined) return false;
      const has = (name: string): boolean => aspects[side].has(`${index} ${name}`);
      if (has(aspect) || ((aspect === 'pixels' || aspect === 'box') && has('picture'))) return true;
      if (aspect === 'picture' && regions.some((box) => intersects(box, nodeAt(pairing[side], index).box)))
        return true;
      const comesAndGoes = aspect === 'missing' || aspect === 'extra';
      const text = comesAndGoes ? textOf(pairing[side], index, 80) : '';
      if (text !== '' && aspects[OTHER[side]].has(`shows ${text}`)) return true;
      // How an item of a varying list is styled does not vary with it.
      return difference.kind !== 'style' && isInVaryingItem(side, index, OTHER[side]);
    });
  }

  /** A list whose items change on this side, and that is always empty on the other. */
  function isListOnlyOn(side: Side, index: number): boolean {
    const parent = pairedParent(pairing, side, index);
    const twin = twinOf(pairing, side, parent);
    return (
      plausibleValues(noises[side], kindIn(pairing[side], index, parent))?.includes(NOTHING) === false &&
      itemsLike(nodeAt(pairing[side], index), pairing[side], parent).every(
        (at) => twinOf(pairing, side, at) === undefined,
      ) &&
      !noises[OTHER[side]]?.aspects.some((aspect) => aspect.startsWith(`${twin} holds `))
    );
  }

  function standsStill(side: Side, index: number, difference: Difference): boolean {
    const { words = {}, regions: own = [] } = noises[side] ?? {};
    const isDrawn = difference.kind === 'picture' || difference.kind === 'size';
    return !(
      aspects[side].has(`${index} ${aspectOf(difference)}`) ||
      (difference.kind === 'text' && index in words) ||
      (isDrawn &&
        (aspects[side].has(`${index} picture`) ||
          own.some((box) => intersects(box, nodeAt(pairing[side], index).box)))) ||
      isInVaryingItem(side, index)
    );
  }

  function variesOnlyOn(side: Side, difference: Difference): boolean {
    const [index, twin] = [difference[side], difference[OTHER[side]]];
    if (!bothRevisited || index === undefined) return false;
    if (difference.kind === 'missing' || difference.kind === 'extra') return isListOnlyOn(side, index);
    if (
      twin === undefined ||
      standsStill(side, index, difference) ||
      !standsStill(OTHER[side], twin, difference)
    )
      return false;
    const aspect = `${index} ${aspectOf(difference)}`;
    const seen = plausibleValues(noises[side], aspect) ?? [];
    if (difference.kind === 'text') {
      const text = side === 'source' ? difference.to : difference.from;
      const wasShown = [...aspects[side]].some(
        (one) => one.startsWith('shows ') && one.includes(text.trim().slice(0, 60)),
      );
      return !wasShown && !trimmedWords(text).every((word) => seen.includes(word));
    }
    const value = valueOn(OTHER[side], difference, pairing);
    return (
      value !== undefined &&
      Boolean(noises[side]?.seen?.[aspect]?.length) &&
      !seen.some((one) => looksAlike(one, value))
    );
  }

  function realWords(difference: DifferenceOf<'text'>): Difference | undefined {
    const varying = {
      source: new Set(noises.source?.words[difference.source ?? -1]),
      target: new Set(noises.target?.words[difference.target ?? -1]),
    };
    const sharedOn = (side: Side): Set<number> =>
      bothRevisited
        ? sharedVariation(
            side,
            difference,
            varying,
            plausibleValues(noises[side], `${difference[side]} text`),
          )
        : varying[side];
    const shared = { source: sharedOn('source'), target: sharedOn('target') };
    const changes = steadyChanges(difference, shared);
    if (changes.length === 0) return undefined;
    const isSteady = steadyChanges(difference, varying).length > 0;
    const variesOn = isSteady ? undefined : BOTH_SIDES.find((side) => shared[side].size < varying[side].size);
    return { ...difference, changes, ...(variesOn && { variesOn }) };
  }

  function realPartOf(difference: Difference): Difference | undefined {
    if (!variesOnEither(difference)) return difference.kind === 'text' ? realWords(difference) : difference;
    const variesOn = BOTH_SIDES.find((side) => variesOnlyOn(side, difference));
    return variesOn && { ...difference, variesOn };
  }

  const sorted = { real: [] as Difference[], noisy: [] as Difference[] };
  for (const difference of differences) {
    const real = realPartOf(difference);
    if (real) sorted.real.push(real);
    else sorted.noisy.push(difference);
  }
  return sorted;
}

/** Whether a further visit showed anything else. */
export const hasVariation = (noise?: Noise): boolean =>
  noise !== undefined && noise.aspects.length + Object.keys(noise.words).length + noise.regions.length > 0;

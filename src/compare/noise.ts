// Learns what varies between two visits to one app, and takes it out of a comparison.
import { inflate, intersects } from '../model/box.js';
import { type Capture, valueOf } from '../model/capture.js';
import type { Difference, DifferenceOf, Noise, WordChange } from '../model/difference.js';
import { textOf } from '../model/element-name.js';
import { traitsOf } from '../model/traits.js';
import type { Outline } from '../model/outline.js';
import type { Side } from '../model/scenario.js';
import { wordsOf } from '../model/words.js';
import { findDifferences } from './differences.js';
import type { Pictures } from './evidence.js';
import { pairOutlines, type Pairing, sourceOf, targetOf } from './pairing.js';
import { closest, nodeAt } from './tree.js';

const NO_NOISE: Noise = { words: {}, aspects: [], regions: [] };

const range = ([start, end]: WordChange['from']): number[] =>
  Array.from({ length: end - start }, (_, offset) => start + offset);

/** Items that come, go or change places vary as a kind, since the next visit brings other ones. */
const kindIn = (outline: Outline, index: number, parent: number | undefined): string =>
  `${parent} holds ${nodeAt(outline, index).tag}.${nodeAt(outline, index).classes ?? ''}`;

const pairedParent = (pairing: Pairing, side: Side, index: number): number | undefined =>
  closest(
    pairing[side],
    nodeAt(pairing[side], index).parent,
    (_, at) => (side === 'source' ? targetOf(pairing, at) : sourceOf(pairing, at)) !== undefined,
  );

function aspectOf(difference: Difference): string {
  if (difference.kind === 'style') return difference.property;
  return difference.kind === 'trait'
    ? difference.trait
    : /size|shift|font/.test(difference.kind)
      ? 'box'
      : difference.kind;
}

function outlineNoise(pairing: Pairing, pictures: Pictures): Noise {
  const noise: Noise = { words: {}, aspects: [], regions: [] };
  for (const difference of findDifferences(pairing, pictures, 0)) {
    const { kind, source, target } = difference;
    if (kind === 'text') {
      const count = wordsOf(difference.from).length;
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
      noise.aspects.push(
        varies
          ? kindIn(pairing.source, source, pairedParent(pairing, 'source', source))
          : `${source} ${aspectOf(difference)}`,
      );
      if (varies) noise.aspects.push(`${source} presence`);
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
  return {
    words,
    aspects: [...new Set([...a.aspects, ...b.aspects])],
    regions: [...a.regions, ...b.regions],
  };
}

/** What differs between two visits to one app, in terms of the first. With their pictures, it sees canvas and images too. */
export function learnNoise(first: Capture, second: Capture, pictures?: Pictures): Noise {
  const [before, after] = [traitsOf(first), traitsOf(second)];
  const aspects = [...new Set([...before.keys(), ...after.keys()])].filter(
    (key) => before.get(key) !== after.get(key),
  );
  const [one, other] = [valueOf(first.parts.outline), valueOf(second.parts.outline)];
  return mergeNoise(
    { ...NO_NOISE, aspects },
    one && other && outlineNoise(pairOutlines(one, other), pictures),
  );
}

/** The noise of a page, learned from plain visits, in terms of a flow's snapshot of that page. */
export function inheritNoise(snapshot: Capture, { noise = NO_NOISE, parts }: Capture): Noise {
  const [page, own] = [valueOf(parts.outline), valueOf(snapshot.parts.outline)];
  if (!page || !own) return NO_NOISE;
  const pairing = pairOutlines(page, own);
  const translate = (node: string): number => targetOf(pairing, Number(node)) ?? -1;
  return {
    words: Object.fromEntries(Object.entries(noise.words).map(([node, words]) => [translate(node), words])),
    aspects: noise.aspects.map((aspect) => aspect.replace(/^\d+/, (node) => String(translate(node)))),
    regions: [],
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

/** Splits differences into those that are real and those that are noise. A line of text may be in both. */
export function sortOutNoise(
  pairing: Pairing,
  differences: Difference[],
  noises: Record<Side, Noise | undefined>,
): { real: Difference[]; noisy: Difference[] } {
  if (!noises.source && !noises.target) return { real: differences, noisy: [] };
  const aspects = { source: new Set(noises.source?.aspects), target: new Set(noises.target?.aspects) };
  const regions = [...(noises.source?.regions ?? []), ...(noises.target?.regions ?? [])].map((box) =>
    inflate(box, 16),
  );

  function isInVaryingItem(side: Side, index: number): boolean {
    const other = side === 'source' ? 'target' : 'source';
    const varies = (at: number): boolean => {
      const parent = pairedParent(pairing, side, at);
      const twin = side === 'source' ? targetOf(pairing, parent ?? -1) : sourceOf(pairing, parent ?? -1);
      // Bare paragraphs are no kind: one that comes and goes says nothing of the others.
      const isKind =
        nodeAt(pairing[side], at).classes !== undefined ||
        /^(li|tr|article|option)$/.test(nodeAt(pairing[side], at).tag);
      return (
        aspects[side].has(`${at} presence`) ||
        (isKind &&
          (aspects[side].has(kindIn(pairing[side], at, parent)) ||
            aspects[other].has(kindIn(pairing[side], at, twin))))
      );
    };
    return closest(pairing[side], index, (_, at) => varies(at)) !== undefined;
  }

  function isNoise(difference: Difference): boolean {
    const aspect = aspectOf(difference);
    if (difference.kind === 'pixels' && regions.some((box) => intersects(box, difference.box))) return true;
    return (['source', 'target'] as const).some((side) => {
      const index = difference[side];
      if (index === undefined) return false;
      const has = (name: string): boolean => aspects[side].has(`${index} ${name}`);
      if (has(aspect) || ((aspect === 'pixels' || aspect === 'box') && has('picture'))) return true;
      if (aspect === 'picture' && regions.some((box) => intersects(box, nodeAt(pairing[side], index).box)))
        return true;
      const comesAndGoes = aspect === 'missing' || aspect === 'extra';
      const text = comesAndGoes ? textOf(pairing[side], index, 80) : '';
      if (text !== '' && aspects[side === 'source' ? 'target' : 'source'].has(`shows ${text}`)) return true;
      // How an item of a varying list is styled does not vary with it.
      return difference.kind !== 'style' && isInVaryingItem(side, index);
    });
  }

  const sorted = { real: [] as Difference[], noisy: [] as Difference[] };
  for (const difference of differences) {
    if (isNoise(difference)) {
      sorted.noisy.push(difference);
    } else if (difference.kind === 'text') {
      const varying = {
        source: new Set(noises.source?.words[difference.source ?? -1]),
        target: new Set(noises.target?.words[difference.target ?? -1]),
      };
      const changes = steadyChanges(difference, varying);
      if (changes.length > 0) sorted.real.push({ ...difference, changes });
      else sorted.noisy.push(difference);
    } else {
      sorted.real.push(difference);
    }
  }
  return sorted;
}

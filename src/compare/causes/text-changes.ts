import { diffArrays } from 'diff';
import type { Difference, Tree, WordChange } from '../../model/index.js';
import { areaOf, isResized, nodeAt, styleAt } from '../../model/index.js';
import { wordsOf } from '../../text/text.js';
import type { Pairing } from '../pairing/pairing.js';
import { squeeze, type PairingUnit } from '../pairing/units.js';

const MAX_EDITS = 300;

function wordChanges(before: string, after: string): WordChange[] {
  const [from, to] = [before, after].map((text) => wordsOf(text).map((word) => word.trim())) as [
    string[],
    string[],
  ];
  const edits = diffArrays(from, to, { maxEditLength: MAX_EDITS });
  if (!edits) return [{ from: [0, from.length], to: [0, to.length] }];
  const changes: WordChange[] = [];
  let [at, index] = [0, 0];
  let open: WordChange | undefined;
  for (const { added, removed, count } of edits) {
    if (!added && !removed) open = undefined;
    else if (!open) changes.push((open = { from: [at, at], to: [index, index] }));
    if (!added) at += count;
    if (!removed) index += count;
    if (open) [open.from[1], open.to[1]] = [at, index];
  }
  return changes;
}

export const textDifference = (
  { source, target }: Pick<Difference, 'source' | 'target'>,
  from: string,
  to: string,
  weight: number,
): Difference => ({ kind: 'text', source, target, from, to, changes: wordChanges(from, to), weight });

/** The letters as they are drawn: capitals may come from the markup or from a style. */
function drawnLetters(tree: Tree, { nodes }: PairingUnit): string {
  const drawn = nodes.map((index) => {
    const { text = '' } = nodeAt(tree, index);
    const transform = styleAt(tree, index)['text-transform'];
    if (transform === 'capitalize') return text.replace(/(?<=^|\s)\p{L}/gu, (letter) => letter.toUpperCase());
    return transform === 'uppercase'
      ? text.toUpperCase()
      : transform === 'lowercase'
        ? text.toLowerCase()
        : text;
  });
  return squeeze(drawn.join('')).normalize();
}

/** No picture shows the inside of a closed `details`, but every visitor can open it. */
function foldedChanges({ source, target, toSource }: Pairing): Difference[] {
  return target.nodes.flatMap(({ folded: to, masked, box }, index): Difference[] => {
    const partner = toSource[index] ?? -1;
    const from = source.nodes[partner]?.folded;
    // An empty one may be filled as it opens.
    if (!from || !to || masked || squeeze(from) === squeeze(to)) return [];
    return [textDifference({ source: partner, target: index }, from, to, areaOf(box))];
  });
}

export const textChanges = (pairing: Pairing): Difference[] => [
  ...shownChanges(pairing),
  ...foldedChanges(pairing),
];

function shownChanges({ matches, source, target }: Pairing): Difference[] {
  return matches.flatMap(({ source: before, target: after }): Difference[] => {
    if (after.kind !== 'text' || before.text === after.text) return [];
    const sameLetters = drawnLetters(source, before) === drawnLetters(target, after);
    // A space in the markup and a margin beside it look the same, and a lost space does not.
    const respaced =
      squeeze(before.text) === squeeze(after.text) &&
      isResized(before.box, after.box) &&
      !before.joined &&
      !after.joined;
    if ((sameLetters || squeeze(before.text) === squeeze(after.text)) && !respaced) return [];
    const nodes = { source: before.nodes[0], target: after.nodes[0] };
    return [textDifference(nodes, before.text, after.text, areaOf(after.box))];
  });
}

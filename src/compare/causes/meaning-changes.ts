// Changes in what an element is, is called, leads to or holds, which no picture shows.
import type { Difference, OutlineNode, Side, Trait } from '../../model/index.js';
import { areaOf, BOTH_SIDES, closest, isLinkOrButton, nodeAt, textOf } from '../../model/index.js';
import { holdsPaired, type Pairing, sourceOf, STRIDE, targetOf } from '../pairing/pairing.js';

/** These come and go with the list or table around them, which stands for them all. */
const PARTS = /^(listitem|row|rowgroup|cell|group|generic)$/;

/** For each element with a role, the element of the other side that has that role around the same content. */
function roleCounterparts(pairing: Pairing, side: Side): Map<number, number | undefined> {
  const other = side === 'source' ? 'target' : 'source';
  const spans = pairing.spans[side];
  const found = new Map<number, number | undefined>();
  for (const [index, { role, masked }] of pairing[side].nodes.entries()) {
    if (!role || masked || PARTS.test(role) || !holdsPaired(spans, index)) continue;
    const start = spans.starts[index] as number;
    const pieces = pairing.matches[Math.floor(start / STRIDE)]?.[other].nodes ?? [];
    const piece = pieces.find((at) => (pairing.spans[other].ends[at] as number) > start) ?? pieces[0] ?? 0;
    const partner = side === 'source' ? targetOf(pairing, index) : sourceOf(pairing, index);
    const isPartner = partner !== undefined && nodeAt(pairing[other], partner).role === role;
    found.set(index, isPartner ? partner : closest(pairing[other], piece, (node) => node.role === role));
  }
  return found;
}

const levelOf = ({ tag }: OutlineNode): string | undefined => (/^h[1-6]$/.test(tag) ? tag : undefined);

function traitChanges(pairing: Pairing, source: number, target: number): Difference[] {
  const [before, after] = [nodeAt(pairing.source, source), nodeAt(pairing.target, target)];
  const nameOn = (side: Side, node: OutlineNode, index: number): string | undefined =>
    node.name ?? (isLinkOrButton(node) ? textOf(pairing[side], index, 300) || node.value : undefined);
  const traits: [Trait, string | undefined, string | undefined][] = [];
  if (before.name !== after.name)
    traits.push(['name', nameOn('source', before, source), nameOn('target', after, target)]);
  if (before.role === 'link' && after.role === 'link') traits.push(['url', before.url, after.url]);
  if (levelOf(before) && levelOf(after)) traits.push(['level', before.tag, after.tag]);
  if (before.tag === after.tag) traits.push(['value', before.value, after.value]);
  if (before.role === after.role)
    traits.push(['disabled', before.disabled && 'disabled', after.disabled && 'disabled']);
  return traits.flatMap(([trait, from, to]) =>
    from === to
      ? []
      : [{ kind: 'trait' as const, trait, source, target, from, to, weight: areaOf(after.box) }],
  );
}

export function meaningChanges(pairing: Pairing): Difference[] {
  const pairs = new Map(
    pairing.matches.flatMap(({ source, target }) =>
      /picture|field/.test(target.kind) ? [[source.nodes[0], target.nodes[0]] as const] : [],
    ),
  );
  const changes: Difference[] = [];
  for (const side of BOTH_SIDES) {
    const counterparts = roleCounterparts(pairing, side);
    const isAlone = (index: number): boolean =>
      counterparts.has(index) && counterparts.get(index) === undefined;
    for (const [index, counterpart] of counterparts) {
      const { role = '', box } = nodeAt(pairing[side], index);
      if (counterpart !== undefined) {
        if (side === 'source') pairs.set(index, counterpart);
        continue;
      }
      if (
        role === 'columnheader' &&
        isAlone(closest(pairing[side], index, (node) => node.role === 'table') ?? -1)
      )
        continue;
      // A picture is a picture, whether it is an img, a drawing or an icon font's letter.
      if (role === 'img') continue;
      const nodes =
        side === 'source'
          ? { source: index, target: targetOf(pairing, index) }
          : { source: sourceOf(pairing, index), target: index };
      changes.push({
        kind: 'role',
        role,
        how: side === 'source' ? 'lost' : 'gained',
        ...nodes,
        weight: areaOf(box),
      });
    }
  }
  return [...changes, ...[...pairs].flatMap(([source, target]) => traitChanges(pairing, source, target))];
}

// Whether a changed layout property had the effect that such a property can have, where it is set.
import type { Side, Tree } from '../../model/index.js';
import { childrenOf } from '../../model/index.js';
import { holdsPaired, matchRange, type Pairing } from '../pairing/pairing.js';
import type { Movement } from './movement.js';

const REACH: Record<string, ('above' | 'below' | 'across' | 'size' | 'children')[]> = {};
const reach = (properties: string[], effects: (typeof REACH)[string]): void =>
  properties.forEach((property) => (REACH[property] = effects));

reach(['margin-top', 'padding-top', 'top'], ['above']);
reach(['margin-bottom', 'padding-bottom'], ['below']);
reach(
  ['margin-left', 'margin-right', 'padding-left', 'padding-right', 'left', 'right', 'justify-self'],
  ['across'],
);
reach(['width', 'min-width', 'max-width', 'flex', 'table-layout'], ['across', 'size']);
reach(['height', 'min-height', 'max-height', 'aspect-ratio', 'bottom'], ['above', 'below', 'size']);
reach(['align-self', 'vertical-align'], ['above']);
reach(
  [
    'order',
    'grid-column',
    'grid-row',
    'float',
    'position',
    'transform',
    'translate',
    'scale',
    'rotate',
    'box-sizing',
  ],
  ['above', 'across', 'size'],
);
reach(
  [
    'flex-direction',
    'flex-wrap',
    'gap',
    'grid-template-columns',
    'grid-template-rows',
    'column-count',
    'border-spacing',
    'border-collapse',
  ],
  ['children'],
);
reach(['justify-content', 'align-items', 'list-style-position'], ['above', 'across', 'children']);
reach(['display'], ['above', 'across', 'size', 'children']);

export const LAYOUT_PROPERTIES = Object.keys(REACH);

/** The children that are laid out together: a lone wrapper passes the question on. */
function laidOut(tree: Tree, index: number, isPaired: (index: number) => boolean): number[] {
  const children = childrenOf(tree, index).filter(isPaired);
  return children.length === 1 ? laidOut(tree, children[0] as number, isPaired) : children;
}

export function hasEffect(
  property: string,
  side: Side,
  index: number,
  pairing: Pairing,
  movement: Movement,
): boolean {
  const spans = pairing.spans[side];
  const [first, last] = matchRange(spans, index);
  const starts = (): number[] =>
    laidOut(pairing[side], index, (child) => holdsPaired(spans, child)).map(
      (child) => matchRange(spans, child)[0],
    );
  const { above, below, across, resized } = movement;
  const tests = {
    above: () => above[first],
    below: () => below[last],
    size: () => resized[first] || starts().some((start) => resized[start]),
    across: () =>
      across[first] ||
      across[last] ||
      across[last + 1] ||
      resized[first] ||
      starts().some((start) => across[start] || resized[start]),
    children: () => starts().some((start, at) => across[start] || (at > 0 && above[start])),
  };
  return (REACH[property] ?? []).some((effect) => tests[effect]());
}

/** How far what follows an element moved because of it. */
export function movedBelow(
  side: Side,
  index: number,
  pairing: Pairing,
  { downPx }: Movement,
): number | undefined {
  const [first, last] = matchRange(pairing.spans[side], index);
  const moved = Math.round((downPx[last + 1] ?? NaN) - (downPx[first - 1] ?? 0));
  return moved || undefined;
}

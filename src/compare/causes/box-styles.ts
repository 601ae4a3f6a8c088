// The styles of boxes: how they are painted, and how they are laid out.
import type { Box, DifferenceOf, Style, Tree } from '../../model/index.js';
import {
  areaOf,
  BLOCK_PROPERTIES,
  closest,
  fontRatio,
  GRID_ITEM_PROPERTIES,
  inflate,
  isChange,
  isContent,
  isFaint,
  isResized,
  ITEM_PROPERTIES,
  nodeAt,
  paints,
  scalesBy,
  styleAt,
  textOf,
  valueIn,
} from '../../model/index.js';
import { matchRange, type Nest, type Pairing, sourceOf, targetOf } from '../pairing/pairing.js';
import type { Evidence } from './evidence.js';
import { hasEffect, LAYOUT_PROPERTIES, movedBelow } from './layout-effect.js';
import type { Movement } from './movement.js';
import { changesPinning, mayAffectOwnBox } from './own-effect.js';

// Values that differ between two paired elements only because something else does, or that apply to one of them alone.

const ARRANGES_CHILDREN = /^(flex-direction|flex-wrap|gap|justify-content|align-items|grid-template-.*)$/;
const OF_ITEMS = new Set(['display', ...ITEM_PROPERTIES, ...GRID_ITEM_PROPERTIES]);

/** Whether a value differs only because it follows the font's size or the text's colour. */
function isDerived(property: string, before: Style, after: Style): boolean {
  const [from, to] = [valueIn(before, property), valueIn(after, property)];
  const followsColour =
    property !== 'background-color' &&
    before['color'] !== after['color'] &&
    from.replace(before['color'] ?? '', after['color'] ?? '') === to;
  return followsColour || scalesBy(from, to, fontRatio(before, after));
}

function isMoot(property: string, before: Style, after: Style, isPicture: boolean): boolean {
  const both = (name: string, pattern = /./): boolean =>
    pattern.test(before[name] ?? '') && pattern.test(after[name] ?? '');
  if (/^background-(size|position|repeat)$/.test(property)) return !both('background-image');
  if (/^text-(decoration-|underline)/.test(property)) return !both('text-decoration');
  if (property === 'border-radius')
    return !isPicture && ![before, after].every((style) => paints(style) || style['overflow']);
  // The change of display says it all.
  if (BLOCK_PROPERTIES.includes(property)) return !isPicture && !both('display', /^(?!inline$)/);
  if (ARRANGES_CHILDREN.test(property)) return !both('display', /flex/) && !both('display', /grid/);
  return /^(fill|stroke|border-spacing|appearance)$/.test(property) && !both(property);
}

/** A translation by a share of the box's size is read in pixels. */
function followsSize(before: Style, after: Style, from: Box, to: Box): boolean {
  const [was, is] = [before, after].map((style) =>
    /^matrix\(1, 0, 0, 1, (\S+), (\S+)\)$/.exec(style['transform'] ?? ''),
  );
  const keepsShare = (at: number, extent: 'width' | 'height'): boolean =>
    was?.[at] === is?.[at] || !isChange((Number(was?.[at]) * to[extent]) / from[extent] - Number(is?.[at]));
  return Boolean(was && is) && isResized(from, to) && keepsShare(1, 'width') && keepsShare(2, 'height');
}

const containerOf = (tree: Tree, index: number): number =>
  closest(tree, nodeAt(tree, index).parent, (_, at) => styleAt(tree, at)['display'] !== 'contents') ?? -1;

const asBlock = (display = ''): string => (display === 'inline' ? 'block' : display.replace(/^inline-/, ''));

/** The browser makes a block of what floats or is out of the flow, and of the items of a flex or grid container. */
function isMadeBlock(style: Style, other: Style, isNewItem: boolean): boolean {
  const isForced = isNewItem || 'float' in style || /absolute|fixed/.test(style['position'] ?? '');
  return isForced && style['display'] === asBlock(other['display']);
}

function isSideEffect(property: string, source: number, target: number, pairing: Pairing): boolean {
  const [before, after] = [styleAt(pairing.source, source), styleAt(pairing.target, target)];
  if (OF_ITEMS.has(property)) {
    const [from, to] = [containerOf(pairing.source, source), containerOf(pairing.target, target)];
    // Where a wrapper came between, no container has changed, and the item is all that can be named.
    const isItem = (tree: Tree, container: number): boolean =>
      targetOf(pairing, from) === to &&
      (GRID_ITEM_PROPERTIES.includes(property) ? /grid/ : /flex|grid/).test(
        styleAt(tree, container)['display'] ?? '',
      );
    const [was, is] = [isItem(pairing.source, from), isItem(pairing.target, to)];
    return property === 'display'
      ? isMadeBlock(before, after, was) || isMadeBlock(after, before, is)
      : was !== is;
  }
  const [from, to] = [nodeAt(pairing.source, source), nodeAt(pairing.target, target)];
  if (property === 'transform' && followsSize(before, after, from.box, to.box)) return true;
  if (
    /^(fill|stroke)$/.test(property) &&
    [before, after].every((style) => style[property] === style['color'])
  )
    return true;
  // With no text inside, a border that follows the colour is all that shows of it.
  const hasText = pairing.matches[matchRange(pairing.spans.target, target)[1]]?.target.kind === 'text';
  return (hasText && isDerived(property, before, after)) || isMoot(property, before, after, isContent(to));
}

type BoxStyleChange = DifferenceOf<'style'>;

export const PAINT_PROPERTIES = [
  'background-color',
  'background-image',
  'background-size',
  'background-position',
  'background-repeat',
  'border-top',
  'border-right',
  'border-bottom',
  'border-left',
  'border-radius',
  'box-shadow',
  'outline',
  'opacity',
  'filter',
  'backdrop-filter',
  'text-decoration',
  'text-decoration-thickness',
  'text-underline-offset',
  'list-style-type',
  'object-fit',
  'object-position',
  'fill',
  'stroke',
  'accent-color',
  'appearance',
];

/** These mostly change nothing, and are named only where nothing else explains the pixels. */
export const WEAK_PROPERTIES = [
  'z-index',
  'overflow',
  'clip-path',
  'text-overflow',
  'transform',
  'rotate',
  'scale',
];

const ALL = [...new Set([...PAINT_PROPERTIES, ...WEAK_PROPERTIES, ...LAYOUT_PROPERTIES])];
/** What a wrapper with no counterpart is taken to have had: that it is a block is no news. */
const UNSAID_OF_WRAPPERS = /^(display|box-sizing|position|list-style-.*|flex|appearance|border-spacing)$/;
const WHITE = 'rgb(255, 255, 255)';

function groundOf(tree: Tree, index: number): string {
  const holder = closest(
    tree,
    index,
    (_, at) => 'background-color' in styleAt(tree, at) || 'background-image' in styleAt(tree, at),
  );
  return holder === undefined ? WHITE : (styleAt(tree, holder)['background-color'] ?? `image ${holder}`);
}

function differingProperties(before: Style, after: Style, isWrapper: boolean): string[] {
  return ALL.filter(
    (property) =>
      valueIn(before, property) !== valueIn(after, property) &&
      !(isWrapper && UNSAID_OF_WRAPPERS.test(property)),
  );
}

type Counterparts = Pick<BoxStyleChange, 'source' | 'target'>;

/** The innermost elements lay out the content. A new wrapper may have taken that over, as a framework's root does from the body. */
function movedContainer(nest: Nest, pairing: Pairing): Counterparts | undefined {
  const [source, target] = [nest.source.at(-1), nest.target.at(-1)];
  if (source === undefined || target === undefined || targetOf(pairing, source) === target) return undefined;
  const { display = '' } = styleAt(pairing.source, source);
  const isKept = /flex|grid/.test(display) && display === styleAt(pairing.target, target)['display'];
  return isKept ? { source, target } : undefined;
}

function changesIn(nest: Nest, pairing: Pairing, cache: Map<string, string[]>): BoxStyleChange[] {
  const container = movedContainer(nest, pairing);
  const isTheirs = (pair: Counterparts, property: string): boolean => {
    const isOfContainer = property === 'display' || ARRANGES_CHILDREN.test(property);
    if (pair === container) return isOfContainer;
    return (
      !container || !isOfContainer || (pair.source !== container.source && pair.target !== container.target)
    );
  };
  const pairs: Counterparts[] = [
    ...(container ? [container] : []),
    ...nest.source.map((source) => ({ source, target: targetOf(pairing, source) })),
    ...nest.target
      .filter((target) => sourceOf(pairing, target) === undefined)
      .map((target) => ({ source: undefined, target })),
  ];
  const changes = pairs.flatMap((pair) => {
    const { source, target } = pair;
    const [a, b] = [pairing.source.nodes[source ?? -1], pairing.target.nodes[target ?? -1]];
    // The browser lays out a broken image by other rules.
    if (a?.masked || b?.masked || a?.broken !== b?.broken) return [];
    const [before, after] = [styleAt(pairing.source, source), styleAt(pairing.target, target)];
    const properties = cache.get(`${a?.style} ${b?.style}`) ?? differingProperties(before, after, !a || !b);
    cache.set(`${a?.style} ${b?.style}`, properties);
    return properties
      .filter((property) => isTheirs(pair, property))
      .filter(
        (property) =>
          source === undefined || target === undefined || !isSideEffect(property, source, target, pairing),
      )
      .map((property): BoxStyleChange => ({
        kind: 'style',
        property,
        source,
        target,
        from: valueIn(before, property),
        to: valueIn(after, property),
        weight: 0,
      }));
  });
  // A declaration that went from one wrapper to the next changes nothing.
  return changes.filter(
    (change) =>
      !changes.some(
        (other) => other.property === change.property && other.from === change.to && other.to === change.from,
      ),
  );
}

/** Where an element is on each side. One with no counterpart would be where its content went. */
function boxesOf({ source, target }: BoxStyleChange, pairing: Pairing): [Box, Box] {
  const [a, b] = [pairing.source.nodes[source ?? -1]?.box, pairing.target.nodes[target ?? -1]?.box];
  if (a && b) return [a, b];
  const match =
    pairing.matches[
      source === undefined
        ? matchRange(pairing.spans.target, target ?? 0)[0]
        : matchRange(pairing.spans.source, source)[0]
    ];
  const [across, down] = match
    ? [match.target.box.x - match.source.box.x, match.target.box.y - match.source.box.y]
    : [0, 0];
  const own = (a ?? b) as Box;
  return a
    ? [own, { ...own, x: own.x + across, y: own.y + down }]
    : [{ ...own, x: own.x - across, y: own.y - down }, own];
}

function isPaintedOtherwise(change: BoxStyleChange, pairing: Pairing, evidence: Evidence): boolean {
  const { property, source, target } = change;
  const [from, to] = boxesOf(change, pairing);
  if (areaOf(from) === 0 && areaOf(to) === 0) return false;
  if (
    /^text-(decoration|underline)/.test(property) &&
    target !== undefined &&
    !textOf(pairing.target, target, 1)
  )
    return false;
  if (property === 'background-color') {
    const match =
      pairing.matches[
        target === undefined
          ? matchRange(pairing.spans.source, source ?? 0)[0]
          : matchRange(pairing.spans.target, target)[0]
      ];
    if (
      groundOf(pairing.source, source ?? match?.source.nodes[0] ?? 0) ===
      groundOf(pairing.target, target ?? match?.target.nodes[0] ?? 0)
    )
      return false;
  }
  const isPictured =
    (source === undefined || evidence.shows('source', source)) &&
    (target === undefined || evidence.shows('target', target));
  if (!isPictured) return !WEAK_PROPERTIES.includes(property);
  const margin = /shadow|outline|filter|list-style/.test(property)
    ? 24
    : /decoration|underline/.test(property)
      ? 4
      : 0;
  return !evidence.same(inflate(from, margin), inflate(to, margin));
}

/** Space beside an inline element may move the words of one line, and leave the paragraph's outline as it was. */
function movesWords(
  { property, source, target }: BoxStyleChange,
  pairing: Pairing,
  evidence: Evidence,
): boolean {
  if (source === undefined || target === undefined || !/^(margin|padding)-(left|right)$/.test(property))
    return false;
  const line = pairing.matches[matchRange(pairing.spans.target, target)[0]];
  return (
    styleAt(pairing.target, target)['display'] === 'inline' &&
    line?.target.kind === 'text' &&
    evidence.shows('target', target) &&
    !evidence.same(line.source.box, line.target.box)
  );
}

/** With or without an effect. */
export function allStyleChanges(pairing: Pairing): BoxStyleChange[] {
  const cache = new Map<string, string[]>();
  return pairing.nests.flatMap((nest) => changesIn(nest, pairing, cache));
}

/** Node 20 gives each `{ ...change, another }` a hidden class of its own, which slows all code that reads them. */
const measured = (change: BoxStyleChange, measures: Partial<BoxStyleChange>): BoxStyleChange[] => [
  Object.assign({}, change, measures),
];

/** Those of the changes that moved something or painted it otherwise. */
export function boxStyleChanges(
  changes: BoxStyleChange[],
  pairing: Pairing,
  movement: Movement,
  evidence: Evidence,
): BoxStyleChange[] {
  return changes.flatMap((change): BoxStyleChange[] => {
    const { property, from, to } = change;
    const side = change.target === undefined ? 'source' : 'target';
    const index = change[side] as number;
    const { box } = nodeAt(pairing[side], index);
    const first = pairing.matches[matchRange(pairing.spans[side], index)[0]];
    if (
      first &&
      changesPinning(change, { source: first.source.nodes[0], target: first.target.nodes[0] }, pairing)
    )
      return measured(change, { weight: areaOf(box) });
    const hasMoved =
      hasEffect(property, side, index, pairing, movement) || movesWords(change, pairing, evidence);
    if (hasMoved && mayAffectOwnBox(change, pairing)) {
      const reachPx = Math.abs(parseFloat(to) - parseFloat(from)) || Math.min(box.height, 100);
      const pushes = /^((margin|padding)-(top|bottom)|(min-|max-)?height|gap)$/.test(property);
      return measured(change, {
        weight: box.width * Math.min(reachPx, box.height + reachPx / 2),
        movedBelowPx: pushes ? movedBelow(side, index, pairing, movement) : undefined,
      });
    }
    const isPaint = PAINT_PROPERTIES.includes(property) || WEAK_PROPERTIES.includes(property);
    if (!isPaint || !isPaintedOtherwise(change, pairing, evidence)) return [];
    const weight = /^background|opacity|filter/.test(property) ? areaOf(box) : 2 * (box.width + box.height);
    return measured(change, isFaint(from, to, evidence.tolerance) ? { weight, faint: true } : { weight });
  });
}

// Styles that differ and change nothing. Beside a real change things move anyway, so each is held against its own effect.
import type { Box, Difference, Side, Style, Tree, StyleDifference } from '../../model/index.js';
import {
  BOTH_SIDES,
  areaOf,
  boxAround,
  childrenOf,
  closest,
  COLOUR,
  isFaint,
  paints,
  paintsAt,
  contains,
  fontRatio,
  isChange,
  isContent,
  isPseudo,
  isResized,
  nodeAt,
  siblingOf,
  styleAt,
  TEXT,
  valueIn,
} from '../../model/index.js';
import { groupBy } from '../../util/group-by.js';
import { holdsPaired, matchRange, type Pairing, sourceOf, targetOf } from '../pairing/pairing.js';
import type { Evidence } from './evidence.js';
import { INHERITED, isAligned, OF_LETTERS } from './text-styles.js';

/** An element on both sides. */
type Both = Record<Side, number>;

const ARRANGES = /^(flex-direction|flex-wrap|gap|justify-content|align-items|grid-template-.*)$/;

const boxesOf = (pairing: Pairing, { source, target }: Both): [Box, Box] => [
  nodeAt(pairing.source, source).box,
  nodeAt(pairing.target, target).box,
];

function contentBox(tree: Tree, index: number): Box {
  const [{ x, y, width, height }, style] = [nodeAt(tree, index).box, styleAt(tree, index)];
  const [top = 0, right = 0, bottom = 0, left = 0] = ['top', 'right', 'bottom', 'left'].map(
    (side) => parseFloat(valueIn(style, `padding-${side}`)) + parseFloat(style[`border-${side}`] ?? '0'),
  );
  return { x: x + left, y: y + top, width: width - left - right, height: height - top - bottom };
}

/** The element itself, or else its nearest ancestor that both sides have. */
function pairedAround(pairing: Pairing, side: Side, index: number): Both | undefined {
  const twinOf = (at: number): number | undefined => (side === 'source' ? targetOf : sourceOf)(pairing, at);
  const own = closest(pairing[side], index, (_, at) => twinOf(at) !== undefined);
  const twin = twinOf(own ?? -1);
  if (own === undefined || twin === undefined) return undefined;
  return side === 'source' ? { source: own, target: twin } : { source: twin, target: own };
}

/** Whether all the content of an element stands in its frame where it stood: from the start, or around the middle. */
function keepsContentInPlace(pairing: Pairing, side: Side, index: number): boolean {
  const frame = pairedAround(pairing, side, index);
  if (!frame || !holdsPaired(pairing.spans[side], index)) return false;
  const [was, is] = [contentBox(pairing.source, frame.source), contentBox(pairing.target, frame.target)];
  const [first, last] = matchRange(pairing.spans[side], index);
  return pairing.matches.slice(first, last + 1).every(({ source: { box: from }, target: { box: to } }) =>
    (
      [
        ['x', 'width'],
        ['y', 'height'],
      ] as const
    ).every(([start, extent]) => {
      const [moved, grown] = [to[start] - is[start] - from[start] + was[start], to[extent] - from[extent]];
      const frameGrown = is[extent] - was[extent];
      return (
        (!isChange(moved) && !isChange(grown)) ||
        (first === last && !isChange(moved + (grown - frameGrown) / 2))
      );
    }),
  );
}

/** Whether the elements inside are as large as they were: alignment also stretches boxes that hold their content in place. */
function keepsChildrenSizes(pairing: Pairing, index: number): boolean {
  const { target } = pairing;
  for (let child = index + 1; contains(target, index, child); child = target.ends[child] as number) {
    const source = sourceOf(pairing, child);
    if (source !== undefined && isResized(...boxesOf(pairing, { source, target: child }))) return false;
  }
  return true;
}

/** The space beside an element: up to its neighbour, or across to its parent's edge. Margins collapse through a parent's top and bottom. */
function spaceBeside(tree: Tree, index: number, edge: string): number | undefined {
  const isAcross = edge === 'left' || edge === 'right';
  const isBefore = edge === 'left' || edge === 'top';
  const [start, extent] = isAcross ? (['x', 'width'] as const) : (['y', 'height'] as const);
  const { box, parent } = nodeAt(tree, index);
  const neighbour = tree.nodes[siblingOf(tree, index, isBefore ? -1 : 1) ?? -1]?.box;
  const [first, second] = isBefore ? [neighbour, box] : [box, neighbour];
  const space = first && second ? second[start] - first[start] - first[extent] : -Infinity;
  if (space > -1) return space;
  if (!isAcross || parent < 0 || styleAt(tree, index)['display'] === 'inline') return undefined;
  const outer = contentBox(tree, parent);
  return isBefore ? box.x - outer.x : outer.x + outer.width - box.x - box.width;
}

function isIdleMargin(edge: string, both: Both, pairing: Pairing): boolean {
  const isInline = (side: Side): boolean =>
    styleAt(pairing[side], both[side])['display'] === 'inline' &&
    !isContent(nodeAt(pairing[side], both[side]));
  if (/top|bottom/.test(edge) && BOTH_SIDES.every(isInline)) return true;
  const step = /left|top/.test(edge) ? -1 : 1;
  const [was, is] = BOTH_SIDES.map((side) => spaceBeside(pairing[side], both[side], edge));
  const hasSameNeighbour =
    siblingOf(pairing.source, both.source, step) ===
      sourceOf(pairing, siblingOf(pairing.target, both.target, step) ?? -1) &&
    nodeAt(pairing.source, both.source).parent ===
      sourceOf(pairing, nodeAt(pairing.target, both.target).parent);
  return hasSameNeighbour && was !== undefined && is !== undefined && !isChange(was - is);
}

/** Whether an element takes its width from its content, and not from its container. */
function shrinksToFit(tree: Tree, index: number): boolean {
  const [style, outer] = [styleAt(tree, index), styleAt(tree, nodeAt(tree, index).parent)];
  const isInRow = /flex/.test(outer['display'] ?? '') && !outer['flex-direction']?.startsWith('column');
  return (
    /inline|table/.test(style['display'] ?? '') ||
    'float' in style ||
    /absolute|fixed/.test(style['position'] ?? '') ||
    (isInRow && (style['flex'] ?? '0').startsWith('0'))
  );
}

/** A chart is given its container's width by a script, and the line under a tab that tab's. */
function copiesAnotherWidth(both: Both, pairing: Pairing): boolean {
  const { source, target } = pairing;
  const [from, to] = boxesOf(pairing, both);
  const { parent } = nodeAt(target, both.target);
  const twin = sourceOf(pairing, parent);
  if (twin === undefined) return false;
  // A script may have measured before a web font came.
  const isAlike = (was: Box, is: Box): boolean =>
    Math.abs(was.width - from.width) <= 1 + from.width / 20 &&
    Math.abs(is.width - to.width) <= 1 &&
    isChange(was.width - is.width);
  if (styleAt(target, both.target)['position'] === 'absolute') {
    for (let at = parent + 1; at < both.target; at++) {
      const other = source.nodes[sourceOf(pairing, at) ?? -1];
      if (
        other &&
        styleAt(target, at)['position'] !== 'absolute' &&
        isAlike(other.box, nodeAt(target, at).box)
      )
        return true;
    }
    return false;
  }
  const decider = closest(target, parent, (node, at) => {
    const before = source.nodes[sourceOf(pairing, at) ?? -1]?.box ?? node.box;
    return (
      !isChange(before.width - node.box.width) || 'width' in styleAt(target, at) || shrinksToFit(target, at)
    );
  });
  const followsContent =
    decider !== undefined && shrinksToFit(target, decider) && !('width' in styleAt(target, decider));
  return !followsContent && isAlike(contentBox(source, twin), contentBox(target, parent));
}

/** A script writes back the widths that it has measured, and a table gives each column whole pixels. */
function isRounding({ from, to }: StyleDifference, both: Both, { target }: Pairing): boolean {
  const changePx = Math.abs(parseFloat(from) - parseFloat(to));
  return styleAt(target, both.target)['display'] === 'table-cell' ? changePx <= 1 : !isChange(changePx);
}

const isFullyRound = (radius: string, { width, height }: Box): boolean =>
  /^[\d.e+]+px$/.test(radius) && parseFloat(radius) >= Math.min(width, height) / 2;

/** Whether a size that `box-sizing` bears on came out otherwise. */
function sizesByBox(both: Both, pairing: Pairing): boolean {
  const [before, after] = boxesOf(pairing, both);
  const sets = (pattern: RegExp): boolean =>
    BOTH_SIDES.some((side) =>
      Object.keys(styleAt(pairing[side], both[side])).some((property) => pattern.test(property)),
    );
  return (
    sets(/^(padding|border-(top|right|bottom|left))$/) &&
    (['width', 'height'] as const).some(
      (extent) => sets(new RegExp(`^(min-|max-)?${extent}$`)) && isChange(before[extent] - after[extent]),
    )
  );
}

/** It places a box in its line, and a cell's content in the room that the row leaves it. */
function alignsNothing(tree: Tree, index: number): boolean {
  const { display = '', 'font-size': fontSize = '16' } = styleAt(tree, index);
  if (display !== 'table-cell') return !display.startsWith('inline');
  const content = boxAround(tree, childrenOf(tree, index));
  return contentBox(tree, index).height - content.height < 0.75 * parseFloat(fontSize);
}

/** Text that is fainter by its opacity on one side, and by its colour on the other. */
function isAsFaint(both: Both, pairing: Pairing, tolerance: number): boolean {
  const [before, after] = BOTH_SIDES.map((side) => styleAt(pairing[side], both[side])) as [Style, Style];
  const holdsOnlyText = (side: Side): boolean =>
    !paintsAt(pairing[side], both[side]) &&
    pairing[side].nodes.slice(both[side] + 1, pairing[side].ends[both[side]]).every((node) => {
      const style = pairing[side].styles[node.style] ?? {};
      return (
        (node.tag === TEXT || !isContent(node)) &&
        !paints(style) &&
        style['color'] === styleAt(pairing[side], both[side])['color']
      );
    });
  const ink = ({ color = '', opacity = '1' }: Style): string =>
    color.replace(
      COLOUR,
      (_, red, green, blue, alpha = '1') =>
        `rgba(${red}, ${green}, ${blue}, ${(alpha * Number(opacity)).toFixed(3)})`,
    );
  return (
    before['opacity'] !== after['opacity'] &&
    isFaint(ink(before), ink(after), tolerance) &&
    BOTH_SIDES.every(holdsOnlyText)
  );
}

/** A ground that went from a row to its cells, or became an inset shadow, leaves the same colours in the picture. */
function movedGrounds(changes: StyleDifference[], pairing: Pairing, evidence: Evidence): StyleDifference[] {
  const grounds = changes.filter(
    ({ property, from, to, source, target }) =>
      source !== undefined &&
      target !== undefined &&
      (property === 'background-color' ||
        (property === 'box-shadow' &&
          [from, to].every((value) => /^none$|^\S+ \S+ \S+( \S+)? (0px ){3}\d{3,}px inset$/.test(value)))),
  );
  const byNode = groupBy(grounds, ({ target }) => target);
  const nested = new Set<number | undefined>();
  for (const [node = -1, own] of byNode) {
    const outer = closest(pairing.target, nodeAt(pairing.target, node).parent, (_, at) => byNode.has(at));
    if (outer !== undefined) nested.add(outer);
    if (outer !== undefined || own.length > 1) nested.add(node);
  }
  function looksAlike(target: number): boolean {
    const source = sourceOf(pairing, target);
    if (source === undefined || !evidence.shows('source', source) || !evidence.shows('target', target))
      return false;
    return evidence.sameGrounds(...boxesOf(pairing, { source, target }));
  }
  const isOpaque = (tree: Tree, index: number | undefined): boolean =>
    styleAt(tree, index)['background-color']?.startsWith('rgb(') === true;
  const areaAt = (index: number): number => areaOf(nodeAt(pairing.target, index).box);
  function isCovered(outer: number): boolean {
    const painted = childrenOf(pairing.target, outer).filter(
      (child) => nodeAt(pairing.target, child).tag !== TEXT && isOpaque(pairing.target, child),
    );
    const tookOver = painted.filter((child) => !isOpaque(pairing.source, sourceOf(pairing, child)));
    return (
      painted.reduce((sum, child) => sum + areaAt(child), 0) >= 0.99 * areaAt(outer) &&
      tookOver.length > 0 &&
      tookOver.every(looksAlike)
    );
  }
  return grounds.filter(
    ({ target = 0, from, to }) =>
      [from, to].some((value) => /^none$|, 0\)$/.test(value)) &&
      ((nested.has(target) && looksAlike(target)) || isCovered(target)),
  );
}

function textsIn(tree: Tree, index: number): number[] {
  const texts: number[] = [];
  for (let at = index; contains(tree, index, at); at++) if (nodeAt(tree, at).tag === TEXT) texts.push(at);
  return texts;
}

/** Two lists of fonts may lead to the same one. The texts whose letters changed in nothing else but their size tell. */
function drawsSameFont({ from, to }: StyleDifference, pairing: Pairing, evidence: Evidence): boolean {
  let lead = 0;
  for (const piece of pairing.pieces) {
    const [before, after] = [styleAt(pairing.source, piece.source), styleAt(pairing.target, piece.target)];
    if (!piece.same || before['font-family'] !== from || after['font-family'] !== to) continue;
    if (OF_LETTERS.some((name) => !/^font-(family|size)$/.test(name) && before[name] !== after[name]))
      continue;
    const [was, is] = boxesOf(pairing, piece);
    const ratio = fontRatio(before, after);
    // Fonts of one width, such as most for code, differ only in their pixels.
    const canSee =
      ratio === 1 &&
      isAligned(was, is) &&
      before['color'] === after['color'] &&
      evidence.shows('target', piece.target);
    const isOtherWidth = Math.abs(was.width * ratio - is.width) > (ratio === 1 ? 0.2 : is.width / 200);
    lead += isOtherWidth || (canSee && evidence.roughChange(was, is) > 0.05) ? -1 : 1;
  }
  return lead > 0;
}

function isIdleOnText(change: StyleDifference, both: Both, pairing: Pairing): boolean {
  const allTexts = (test: (box: Box, style: Style) => boolean): boolean =>
    BOTH_SIDES.every((side) => {
      const texts = textsIn(pairing[side], both[side]);
      return (
        texts.length > 0 &&
        texts.every((at) => test(nodeAt(pairing[side], at).box, styleAt(pairing[side], at)))
      );
    });
  // An icon's label is pushed off the screen.
  if (allTexts(({ x, width }, style) => x + width < 0 && 'text-indent' in style)) return true;
  return (
    /^(white-space|word-break)$/.test(change.property) &&
    [change.from, change.to].every((value) => /^(normal|nowrap|break-all|break-word)$/.test(value)) &&
    allTexts(({ height }, style) => height < 1.7 * parseFloat(style['font-size'] ?? '16'))
  );
}

function isIdleOnBoth(change: StyleDifference, both: Both, pairing: Pairing): boolean {
  const { property, from, to } = change;
  const [before, after] = boxesOf(pairing, both);
  if (isPseudo(nodeAt(pairing.target, both.target))) return false;
  if (INHERITED.has(property)) return isIdleOnText(change, both, pairing);
  if (property.startsWith('margin-')) return isIdleMargin(property.slice('margin-'.length), both, pairing);
  if (property === 'border-radius') return isFullyRound(from, before) && isFullyRound(to, after);
  if (property === 'box-sizing') return !sizesByBox(both, pairing);
  if (property === 'vertical-align')
    return BOTH_SIDES.every((side) => alignsNothing(pairing[side], both[side]));
  if (property === 'outline') return [from, to].every((value) => /^none$|rgba\(.*, 0\)/.test(value));
  if (property === 'min-width' || property === 'min-height') {
    const extent = property === 'min-width' ? 'width' : 'height';
    const smallest = Math.min(...BOTH_SIDES.map((side) => contentBox(pairing[side], both[side])[extent]));
    // An item in a row is no narrower than its content, unless it has a minimum.
    const isItem = /flex|grid/.test(
      styleAt(pairing.target, nodeAt(pairing.target, both.target).parent)['display'] ?? '',
    );
    return (
      !(isItem && extent === 'width') &&
      [from, to].every((limit) => limit.endsWith('px') && parseFloat(limit) + 1 < smallest)
    );
  }
  // A canvas or an image gets this from its own `width` and `height`.
  if (property === 'aspect-ratio')
    return (
      [from, to].every((value) => value.startsWith('auto ')) &&
      BOTH_SIDES.every((side) =>
        ['width', 'height'].every((size) => size in styleAt(pairing[side], both[side])),
      )
    );
  if (property === 'width')
    return (
      from.endsWith('px') &&
      to.endsWith('px') &&
      (isRounding(change, both, pairing) || copiesAnotherWidth(both, pairing))
    );
  if (property === 'flex') return didNotShrink(change, both, pairing);
  return (
    (ARRANGES.test(property) ||
      (property === 'display' && !isResized(before, after) && isBlockLevel(from, to))) &&
    keepsChildrenSizes(pairing, both.target) &&
    keepsContentInPlace(pairing, 'target', both.target)
  );
}

const isBlockLevel = (...displays: string[]): boolean =>
  displays.every((display) => /^(block|flex|grid|flow-root)$/.test(display));

/** Of an item that takes the same share of free room: whether it is no smaller on the side where it may shrink more. */
function didNotShrink({ from, to }: StyleDifference, both: Both, pairing: Pairing): boolean {
  const [was = [], is = []] = [from, to].map((value) => value.split(' '));
  if (was[0] !== is[0] || was[2] !== is[2]) return false;
  const outer = styleAt(pairing.target, nodeAt(pairing.target, both.target).parent);
  const extent = outer['flex-direction']?.startsWith('column') ? 'height' : 'width';
  const [before, after] = boxesOf(pairing, both);
  return (after[extent] - before[extent]) * (Number(is[1]) - Number(was[1])) > 0;
}

const kindOf = (tree: Tree, index: number): string =>
  `${nodeAt(tree, index).tag} ${nodeAt(tree, index).classes}`;

/** Of an element that only one side has. */
function isIdleOnOne(
  { property, from, to }: StyleDifference,
  side: Side,
  index: number,
  pairing: Pairing,
): boolean {
  if (isPseudo(nodeAt(pairing[side], index)))
    return /^matrix\((0, 0,|\S+, \S+, 0, 0,)/.test(styleAt(pairing[side], index)['transform'] ?? '');
  const fills = /^(width|height)$/.test(property) && (side === 'source' ? from : to) === '100%';
  return (fills || ARRANGES.test(property)) && keepsContentInPlace(pairing, side, index);
}

export function withoutEffect(
  differences: Difference[],
  pairing: Pairing,
  evidence: Evidence,
): StyleDifference[] {
  const changes = differences.filter((difference) => difference.kind === 'style');
  // A wrapper that holds other content is not paired, though both sides have it.
  const keyOfLone = ({ property, source, target, from, to }: StyleDifference): string =>
    target === undefined
      ? `${kindOf(pairing.source, source as number)} ${property} ${from}`
      : `${kindOf(pairing.target, target)} ${property} ${to}`;
  const [lost, gained] = (['target', 'source'] as const).map(
    (lacking) => new Set(changes.filter((change) => change[lacking] === undefined).map(keyOfLone)),
  );
  const fonts = groupBy(
    changes.filter(({ property }) => property === 'font-family'),
    ({ from, to }) => `${from} ${to}`,
  );
  const sameFonts = new Set(
    [...fonts.values()].filter(([first]) => drawsSameFont(first, pairing, evidence)).flat(),
  );
  const grounds = new Set(movedGrounds(changes, pairing, evidence));
  return changes.filter((change) => {
    const { source, target, property } = change;
    if (source !== undefined && target !== undefined)
      return (
        sameFonts.has(change) ||
        grounds.has(change) ||
        isIdleOnBoth(change, { source, target }, pairing) ||
        (/^(color|opacity)$/.test(property) &&
          isAsFaint({ source: sourceOf(pairing, target) ?? source, target }, pairing, evidence.tolerance))
      );
    const [side, index] =
      target === undefined ? (['source', source as number] as const) : (['target', target] as const);
    const isKept =
      nodeAt(pairing[side], index).classes !== undefined &&
      lost?.has(keyOfLone(change)) &&
      gained?.has(keyOfLone(change));
    return isKept || isIdleOnOne(change, side, index, pairing);
  });
}

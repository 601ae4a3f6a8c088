// What an action changed on one app, and which differences between two apps are of its making.
import type { Box, Difference, Effect, Outline, PageChange, Side, Sided } from '../model/index.js';
import {
  APPEARED,
  BOTH_SIDES,
  closest,
  encloses,
  endOf,
  FIELD_TAGS,
  inflate,
  intersects,
  isContent as isContentNode,
  isPseudo,
  nameOf,
  nodeAt,
  styleAt,
  TEXT,
  textOf,
} from '../model/index.js';
import { plural, quote } from '../text/text.js';
import { presenceChanges } from './causes/presence.js';
import { holdsPaired, type Pairing, pairOutlines, sourceOf } from './pairing/pairing.js';
import type { PairingUnit } from './pairing/units.js';

/** A focus ring or a ripple reaches this far around its control. */
const RING_PX = 24;
const MAX_LEFT = 200;
const TRAITS = ['name', 'value', 'url', 'disabled', 'role'] as const;
const LAYER_ROLES = /^((alert)?dialog|menu|listbox)$/;

const nodesIn = (outline: Outline, index: number): number[] =>
  Array.from({ length: endOf(outline, index) - index }, (_, offset) => index + offset);

function aspectsChanged(pairing: Pairing, from: number, to: number): string[] {
  const [before, after] = [styleAt(pairing.source, from), styleAt(pairing.target, to)];
  const [was, is] = [nodeAt(pairing.source, from), nodeAt(pairing.target, to)];
  return [
    ...Object.keys({ ...before, ...after }).filter((property) => before[property] !== after[property]),
    ...TRAITS.filter((trait) => was[trait] !== is[trait]),
  ];
}

/** As a visitor would call it: `dialog "Sizes"`, or `a list of 5 links`. */
function describe(outline: Outline, index: number): string {
  const inside = nodesIn(outline, index).map((at) => ({ ...nodeAt(outline, at), at }));
  const layer = inside.find(({ role = '', hiddenBy }) => LAYER_ROLES.test(role) && !hiddenBy);
  const count = (role: string): number => inside.filter((node) => node.role === role).length;
  if (layer) return `${layer.role} ${quote(layer.name ?? textOf(outline, layer.at, 40), 40)}`;
  return count('link') > 0 && count('link') >= count('listitem') && (count('list') > 0 || count('link') > 1)
    ? `a list of ${plural(count('link'), 'link')}`
    : nameOf(outline, index);
}

/** The outermost element that came or went with it, if that lies over the page. */
function layerAround(pairing: Pairing, side: Side, index: number): number | undefined {
  const outline = pairing[side];
  const around = [index];
  for (
    let at = nodeAt(outline, index).parent;
    at >= 0 && !holdsPaired(pairing.spans[side], at);
    at = nodeAt(outline, at).parent
  )
    around.push(at);
  const outermost = around.at(-1) ?? index;
  const isLayer =
    around.some((at) => /fixed|absolute/.test(styleAt(outline, at)['position'] ?? '')) ||
    nodesIn(outline, outermost).some((at) => LAYER_ROLES.test(nodeAt(outline, at).role ?? ''));
  return isLayer ? outermost : undefined;
}

function contentChange(
  pairing: Pairing,
  isContent: (unit: PairingUnit) => boolean,
  edited: Pairing['matches'],
): Pick<PageChange, 'shows' | 'opensLayer' | 'shown'> {
  const { source: before, target: after } = pairing;
  const lost = pairing.lost.filter(isContent);
  const gained = pairing.gained.filter(isContent);
  // A backdrop is bigger than its dialog, and has no words.
  const roots = presenceChanges({ ...pairing, lost, gained }).toSorted(
    (a, b) => wordCount(pairing, b) - wordCount(pairing, a),
  );
  const [came, went] = ['extra', 'missing'].map((kind) => roots.find((root) => root.kind === kind));
  const isRowOrCell = (outline: Outline, index = -1): boolean =>
    /^(row|(grid)?cell)$/.test(outline.nodes[index]?.role ?? '');
  // Which cells of a sorted or paged table count as new is chance.
  if (isRowOrCell(after, came?.target) && isRowOrCell(before, went?.source))
    return { shows: 'changes the rows of a table', shown: came?.target };
  if (came?.target !== undefined) {
    const layer = layerAround(pairing, 'target', came.target);
    const [opensLayer, what] = [layer !== undefined, describe(after, layer ?? came.target)];
    return {
      shows: `${opensLayer || what.startsWith('a list') ? 'opens' : 'shows'} ${what}`,
      opensLayer: opensLayer || undefined,
      shown: came.target,
    };
  }
  if (went?.source !== undefined) {
    const layer = layerAround(pairing, 'source', went.source);
    return { shows: `${layer === undefined ? 'hides' : 'closes'} ${describe(before, layer ?? went.source)}` };
  }
  const [edit] = edited;
  if (edit?.target.kind === 'text' && edit.source.key !== edit.target.key)
    return { shows: `changes ${quote(edit.source.text, 30)} to ${quote(edit.target.text, 30)}` };
  const moved = roots[0]?.target;
  if (moved !== undefined) return { shows: `reorders ${nameOf(after, nodeAt(after, moved).parent)}` };
  return edit ? { shows: `changes ${nameOf(after, edit.target.nodes[0])}` } : {};
}

const wordCount = (pairing: Pairing, { kind, source = 0, target = 0 }: Difference): number =>
  (kind === 'missing' ? textOf(pairing.source, source, 500) : textOf(pairing.target, target, 500)).length;

/** `focused` are the nodes that had the focus before and after, and the control. How they look says nothing of an effect. */
export function changeBetween(
  before: Outline,
  after: Outline,
  focused: { before?: number; after?: number; control?: number },
): PageChange {
  const pairing = pairOutlines(before, after);
  const ringOf = (outline: Outline, index = -1): Box[] => {
    const node = outline.nodes[index];
    return node && !/dialog|menu$/.test(node.role ?? '') ? [inflate(node.box, RING_PX)] : [];
  };
  const rings = [
    ...ringOf(before, focused.before),
    ...ringOf(after, focused.after),
    ...ringOf(after, focused.control),
  ];
  const isInRing = (box: Box): boolean => rings.some((ring) => encloses(ring, box));
  const control = after.nodes[focused.control ?? -1];
  // A box that is ticked draws its tick, whether or not anything comes of it.
  const isTick = ({ kind, box }: PairingUnit): boolean =>
    control !== undefined &&
    FIELD_TAGS.has(control.tag) &&
    kind !== 'text' &&
    encloses(inflate(control.box, RING_PX), box);
  // A ripple is a circle as wide as its control.
  const isRipple = ({ kind, box }: PairingUnit): boolean =>
    kind === 'shape' &&
    rings.some(
      (ring) =>
        encloses(inflate(ring, ring.width), box) &&
        intersects(ring, box) &&
        box.width < 3 * ring.width &&
        (box.width === box.height || encloses(ring, box)),
    );
  const isContent = (unit: PairingUnit): boolean => unit.kind !== 'mask' && !isTick(unit) && !isRipple(unit);

  // What a button draws in itself to show that it has the focus is the `keyboard` check's to compare.
  const isFocusMark = (index: number): boolean =>
    after.nodes[focused.after ?? -1]?.role === 'button' &&
    closest(after, nodeAt(after, index).parent, (_, at) => at === focused.after) !== undefined &&
    !nodesIn(after, index).some((at) => isContentNode(nodeAt(after, at)));

  const changed: PageChange['changed'] = {};
  const note = (index: number, ...aspects: string[]): void => {
    if (aspects.length > 0) changed[index] = [...(changed[index] ?? []), ...aspects];
  };
  let restyles = false;
  for (const [index, node] of after.nodes.entries()) {
    if (node.hiddenBy || node.masked) continue;
    const twin = sourceOf(pairing, index);
    if (isPseudo(node)) note(index, ...(changed[node.parent] ? [APPEARED] : []));
    else if (twin === undefined) note(index, ...(isFocusMark(index) ? [] : [APPEARED]));
    else if (node.tag !== TEXT) {
      const aspects = aspectsChanged(pairing, twin, index);
      note(index, ...aspects);
      restyles ||= aspects.length > 0 && !isInRing(node.box);
    }
  }
  const differing = pairing.matches.filter(
    ({ source, target }) =>
      source.key !== target.key ||
      nodeAt(before, source.nodes[0]).value !== nodeAt(after, target.nodes[0]).value,
  );
  for (const { target } of differing)
    for (const index of target.nodes) note(index, target.kind === 'text' ? 'text' : 'picture');
  for (const { target } of pairing.matches.filter(({ moved }) => moved)) note(target.nodes[0], 'order');

  return {
    ...contentChange(
      pairing,
      isContent,
      differing.filter(({ target }) => isContent(target)),
    ),
    restyles: restyles || undefined,
    toggles: differing.some(({ target }) => isTick(target)) || undefined,
    changed,
    left: pairing.lost.slice(0, MAX_LEFT).flatMap(({ text }) => text.slice(0, 60) || []),
  };
}

const PLACED_BY = /^(top|left|right|bottom|transform|translate)$/;

/** A menu is placed by its button, so where that button stands elsewhere at rest, so does the menu. */
function followsControl(pairing: Pairing, { source, target }: Difference, effects: Sided<Effect>): boolean {
  const boxOn = (side: Side, index = -1): Box | undefined => pairing[side].nodes[index]?.box;
  const [from, to] = [boxOn('source', source), boxOn('target', target)];
  const [was, is] = [boxOn('source', effects.source.control), boxOn('target', effects.target.control)];
  if (!from || !to || !was || !is) return false;
  const keepsTo = (start: 'x' | 'y', length: 'width' | 'height'): boolean =>
    [0, 0.5, 1].some((own) =>
      [0, 0.5, 1].some((anchor) => {
        const gap = (box: Box, control: Box): number =>
          box[start] + own * box[length] - control[start] - anchor * control[length];
        return Math.abs(gap(from, was) - gap(to, is)) <= 1;
      }),
    );
  return keepsTo('x', 'width') && keepsTo('y', 'height');
}

/** Leaves out the differences that were there before the action: those in what it changed on neither app. */
export function ofAction(differences: Difference[], pairing: Pairing, effects: Sided<Effect>): Difference[] {
  // Which links a page lights up as it scrolls by depends on the frames that the machine had time to draw.
  if ([effects.source, effects.target].every(({ scrolls, shows }) => scrolls && !shows)) return [];
  const aspectsOf = (side: Side, index = -1): string[] => effects[side].changed[index] ?? [];
  const isTouched = (difference: Difference, aspect?: string): boolean =>
    BOTH_SIDES.some((side) =>
      aspectsOf(side, difference[side]).some(
        (one) =>
          one === APPEARED || (aspect !== undefined && (one.startsWith(aspect) || aspect.startsWith(one))),
      ),
    );
  function cameOrStayed(side: Side, index = 0): boolean {
    const { left } = effects[side === 'source' ? 'target' : 'source'];
    const text = textOf(pairing[side], index, 2000);
    const isNew = (at: number): boolean =>
      aspectsOf(side, at).some((one) => one === APPEARED || one === 'text');
    return nodesIn(pairing[side], index).some(isNew) || left.some((gone) => text.includes(gone));
  }
  const isInNew = ({ target }: Difference): boolean =>
    closest(pairing.target, target ?? -1, (_, at) => aspectsOf('target', at).includes(APPEARED)) !==
    undefined;

  // Which element has the focus is told as that, and not by its ring.
  const isFocusedOnOne = ({ source = -2, target = -2 }: Difference): boolean =>
    (source === effects.source.focus) !== (target === effects.target.focus);

  return differences.filter((difference) => {
    switch (difference.kind) {
      case 'missing':
        return cameOrStayed('source', difference.source);
      case 'extra':
        return cameOrStayed('target', difference.target);
      case 'reordered':
        return effects.source.shows !== undefined || effects.target.shows !== undefined;
      case 'style':
        return (
          isTouched(difference, difference.property) &&
          !isFocusedOnOne(difference) &&
          !(PLACED_BY.test(difference.property) && followsControl(pairing, difference, effects))
        );
      case 'shift':
        return isTouched(difference) && !followsControl(pairing, difference, effects);
      case 'trait':
        return isTouched(difference, difference.trait);
      case 'picture':
        return isTouched(difference, 'picture') || Boolean(effects.source.redraws ?? effects.target.redraws);
      case 'pixels':
        return isInNew(difference);
      default:
        return isTouched(difference, difference.kind);
    }
  });
}

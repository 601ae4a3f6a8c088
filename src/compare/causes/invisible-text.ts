// Text that a changed style left in the colour of its ground.
import type { Difference, Tree, StyleDifference } from '../../model/index.js';
import {
  closest,
  contrastOf,
  inflate,
  nodeAt,
  paintedOver,
  type Side,
  styleAt,
  WHITE,
} from '../../model/index.js';
import { hasWords } from '../../text/text.js';
import { groupBy } from '../../util/group-by.js';
import type { Pairing } from '../pairing/pairing.js';
import type { Evidence } from './evidence.js';

/** Contrast ratios as WCAG counts them: 1 is none, and it asks for 4.5. */
const INVISIBLE = 1.2;
const VISIBLE = 1.5;

/** By the styles alone. Nothing is known where a picture lies behind the text. */
function contrastByStyles(tree: Tree, text: number): number | undefined {
  const layers: number[] = [];
  for (let at = nodeAt(tree, text).parent; at >= 0; at = nodeAt(tree, at).parent) layers.push(at);
  let [ground, opacity, isKnown] = [WHITE, 1, true];
  for (const style of layers.reverse().map((at) => styleAt(tree, at))) {
    opacity *= Number(style['opacity'] ?? 1);
    ground = paintedOver(style['background-color'], ground, opacity);
    isKnown = !style['background-image'] && (isKnown || (style['background-color'] ?? '').startsWith('rgb('));
  }
  const { color, 'text-shadow': shadow } = styleAt(tree, text);
  return isKnown && !shadow ? contrastOf(paintedOver(color, ground, opacity), ground) : undefined;
}

/** The picture knows best, since any element may lie behind a text. */
function contrastIn(side: Side, text: number, pairing: Pairing, evidence: Evidence): number | undefined {
  const { box } = nodeAt(pairing[side], text);
  const pictured = evidence.shows(side, text) ? evidence.contrast(side, inflate(box, -1, -2)) : undefined;
  return pictured ?? contrastByStyles(pairing[side], text);
}

/** For each change that made text invisible, the target's nodes of that text. */
export function invisibleTexts(
  differences: Difference[],
  pairing: Pairing,
  evidence: Evidence,
): Map<Difference, number[]> {
  const repaints = groupBy(
    differences.filter(
      (one): one is StyleDifference =>
        one.kind === 'style' &&
        !one.faint &&
        /^(color|background-(color|image)|opacity|filter)$/.test(one.property),
    ),
    ({ target }) => target,
  );
  const hidden = new Map<Difference, number[]>();
  if (repaints.size === 0) return hidden;
  for (const { source, target } of pairing.pieces) {
    const { text = '', masked } = nodeAt(pairing.target, target);
    const changes = repaints.get(closest(pairing.target, target, (_, at) => repaints.has(at)) ?? -1);
    if (!changes || masked || !hasWords(text)) continue;
    if ((contrastIn('target', target, pairing, evidence) ?? VISIBLE) >= INVISIBLE) continue;
    if ((contrastIn('source', source, pairing, evidence) ?? 1) < VISIBLE) continue;
    const cause = changes.find(({ property }) => property.startsWith('background')) ?? changes[0];
    hidden.set(cause, (hidden.get(cause) ?? []).concat(target));
  }
  return hidden;
}

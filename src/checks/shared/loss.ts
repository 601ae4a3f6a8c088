// An element that the target no longer shows, as both `visual` and `content` tell it.
import type {
  Comparison,
  DifferenceOf,
  Fact,
  Outline,
  OutlineNode,
  Pair,
  RuleId,
} from '../../model/index.js';
import { endOf, isContent, isResized, paints, TEXT, textOf } from '../../model/index.js';
import { hasWords, quote } from '../../text/text.js';
import { originOf, styleSourceOf } from '../visual/style-origin.js';
import { readable } from '../visual/style-value.js';
import { lossSubject, refOf, withVariation } from './differences.js';

/** Whether an element is nothing but words: no picture, control or painted box. */
export function isPlainText(outline: Outline, index: number): boolean {
  const inside = outline.nodes.slice(index, endOf(outline, index));
  return (
    hasWords(wordsIn(outline, index)) &&
    inside.every(
      (node) =>
        node.tag === TEXT ||
        node.hiddenBy ||
        !(isContent(node) || node.role === 'button' || paints(outline.styles[node.style] ?? {})),
    )
  );
}

/** An icon or a rule that a style draws: it has no words, name or role. */
const isOrnament = (outline: Outline, index: number): boolean =>
  outline.nodes
    .slice(index, endOf(outline, index))
    .every((node) => !isContent(node) && !node.role && !node.name);

export const wordsIn = (outline: Outline, index: number): string => textOf(outline, index, 200);

/** A bare run of text is named by its words, and a container by some of them too. */
export function nameWithWords(outline: Outline, index: number, name: string): string {
  const words = wordsIn(outline, index);
  if (outline.nodes[index]?.tag === TEXT) return `The text ${quote(words, 100)}`;
  if (words === '' || name.includes(words)) return name;
  return `${name.replace(/ ".*"$/, '')} ${quote(words, 100)}`;
}

/** An empty box that is still there is not seen once it paints nothing. */
function lostPaint({ source, target, toSource }: Comparison, index: number): string | undefined {
  const { tag, classes, parent, style, box } = source.nodes[index] as OutlineNode;
  const paint = Object.entries(source.styles[style] ?? {}).find(([name, value]) => paints({ [name]: value }));
  if (!paint || !classes || endOf(source, index) > index + 1) return undefined;
  const isStillThere = target.nodes.some(
    (node) =>
      node.tag === tag &&
      node.classes === classes &&
      toSource[node.parent] === parent &&
      !node.hiddenBy &&
      !isResized(node.box, box) &&
      !paints(target.styles[node.style] ?? {}),
  );
  return isStillThere ? `${paint[0]} ${readable(paint[1])}` : undefined;
}

export function lossFact(
  rule: RuleId,
  loss: DifferenceOf<'missing'>,
  { target }: Pair,
  comparison: Comparison,
): Fact {
  const source = loss.source as number;
  const ref = refOf(comparison, { source });
  const name = nameWithWords(comparison.source, source, ref.name);
  const hiddenBy = comparison.target.nodes[loss.hiddenAs ?? -1]?.hiddenBy;
  const origin = hiddenBy
    ? originOf(
        undefined,
        styleSourceOf(target, comparison.target, loss.hiddenAs, hiddenBy.replace(/:.*/, '')),
      )
    : undefined;
  const how = hiddenBy ? `: it is hidden by ${hiddenBy}${origin ? ` (${origin.text})` : ''}` : '';
  const paint = hiddenBy ? undefined : lostPaint(comparison, source);
  const fact: Fact = {
    rule,
    cause: origin?.key ?? name,
    subject: lossSubject(source),
    harm: isOrnament(comparison.source, source) ? 'looks' : undefined,
    severity: /^\s*[,;|·•]\s*$/.test(comparison.source.nodes[source]?.text ?? '') ? 'warn' : undefined,
    message: `${name} is missing${paint ? `: it lost its ${paint}` : how}`,
    ...(paint && { format1: { message: `${name} is missing` } }),
    elements: [ref],
    weight: 2 * loss.weight,
    details: origin?.details,
  };
  return withVariation(fact, loss.variesOn);
}

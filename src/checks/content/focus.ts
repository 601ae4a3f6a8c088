// Where the focus is after a step. A page that was only loaded has no step to put it anywhere.
import type { Comparison, Fact, Outline, Pair } from '../../model/index.js';
import { FIELD_TAGS, nameOf, valueOf, varies } from '../../model/index.js';
import { refOf } from '../shared/differences.js';

const OPERABLE =
  /^(button|link|checkbox|radio|switch|tab|option|menuitem\w*|treeitem|combobox|textbox|slider)$/;

function isControl({ nodes }: Outline, index: number): boolean {
  const { tag = '', role = '' } = nodes[index] ?? {};
  return FIELD_TAGS.has(tag) || OPERABLE.test(role);
}

export function focusFacts(pair: Pair, comparison: Comparison): Fact[] {
  const [from, to] = [pair.reference, pair.target].map((capture) => valueOf(capture?.parts.page)?.focus);
  if (pair.target.place.step === undefined || from === undefined || to === undefined) return [];
  const { source, target, toSource } = comparison;
  const [before, after] = [nameOf(source, from), nameOf(target, to)];
  // Libraries differ in which box of a dialog or a menu they give the focus to.
  const areBoxes = to >= 0 && !isControl(source, from) && !isControl(target, to);
  if (from < 0 || toSource[to] === from || before === after || areBoxes || varies(pair, 'focus')) return [];
  // An element that is lost, or has changed, is told as that.
  if (comparison.differences.some((one) => one.kind === 'missing' && one.source === from)) return [];
  // Each link of a menu loses the focus that its own click gave it, for the one reason.
  const dropsOwn = to < 0 && pair.reference?.effect?.control === from;
  return [
    {
      rule: 'content/focus',
      cause: dropsOwn ? `the operated ${source.nodes[from]?.role}` : `${before} ${after}`,
      message: `The focus is no longer on ${before}: ${to < 0 ? 'nothing has it' : `it is on ${after}`}`,
      elements: [refOf(comparison, { source: from, target: to < 0 ? undefined : to }, 'source')],
      details: { from: before, to: after },
    },
  ];
}

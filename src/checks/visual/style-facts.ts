// Words changed styles: one fact for each change and CSS rule. The facts of one change become one finding.
import type { Comparison, DifferenceOf, Fact, Format1Finding, Pair, StyleChange } from '../../model/index.js';
import { MAX_FACT_ELEMENTS, MAX_MESSAGE_LENGTH, nameOf, paints, styleAt } from '../../model/index.js';
import { andMore, listSome, plural, truncate } from '../../text/text.js';
import { groupBy } from '../../util/group-by.js';
import { OR_ACCEPT } from '../shared/advice.js';
import { ofKind, refOf, weightOf, withVariation } from '../shared/differences.js';
import {
  identifier,
  type Identity,
  measureOf,
  ruleOfStyles,
  type TracedStyle,
  visibilityOf,
} from './style-identity.js';
import { originOf, type StyleOrigin, styleSourceOf } from './style-origin.js';
import { readable, readableChange } from './style-value.js';

type Changed = DifferenceOf<'style'>;
type Style = TracedStyle & Identity & { origin?: StyleOrigin };

/** The findings under which an accepted file of format 1 holds these differences. */
type FindingsOf = (differences: Changed[]) => Format1Finding[];

const MAX_NAMES = 30;
const MAX_IN_SENTENCE = 3;

/** Sides that changed alike are said as their shorthand, and properties with the same values together. */
function describe(values: StyleChange['values']): string {
  const said = [...groupBy(values, ([, change]) => change)].map(([change, same]) => {
    const boxes = groupBy(new Set(same.map(([property]) => property)), (property) =>
      property.replace(/-(top|right|bottom|left)$/, ''),
    );
    const properties = [...boxes].flatMap(([box, sides]) => (sides.length === 4 ? [box] : sides));
    return `${listSome(properties, 4)} ${change}`;
  });
  const rest = said.length - MAX_IN_SENTENCE;
  return `${said.slice(0, MAX_IN_SENTENCE).join(', ')}${rest > 0 ? ` and ${rest} more` : ''}`;
}

/** Tells the parts of one change on one page, the biggest first. Each element stands under its own values. */
export function styleSentence(parts: Omit<StyleChange, 'sentence'>[], room = MAX_MESSAGE_LENGTH): string {
  const changes = [...groupBy(parts, ({ names: [name] }) => name).values()].map((same) => ({
    name: same[0].elementNames[0],
    elements: new Set(same.flatMap(({ elements }) => elements)),
    values: same.flatMap(({ values }) => values),
  }));
  const clauses = [
    ...groupBy(changes, ({ elements }) => [...elements].sort((a, b) => a - b).join()).values(),
  ].map(
    (same) =>
      `${andMore(same[0].name, same[0].elements.size)}: ${describe(same.flatMap(({ values }) => values))}`,
  );
  const [origin, ...others] = new Set(parts.flatMap((part) => part.origin ?? []));
  const where = origin
    ? ` (${origin}${others.length > 0 ? `, and ${plural(others.length, 'more rule')}` : ''})`
    : '';
  const movedPx =
    changes.every(({ elements }) => elements.size === 1) &&
    parts.find((part) => part.movedBelowPx)?.movedBelowPx;
  const effect =
    movedPx && clauses.length === 1
      ? `; content below moved ${Math.abs(movedPx)}px${movedPx < 0 ? ' up' : ''}`
      : '';
  const leads = clauses.map((_, at) => {
    const rest = clauses.length - at - 1;
    return `${clauses.slice(0, at + 1).join('; ')}${rest > 0 ? `; and ${plural(rest, 'more value')}` : ''}${effect}`;
  });
  const lead =
    leads.slice(0, MAX_IN_SENTENCE).findLast(({ length }) => length + where.length <= room) ?? leads[0];
  return `${truncate(lead ?? '', room - where.length)}${where}`;
}

/** A pseudo-element with no words came or went for what it paints. */
function valueChange({ property, from, to, source, target }: Changed, comparison: Comparison): string {
  const change = readableChange(from, to);
  if (property !== 'content' || (source !== undefined && target !== undefined)) return change;
  const style =
    target === undefined ? styleAt(comparison.source, source) : styleAt(comparison.target, target);
  const [name, value] = Object.entries(style).find(([own, paint]) => paints({ [own]: paint })) ?? [];
  return name && value
    ? `${change}, ${target === undefined ? 'which drew' : 'which draws'} ${name} ${readable(value)}`
    : change;
}

function fixAt({ details: { cssRule: rule, location }, isLost }: StyleOrigin): string {
  const place = `${truncate(rule, 80)}${location ? ` (${location})` : ''}`;
  const what = isLost
    ? `Find out why ${place} no longer sets this: the declaration, the rule or the element's class is gone.`
    : `Start at ${place}, which gives the new value.`;
  return `${what} ${OR_ACCEPT}`;
}

/** Below 0 for an element that only the reference has. */
const elementKey = ({ changed: { source = 0, target } }: Style): number => target ?? -1 - source;

function factOf(
  styles: [Style, ...Style[]],
  comparison: Comparison,
  findingsOf: FindingsOf,
): Fact & { styleChange: StyleChange } {
  const changes = styles.map(({ changed }) => changed);
  const elements = [...groupBy(styles, elementKey)];
  const [{ changed: first, origin, before, names }] = styles;
  const nameIn = ({ source = -1, target }: Changed): string =>
    target === undefined ? nameOf(comparison.source, source) : nameOf(comparison.target, target);
  const values = changes.map((changed): [string, string] => [
    changed.property,
    valueChange(changed, comparison),
  ]);
  const part = {
    names: [...new Set(styles.flatMap((style) => style.names))],
    links: [...new Set(styles.flatMap((style) => style.links))],
    measures: measureOf(first),
    elements: elements.map(([key]) => key),
    elementNames: elements.slice(0, MAX_NAMES).map(([, [{ changed }]]) => nameIn(changed)),
    values: [...groupBy(values, String).values()].map(([value]) => value),
    movedBelowPx: changes.find((changed) => changed.movedBelowPx)?.movedBelowPx,
    origin: origin?.text,
  };
  const sentence = styleSentence([part]);
  return {
    rule: ruleOfStyles(changes),
    cause: names[0],
    severity: changes.every(({ faint }) => faint) ? 'info' : undefined,
    message: sentence,
    fix: origin && fixAt(origin),
    styleChange: { ...part, sentence },
    extent: part.names,
    format1: { findings: findingsOf(changes) },
    count: elements.length,
    elements: elements.slice(0, MAX_FACT_ELEMENTS).map(([, [{ changed }]]) => refOf(comparison, changed)),
    weight: weightOf(changes) * visibilityOf(first),
    certain: origin?.isEdit,
    lostStyle: origin?.isLost && {
      message: styleSentence([{ ...part, origin: undefined }]),
      location: before?.location,
    },
    details: {
      property: first.property,
      from: readable(first.from),
      to: readable(first.to),
      ...origin?.details,
    },
  };
}

/** It is accepted text by text, so that accepting the same change where it is harmless does not cover it. */
function asInvisibleText(
  { styleChange, ...fact }: ReturnType<typeof factOf>,
  texts: number[],
  comparison: Comparison,
): Fact {
  const elements = texts.map((target) => refOf(comparison, { source: comparison.toSource[target], target }));
  const names = [...new Set(elements.map(({ name }) => name))];
  const holder = styleChange.elementNames[0];
  const why = `${describe(styleChange.values)}${holder === names[0] ? '' : ` on ${holder}`}`;
  return {
    ...fact,
    rule: 'visual/invisible-text',
    severity: undefined,
    fix: undefined,
    message: `${andMore(names[0], names.length)}: the text is now invisible against its background: ${why}${styleChange.origin ? ` (${styleChange.origin})` : ''}`,
    extent: names,
    count: texts.length,
    elements: elements.slice(0, MAX_FACT_ELEMENTS),
  };
}

export const tracedStyles = ({ target, reference }: Pair, comparison: Comparison): TracedStyle[] =>
  ofKind(comparison, 'style').map((changed) => ({
    changed,
    before: styleSourceOf(reference, comparison.source, changed.source, changed.property),
    after: styleSourceOf(target, comparison.target, changed.target, changed.property),
  }));

export function styleFacts(pair: Pair, comparison: Comparison, findingsOf: FindingsOf): Fact[] {
  const identify = identifier(comparison);
  const styles = tracedStyles(pair, comparison).map((traced): Style => ({
    ...traced,
    ...identify(traced),
    origin: originOf(traced.before, traced.after),
  }));
  const groups = groupBy(styles, ({ names: [name], origin, changed: { hides, variesOn } }) =>
    JSON.stringify([name, origin?.key, hides !== undefined, variesOn]),
  );
  return [...groups.values()]
    .map((same) => {
      const fact = factOf(same, comparison, findingsOf);
      const [{ changed: first }] = same;
      const hidden = same.flatMap(({ changed }) => changed.hides ?? []);
      const told = hidden.length > 0 ? asInvisibleText(fact, hidden, comparison) : fact;
      return withVariation(told, first.variesOn, `${fact.elements?.[0]?.selector} ${first.property}`);
    })
    .sort((a, b) => (b.weight ?? 0) - (a.weight ?? 0));
}

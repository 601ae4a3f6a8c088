// Words changed styles: one fact for each change and CSS rule. The facts of one change become one finding.
import type {
  Comparison,
  Fact,
  Format1Finding,
  Pair,
  StyleChange,
  StyleSource,
  WiderChange,
  StyleDifference,
} from '../../model/index.js';
import { MAX_FACT_ELEMENTS, MAX_MESSAGE_LENGTH, nameOf, paints, styleAt } from '../../model/index.js';
import { andMore, listSome, plural, truncate } from '../../text/text.js';
import { groupBy, uniqueBy } from '../../util/group-by.js';
import { memoizePair } from '../../util/memoize.js';
import { OR_ACCEPT } from '../shared/advice.js';
import { ofKind, refOf, weightOf, withVariation } from '../shared/differences.js';
import { replacedElements } from './rebuilt-parts.js';
import {
  colourChange,
  identifier,
  type Identity,
  measureOf,
  ruleOfStyles,
  type TracedStyle,
  visibilityOf,
} from './style-identity.js';
import { causeOf, type StyleOrigin, styleSourceOf, unstyledClass } from './style-origin.js';
import { readable, readableChange } from './style-value.js';

type Style = TracedStyle & Identity & { origin?: StyleOrigin; partOf: WiderChange[] };

/** The findings under which an accepted file of format 1 holds these differences. */
type FindingsOf = (differences: StyleDifference[]) => Format1Finding[];

const MAX_NAMES = 30;
const MAX_IN_SENTENCE = 3;
/** Shared, since a long page has a hundred thousand styles. */
const NONE: WiderChange[] = [];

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
    return `${clauses.slice(0, at + 1).join('; ')}${rest > 0 ? `; and ${plural(rest, 'more value')}` : ''}`;
  });
  const fits = ({ length }: string): boolean => length + where.length <= room;
  const lead = leads.slice(0, MAX_IN_SENTENCE).findLast(fits) ?? leads[0] ?? '';
  return `${truncate(lead, room - where.length)}${fits(lead + effect) ? effect : ''}${where}`;
}

/** A pseudo-element with no words came or went for what it paints. */
function valueChange(
  { property, from, to, source, target }: StyleDifference,
  comparison: Comparison,
): string {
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

const DISABLED = /\bdisabled\b/i;

/** A class may disable a control as its attribute does, and only its look tells. */
function disables(
  { source, target }: StyleDifference,
  after: StyleSource | undefined,
  comparison: Comparison,
): boolean {
  const [was, is] = [comparison.source.nodes[source ?? -1], comparison.target.nodes[target ?? -1]];
  if (!was || !is || was.disabled || !/^(button|link)$/.test(is.role ?? '')) return false;
  return (
    [after?.rule, is.classes].every((text) => DISABLED.test(text ?? '')) && !DISABLED.test(was.classes ?? '')
  );
}

/** All that a class gave is lost with its rules, as when a library drops or renames it. */
function unstyledClassOf({ changed, before, after }: TracedStyle, { target }: Comparison): WiderChange[] {
  const name = unstyledClass(before, after);
  if (!name || !target.nodes[changed.target ?? -1]?.classes?.split(' ').includes(name)) return [];
  return [{ key: `unstyled ${name}`, lead: `The class ${name} lost its rules`, minFindings: 2 }];
}

/** Both its sides may have grown. What moved further has another cause too. */
const explainsMove = ({ from, to, movedBelowPx = 0 }: StyleDifference): boolean =>
  movedBelowPx !== 0 && !(Math.abs(movedBelowPx) > 2 * Math.abs(parseFloat(to) - parseFloat(from)) + 1);

/** A control that the browser drew, and a style sheet draws now, has a ground, a border and a picture of its own. */
function redrawnControlOf({ source, target }: StyleDifference, comparison: Comparison): WiderChange[] {
  const [from, to] = [styleAt(comparison.source, source), styleAt(comparison.target, target)].map(
    (style) => style['appearance'],
  );
  if (!from || !to || from === to) return [];
  return [{ key: `appearance ${from} ${to} ${comparison.target.nodes[target ?? -1]?.role}`, minFindings: 2 }];
}

/** Below 0 for an element that only the reference has. */
const elementKey = ({ changed: { source = 0, target } }: Style): number => target ?? -1 - source;

const union = (lists: string[][]): string[] => [...new Set([...new Set(lists)].flat())];

function factOf(
  styles: [Style, ...Style[]],
  comparison: Comparison,
  findingsOf: FindingsOf,
): Fact & { styleChange: StyleChange } {
  const changes = styles.map(({ changed }) => changed);
  const elements = [...groupBy(styles, elementKey)];
  const [{ changed: first, origin, before, after, names, partOf }] = styles;
  const nameIn = ({ source = -1, target }: StyleDifference): string =>
    target === undefined ? nameOf(comparison.source, source) : nameOf(comparison.target, target);
  // What a pseudo-element drew is told with its values, and differs from one to the next.
  const values = uniqueBy(changes, ({ property, from, to, source, target }) =>
    property === 'content' ? `${source} ${target}` : `${property} ${from} ${to}`,
  ).map((changed): [string, string] => [changed.property, valueChange(changed, comparison)]);
  const part = {
    names: union(styles.map((style) => style.names)),
    links: union(styles.map((style) => style.links)),
    measures: measureOf(first),
    elements: elements.map(([key]) => key),
    elementNames: elements.slice(0, MAX_NAMES).map(([, [{ changed }]]) => nameIn(changed)),
    values: uniqueBy(values, String),
    movedBelowPx: changes.find(explainsMove)?.movedBelowPx,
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
    weight: Math.max(1, weightOf(changes) * visibilityOf(first)),
    harm: disables(first, after, comparison) ? 'broken' : undefined,
    partOf: partOf.filter(({ key }) => styles.every((style) => style.partOf.some((one) => one.key === key))),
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
    partOf: undefined,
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

export function styleFacts(
  pair: Pair,
  comparison: Comparison,
  findingsOf: FindingsOf,
  partsOf: (changed: StyleDifference) => WiderChange[],
): Fact[] {
  const identify = identifier(comparison);
  const replacementOf = replacedElements(comparison);
  const originOf = memoizePair(causeOf);
  const styles = tracedStyles(pair, comparison).map((traced): Style => {
    const { changed, before, after } = traced;
    const { names, links } = identify(traced);
    const partOf = [
      // A new colour is a choice of its own, wherever it shows.
      ...(colourChange(changed) ? [] : partsOf(changed)),
      ...replacementOf(changed),
      ...redrawnControlOf(changed, comparison),
      ...unstyledClassOf(traced, comparison),
    ];
    return {
      changed,
      before,
      after,
      names,
      links,
      origin: originOf(before, after),
      partOf: partOf.length > 0 ? partOf : NONE,
    };
  });
  const groups = groupBy(
    styles,
    ({ names: [name], origin, changed: { hides, variesOn } }) =>
      `${name}\n${origin?.key}\n${hides !== undefined} ${variesOn}`,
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

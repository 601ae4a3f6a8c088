// Applies the scenario's `rules` and the accepted findings to what was judged. Neither changes an id.
import { ruleOf } from '../checks/index.js';
import type { Acceptance, Gate, RuleEntry, Scope, Severity, Where } from '../model/index.js';
import { bySeverity, looksAlike } from '../model/index.js';
import { listSome } from '../text/text.js';
import { withoutIds } from '../url/identity.js';
import { globMatcher } from '../url/url-glob.js';
import { groupBy } from '../util/group-by.js';
import { isDemoted } from './changes.js';
import { findingId, type Judged } from './findings.js';
import { format1Matcher, format1Parts } from './format-1-acceptance.js';
import { familyCause, joinFamily, type JudgedFact, merge } from './policy.js';

export interface Waivers {
  rules: RuleEntry[];
  accepted: Acceptance[];
  gate: Gate;
}

export const rulePattern = (glob: string): RegExp =>
  new RegExp(`^${glob.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '.*')}$`, 'i');

const wordsOf = ({ message, elements = [], details = {} }: JudgedFact): string =>
  [message, ...elements.flatMap(({ name, selector }) => [name, selector]), ...Object.values(details)]
    .join('\n')
    .toLowerCase();

/** The separate changes that a fact tells as one, so that excusing one does not excuse the others. */
function partsOf(fact: JudgedFact): JudgedFact[] {
  const { members, list, merged } = fact;
  if (members || !list) return members ?? merged ?? [fact];
  return list.changes.map((change) => ({
    ...fact,
    message: `${list.lead}${change}`,
    details: undefined,
    list: { ...list, changes: [change] },
  }));
}

/** The fact with only these of its parts. */
function withParts(fact: JudgedFact, parts: [JudgedFact, ...JudgedFact[]]): JudgedFact {
  if (fact.members) return joinFamily(parts);
  if (!fact.list) return { ...merge(parts), rule: fact.rule, cause: fact.cause };
  const changes = parts.flatMap(({ list }) => list?.changes ?? []);
  return { ...fact, message: `${fact.list.lead}${listSome(changes)}`, list: { ...fact.list, changes } };
}

/** Gives the parts of a fact that the entry is for. */
function matcherOf(entry: RuleEntry): (fact: JudgedFact, parts: JudgedFact[], place: Where) => JudgedFact[] {
  const userPattern = rulePattern(entry.rule);
  const isOnRoute = entry.routes.length > 0 ? globMatcher(entry.routes) : () => true;
  const text = entry.match?.toLowerCase();
  return (fact, parts, { route, browser }) => {
    if (
      ![fact.rule, fact.ownRule ?? fact.rule].some((rule) => userPattern.test(rule)) ||
      (entry.browser ?? browser) !== browser
    )
      return [];
    if (!isOnRoute(route) && !isOnRoute(fact.visited ?? route)) return [];
    if (text === undefined) return parts;
    const matched = parts.filter((part) => wordsOf(part).includes(text));
    // A text may quote a whole list of changes.
    return matched.length === 0 && !fact.members && wordsOf(fact).includes(text) ? parts : matched;
  };
}

/**
 * What an acceptance of this fact covers, beyond its id: of a fault its elements, and of a difference also its values.
 * No sentence is part of it, so rewording one voids no acceptance.
 */
export function extentOf(fact: JudgedFact): string[] {
  if (fact.members) return fact.members.flatMap(extentOf);
  if (fact.merged) return fact.merged.flatMap(extentOf);
  if (fact.extent) return fact.extent;
  const names = (fact.elements ?? []).map(({ name }) => name);
  if (!ruleOf(fact.rule).compares) return names;
  const { from, to } = fact.details ?? {};
  const change = from === undefined && to === undefined ? [] : [`${from ?? ''} → ${to ?? ''}`];
  // A family's id says nothing of its members' causes.
  const seen = [...names.slice(0, 1), ...(fact.family && change.length === 0 ? [fact.cause] : change)];
  return seen.length > 0 ? [[...new Set(seen)].join(': ')] : [];
}

export const scopeOf = (fact: JudgedFact, { route }: Where): Scope => ({
  ...fact.scope,
  ...(ruleOf(fact.rule).accept === 'per-route' && { routes: [withoutIds(route)] }),
});

function isCovered(fact: JudgedFact, place: Where, { covers, scope }: Acceptance): boolean {
  const isWithin = ([name, values]: [string, string[]]): boolean =>
    values.every((value) => scope?.[name]?.some((seen) => looksAlike(seen, value)) ?? true);
  return (
    extentOf(fact).every((seen) => covers.includes(seen)) &&
    Object.entries(scopeOf(fact, place)).every(isWithin)
  );
}

function withEntry(fact: JudgedFact, entry: RuleEntry | undefined, gate: Gate): JudgedFact {
  if (!entry || isDemoted(fact, gate)) return fact;
  return { ...fact, severity: entry.severity ?? 'info', ignored: entry.ignore, waived: true };
}

/** Also tells which entries and acceptances met nothing. */
export function applyWaivers<Item extends Judged>(
  items: Item[],
  { rules, accepted, gate }: Waivers,
): { items: Item[]; unused: (RuleEntry | Acceptance)[] } {
  if (rules.length + accepted.length === 0) return { items, unused: [] };
  const unused = new Set([...rules, ...accepted]);
  const matchers = rules.map((entry) => ({ entry, matches: matcherOf(entry) }));
  const acceptances = new Map(accepted.flatMap((one) => (one.scope ? [[one.id, one]] : [])));
  const byExtent = new Map([...acceptances.values()].flatMap((one) => one.covers.map((seen) => [seen, one])));
  const ofFormat1 = format1Matcher(accepted.filter(({ scope }) => !scope));

  function acceptanceOf(fact: JudgedFact, part: JudgedFact, place: Where): Acceptance | undefined {
    // A change of style is known by its values, whichever finding it is part of in this run.
    if (part.styleChange)
      return part.styleChange.names.map((name) => byExtent.get(name)).find(Boolean) ?? ofFormat1(part, part);
    // A finding joins or leaves its family as others come and go.
    const causes = [fact.cause, ...(part.family ? [part.cause, familyCause(part.family.cause)] : [])];
    return (
      causes
        .map((cause) => acceptances.get(findingId({ ...fact, cause })))
        .find((one) => one && isCovered(part, place, one)) ??
      ofFormat1(fact, fact.members || part.format1?.findings ? part : fact)
    );
  }

  /** The entries for the facts that one stands for, the strictest first, if none of those would block. */
  function entriesOfReplaced(fact: JudgedFact, place: Where): RuleEntry[] {
    const entries = (fact.replacedRules ?? []).map((rule): RuleEntry => {
      const replaced = { ...fact, rule };
      const own = matchers.findLast(
        ({ entry, matches }) => !entry.match && matches(replaced, [replaced], place).length > 0,
      );
      return own?.entry ?? { rule, routes: [], severity: ruleOf(rule).severity };
    });
    const standingOf = ({ severity = 'info' }: RuleEntry): { severity: Severity } => ({ severity });
    entries.sort((a, b) => bySeverity(standingOf(a), standingOf(b)));
    return entries[0]?.severity === 'block' ? [] : entries;
  }

  function waive(fact: JudgedFact, place: Where): JudgedFact[] {
    if (ruleOf(fact.rule).aboutRun) return [fact];
    const parts = partsOf(fact);
    // The last entry that matches decides, so that an exception can follow the general case.
    const entries = new Map<JudgedFact, RuleEntry>();
    for (const { entry, matches } of matchers) {
      for (const part of matches(fact, parts, place)) {
        unused.delete(entry);
        entries.set(part, entry);
      }
    }
    const standIns = entriesOfReplaced(fact, place);
    for (const entry of standIns) unused.delete(entry);
    if (standIns[0] && entries.size === 0) entries.set(fact, standIns[0]);
    for (const part of parts) {
      const acceptance = acceptanceOf(fact, fact.list && !fact.members ? fact : part, place);
      if (!acceptance) continue;
      unused.delete(acceptance);
      for (const other of format1Parts(part, accepted)) unused.delete(other);
      entries.set(part, { rule: fact.rule, routes: [], ignore: acceptance.reason });
    }
    const groups = groupBy(parts, (part) => `${entries.get(part)?.severity} ${entries.get(part)?.ignore}`);
    return [...groups.values()].map((same) =>
      withEntry(groups.size > 1 ? withParts(fact, same) : fact, entries.get(same[0]), gate),
    );
  }

  return {
    items: items.map((item) => ({ ...item, facts: item.facts.flatMap((fact) => waive(fact, item.place)) })),
    unused: [...unused],
  };
}

// Applies the scenario's `rules` and the accepted findings to what was judged. Neither changes an id.
import { ruleOf } from '../checks/index.js';
import type { Acceptance, Gate, RuleEntry, Scope, Where } from '../model/index.js';
import { looksAlike } from '../model/index.js';
import { REDACTED } from '../text/secret-names.js';
import { withoutIds } from '../url/identity.js';
import { globMatcher } from '../url/url-glob.js';
import { groupBy } from '../util/group-by.js';
import { isDemoted } from './changes.js';
import { findingId, type Judged, sentence } from './findings.js';
import { joinFamily, type JudgedFact } from './policy.js';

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

function matcherOf(entry: RuleEntry): (fact: JudgedFact, place: Where) => boolean {
  const userPattern = rulePattern(entry.rule);
  const isOnRoute = entry.routes.length > 0 ? globMatcher(entry.routes) : () => true;
  return (fact, { route, browser }) =>
    userPattern.test(fact.rule) &&
    (entry.browser ?? browser) === browser &&
    (isOnRoute(route) || isOnRoute(fact.visited ?? route)) &&
    (entry.match === undefined || wordsOf(fact).includes(entry.match.toLowerCase()));
}

/**
 * What an acceptance of this fact covers, beyond its id. A difference says in its message how large it is.
 * A fault's message may hold a time or an order number, so only its elements count.
 */
export function extentOf(fact: JudgedFact): string[] {
  if (fact.members) return fact.members.flatMap(extentOf);
  if (fact.extent) return fact.extent;
  return ruleOf(fact.rule).compares && ruleOf(fact.rule).accept !== 'never'
    ? [sentence(fact.message)]
    : (fact.elements ?? []).map(({ name }) => name);
}

export const scopeOf = (fact: JudgedFact, { route }: Where): Scope => ({
  ...fact.scope,
  ...(ruleOf(fact.rule).accept === 'per-route' && { routes: [withoutIds(route)] }),
});

function isCovered(fact: JudgedFact, place: Where, { covers, scope }: Acceptance): boolean {
  const messages = [fact.message, fact.sourceMessage, scope ? undefined : fact.format1?.message];
  const isWithin = ([name, values]: [string, string[]]): boolean =>
    values.every((value) => scope?.[name]?.some((seen) => looksAlike(seen, value)) ?? true);
  return (
    messages.some(
      (message) => message && extentOf({ ...fact, message }).every((seen) => covers.includes(seen)),
    ) && Object.entries(scopeOf(fact, place)).every(isWithin)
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
  const acceptances = new Map(accepted.map((acceptance) => [acceptance.id, acceptance]));
  const redacted = accepted.filter(({ message }) => message?.includes(REDACTED));

  /** The last that matches, so that an exception can follow the general case. */
  function entryFor(fact: JudgedFact, place: Where, candidates: Acceptance[]): RuleEntry | undefined {
    const entries = matchers.filter(({ matches }) => matches(fact, place)).map(({ entry }) => entry);
    for (const entry of entries) unused.delete(entry);
    const acceptance = candidates.find((candidate) => isCovered(fact, place, candidate));
    if (!acceptance) return entries.at(-1);
    unused.delete(acceptance);
    return { rule: fact.rule, routes: [], ignore: acceptance.reason };
  }

  function waive(fact: JudgedFact, place: Where): JudgedFact[] {
    if (ruleOf(fact.rule).aboutRun) return [fact];
    const ofFormat1 = [
      acceptances.get(findingId({ ...fact, ...fact.format1 })),
      acceptances.get(fact.unredactedId ?? ''),
      // Stored captures have lost the secret that the id was made from.
      ...redacted.filter(
        ({ rule, message }) =>
          rule === fact.rule && message === sentence(fact.format1?.message ?? fact.message),
      ),
    ].filter((one) => !one?.scope);
    const candidates = [acceptances.get(findingId(fact)), ...ofFormat1].filter((one) => one !== undefined);
    // Member by member, so that excusing one element does not excuse its neighbours.
    const decisions = (fact.members ?? [fact]).map((member) => ({
      member,
      entry: entryFor(member, place, candidates),
    }));
    const groups = groupBy(decisions, ({ entry }) => `${entry?.severity} ${entry?.ignore}`);
    return [...groups.values()].map(([first, ...rest]) => {
      const part = groups.size > 1 ? joinFamily([first.member, ...rest.map(({ member }) => member)]) : fact;
      return withEntry(part, first.entry, gate);
    });
  }

  return {
    items: items.map((item) => ({ ...item, facts: item.facts.flatMap((fact) => waive(fact, item.place)) })),
    unused: [...unused],
  };
}

// Tells the faults that a change brought from those that the reference has too.
import type { Fact } from '../model/fact.js';
import { groupBy } from '../model/group-by.js';
import type { Change } from '../model/report.js';

export interface ChangedFact extends Fact {
  change: Change;
}

const kindOf = ({ rule, identity, cause }: Fact): string => `${rule} ${identity ?? cause}`;

/** Class names and ids go: a migration changes them, and the element stays the same. */
const lookOf = (fact: Fact): string =>
  `${kindOf(fact)} ${fact.elements?.[0]?.name.replace(/^(\w+)[.#]\S+/, '$1') ?? ''}`;

function onSource(fact: Fact): Fact {
  return {
    ...fact,
    elements: fact.elements?.map(({ target, ...element }) => ({ ...element, source: target })),
  };
}

/** Facts about elements pair up one to one, so a second fault of a kind is new. Others need only be there. */
export function tellChanges(target: Fact[], reference: Fact[]): ChangedFact[] {
  const unclaimed = groupBy(reference, lookOf);
  const claimed = new Set<Fact>();
  const current = target.map((fact): ChangedFact => {
    const candidates = unclaimed.get(lookOf(fact)) ?? [];
    const twins = fact.elements ? candidates.splice(0, 1) : candidates;
    for (const twin of twins) claimed.add(twin);
    return { ...fact, change: twins.length > 0 ? 'existing' : 'new' };
  });
  const fixed = reference.filter((fact) => !claimed.has(fact));
  return [...current, ...fixed.map((fact): ChangedFact => ({ ...onSource(fact), change: 'fixed' }))];
}

// Tells the faults that a change brought from those that the reference has too.
import type { Fact } from '../model/fact.js';
import { groupBy } from '../model/group-by.js';
import type { Change } from '../model/report.js';

export interface ChangedFact extends Fact {
  change: Change;
}

const kindOf = ({ rule, identity, cause }: Fact): string => `${rule} ${identity ?? cause}`;

/** Its element is all that tells it from others of its rule. */
const isAboutElement = ({ identity }: Fact): boolean => identity === '';

/** Class names and ids go: a migration changes them, and the element stays the same. */
const lookOf = (fact: Fact): string =>
  isAboutElement(fact)
    ? `${kindOf(fact)} ${fact.elements?.[0]?.name.replace(/^(\w+)[.#]\S+/, '$1')}`
    : kindOf(fact);

function onSource(fact: Fact): Fact {
  return {
    ...fact,
    elements: fact.elements?.map(({ target, ...element }) => ({ ...element, source: target })),
  };
}

/**
 * Facts about elements pair up one to one, so a second fault of a kind is new: first by the elements' own
 * pairing, then by their names. Other facts need only be there.
 */
export function tellChanges(
  target: Fact[],
  reference: Fact[],
  toSource: ArrayLike<number> = [],
): ChangedFact[] {
  const byNode = groupBy(reference, (fact) => `${kindOf(fact)} ${fact.node}`);
  const twinOf = (fact: Fact): Fact | undefined =>
    byNode.get(`${kindOf(fact)} ${toSource[fact.node ?? -1] ?? -1}`)?.shift();
  const twins = target.map(twinOf);
  const claimed = new Set(twins);
  const unclaimed = groupBy(
    reference.filter((fact) => !claimed.has(fact)),
    lookOf,
  );
  const current = target.map((fact, index): ChangedFact => {
    if (twins[index]) return { ...fact, change: 'existing' };
    const candidates = unclaimed.get(lookOf(fact)) ?? [];
    const namesakes = isAboutElement(fact) ? candidates.splice(0, 1) : candidates;
    for (const namesake of namesakes) claimed.add(namesake);
    return { ...fact, change: namesakes.length > 0 ? 'existing' : 'new' };
  });
  const fixed = reference.filter((fact) => !claimed.has(fact));
  return [...current, ...fixed.map((fact): ChangedFact => ({ ...onSource(fact), change: 'fixed' }))];
}

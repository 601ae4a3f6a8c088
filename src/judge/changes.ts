// Tells the faults that a change brought from those that the reference has too.
import { ruleOf } from '../checks/index.js';
import {
  type Change,
  type CheckName,
  type Fact,
  type Gate,
  type Pair,
  type ReferenceWords,
  variesIn,
} from '../model/index.js';
import { isSameIdentity } from '../url/identity.js';
import { groupBy } from '../util/group-by.js';

export interface ChangedFact extends Fact {
  change: Change;
}

/** A fault that the change did not bring is a note, whatever its rule's severity. */
export const isDemoted = ({ change, rule }: ChangedFact, gate: Gate): boolean =>
  change === 'fixed' || (change === 'existing' && gate.only === 'new' && !ruleOf(rule).neverDemoted);

export const kindOf = ({ rule, identity, cause }: Fact): string => `${rule} ${identity ?? cause}`;

/** Its element is all that tells it from others of its rule. */
const isAboutElement = ({ identity }: Fact): boolean => identity === '';

/** Class names and ids go: a migration changes them, and the element stays the same. */
const lookOf = (fact: Fact): string =>
  isAboutElement(fact)
    ? `${kindOf(fact)} ${fact.elements?.[0]?.name.replace(/^(?:<\w+> )?(\w+)(?:[.#]\S+)?/, '$1')}`
    : kindOf(fact);

function onSource(fact: Fact): Fact {
  return {
    ...fact,
    elements: fact.elements?.map(({ target, ...element }) => ({ ...element, source: target })),
  };
}

const isError = ({ thrower }: Fact): boolean => thrower !== undefined;

const countOf = (facts: Fact[]): number => facts.reduce((sum, { count = 1 }) => sum + count, 0);

export const isSameError = (a: Fact, b: Fact): boolean =>
  a.rule === b.rule && isSameIdentity(a.identity ?? a.cause, b.identity ?? b.cause);

const isSameFile = (a: Fact, b: Fact): boolean => a.thrower?.file === b.thrower?.file;
const isSameSite = (a: Fact, b: Fact): boolean => isSameFile(a, b) && a.thrower?.site === b.thrower?.site;

/** Each error of the target with its twin: from the same place, else the same file, else any, since code moves. */
function pairErrors(target: Fact[], reference: Fact[]): Map<Fact, Fact> {
  const twins = new Map<Fact, Fact>();
  const unclaimed = new Set(reference);
  for (const isNear of [isSameSite, isSameFile, () => true]) {
    for (const fact of target.filter((one) => !twins.has(one))) {
      const twin = [...unclaimed].find((other) => isNear(fact, other) && isSameError(fact, other));
      if (twin && unclaimed.delete(twin)) twins.set(fact, twin);
    }
  }
  // One place that threw twice may have become two, as when a bundle is split.
  for (const fact of target.filter((one) => !twins.has(one))) {
    const [before, after] = [reference, [...twins.keys()]].map((facts) =>
      facts.filter((other) => isSameError(fact, other)),
    ) as [Fact[], Fact[]];
    if (before[0] && countOf(before) > countOf(after)) twins.set(fact, before[0]);
  }
  return twins;
}

/**
 * Facts about elements pair up one to one, so a second fault of a kind is new: first by the elements' own
 * pairing, then by their names. So do errors. Other facts need only be there.
 */
export function classifyChanges(
  target: Fact[],
  reference: Fact[],
  toSource: ArrayLike<number> = [],
): ChangedFact[] {
  const byNode = groupBy(reference, (fact) => `${kindOf(fact)} ${fact.node}`);
  const errors = pairErrors(target.filter(isError), reference.filter(isError));
  const holders = reference.filter(({ lastNode }) => lastNode !== undefined);
  const holderOf = (fact: Fact, at = toSource[fact.node ?? -1] ?? -1): Fact | undefined =>
    holders.find(({ rule, node = 0, lastNode = 0 }) => rule === fact.rule && node < at && at <= lastNode);
  const twinOf = (fact: Fact): Fact | undefined =>
    errors.get(fact) ??
    byNode.get(`${kindOf(fact)} ${toSource[fact.node ?? -1] ?? -1}`)?.shift() ??
    holderOf(fact);
  const twins = target.map(twinOf);
  const claimed = new Set(twins);
  const unclaimed = groupBy(
    reference.filter((fact) => !claimed.has(fact) && !isError(fact)),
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

/** A fault that comes and goes between visits to one app is not the change's doing. */
export function withIntermittent(fact: ChangedFact, { target, reference }: Pair): ChangedFact {
  const { trait, change, message } = fact;
  if (trait === undefined || change === 'existing') return fact;
  if (!variesIn(target, trait) && !variesIn(reference, trait)) return fact;
  const told = { ...fact, message: `Intermittent: ${message}`, family: undefined };
  return change === 'new' && variesIn(reference, trait)
    ? { ...told, change: 'existing' }
    : { ...told, severity: 'info' };
}

/** Where the reference lacks a check's evidence, nothing tells the target's new faults from its old ones. */
export function notCompared(
  check: CheckName,
  facts: Fact[],
  reason: string,
  gate: Gate,
  { on }: ReferenceWords,
): ChangedFact[] {
  if (facts.length === 0) return [];
  const message = `The ${check} check could not run ${on}, so the target's faults were not compared: ${reason}`;
  return [
    { rule: `${check}/not-run`, change: 'new', severity: 'warn', cause: `source ${reason}`, message },
    ...facts.map((fact): ChangedFact => ({
      ...fact,
      change: 'new',
      severity: isDemoted({ ...fact, change: 'existing' }, gate) ? 'info' : fact.severity,
      message: `Not compared: ${fact.message}`,
      family: fact.family && { ...fact.family, lead: `Not compared: ${fact.family.lead}` },
    })),
  ];
}

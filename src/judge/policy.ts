// Gives each fact of a page its severity, and folds what is one cause into one.
import { ruleOf } from '../checks/index.js';
import {
  bySeverity,
  type Gate,
  MAX_FACT_ELEMENTS,
  MAX_PER_FAMILY,
  type RuleId,
  scopeOfAll,
  type Severity,
} from '../model/index.js';
import { listSome } from '../text/text.js';
import { groupBy } from '../util/group-by.js';
import { type ChangedFact, isDemoted } from './changes.js';

export interface JudgedFact extends ChangedFact {
  severity: Severity;
  count: number;
  /** Of a family: the facts that it tells as one. */
  members?: JudgedFact[];
  /** Of several facts with one cause: each by itself. */
  merged?: JudgedFact[];
  /** Its rule before it joined the other parts of its change, which `rules` may name too. */
  ownRule?: RuleId;
  /** The user decided its severity. */
  waived?: true;
  ignored?: string;
  /** In a flow: the route on which it happened. */
  visited?: string;
  /** Its id in an acceptance of format 1, which was made before secrets were redacted. It is never written. */
  unredactedId?: string;
}

function severityOf(fact: ChangedFact, gate: Gate, compared: boolean): Severity {
  const rule = ruleOf(fact.rule);
  if (isDemoted(fact, gate)) return 'info';
  return (
    fact.severity ?? (compared && fact.change === 'new' ? rule.severityIfNew : undefined) ?? rule.severity
  );
}

const findingKey = ({ rule, change, severity, cause }: JudgedFact): string =>
  `${rule} ${change} ${severity} ${cause}`;

export function merge(facts: [JudgedFact, ...JudgedFact[]]): JudgedFact {
  const elements = facts.flatMap((fact) => fact.elements ?? []).slice(0, MAX_FACT_ELEMENTS);
  const count = facts.reduce((sum, fact) => sum + fact.count, 0);
  const members = facts[0].members && facts.flatMap((fact) => fact.members ?? []);
  const weight = facts[0].weight && facts.reduce((sum, fact) => sum + (fact.weight ?? 0), 0);
  return {
    ...facts[0],
    count,
    weight,
    members,
    merged: members || facts.length === 1 ? facts[0].merged : facts.flatMap((fact) => fact.merged ?? [fact]),
    scope: scopeOfAll(facts),
    elements: elements.length > 0 ? elements : undefined,
  };
}

export const familyCause = (cause = ''): string => `family ${cause}`;

export function joinFamily(members: [JudgedFact, ...JudgedFact[]]): JudgedFact {
  const [{ family, message, details }] = members;
  const share = details?.['share'] ? `; ${details['share']}` : '';
  const names = new Set(members.flatMap((member) => member.elements?.[0]?.name ?? []));
  return {
    ...merge(members),
    members,
    merged: undefined,
    cause: familyCause(family?.cause),
    format1: { cause: familyCause(family?.format1Cause ?? family?.cause) },
    message: names.size > 1 ? `${family?.lead} ${listSome([...names])}${share}` : message,
  };
}

/** A new fault is told by its element, for somebody must fix just that. An old debt is told by its kind. */
function joinFamilies(facts: JudgedFact[], compared: boolean): JudgedFact[] {
  const families = groupBy(facts, (fact) =>
    fact.family ? findingKey({ ...fact, cause: fact.family.cause }) : fact,
  );
  return [...families.values()].flatMap((members) => {
    const [{ family, change }] = members;
    const causes = new Set(members.map((member) => member.cause));
    const isFew = compared && change === 'new' && causes.size <= MAX_PER_FAMILY;
    if (!family || (isFew && !family.isOneChange)) return members;
    return [joinFamily(members)];
  });
}

/** Of the facts about one subject, those of the first check that has the worst are kept. */
function dropDuplicates(facts: JudgedFact[]): JudgedFact[] {
  const subjects = groupBy(facts, (fact) => (fact.subject ? `${fact.change} ${fact.subject}` : fact));
  return [...subjects.values()].flatMap((group) => {
    const [cause] = group.toSorted(bySeverity);
    return group.filter(({ rule }) => rule === cause?.rule);
  });
}

export function applyPolicy(facts: ChangedFact[], gate: Gate, compared: boolean): JudgedFact[] {
  const judged = facts.map((fact): JudgedFact => ({
    ...fact,
    severity: severityOf(fact, gate, compared),
    count: fact.count ?? 1,
  }));
  return [...groupBy(joinFamilies(dropDuplicates(judged), compared), findingKey).values()].map(merge);
}

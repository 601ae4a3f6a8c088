// Groups the facts of all pages: one cause is one finding, with all its occurrences.
import { createHash } from 'node:crypto';
import { ruleOf } from '../checks/index.js';
import { bySeverity, type Finding, MAX_MESSAGE_LENGTH, type Where } from '../model/index.js';
import { oneLine, truncate } from '../text/text.js';
import type { InfraError } from '../util/error.js';
import { groupBy } from '../util/group-by.js';
import { worstHarm } from './order.js';
import type { JudgedFact } from './policy.js';

/** A page, or whatever else was judged at one place. */
export interface Judged {
  place: Where;
  facts: JudgedFact[];
}

interface Sighting {
  place: Where;
  fact: JudgedFact;
}

const idOf = (key: string): string => createHash('sha256').update(key).digest('hex').slice(0, 10);

/** Severity is no part of it: `rules`, `gate` and acceptances change that. */
export const findingId = ({ rule, change, cause }: JudgedFact): string => idOf(`${rule} ${change} ${cause}`);

export const sentence = (message: string): string => truncate(oneLine(message), MAX_MESSAGE_LENGTH);

/** Ports and durations differ between runs, so by default no number is part of the id. */
export function infraFinding(
  error: InfraError,
  blocks: boolean,
  cause = error.message.replace(/\d+/g, '#'),
): Finding {
  return {
    id: idOf(`${error.rule} ${cause}`),
    rule: error.rule,
    severity: blocks ? 'block' : 'warn',
    priority: ruleOf(error.rule).priority,
    change: 'new',
    message: sentence(error.message),
    fix: error.fix,
    details: error.output ? { output: error.output } : undefined,
    occurrences: [],
  };
}

function findingOf(id: string, sightings: [Sighting, ...Sighting[]]): Finding {
  const [{ fact } = sightings[0]] = sightings.toSorted((a, b) => bySeverity(a.fact, b.fact));
  const weight = sightings.reduce((sum, sighting) => sum + (sighting.fact.weight ?? 0), 0);
  const rule = ruleOf(fact.rule);
  return {
    id,
    rule: fact.rule,
    severity: fact.severity,
    priority: fact.severity === 'info' ? 'P3' : rule.priority,
    harm: worstHarm(sightings.map((sighting) => sighting.fact)),
    change: fact.change,
    message: sentence(fact.message),
    fix: fact.fix ?? rule.fix,
    helpUrl: fact.helpUrl,
    weight: Math.round(weight) || undefined,
    details: fact.details,
    ignored: fact.ignored,
    occurrences: sightings.map(({ place, fact: { count, elements } }) => ({ ...place, count, elements })),
  };
}

/** A cause that blocks on one page and warns on another is one finding, unless the user said so. */
const standingOf = ({ fact: { waived, severity, ignored } }: Sighting): string =>
  waived || severity === 'info' ? `${severity} ${ignored}` : 'alarm';

/** Where occurrences of one cause differ in standing, those that the user left alone keep the id, and the rest get a suffix. */
export function groupFindings(judged: Judged[]): Finding[] {
  const sightings = judged.flatMap(({ place, facts }) => facts.map((fact) => ({ place, fact })));
  return [...groupBy(sightings, ({ fact }) => findingId(fact))].flatMap(([id, group]) =>
    [...groupBy(group, standingOf).values()]
      .sort(
        ([{ fact: a }], [{ fact: b }]) => Number(a.waived ?? 0) - Number(b.waived ?? 0) || bySeverity(a, b),
      )
      .map((part, index) => findingOf(index === 0 ? id : `${id}-${index + 1}`, part)),
  );
}

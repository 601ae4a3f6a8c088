// An error that comes and goes may miss both visits to a page of the reference, and show on another of its pages.
import { isIntermittent } from '../checks/shared/intermittent.js';
import type { Gate } from '../model/index.js';
import { uniqueBy } from '../util/group-by.js';
import { isDemoted, isSameError, kindOf } from './changes.js';
import type { Judged } from './findings.js';
import type { JudgedFact } from './policy.js';

export function withOldErrors<Page extends Judged>(pages: Page[], gate: Gate): Page[] {
  const isDoubtful = (fact: JudgedFact): boolean => fact.change === 'new' && isIntermittent(fact);
  if (!pages.some(({ facts }) => facts.some(isDoubtful))) return pages;
  const onReference = uniqueBy(
    pages.flatMap(({ facts }) => facts.filter(({ change }) => change !== 'new')),
    kindOf,
  );
  function judged(fact: JudgedFact): JudgedFact {
    if (!isDoubtful(fact) || !onReference.some((other) => isSameError(fact, other))) return fact;
    const old = { ...fact, change: 'existing' as const };
    return isDemoted(old, gate) ? { ...old, severity: 'info' } : old;
  }
  return pages.map((page) => ({ ...page, facts: page.facts.map(judged) }));
}

// Groups the facts of all pages: one cause is one finding, with all its occurrences.
import { createHash } from 'node:crypto';
import { ruleOf } from '../checks/index.js';
import type { InfraError } from '../model/error.js';
import { groupBy } from '../model/group-by.js';
import { type Finding, LONGEST_MESSAGE } from '../model/report.js';
import { oneLine, truncate } from '../model/text.js';
import type { JudgedPage } from './page.js';
import { findingKey } from './policy.js';
import { bySeverity } from './severity.js';

const CHANGE_ORDER = ['new', 'existing', 'fixed'];

const idOf = (key: string): string => createHash('sha256').update(key).digest('hex').slice(0, 10);

const sentence = (message: string): string => truncate(oneLine(message), LONGEST_MESSAGE);

export function infraFinding(error: InfraError, blocks: boolean): Finding {
  return {
    // Ports and durations differ between runs.
    id: idOf(`${error.rule} ${error.message.replace(/\d+/g, '#')}`),
    rule: error.rule,
    severity: blocks ? 'block' : 'warn',
    priority: ruleOf(error.rule).priority,
    change: 'new',
    message: sentence(error.message),
    fix: error.mend,
    details: error.output ? { output: error.output } : undefined,
    occurrences: [],
  };
}

export function groupFindings(pages: JudgedPage[]): Finding[] {
  const sightings = pages.flatMap(({ place, facts }) => facts.map((fact) => ({ place, fact })));
  return [...groupBy(sightings, ({ fact }) => findingKey(fact))].map(([key, group]) => {
    const [{ fact }] = group;
    const rule = ruleOf(fact.rule);
    return {
      id: idOf(key),
      rule: fact.rule,
      severity: fact.severity,
      priority: fact.severity === 'info' ? 'P3' : rule.priority,
      change: fact.change,
      message: sentence(fact.message),
      fix: fact.fix ?? rule.fix,
      helpUrl: fact.helpUrl,
      details: fact.details,
      occurrences: group.map(({ place, fact: { count, elements } }) => ({ ...place, count, elements })),
    };
  });
}

/** Equal findings stay in plan order. */
export const worstFirst = (a: Finding, b: Finding): number =>
  bySeverity(a, b) ||
  a.priority.localeCompare(b.priority) ||
  CHANGE_ORDER.indexOf(a.change) - CHANGE_ORDER.indexOf(b.change) ||
  b.occurrences.length - a.occurrences.length;

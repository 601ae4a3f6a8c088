// The status of each requirement that `covers` names.
import type { RequirementResult, Severity } from '../model/index.js';
import { groupBy } from '../util/group-by.js';

/** A flow or a request. */
export interface Covering {
  name: string;
  covers: string[];
  /** It gave evidence, good or bad. */
  judged: boolean;
  worst?: Severity;
}

function statusOf(items: Covering[]): RequirementResult['status'] {
  if (items.some(({ worst }) => worst === 'block')) return 'fail';
  if (items.some(({ judged }) => !judged)) return 'skipped';
  return items.some(({ worst }) => worst === 'warn') ? 'warn' : 'pass';
}

export function requirementsOf(items: Covering[]): RequirementResult[] | undefined {
  const links = items.flatMap((item) => item.covers.map((id) => ({ ...item, id })));
  const results = [...groupBy(links, ({ id }) => id)].map(([id, own]) => ({
    id,
    status: statusOf(own),
    coveredBy: [...new Set(own.map(({ name }) => name))],
  }));
  return results.length > 0
    ? results.sort((a, b) => a.id.localeCompare(b.id, 'en', { numeric: true }))
    : undefined;
}

import { checkOf, partsOf } from '../../model/index.js';
import { stateOf } from '../shared/page-state.js';
import { checkLabel } from '../shared/wording.js';
import type { Context } from './context.js';
import { groupOf, FINDING_GROUPS } from './findings.js';

const numbered = (labels: string[]): object[] => labels.map((label, value) => ({ value, label }));

/** Each menu offers only what the report holds. */
export function filtersView({ report, routes, viewports }: Context): object[] | undefined {
  if (routes.length === 0) return undefined;
  const { findings } = report;
  const statuses = new Set<string>([...findings.map(groupOf), ...report.pages.map(stateOf)]);
  if (report.requests) statuses.add('pass');
  const checks = [...new Set(findings.flatMap(partsOf).map(({ rule }) => checkOf(rule)))];
  return [
    {
      name: 'status',
      all: 'Any status',
      options: [
        ...FINDING_GROUPS,
        { value: 'pass', label: 'Passed' },
        { value: 'skipped', label: 'Not reached' },
      ].filter(({ value }) => statuses.has(value)),
    },
    {
      name: 'check',
      all: 'Any check',
      options: checks.map((value) => ({ value, label: checkLabel(value) })),
    },
    { name: 'viewport', all: 'Any viewport', options: numbered(viewports) },
    { name: 'route', all: 'Any route', options: numbered(routes) },
  ].filter(({ options }) => options.length > 0);
}

import type { BudgetSettings, Metric, PerfSettings, Scenario } from '../../model/index.js';
import { KB, METRIC_NAMES, METRICS, perfRouteMatcher } from '../../model/index.js';
import { withFirstSlash } from '../../url/url-glob.js';
import type { Field } from '../field.js';
import type { BudgetsInput, ScenarioInput } from '../input.js';
import { readDuration } from './limits.js';

const UNIT_BYTES: Record<string, number> = { k: KB, m: KB * KB };

const isDisabled = (text: string): boolean => /^(false|off)$/i.test(text);

function readMax(name: Metric, text: string, field: Field): number {
  const { unit } = METRICS[name];
  const number = Number.parseFloat(text);
  if (unit === 'ms' && /^\d?\.\d+$/.test(text))
    field.refuse('has no unit, so it means milliseconds', 'For seconds, add an s.');
  else if (unit === 'ms') return readDuration(text, field);
  return unit === 'bytes'
    ? Math.round(number * (UNIT_BYTES[/[km]/.exec(text.toLowerCase())?.[0] ?? ''] ?? 1))
    : number;
}

export function readBudgets(input: BudgetsInput, field: Field): BudgetSettings {
  return Object.fromEntries(
    METRIC_NAMES.flatMap((name) => {
      if (!input[name]) return [];
      const { enabled = true, max, regress } = input[name];
      const limit = (text: string | undefined, read: (text: string) => number): number | false | undefined =>
        enabled && (text === undefined ? undefined : !isDisabled(text) && read(text));
      return [
        [
          name,
          {
            max: limit(max, (text) => readMax(name, text, field.at(name, 'max'))),
            regress: limit(regress, Number.parseFloat),
          },
        ],
      ];
    }),
  );
}

type Known = Pick<Scenario, 'routes' | 'routeTemplates' | 'discover' | 'browsers'>;

/** Nothing where the check is off. Budgets anywhere turn it on, unless `checks.perf` says no. */
export function readPerf(input: Partial<ScenarioInput>, known: Known, root: Field): PerfSettings | undefined {
  const { perf } = input.checks ?? {};
  const field = root.at('checks', 'perf');
  const budgets = readBudgets(input.budgets ?? {}, root.at('budgets'));
  const listed = [...known.routes, ...known.routeTemplates.map(({ route }) => route)];
  const isAsked = perf !== undefined || input.budgets !== undefined || listed.some((route) => route.budgets);
  if (!(perf?.enabled ?? isAsked)) return undefined;

  if (!known.browsers.some(({ name }) => name === 'chromium'))
    root
      .at('browsers')
      .refuse(
        'is missing chromium, the only browser that measures performance',
        'Add it, or turn `checks.perf` off.',
      );
  const routes = (perf?.routes ?? []).map(withFirstSlash);
  const isComplete =
    !known.discover && !known.routeTemplates.some(({ isOpen }) => isOpen) && listed.length > 0;
  for (const [index, glob] of routes.entries()) {
    if (!isComplete || listed.some(perfRouteMatcher([glob]))) continue;
    const at = field.at('routes', index);
    at.refuse(
      'matches none of the routes',
      at.suggest(listed.map(({ path }) => path)) ?? 'List it under `routes` too.',
    );
  }
  const { enabled = true, runs = 1, minScore } = perf?.lighthouse ?? {};
  return { runs: perf?.runs ?? 3, routes, budgets, lighthouse: enabled ? { runs, minScore } : undefined };
}

// Decides what a run looks at: pages, an API, or both.
import { type CheckName, HTTP_CHECKS, isVisited, type Scenario } from '../../model/index.js';
import { globMatcher } from '../../url/url-glob.js';
import type { RunFlags } from '../flags.js';
import type { ScenarioInput } from '../input.js';
import { readExplore } from './checks.js';

type Read = Pick<
  Scenario,
  | 'api'
  | 'routes'
  | 'routeTemplates'
  | 'routeFilter'
  | 'discover'
  | 'checks'
  | 'flows'
  | 'browsers'
  | 'devices'
>;

function pagesOf(input: Partial<ScenarioInput>, read: Read, { only }: RunFlags): Scenario['pages'] {
  const { api, routes, routeTemplates, routeFilter, discover } = read;
  const asked = String(only ?? '')
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  if (asked.length > 0 && asked.every((name) => HTTP_CHECKS.includes(name as CheckName))) return 'none';
  if (read.flows.length > 0 || routeTemplates.some(({ isOpen }) => isOpen)) return undefined;
  if (discover) return api && !input.discover ? 'ifAny' : undefined;
  const wanted =
    routeFilter.length > 0 ? routes.filter(({ path }) => globMatcher(routeFilter)(path)) : routes;
  return wanted.some(isVisited) || (!api && wanted.length === 0) ? undefined : 'none';
}

export function settleSubjects(
  input: Partial<ScenarioInput>,
  read: Read,
  flags: RunFlags,
): Pick<Scenario, 'pages' | 'checks' | 'discover'> {
  const { api, checks, routes, routeTemplates, discover } = read;
  const isProtected = [...routes, ...routeTemplates.map(({ route }) => route)].some(
    (route) => route.protected,
  );
  const byDefault: Partial<Record<CheckName, boolean>> = {
    api: api !== undefined,
    security: api !== undefined || isProtected,
    perf: checks.perf !== undefined,
    browsers: read.browsers.length > 1,
    mobile: read.devices.length > 0,
    smoke: false,
    explore: input.source !== undefined || input.baseline !== undefined,
    flow: read.flows.length > 0,
  };
  const pages = pagesOf(input, read, flags);
  const enabled = checks.enabled
    .filter((name) => input.checks?.[name] !== undefined || (byDefault[name] ?? true))
    .filter((name) => pages !== 'none' || HTTP_CHECKS.includes(name));
  return {
    pages,
    checks: {
      ...checks,
      enabled,
      explore: enabled.includes('explore') ? readExplore(input.checks?.explore) : undefined,
    },
    discover: pages === 'none' ? undefined : discover,
  };
}

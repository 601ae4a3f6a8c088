// The stage that finds the routes and checks their pages, both at once.
import { type Discovery, summariseRoutes, withoutAbsent } from '../../judge/discovery.js';
import type { RunOutcome } from '../../judge/report.js';
import { untilAborted } from '../../util/deadline.js';
import { DEFAULT_DISCOVERY } from '../../model/scenario/discovery.js';
import { groupBy } from '../../util/group-by.js';
import type { Route, Scenario, Side } from '../../model/scenario/scenario.js';
import { isRedacted } from '../../text/secret-names.js';
import { plural } from '../../text/text.js';
import { addressKey, excluder, isAction } from '../../routes/address.js';
import { underBasePath } from '../../routes/base-path.js';
import { crawl } from '../../routes/crawl.js';
import { readSeeds } from '../../routes/sources/seeds.js';
import { MAX_SITEMAP_BYTES } from '../../routes/sources/sitemap.js';
import { createAsk, getFrom } from '../ask-app.js';
import type { RunContext } from '../context.js';
import { planFlows } from '../flows/plan.js';
import { appOf } from '../pipeline/open.js';
import { jobsOf, noRoutes, type PageJob, routeFilterOf } from '../pages/plan.js';
import { createPool } from '../../util/pool.js';
import { counter } from '../../run/progress.js';
import { createRouteVisitor } from '../pages/job.js';

export interface PagesOptions {
  /** The jobs of the listed routes that this process checks. They are in the plan already. */
  listedJobs: PageJob[];
  /** Enters a discovered route's jobs in the plan, and returns those that this process checks. */
  take(jobs: PageJob[]): PageJob[];
  say(status: string): void;
}

export const beginDiscovery = ({ discover, viewports }: Scenario): Discovery => ({
  routes: [],
  absent: [],
  warnings: [],
  limit: discover?.limit,
  depth: discover?.depth,
  viewportCount: viewports.length,
});

/** A baseline's routes stand for those of a source. */
function rememberedRoutes({ baseline, scenario: { discover } }: RunContext): Route[] {
  if (!baseline || !discover) return [];
  const isExcluded = excluder(discover.exclude);
  const paths = [...baseline.places.values()].flatMap(({ route, flow, as }) =>
    flow || as || isRedacted(route) || isExcluded(route) ? [] : [route],
  );
  return [...new Set(paths)].map((path) => ({ path, origin: 'baseline', priority: 'medium' }));
}

/** Where `--route` spells out every page, there is nothing to crawl for. */
function namedSeeds({ routeFilter, discover }: Scenario, seeds: Route[]): Route[] | undefined {
  if (!discover || routeFilter.length === 0 || routeFilter.some((glob) => /[*?{}[\]()!]/.test(glob)))
    return undefined;
  const named = routeFilter.map((path): Route => {
    const declared = seeds.find((seed) => addressKey(seed.path) === addressKey(path));
    return { origin: 'crawl', priority: 'medium', ...declared, path };
  });
  return [...named, ...seeds.filter(({ pattern, sourcePath }) => pattern && sourcePath)];
}

/** Fills in `outcome.pages` and `outcome.discovery`, also when it ends early. Returns its last word. */
export async function checkPages(
  run: RunContext,
  outcome: RunOutcome,
  options: PagesOptions,
): Promise<string> {
  const { scenario, lifetime } = run;
  const { discover } = scenario;
  const sides: Side[] = run.apps.source ? ['source', 'target'] : ['target'];
  const matchesFilter = routeFilterOf(scenario);
  const listed = new Set(scenario.routes);
  const listedJobs = groupBy(options.listedJobs, ({ route }) => route);
  const isWanted = (route: Route): boolean =>
    matchesFilter(route) && (discover !== undefined || !route.origin || listed.has(route));
  const discovery = (outcome.discovery = beginDiscovery(scenario));

  const live = sides.map((side) => ({
    side,
    url: appOf(run, side).info.url,
    get: (url: string) => getFrom(run, side, url, MAX_SITEMAP_BYTES),
  }));
  const seeds = await readSeeds(scenario, live, (message) => {
    if (!lifetime.signal.aborted && !discovery.warnings.includes(message)) discovery.warnings.push(message);
  });
  const ask = createAsk(run);
  const isExcluded = excluder(discover?.exclude ?? []);
  const declared = await underBasePath(seeds, sides, ask, (path) => !isExcluded(path) && !isAction(path));
  const named = namedSeeds(scenario, declared);

  let planned = 0;
  const pool = createPool(scenario.workers);
  // The crawl plans the listed pages again, before anything else.
  const pages = (outcome.pages = []);
  const visitRoute = createRouteVisitor({
    run,
    pool,
    ask,
    outcome: { pages, discovery },
    onPlanned: () => planned++,
    onVisited: counter(
      'pages',
      () => planned,
      (status) => options.say(status),
    ),
  });
  const crawling = crawl({
    listed: scenario.routes,
    templates: scenario.routeTemplates,
    seeds: named ?? declared,
    remembered: rememberedRoutes(run).filter(isWanted),
    settings: discover ?? DEFAULT_DISCOVERY,
    followsLinks: !named && discover?.from.includes('crawl') === true,
    sides,
    ask,
    isWanted,
    visit(route, needs) {
      if (!isWanted(route)) return visitRoute(route, [], needs);
      // Every route of a run passes here once, in its final order.
      lifetime.signal.throwIfAborted();
      discovery.routes.push(route);
      return visitRoute(
        route,
        listed.has(route) ? (listedJobs.get(route) ?? []) : options.take(jobsOf(scenario, route)),
        needs,
      );
    },
  });
  discovery.dropped = await untilAborted(Promise.race([crawling, pool.failed]), lifetime.signal);

  const { total = 0, origins = {}, dropped } = summariseRoutes(discovery) ?? {};
  if (total === 0 && planFlows(scenario).length > 0) return 'none';
  if (total === 0) throw noRoutes(scenario, dropped);
  const found = `${plural(total, 'route')} (${Object.entries(origins)
    .map(([origin, count]) => `${count} from ${origin}`)
    .join(', ')})`;
  if (pages.length === 0) return found;
  return `${plural(withoutAbsent(pages, discovery).length, 'page')} done${discover ? `, on ${found}` : ''}`;
}

// Finds a run's routes. The crawl rides on the visits that check their pages.
import { landingOf, wasRedirected } from '../../checks/load/load-failure.js';
import type { Discovery } from '../../judge/discovery.js';
import type { DroppedRoutes, Route, Scenario } from '../../model/index.js';
import { DEFAULT_DISCOVERY, valueOf } from '../../model/index.js';
import { addressKey, excluder, isAction } from '../../routes/address.js';
import { underBasePath } from '../../routes/base-path.js';
import { crawl, type CrawlNeeds, type PageLinks } from '../../routes/crawl.js';
import { ownLinks } from '../../routes/own-links.js';
import { readSeeds } from '../../routes/sources/seeds.js';
import { MAX_SITEMAP_BYTES } from '../../routes/sources/sitemap.js';
import { isRedacted } from '../../text/secret-names.js';
import { listSome } from '../../text/text.js';
import { globMatcher } from '../../url/url-glob.js';
import { InfraError } from '../../util/error.js';
import { getFrom } from '../ask-app.js';
import { appOf, type PageContext } from '../context.js';
import type { OpenPair } from '../pipeline/open.js';

export function routeFilterOf({ routeFilter }: Scenario): (route: Route) => boolean {
  const matches = globMatcher(routeFilter);
  return ({ path }) => routeFilter.length === 0 || matches(path);
}

/** Whether only the running apps can tell what the routes are. */
export const needsDiscovery = ({ discover, routeTemplates }: Scenario): boolean =>
  discover !== undefined || routeTemplates.some(({ isOpen }) => isOpen);

export function noRoutes(scenario: Scenario, dropped: DroppedRoutes[] = []): InfraError {
  const { routeFilter, routes } = scenario;
  const leftOut = dropped.flatMap(({ reason, paths }) => paths.map((path) => `${path} (${reason})`));
  const known = listSome(
    routes.map(({ path }) => path),
    5,
  );
  const fix = leftOut.includes('/ (not-found)')
    ? 'If the app is served under a base path, add that path to its `url`.'
    : 'List the pages under `routes`, or widen `discover`.';
  return new InfraError(
    'infra/no-routes',
    routeFilter.length > 0
      ? `No route matches --route ${routeFilter.join(', ')}.`
      : 'No route was found, so nothing was checked.',
    known && !needsDiscovery(scenario) && leftOut.length === 0
      ? `The routes are ${known}.`
      : `${leftOut.length > 0 ? `Left out: ${listSome(leftOut, 5)}. ` : ''}${fix}`,
  );
}

export const emptyDiscovery = ({ discover, viewports }: Scenario): Discovery => ({
  routes: [],
  absent: [],
  warnings: [],
  limit: discover?.limit,
  depth: discover?.depth,
  viewportCount: viewports.length,
});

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

export interface Seeds {
  routes: Route[];
  followsLinks: boolean;
}

/** Where the crawl starts: the routes that sitemaps, files and routers declare. */
export async function plan(context: PageContext, discovery: Discovery): Promise<Seeds> {
  const { scenario, reference, signal, ask } = context;
  const live = reference.sides.map((side) => ({
    side,
    url: appOf(context, side).info.url,
    get: (url: string) => getFrom(context, side, url, MAX_SITEMAP_BYTES),
  }));
  const seeds = await readSeeds(scenario, live, (message) => {
    if (!signal.aborted) warn(discovery, message);
  });
  const isExcluded = excluder(scenario.discover?.exclude ?? []);
  const declared = await underBasePath(
    seeds,
    reference.sides,
    ask,
    (path) => !isExcluded(path) && !isAction(path),
  );
  const named = namedSeeds(scenario, declared);
  return {
    routes: named ?? declared,
    followsLinks: !named && scenario.discover?.from.includes('crawl') === true,
  };
}

/** A route that is not wanted is visited for its links alone. */
export type VisitRoute = (route: Route, isWanted: boolean, needs: CrawlNeeds) => Promise<PageLinks>;

/** Fills in `discovery` as it goes, so that a run which ends early reports what it has. */
export async function run(
  { scenario, reference, signal, ask }: PageContext,
  { routes: seeds, followsLinks }: Seeds,
  discovery: Discovery,
  visit: VisitRoute,
): Promise<void> {
  const { discover } = scenario;
  const [matchesFilter, listed] = [routeFilterOf(scenario), new Set(scenario.routes)];
  const isExcluded = excluder(discover?.exclude ?? []);
  const isWanted = (route: Route): boolean =>
    matchesFilter(route) && (discover !== undefined || !route.origin || listed.has(route));
  discovery.dropped = await crawl({
    listed: scenario.routes,
    templates: scenario.routeTemplates,
    seeds,
    remembered: (discover ? reference.storedRoutes() : [])
      .map((path): Route => ({ path, origin: 'baseline', priority: 'medium' }))
      .filter((route) => !isExcluded(route.path) && isWanted(route)),
    settings: discover ?? DEFAULT_DISCOVERY,
    followsLinks,
    sides: reference.sides,
    ask,
    isWanted,
    visit(route, needs) {
      signal.throwIfAborted();
      // Every route of a run passes here once, in its final order.
      if (isWanted(route)) discovery.routes.push(route);
      return visit(route, isWanted(route), needs);
    },
  });
}

export function warn({ warnings }: Discovery, message: string): void {
  if (!warnings.includes(message)) warnings.push(message);
}

/** What a pair's pages show the crawl. */
export function linksOf({ target, reference }: OpenPair, needs: CrawlNeeds): PageLinks {
  const pages = reference ? [reference, target] : [target];
  return {
    links: pages
      .flatMap(({ capture, links }) => {
        const page = valueOf(capture.parts.page);
        return page
          ? ownLinks({ ...page, links: links ?? page.links }, capture.appUrl, landingOf(capture))
          : [];
      })
      .filter((link) => !isRedacted(link.url) && needs.isNews(link)),
    landings: pages
      .filter(({ capture }) => wasRedirected(capture))
      .map(({ capture }) => ({ side: capture.side, path: landingOf(capture) })),
  };
}

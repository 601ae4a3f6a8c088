// Finds a run's routes. The crawl rides on the visits that check their pages.
import { sessionHeaders } from '../../capture/session.js';
import { landingOf, wasRedirected } from '../../checks/load/load-failure.js';
import type { Discovery } from '../../judge/discovery.js';
import type { DroppedRoutes, Route, Scenario } from '../../model/index.js';
import { DEFAULT_DISCOVERY, excludedFor, valueOf } from '../../model/index.js';
import { addressKey, excluder, isActionFor } from '../../routes/address.js';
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
import { appOf, askAs, type UserContext } from '../context.js';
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
  loginPages: Route[];
  followsLinks: boolean;
}

/** Where the crawl starts: the routes that sitemaps, files and routers declare. */
export async function plan(context: UserContext, discovery: Discovery): Promise<Seeds> {
  const { scenario, reference, signal } = context;
  const { discover = DEFAULT_DISCOVERY } = scenario;
  if (context.stories && scenario.discover?.from.includes('storybook')) {
    const routes = context.stories.routes.map((path): Route => ({
      path,
      origin: 'storybook',
      priority: 'medium',
    }));
    return { routes: routes.filter(routeFilterOf(scenario)), loginPages: [], followsLinks: false };
  }
  const sessions = await context.sessions.of(discover.as);
  const live = reference.sides.map((side) => {
    const [appUrl, session] = [appOf(context, side).info.url, sessions?.[side]];
    return {
      side,
      url: appUrl,
      get: (url: string) =>
        getFrom(context, side, url, MAX_SITEMAP_BYTES, session && sessionHeaders(session, appUrl, url)),
    };
  });
  const seeds = await readSeeds(scenario, live, (message) => {
    if (!signal.aborted) warn(discovery, message);
  });
  const isExcluded = excluder(excludedFor(discover));
  const declared = await underBasePath(
    seeds,
    reference.sides,
    (side, path) => askAs(context, side, path, discover.as),
    (path) => !isExcluded(path) && !isActionFor(discover.as, path),
  );
  const named = namedSeeds(scenario, declared);
  const followsLinks = !named && scenario.discover?.from.includes('crawl') === true;
  const shown = followsLinks && discover.as ? await context.sessions.loginPages(discover.as) : [];
  return {
    routes: named ?? declared,
    loginPages: shown.map((page) => ({ ...page, origin: 'crawl', priority: 'medium' })),
    followsLinks,
  };
}

/** A route that is not wanted is visited for its links alone. */
export type VisitRoute = (route: Route, isWanted: boolean, needs: CrawlNeeds) => Promise<PageLinks>;

/** Fills in `discovery` as it goes, so that a run which ends early reports what it has. */
export async function run(
  context: UserContext,
  { routes: seeds, loginPages, followsLinks }: Seeds,
  discovery: Discovery,
  visit: VisitRoute,
): Promise<void> {
  const { scenario, reference, signal } = context;
  const { discover } = scenario;
  const [matchesFilter, listed] = [routeFilterOf(scenario), new Set(scenario.routes)];
  const mayVisit = ({ path, as }: Route): boolean =>
    discover !== undefined &&
    (as === undefined || scenario.auth.some(({ name }) => name === as)) &&
    !excluder(excludedFor(discover, as))(path);
  const isWanted = (route: Route): boolean =>
    matchesFilter(route) && (discover !== undefined || !route.origin || listed.has(route));
  discovery.dropped = await crawl({
    listed: scenario.routes,
    templates: scenario.routeTemplates,
    seeds,
    loginPages,
    remembered: (discover ? reference.storedRoutes() : [])
      .map((stored): Route => ({ ...stored, origin: 'baseline', priority: 'medium' }))
      .filter((route) => mayVisit(route) && isWanted(route)),
    settings: discover ?? DEFAULT_DISCOVERY,
    followsLinks,
    sides: reference.sides,
    ask: (side, path, user) => askAs(context, side, path, user),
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
      .filter((link) => !isRedacted(link.url) && needs.isNew(link)),
    landings: pages
      .filter(({ capture }) => wasRedirected(capture))
      .map(({ capture }) => ({ side: capture.side, path: landingOf(capture) })),
  };
}

// What a report says of the search for routes.
import type {
  DroppedRoutes,
  DropReason,
  Finding,
  Place,
  Route,
  RoutesSummary,
  Unchecked,
} from '../model/index.js';
import { MAX_NAMED_DROPS, placeKey } from '../model/index.js';
import { listSome } from '../text/text.js';
import { readableUrl } from '../url/url.js';
import { InfraError } from '../util/error.js';
import { groupBy } from '../util/group-by.js';
import { infraFinding } from './findings.js';

export interface Discovery extends Pick<RoutesSummary, 'limit' | 'depth'> {
  /** All that were planned, listed and discovered, in order. Those of other shards are among them. */
  routes: Route[];
  /** What was left out with no visit. Absent where the run ended before the list was final. */
  dropped?: DroppedRoutes[];
  /** Planned pages whose visits showed that no app has them. */
  absent: { place: Place; reason: DropReason }[];
  viewportCount: number;
  /** Each names a file or a sitemap that could not be read. */
  warnings: string[];
}

export function withoutAbsent<Page extends { place: Place }>(pages: Page[], discovery?: Discovery): Page[] {
  const absent = new Set(discovery?.absent.map(({ place }) => placeKey(place)));
  return pages.filter(({ place }) => !absent.has(placeKey(place)));
}

/** The final list: the planned routes, less those that proved to be no page at any viewport. */
export function routesOf({ routes, absent, viewportCount }: Discovery): Route[] {
  const absences = groupBy(
    absent.filter(({ place }) => !place.device),
    ({ place }) => `${place.as} ${place.route}`,
  );
  return routes.filter(
    ({ path, as }) =>
      new Set(absences.get(`${as} ${path}`)?.map(({ place }) => place.viewport)).size < viewportCount,
  );
}

export function summariseRoutes(discovery: Discovery | undefined): RoutesSummary | undefined {
  if (!discovery?.dropped) return undefined;
  const routes = routesOf(discovery);
  const origins = [...groupBy(routes, ({ origin }) => origin ?? 'scenario')].map(([origin, same]) => [
    origin,
    same.length,
  ]);
  const reasons = new Map(
    discovery.absent.map(({ place, reason }) => [`${place.as} ${place.route}`, reason]),
  );
  const ofUsers = new Set(routes.flatMap(({ path, as }) => (as === undefined ? [] : path)));
  const visited = discovery.routes.flatMap(({ path, as }) => {
    // What turned a stranger away may have been checked as a user since.
    const reason = as === undefined && ofUsers.has(path) ? undefined : reasons.get(`${as} ${path}`);
    return reason ? [{ reason, count: 1, paths: [path] }] : [];
  });
  const dropped = [...groupBy([...discovery.dropped, ...visited], ({ reason }) => reason)].map(
    ([reason, same]) => ({
      reason,
      count: same.reduce((sum, { count }) => sum + count, 0),
      paths: same.flatMap(({ paths }) => paths).slice(0, MAX_NAMED_DROPS),
    }),
  );
  return {
    total: routes.length,
    origins: Object.fromEntries(origins),
    limit: discovery.limit,
    depth: discovery.depth,
    dropped,
  };
}

/** What is excluded, or is no page, is only counted. These may be pages, and nothing shows that they work. */
function reasonsFor({ limit, depth }: RoutesSummary): Partial<Record<DropReason, string>> {
  return {
    limit: `Discovery stopped at its limit of ${limit} routes. Raise \`discover.limit\`.`,
    depth: `The crawl stopped at a depth of ${depth} links. Raise \`discover.depth\`, or pass --depth.`,
    variant: 'Only the query differs from pages that were checked. List those that matter under `routes`.',
    outside:
      "The link leads out of the path of the app's URL. If it is part of the app, give the URL without that path.",
    'guess-not-found':
      'The URL was guessed for a route with parameters, and is not found (404). Give `params` or `discover.samples`.',
    'not-found':
      'No app has a page there: it answers 4xx, says "not found", or shows what a made-up path does.',
    'needs-login':
      'Every app asks for a login there. Name a user of `auth` with `as`, at the top level or on the route.',
  };
}

export function uncheckedRoutes(summary: RoutesSummary | undefined): Unchecked[] {
  return (summary?.dropped ?? []).flatMap(({ reason: kind, count, paths }) => {
    const reason = summary && reasonsFor(summary)[kind];
    const named = paths.slice(0, 5).map(readableUrl);
    const what =
      count > named.length ? `${named.join(', ')} and ${count - named.length} more` : listSome(named, 5);
    return reason ? [{ what, reason, places: [] }] : [];
  });
}

export const discoveryFindings = (discovery: Discovery | undefined): Finding[] =>
  (discovery?.warnings ?? []).map((message) =>
    infraFinding(
      new InfraError('infra/discovery', message, 'Fix it, or leave that source out of `discover.from`.'),
      false,
    ),
  );

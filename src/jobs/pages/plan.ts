// The pages of a route, and what is known of a run's pages before its apps are up.
import { DEVICES } from '../../model/scenario/devices.js';
import type { DroppedRoutes } from '../../model/scenario/discovery.js';
import { InfraError } from '../../util/error.js';
import type { Place } from '../../model/place.js';
import {
  type Engine,
  isVisited,
  type Route,
  type Scenario,
  type Viewport,
  viewportLabel,
} from '../../model/scenario/scenario.js';
import { listSome } from '../../text/text.js';
import { globMatcher } from '../../url/url-glob.js';
import { planFlows } from '../flows/plan.js';

export interface PageJob {
  place: Place;
  route: Route;
  viewport: Viewport;
}

export function jobsOf({ browsers, viewports, devices }: Scenario, route: Route): PageJob[] {
  if (!isVisited(route)) return [];
  const jobAt = (viewport: Viewport, browser: Engine, device?: string): PageJob => ({
    route,
    viewport,
    place: {
      route: route.path,
      viewport: viewportLabel(viewport),
      ...(route.as !== undefined && { as: route.as }),
      browser,
      ...(device && { device }),
    },
  });
  return [
    ...browsers.flatMap(({ name }) => viewports.map((viewport) => jobAt(viewport, name))),
    ...devices.map((name) => jobAt(DEVICES[name].viewport, DEVICES[name].engine, name)),
  ];
}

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

/** The pages of the listed routes. Discovery may add more. */
export function planPages(scenario: Scenario): PageJob[] {
  if (scenario.pages === 'none') return [];
  const routes = scenario.routes.filter(routeFilterOf(scenario));
  if (routes.length === 0 && !needsDiscovery(scenario) && planFlows(scenario).length === 0)
    throw noRoutes(scenario);
  return routes.flatMap((route) => jobsOf(scenario, route));
}

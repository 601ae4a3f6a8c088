// Lists the pages that a run checks.
import { InfraError } from '../model/error.js';
import type { Place } from '../model/place.js';
import { type Route, type Scenario, type Viewport, viewportLabel } from '../model/scenario.js';
import { listSome } from '../model/text.js';
import { globMatcher } from '../model/url-glob.js';

export interface PageJob {
  place: Place;
  route: Route;
  viewport: Viewport;
}

const HOME: Route = { path: '/', priority: 'critical' };

export function planPages(scenario: Scenario): PageJob[] {
  const listed = scenario.routes.length > 0 ? scenario.routes : [HOME];
  const isWanted = globMatcher(scenario.routeFilter);
  const routes = scenario.routeFilter.length > 0 ? listed.filter(({ path }) => isWanted(path)) : listed;
  if (routes.length === 0) {
    const known = listSome(
      listed.map(({ path }) => path),
      5,
    );
    throw new InfraError(
      'infra/no-routes',
      `No route matches --route ${scenario.routeFilter.join(', ')}.`,
      `The routes are ${known}.`,
    );
  }
  return routes.flatMap((route) =>
    scenario.browsers.flatMap(({ name: browser }) =>
      scenario.viewports.map((viewport) => ({
        route,
        viewport,
        place: { route: route.path, viewport: viewportLabel(viewport), browser },
      })),
    ),
  );
}

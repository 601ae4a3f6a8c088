import type { CheckContext } from '../checks/check.js';
import type { Route, Scenario, Viewport } from '../model/scenario.js';
import { pageIdentity } from '../model/url.js';

const renames = new WeakMap<Scenario, Map<string, string>>();

function renamesOf(scenario: Scenario): Map<string, string> {
  const known =
    renames.get(scenario) ??
    new Map(
      scenario.routes.flatMap(({ path, sourcePath }) =>
        sourcePath ? [[pageIdentity(sourcePath), path]] : [],
      ),
    );
  renames.set(scenario, known);
  return known;
}

export function checkContext(scenario: Scenario, route: Route, viewport: Viewport): CheckContext {
  const { visual } = scenario.checks;
  const own = Object.fromEntries(
    Object.entries(route.visual ?? {}).filter(([, value]) => value !== undefined),
  );
  return {
    route,
    viewport,
    settings: {
      ...scenario.checks,
      visual: { ...visual, ...own, mask: [...visual.mask, ...(route.visual?.mask ?? [])] },
    },
    renamed: (sourcePath) => renamesOf(scenario).get(pageIdentity(sourcePath)) ?? sourcePath,
  };
}

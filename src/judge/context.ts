import type { CheckContext } from '../checks/check.js';
import type { Route, Viewport } from '../model/scenario.js';
import type { Judging } from '../model/stored-run.js';
import { pageIdentity } from '../model/url.js';

const renames = new WeakMap<Judging, Map<string, string>>();

function renamesOf(scenario: Judging): Map<string, string> {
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

export function checkContext(scenario: Judging, route: Route, viewport: Viewport): CheckContext {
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

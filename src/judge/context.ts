import type { CheckContext } from '../checks/check.js';
import type { Route, Viewport } from '../model/scenario/scenario.js';
import type { JudgingSettings } from '../model/report/stored-run.js';
import { pageIdentity } from '../url/url.js';

const renames = new WeakMap<JudgingSettings, Map<string, string>>();

function renamesOf(scenario: JudgingSettings): Map<string, string> {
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

export function checkContext(scenario: JudgingSettings, route: Route, viewport: Viewport): CheckContext {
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

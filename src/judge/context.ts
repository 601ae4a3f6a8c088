import type { CheckContext } from '../checks/check.js';
import type { JudgingSettings, Route, Viewport } from '../model/index.js';
import { pageIdentity } from '../url/url.js';

/** The target's name for a path of the source. */
export function renamerOf({ routes }: JudgingSettings): CheckContext['renamed'] {
  let renames: Map<string, string> | undefined;
  return (path) => {
    renames ??= new Map(
      routes.flatMap(({ path, sourcePath }) => (sourcePath ? [[pageIdentity(sourcePath), path]] : [])),
    );
    return renames.get(pageIdentity(path)) ?? path;
  };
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
    renamed: renamerOf(scenario),
  };
}

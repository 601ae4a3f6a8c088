// The registry: a run's routes as YAML, which `routes: FILE` reads back.
import { REGISTRY_HEADING, REGISTRY_VERSION, type Route, type RoutesSummary } from '../model/index.js';

/** In the scenario's own spelling, so that a listed route keeps its settings. */
function entryOf({ path, sourcePath, pattern, origin, priority, visual, ...settings }: Route): object {
  const { thresholdPercent, ...rest } = visual ?? {};
  const threshold = thresholdPercent === undefined ? undefined : `${thresholdPercent}%`;
  return {
    path,
    source: sourcePath,
    pattern,
    origin: origin ?? 'scenario',
    priority,
    ...settings,
    visual: visual && { threshold, ...rest },
  };
}

export async function formatRegistry(
  routes: Route[],
  summary: RoutesSummary,
  flows: object[],
): Promise<string> {
  const { dump } = await import('js-yaml');
  const entries = (isDynamic: boolean): object[] =>
    routes.filter(({ pattern }) => (pattern !== undefined) === isDynamic).map(entryOf);
  const [fixed, dynamic] = [entries(false), entries(true)];
  const registry = {
    version: REGISTRY_VERSION,
    static: fixed,
    dynamic,
    flows,
    excluded: summary.dropped.flatMap(({ reason, paths }) => paths.map((path) => ({ path, reason }))),
    counts: {
      total: summary.total,
      static: fixed.length,
      dynamic: dynamic.length,
      flows: flows.length,
      origins: summary.origins,
      excluded: Object.fromEntries(summary.dropped.map(({ reason, count }) => [reason, count])),
    },
  };
  // JSON drops the keys that have no value.
  const yaml = dump(JSON.parse(JSON.stringify(registry)), { flowLevel: 2, lineWidth: -1 });
  return `${REGISTRY_HEADING} Name this file in a scenario, as \`routes: FILE\`.\n${yaml}`;
}

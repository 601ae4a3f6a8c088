// What every source but the crawl declares, on both apps, in order of authority.
import { dirname } from 'node:path';
import type { HttpResponse } from '../../http/request.js';
import type {
  AppSettings,
  DiscoverySource,
  Route,
  RoutePriority,
  Scenario,
  Side,
} from '../../model/index.js';
import { cleanRoute, isHome } from '../address.js';
import { hasParameters } from '../patterns.js';
import { readClientRoutes } from '../router/client.js';
import { inRouterMode } from '../router/config.js';
import { readExpressRoutes } from '../router/express.js';
import { parseModules } from '../router/modules.js';
import { findArtifacts, readArtifactRoutes } from './artifacts.js';
import type { DeclaredRoute, Warn } from './declared.js';
import { readFileRoutes } from './files.js';
import { readSitemapRoutes } from './sitemap.js';

export interface LiveApp {
  side: Side;
  url: string;
  get(url: string): Promise<HttpResponse>;
}

/** The routes that an app's folder declares, each with the files that make it. It needs no running app. */
export const readProjectRoutes = async (app: AppSettings, warn: Warn): Promise<DeclaredRoute[]> => [
  ...(await readFileRoutes(app)),
  ...(app.dir ? await readRouterRoutes(app.dir, warn) : []),
];

const URGENCY: Record<RoutePriority, number> = { critical: 0, high: 1, medium: 2, low: 3 };

/** So that a limit drops what matters least. */
const byPriority = (a: DeclaredRoute, b: DeclaredRoute): number =>
  URGENCY[a.priority ?? 'medium'] - URGENCY[b.priority ?? 'medium'];

/** The source's routes come before the target's, since a lost page matters more than a new one. */
export async function readSeeds(scenario: Scenario, live: LiveApp[], warn: Warn): Promise<Route[]> {
  const { discover, file } = scenario;
  const apps = [scenario.source, scenario.target].filter((app) => app !== undefined);
  const inTurn = async <T>(
    items: T[],
    read: (item: T) => Promise<DeclaredRoute[]>,
  ): Promise<DeclaredRoute[]> => {
    const routes: DeclaredRoute[][] = [];
    for (const item of items) routes.push(await read(item));
    return routes.flat();
  };
  const dirs = [...new Set(apps.flatMap(({ dir }) => dir ?? []))];
  const plans = async (): Promise<string[]> =>
    discover?.artifacts.length
      ? discover.artifacts
      : (
          await Promise.all([...new Set([...(file ? [dirname(file)] : []), ...dirs])].map(findArtifacts))
        ).flat();
  const readers: Record<DiscoverySource, () => Promise<DeclaredRoute[]>> = {
    // The run has asked for stories already, and an app that has any has no other routes.
    storybook: () => Promise.resolve([]),
    artifacts: async () => inTurn(await plans(), (plan) => readArtifactRoutes(plan, warn)),
    files: () => inTurn(apps, readFileRoutes),
    router: () => inTurn(dirs, (dir) => readRouterRoutes(dir, warn)),
    sitemap: () => inTurn(live, (app) => readSitemapRoutes(app, (url) => app.get(url), warn)),
    crawl: () => Promise.resolve([{ path: '/', files: [] }]),
  };

  const seeds: Route[] = [];
  for (const origin of discover?.from ?? []) {
    for (const { path, sourcePath, priority } of (await readers[origin]()).sort(byPriority)) {
      const pattern = origin !== 'sitemap' && hasParameters(path) ? path : undefined;
      seeds.push({
        path: pattern ?? cleanRoute(path),
        sourcePath,
        pattern,
        origin,
        priority: priority ?? (!pattern && isHome(path) ? 'critical' : 'medium'),
      });
    }
  }
  const changed = new Set(scenario.changes?.paths.map(cleanRoute));
  // The home page leads, whatever the limit. A rename comes before either of its names by itself.
  const rank = ({ path, pattern, sourcePath }: Route): number =>
    !pattern && isHome(path) ? 0 : sourcePath ? 1 : changed.has(path) ? 2 : 3;
  return seeds.sort((a, b) => rank(a) - rank(b));
}

// Routes from a router's configuration, read by a parser.

const CLIENT_ROUTER = /['"](@?react-router|vue-router|@angular\/router)[\w/-]*['"]|\bHashLocationStrategy\b/;

export async function readRouterRoutes(dir: string, warn: Warn): Promise<DeclaredRoute[]> {
  const modules = await parseModules(dir, CLIENT_ROUTER, warn);
  return [
    ...(await inRouterMode(readClientRoutes(modules), dir, modules)),
    ...(await readExpressRoutes(dir, warn)),
  ];
}

// Finds a scenario's routes as a run would, and checks nothing.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { emptyDiscovery, needsDiscovery, noRoutes, routeFilterOf } from '../jobs/discovery/job.js';
import { createSuggester, type Suggester } from '../jobs/discovery/suggest-flows.js';
import * as pages from '../jobs/pages/job.js';
import { createPlan, createResults } from '../jobs/plan.js';
import { type Discovery, routesOf, summariseRoutes, uncheckedRoutes } from '../judge/discovery.js';
import { ANONYMOUS, type Scenario } from '../model/index.js';
import { withRevision } from '../revision/source.js';
import { formatRegistry } from '../routes/registry.js';
import { readBaseline } from '../store/baseline.js';
import { openRunFolder } from '../store/run-folder.js';
import { secretsOf } from '../stored-run/redact.js';
import { createLifetime } from '../util/lifetime.js';
import type { RunOptions } from './options.js';
import { runStages, type Stage } from './progress.js';
import { abortOnTimeLimit, emptyOutcome } from './run.js';
import { requireWork } from './scope.js';
import { start } from './start.js';

export interface RouteList {
  registry: string;
  count: number;
  /** What could not be read, and what was left out though it may be a page. */
  notes: string[];
}

async function discover(
  scenario: Scenario,
  options: RunOptions,
  { notePage }: Suggester,
): Promise<Discovery | undefined> {
  const baseline = scenario.baseline === undefined ? undefined : await readBaseline(scenario.baseline);
  // The run folder keeps the last run, which `uiv approve` may still need.
  const folder = await openRunFolder(await mkdtemp(join(tmpdir(), 'uiv-routes-')));
  const secrets = secretsOf(scenario);
  const lifetime = createLifetime();
  const results = createResults(emptyOutcome(new Date()));
  try {
    const untimed = abortOnTimeLimit(lifetime, scenario, options);
    // An empty set of units leaves no job to check, so routes are visited for their links alone.
    const plan = createPlan(secrets, undefined, new Set());
    const setup = { scenario, options, lifetime, folder, baseline, secrets, plan, results };
    const { context, hasPages } = await start({ ...setup, untimed, routesOnly: true });
    const stage: Stage = { title: 'Routes', run: (progress) => pages.run(context, [], progress, notePage) };
    await runStages(hasPages ? [stage] : [], options.progress === true);
    return results.outcome().discovery ?? { ...emptyDiscovery(scenario), dropped: [] };
  } catch (error) {
    throw lifetime.signal.aborted ? lifetime.signal.reason : error;
  } finally {
    await lifetime.end();
    await folder.close();
    await rm(folder.dir, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Rejects with an InfraError where an app will not answer, or no route is found. */
export async function listRoutes(scenario: Scenario, options: RunOptions): Promise<RouteList> {
  requireWork(scenario);
  const suggester = createSuggester(scenario);
  const discovery = needsDiscovery(scenario)
    ? await discover(await withRevision(scenario), options, suggester)
    : { ...emptyDiscovery(scenario), routes: scenario.routes.filter(routeFilterOf(scenario)), dropped: [] };
  const summary = summariseRoutes(discovery);
  // An API may have no pages, and its pipeline still hands a registry to the shards.
  if (!discovery || !summary || (summary.total === 0 && !scenario.api)) throw noRoutes(scenario);
  const routes = routesOf(discovery);
  // Read back, an entry that names no user would get the default one.
  const entries = routes.map((route) => ({ ...route, as: route.as ?? (scenario.as && ANONYMOUS) }));
  return {
    registry: await formatRegistry(entries, summary, await suggester.list(routes)),
    count: routes.length,
    notes: [
      ...discovery.warnings.map((warning) => `Warning: ${warning}`),
      ...uncheckedRoutes(summary).map(({ what, reason }) => `Left out: ${what}. ${reason}`),
    ],
  };
}

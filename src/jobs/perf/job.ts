// The stage that measures. It comes last and does one thing at a time, so that uiv does not slow what it times.
import { withoutAbsent } from '../../judge/discovery.js';
import { judgePerf, type PerfJob, unmeasured } from '../../judge/perf/perf.js';
import { InfraError } from '../../util/error.js';
import { chooseRoutes } from '../../model/perf/perf-routes.js';
import { placeKey } from '../../model/place.js';
import type { Route, Scenario } from '../../model/scenario/scenario.js';
import { listSome, plural } from '../../text/text.js';
import type { RunContext } from '../context.js';
import type { Gathering } from '../../run/stages.js';
import { obtainBrowser } from '../../browser/install/obtain.js';
import { jobsOf } from '../pages/plan.js';
import { counter, type Stage } from '../../run/progress.js';
import { measureRoute } from './measure.js';
import { createMeter } from './meter.js';

const pageToMeasure = (scenario: Scenario, route: Route): PerfJob | undefined =>
  jobsOf(scenario, route).find(({ place }) => place.browser === 'chromium' && !place.device);

/** Enters the jobs in the plan, and gives this process's. */
function planPerf({ scenario, ledger, outcome }: Gathering, globs: string[]): PerfJob[] {
  const routes = (outcome.discovery?.routes ?? []).filter((route) => pageToMeasure(scenario, route));
  const chosen = chooseRoutes(routes, globs);
  if (chosen.some(({ chosenAs }) => chosenAs) && chosen.length < routes.length)
    outcome.perfChoice = {
      measured: chosen.map(({ route }) => route.path),
      leftOut: routes.length - chosen.length,
    };
  if (chosen.length === 0 && globs.length > 0 && scenario.routeFilter.length === 0) {
    const fix = `The routes are ${listSome(
      routes.map(({ path }) => path),
      5,
    )}.`;
    throw new InfraError(
      'infra/no-routes',
      `No route matches \`checks.perf.routes\` (${listSome(globs)}), so nothing was measured.`,
      fix,
    );
  }
  return ledger.take(
    'perf',
    chosen.map(({ route, chosenAs }) => ({ ...(pageToMeasure(scenario, route) as PerfJob), chosenAs })),
  );
}

export function perfStages(gathering: Gathering, context: () => RunContext): Stage[] {
  const { scenario, lifetime, outcome } = gathering;
  const settings = scenario.checks.perf;
  const chromium = scenario.browsers.find(({ name }) => name === 'chromium');
  if (!settings || !chromium || gathering.routesOnly) return [];

  const measure: Stage['run'] = async (say) => {
    const jobs = planPerf(gathering, settings.routes);
    const judged = (outcome.perf = jobs.map((job) => unmeasured(job)));
    if (jobs.length === 0) return 'no route to measure';
    if (!context().browsers.has('chromium')) return 'nothing measured, for lack of Chromium';
    const pages = new Map(
      withoutAbsent(outcome.pages, outcome.discovery).map((page) => [placeKey(page.place), page]),
    );
    const found = await obtainBrowser(chromium, scenario.headless, {}, lifetime.signal);
    const meter = createMeter(found, scenario.headless, scenario.timeouts.jobMs, lifetime);
    const routes = listSome(
      jobs.map(({ place }) => place.route),
      8,
    );
    say(`measuring ${routes}`);
    const count = counter('routes', () => jobs.length, say);
    for (const [index, job] of jobs.entries()) {
      const pair = await measureRoute(context(), meter, job, settings, pages.get(placeKey(job.place)));
      judged[index] = judgePerf(job, pair, scenario);
      count();
    }
    return `${plural(judged.filter(({ result }) => result.status === 'measured').length, 'route')} measured`;
  };
  return [{ title: 'Performance', run: measure }];
}

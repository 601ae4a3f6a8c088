// Measures the chosen routes. It comes last and does one thing at a time, so that uiv does not slow what it times.
import { obtainBrowser } from '../../browser/install/obtain.js';
import { withoutAbsent } from '../../judge/discovery.js';
import { judgePerf, type PerfJob, unmeasured } from '../../judge/perf/perf.js';
import { chooseRoutes, type PerfSettings, placeKey, type Route, type Scenario } from '../../model/index.js';
import type { Archive } from '../../store/captures.js';
import { perfFile, readPerfPair } from '../../store/perf-records.js';
import { listSome, plural } from '../../text/text.js';
import { InfraError } from '../../util/error.js';
import type { Lifetime } from '../../util/lifetime.js';
import type { Progress, UserContext } from '../context.js';
import { pageJobsOf, type Planning } from '../plan.js';
import type { Results } from '../results.js';
import { measureRoute } from './measure.js';
import { createMeter } from './meter.js';

const pageToMeasure = (scenario: Scenario, route: Route): PerfJob | undefined =>
  pageJobsOf(scenario, route).find(({ place }) => place.browser === 'chromium' && !place.device);

/** It chooses among the routes that were found, so it plans after the pages are done. */
export function plan({ scenario, plan, results }: Planning, { routes: globs }: PerfSettings): PerfJob[] {
  const routes = (results.outcome().discovery?.routes ?? []).filter((route) =>
    pageToMeasure(scenario, route),
  );
  const chosen = chooseRoutes(routes, globs);
  if (chosen.some(({ chosenAs }) => chosenAs) && chosen.length < routes.length)
    results.about({
      perfChoice: {
        measured: chosen.map(({ route }) => route.path),
        leftOut: routes.length - chosen.length,
      },
    });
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
  const jobs = plan.take(
    'perf',
    chosen.map(({ route, chosenAs }) => ({ ...(pageToMeasure(scenario, route) as PerfJob), chosenAs })),
  );
  for (const job of jobs) skip(job, results);
  return jobs;
}

export const skip = (job: PerfJob, results: Results): void => results.perf(unmeasured(job));

export async function run(
  context: UserContext & Planning & { lifetime: Lifetime },
  settings: PerfSettings,
  progress: Progress,
): Promise<string> {
  const { scenario, lifetime, results } = context;
  const jobs = plan(context, settings);
  const chromium = scenario.browsers.find(({ name }) => name === 'chromium');
  if (jobs.length === 0) return 'no route to measure';
  if (!chromium || !context.browsers.has('chromium')) return 'nothing measured, since Chromium did not start';
  const { pages, discovery } = results.outcome();
  const pageAt = new Map(withoutAbsent(pages, discovery).map((page) => [placeKey(page.place), page]));
  const found = await obtainBrowser(chromium, scenario.headless, {}, lifetime.signal);
  const meter = createMeter(found, scenario.headless, scenario.timeouts.jobMs, lifetime);
  const routes = jobs.map(({ place }) => place.route);
  progress.say(`measuring ${listSome(routes, 8)}`);
  const count = progress.counter('routes', () => jobs.length);
  let measured = 0;
  for (const job of jobs) {
    const pair = await measureRoute(context, meter, job, settings, pageAt.get(placeKey(job.place)));
    const judged = judgePerf(job, pair, scenario);
    results.perf(judged);
    if (judged.result.status === 'measured') measured++;
    count();
  }
  return `${plural(measured, 'route')} measured`;
}

export async function judge(job: PerfJob, archive: Archive, results: Results): Promise<void> {
  const pair = await readPerfPair(archive.folder.dir, job.place, archive.has(perfFile('source', job.place)));
  results.perf(judgePerf(job, pair, archive.scenario));
}

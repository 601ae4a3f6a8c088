// Measures the chosen routes. It comes last and does one thing at a time, so that uiv does not slow what it times.
import { cpus } from 'node:os';
import { obtainBrowser } from '../../browser/install/obtain.js';
import type { Audited } from '../../capture/perf/order.js';
import type { Session } from '../../capture/visit.js';
import { needsMoreRuns } from '../../checks/perf/metrics.js';
import { withoutAbsent } from '../../judge/discovery.js';
import type { JudgedPage } from '../../judge/judged-page.js';
import { budgetsFor, judgePerf, type PerfJob, unmeasured } from '../../judge/perf/perf.js';
import type { PerfPair, PerfRecord, PerfSettings, Route, Scenario, Side } from '../../model/index.js';
import { chooseRoutes, loginFailed, placeKey } from '../../model/index.js';
import { type Archive, perfFile, readPerfPair } from '../../store/captures.js';
import { fileNameOf } from '../../store/file-name.js';
import { systemName } from '../../store/system.js';
import { listSome, plural } from '../../text/text.js';
import { InfraError } from '../../util/error.js';
import type { Lifetime } from '../../util/lifetime.js';
import { appOf, type Progress, type UserContext } from '../context.js';
import { urlOn } from '../discovery/stories.js';
import { pageJobsOf, type Planning, type Results } from '../plan.js';
import { createMeter, type Meter } from './meter.js';
import { type AppSampler, medianAudit, playRounds } from './rounds.js';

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

// Measures one route on both apps, and stores what that gave.

function machineOf({ browsers }: UserContext): string {
  const [processor, major] = [cpus(), browsers.get('chromium')?.version.split('.')[0]];
  return `${systemName()} with ${processor.length} × ${processor[0]?.model.trim() ?? 'unknown'} and Chromium ${major}`;
}

const emptyRecord = (run: UserContext, { place }: PerfJob, side: Side, skipped?: string): PerfRecord => ({
  format: 1,
  side,
  place,
  machine: machineOf(run),
  devServer: run.apps[side]?.info.devServer ?? false,
  skipped,
  samples: [],
  failures: [],
  lighthouseFailures: [],
});

function samplerFor(
  run: UserContext,
  meter: Meter,
  job: PerfJob,
  record: PerfRecord,
  session?: Session,
): AppSampler {
  const { emulate, network, timeouts } = run.scenario;
  const { route, viewport } = job;
  const app = appOf(run, record.side);
  const order = {
    url: urlOn(run, record.side, route),
    appUrl: app.info.url,
    insecure: app.insecure,
    viewport,
    legacy: run.reference.isLegacy(job.place),
    emulate,
    network,
    session,
    waitFor: route.waitFor,
    expectedStatus: route.expect?.status,
    navigationMs: timeouts.navigationMs,
  };
  return {
    record,
    audits: [],
    async load(byLighthouse) {
      const waits = record.samples.flatMap((sample) =>
        sample.byLighthouse ? [] : (sample.settlingMs ?? []),
      );
      const settlingMs = waits.length > 0 ? Math.max(...waits) : undefined;
      const outcome = await meter.load({ ...order, byLighthouse, settlingMs });
      const death = outcome.failure ? await app.diagnose() : undefined;
      if (death) throw death;
      return outcome;
    },
  };
}

async function keepAudit(
  { folder, secrets }: UserContext,
  record: PerfRecord,
  audits: Audited[],
): Promise<void> {
  const median = medianAudit(audits);
  if (!median) return;
  const { ReportGenerator } = await import('lighthouse/report/generator/report-generator.js');
  const name = `lighthouse/${record.side}/${fileNameOf(record.place)}`;
  const [report, trace] = [`${name}.html`, `${name}.trace.json`];
  await folder.write(
    report,
    ReportGenerator.generateReportHtml(JSON.parse(secrets.inJson(median.json)) as never),
  );
  await folder.write(trace, median.trace);
  record.lighthouse = { ...median.result, scores: audits.map(({ result }) => result.score), report, trace };
}

async function referenceFor(
  run: UserContext,
  job: PerfJob,
  page: JudgedPage | undefined,
): Promise<PerfRecord | undefined> {
  const isShown = !page?.facts.some(({ rule }) => rule === 'load/no-reference' || rule === 'load/new-page');
  const known = await run.reference.perf(job.place, isShown);
  return known && { ...emptyRecord(run, job, 'source'), ...known };
}

/** `page` is what the ordinary visit found. An error page or a login page has numbers too, which would mislead. */
async function measureRoute(
  run: UserContext,
  meter: Meter,
  job: PerfJob,
  settings: PerfSettings,
  page: JudgedPage | undefined,
): Promise<PerfPair> {
  const { scenario, folder } = run;
  const { as } = job.place;
  const sessions = await run.sessions.of(as, 'chromium');
  const isShown = page?.evidence && !page.evidence.failure;
  const reasonToSkip = sessions
    ? isShown
      ? undefined
      : 'The target does not show the page.'
    : loginFailed(as ?? '');
  const pair = {
    target: emptyRecord(run, job, 'target', reasonToSkip),
    reference: reasonToSkip ? undefined : await referenceFor(run, job, page),
  };

  const samplers = [run.reference.kind === 'source' && pair.reference, pair.target].flatMap((record) =>
    record && !record.skipped ? samplerFor(run, meter, job, record, sessions?.[record.side]) : [],
  );
  const isInDoubt = (): boolean => needsMoreRuns(pair, budgetsFor(scenario, job.route));
  await playRounds({ ...settings, samplers, retries: scenario.retries, isInDoubt });
  for (const { record, audits } of samplers) await keepAudit(run, record, audits);
  // The target's comes last, since it marks the job as done.
  for (const record of [pair.reference, pair.target])
    if (record) await folder.write(perfFile(record.side, job.place), JSON.stringify(record));
  return run.secrets.inData(pair);
}

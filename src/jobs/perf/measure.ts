// Measures one route on both apps, and stores what that gave.
import { cpus } from 'node:os';
import type { Audited } from '../../capture/perf/order.js';
import type { Session } from '../../capture/visit.js';
import { needsMoreRuns } from '../../checks/perf/metrics.js';
import type { JudgedPage } from '../../judge/judged-page.js';
import { budgetsFor, type PerfJob } from '../../judge/perf/perf.js';
import type { PerfPair, PerfRecord, PerfSettings, Side } from '../../model/index.js';
import { loginFailed, pathOn } from '../../model/index.js';
import { fileNameOf } from '../../store/file-name.js';
import { perfFile } from '../../store/perf-records.js';
import { systemName } from '../../store/system.js';
import { routeUrl } from '../../url/url.js';
import { appOf, type UserContext } from '../context.js';
import type { Meter } from './meter.js';
import { type AppSampler, medianAudit, playRounds } from './rounds.js';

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
    url: routeUrl(app.info.url, pathOn(record.side, route)),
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
export async function measureRoute(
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

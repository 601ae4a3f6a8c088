// One app's side of a flow: its tab, and the record that it keeps.
import { createLogCursor, type LogCursor } from '../../capture/flow/log-cursor.js';
import { AFTER_ACTION_MS, type Player, StepFailure } from '../../capture/flow/player.js';
import { createTracer } from '../../capture/flow/trace.js';
import { seedHint } from '../../capture/nondeterminism.js';
import type { FlowRecord, Route, Scenario, Side, StepTrace } from '../../model/index.js';
import { describeStep } from '../../model/index.js';
import { fileNameOf } from '../../store/file-name.js';
import { formatDuration } from '../../text/text.js';
import { pageIdentity, withoutApp } from '../../url/url.js';
import { debugLog, logAndReturn } from '../../util/debug.js';
import { firstLineOf } from '../../util/error.js';
import { appOf, type PageContext } from '../context.js';
import { startVisit, type VisitOptions } from '../pipeline/open.js';
import { emptyRecord, type FlowJob } from './plan.js';

const debug = debugLog('flow');

export interface FlowRunner extends Player {
  record: FlowRecord;
  /** What has happened since its last capture. */
  log: LogCursor;
  hasFailed(): boolean;
  /** Its browser has ended. */
  isLost(): boolean;
  /** Does a part of a step, and notes how it went. Once a part has failed, no other is done. */
  attempt<T>(index: number, work: () => Promise<T>): Promise<T | undefined>;
  /** Adds to a step's trace how the page is afterwards. */
  trace(index: number): Promise<void>;
  close(): Promise<void>;
}

export const listedRoute = ({ routes }: Scenario, side: Side, route: string): Route | undefined =>
  routes.find(
    ({ path, sourcePath = path }) =>
      pageIdentity(side === 'source' ? sourcePath : path) === pageIdentity(route),
  );

export async function startFlowRunner(
  run: PageContext,
  job: FlowJob,
  side: Side,
  visitOptions: VisitOptions,
): Promise<FlowRunner> {
  const endsAtMs = performance.now() + run.scenario.timeouts.jobMs;
  const { visit, lease } = await startVisit(run, side, job.place, {
    ...visitOptions,
    spanMs: AFTER_ACTION_MS,
    mock: job.flow.mock,
    followsPopups: job.kind !== 'form',
  });
  const tracer = createTracer(visit, async (png, stepNumber) => {
    const path = `traces/${side}/${fileNameOf(job.place)}_${stepNumber}.png`;
    await run.folder.write(path, png);
    return path;
  });
  const steps = job.flow.steps.map((step): StepTrace => ({
    text: describeStep(step, side),
    line: step.line ?? job.flow.line,
    status: 'skipped',
    durationMs: 0,
    console: [],
    requests: [],
  }));
  const isTimed =
    run.scenario.checks.perf !== undefined && job.kind === 'flow' && job.place.browser === 'chromium';
  const hasFailed = (): boolean => steps.some(({ status }) => status === 'failed');

  const record: FlowRecord = {
    ...emptyRecord(job, side),
    steps,
    devServer: appOf(run, side).info.devServer || undefined,
  };

  async function notePopup(index: number): Promise<void> {
    if (job.kind === 'form' || record.unfollowedPopup !== undefined) return;
    const hasPopup = visit.tab.hasPopup?.();
    if (hasPopup && (await visit.guard(hasPopup).catch(logAndReturn('looking for a pop-up', false))))
      record.unfollowedPopup = index;
  }

  async function noteFailure(step: StepTrace, error: unknown): Promise<void> {
    run.signal.throwIfAborted();
    const death = await appOf(run, side).diagnose();
    if (death) throw death;
    step.status = 'failed';
    step.reason = withoutApp(visit.settings.appUrl, firstLineOf(error));
    const hint = await seedHint(visit);
    if (hint) step.reason += ` (${hint})`;
    step.candidates = error instanceof StepFailure ? error.candidates : undefined;
    if (performance.now() < endsAtMs) return;
    record.overtime = true;
    step.reason = `the flow took more than ${formatDuration(run.scenario.timeouts.jobMs)}, the limit of \`timeouts.job\``;
  }

  return {
    visit,
    side,
    secrets: run.secrets,
    expectedStatus: (route) => listedRoute(run.scenario, side, route)?.expect?.status,
    record,
    log: createLogCursor(),
    hasFailed,
    isLost: () => lease.isLost(),
    async attempt(index, work) {
      const [step, startedMs] = [steps[index], performance.now()];
      if (!step || hasFailed()) return undefined;
      step.status = 'passed';
      const result = await work().catch((error: unknown) => noteFailure(step, error).then(() => undefined));
      step.durationMs += Math.round(performance.now() - startedMs);
      debug(`${side}: step ${index + 1}, ${step.text}: ${step.reason ?? 'done'}`);
      return result;
    },
    async trace(index) {
      const step = steps[index];
      if (!step || step.status === 'skipped' || visitOptions.secondVisit) return;
      await notePopup(index);
      Object.assign(step, await tracer(index + 1, step.status === 'failed'));
      // The browser tells of a click once it is painted, as it is by the trace's screenshot.
      if (isTimed && step.status === 'passed')
        step.interaction =
          (await visit.ask('takeInteraction').catch(logAndReturn('timing an interaction', null))) ??
          undefined;
    },
    // Its cache may hold what only this flow's user was meant to see.
    close: () => lease.discard(),
  };
}

// Plays a flow's steps on both apps, in step with each other.
import { isThere } from '../../capture/flow/actions.js';
import { leavePopups } from '../../capture/flow/follow-popups.js';
import { awaitElement, mayWrite, performStep } from '../../capture/flow/perform.js';
import type { Session } from '../../capture/visit.js';
import type { FlowPair } from '../../checks/flow.js';
import { placeKey, type Side, type Step, type StepTrace } from '../../model/index.js';
import { logAndReturn } from '../../util/debug.js';
import { InfraError } from '../../util/error.js';
import type { PageContext } from '../context.js';
import { clockStart, hasOneTab } from '../pipeline/open.js';
import { captureAt, type Captured } from './checkpoint.js';
import type { FlowJob } from './plan.js';
import { type FlowRunner, startFlowRunner } from './runner.js';

export interface PlayOptions {
  sessions?: Partial<Record<Side, Session>>;
  clockMs: number;
  secondVisit: boolean;
  /** Runs on each app whose steps all passed, as a part of the last one. */
  atEnd?: (runner: FlowRunner) => Promise<void>;
}

export interface Played {
  records: FlowPair;
  captured: Captured[];
}

/** Two apps may share a backend, so they take turns at whatever may write: the source first. */
async function playStep(runners: FlowRunner[], step: Step, index: number): Promise<void> {
  const perform = (runner: FlowRunner): Promise<unknown> =>
    runner.attempt(index, async () => {
      (runner.record.steps[index] as StepTrace).submission = await performStep(runner, step);
    });
  if (runners.length === 1 || !mayWrite(step)) {
    await Promise.all(runners.map(perform));
    return;
  }
  await Promise.all(runners.map((runner) => runner.attempt(index, () => awaitElement(runner, step))));
  for (const runner of runners) await perform(runner);
}

async function playSteps(
  run: PageContext,
  job: FlowJob,
  runners: FlowRunner[],
  { atEnd }: PlayOptions,
): Promise<Captured[]> {
  const { steps } = job.flow;
  const captured: (Captured | undefined)[] = [];
  const wanted = new Map<string, boolean>();
  const anyFailed = (): boolean => runners.some((runner) => runner.hasFailed());
  let last = 0;

  for (const [index, step] of steps.entries()) {
    // Where the source has failed, the target goes on alone, to show whether it fails too.
    const [playing, wasWhole] = [runners.filter((runner) => !runner.hasFailed()), !anyFailed()];
    const [leader] = playing;
    if (!leader || playing.at(-1) !== runners.at(-1)) break;
    if (step.optional && !wanted.has(step.optional))
      wanted.set(
        step.optional,
        'locator' in step &&
          (await isThere(leader.visit, step.locator[leader.side]).catch(
            logAndReturn('looking for an optional element', true),
          )),
      );
    if (wanted.get(step.optional ?? '') === false || (step.action === 'snapshot' && !wasWhole)) continue;

    last = index;
    await playStep(playing, step, index);
    if (step.action === 'snapshot' && !anyFailed()) {
      captured.push(await captureAt(run, job, runners, 'snapshot', index));
      if (captured.at(-1))
        for (const { record } of runners) (record.steps[index] as StepTrace).snapshot = step.name;
    }
    await Promise.all(playing.map((runner) => runner.trace(index)));
    if (wasWhole && anyFailed()) captured.push(await captureAt(run, job, runners, 'failure', index));
  }

  await Promise.all(runners.map((runner) => runner.attempt(last, () => leavePopups(runner.visit))));
  if (atEnd) await Promise.all(runners.map((runner) => runner.attempt(last, () => atEnd(runner))));
  if (!anyFailed() && steps[last]?.action !== 'snapshot')
    captured.push(await captureAt(run, job, runners, 'end', last));
  return captured.filter((one) => one !== undefined);
}

/** A baseline's pages are compared at the time at which they were approved. */
export const clockFor = async (run: PageContext, { place, kind }: FlowJob): Promise<number> =>
  clockStart(run.scenario, await run.reference.storedFlow(place, kind));

const cutShort = ({ flow }: FlowJob): InfraError =>
  new InfraError(
    'infra/browser',
    `The browser ended during "${flow.name}", which is not played again since it may have written.`,
    'Run again. Give a flow `repeatable: true` if it is safe to play twice.',
  );

/** With one side, that side's record and captures stand under `target`. */
async function playOn(run: PageContext, job: FlowJob, playing: PlayOptions, sides: Side[]): Promise<Played> {
  const { sessions, clockMs, secondVisit } = playing;
  const runners = await Promise.all(
    sides.map((side) =>
      startFlowRunner(run, job, side, {
        viewport: job.viewport,
        clockMs,
        secondVisit,
        session: sessions?.[side],
      }),
    ),
  );
  // A flow that worked when it was approved must go on working.
  if (await run.reference.storedFlow(job.place, job.kind))
    for (const { record } of runners) record.generated = undefined;
  const isLost = (): boolean => runners.some((runner) => runner.isLost());
  try {
    const captured = await playSteps(run, job, runners, playing);
    const [target, reference] = runners.toReversed().map(({ record }) => run.secrets.inData(record));
    if (!isLost()) return { records: { target: target as FlowPair['target'], reference }, captured };
  } catch (error) {
    if (!isLost()) throw error;
  } finally {
    await Promise.all(runners.map((runner) => runner.close()));
  }
  // What a step did once the browser had ended says nothing of the app.
  if (job.kind !== 'login' && !job.flow.repeatable && job.flow.steps.some(mayWrite)) throw cutShort(job);
  return playOn(run, job, playing, sides);
}

/** A capture that only the target reached is left out, as it is where the apps move in step. */
function sideBySide(source: Played, target: Played): Played {
  const captured = target.captured.flatMap((own): Captured[] => {
    const key = placeKey(own.checkpoint.place);
    const twin = source.captured.find(({ checkpoint }) => placeKey(checkpoint.place) === key)?.pages.target;
    if (!twin) return own.checkpoint.kind === 'failure' ? [own] : [];
    return [{ ...own, pages: { ...own.pages, reference: twin } }];
  });
  const checkpoints = captured.map(({ checkpoint }) => checkpoint);
  return {
    records: {
      target: { ...target.records.target, checkpoints },
      reference: { ...source.records.target, checkpoints },
    },
    captured,
  };
}

/** One that fails is never tried again: it may have written. In a browser with one tab, the source plays it all first. */
export async function play(run: PageContext, job: FlowJob, playing: PlayOptions): Promise<Played> {
  const { sides } = run.reference;
  if (sides.length === 1 || !hasOneTab(run, job.place)) return playOn(run, job, playing, sides);
  return sideBySide(await playOn(run, job, playing, ['source']), await playOn(run, job, playing, ['target']));
}

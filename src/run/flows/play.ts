// Plays a flow's steps on both apps, in step with each other.
import { join } from 'node:path';
import { isThere } from '../../capture/flow/actions.js';
import { awaitElement, mayWrite, performStep } from '../../capture/flow/perform.js';
import type { Session } from '../../capture/session.js';
import type { FlowPair } from '../../checks/flow.js';
import { InfraError } from '../../model/error.js';
import { isInFlow, type StepTrace } from '../../model/flow-record.js';
import type { Step } from '../../model/flow.js';
import { placeKey } from '../../model/place.js';
import type { Side } from '../../model/scenario.js';
import { readEntry } from '../../store/baseline-entry.js';
import { approvedPlace } from '../../store/baseline.js';
import { clockStart } from '../clock.js';
import type { RunContext } from '../context.js';
import { hasOneTab } from '../open-page.js';
import { type Captured, captureAt } from './checkpoint.js';
import type { FlowJob } from './job.js';
import { type Performer, startPerformer } from './performer.js';

export interface Playing {
  sessions?: Partial<Record<Side, Session>>;
  clockMs: number;
  secondVisit: boolean;
  /** Runs on each app whose steps all passed, as a part of the last one. */
  atEnd?: (performer: Performer) => Promise<void>;
}

export interface Played {
  records: FlowPair;
  captured: Captured[];
}

/** Two apps may share a backend, so they take turns at whatever may write: the source first. */
async function playStep(performers: Performer[], step: Step, index: number): Promise<void> {
  const perform = (performer: Performer): Promise<unknown> =>
    performer.attempt(index, async () => {
      (performer.record.steps[index] as StepTrace).submission = await performStep(performer, step);
    });
  if (performers.length === 1 || !mayWrite(step)) {
    await Promise.all(performers.map(perform));
    return;
  }
  await Promise.all(
    performers.map((performer) => performer.attempt(index, () => awaitElement(performer, step))),
  );
  for (const performer of performers) await perform(performer);
}

async function playSteps(
  run: RunContext,
  job: FlowJob,
  performers: Performer[],
  { atEnd }: Playing,
): Promise<Captured[]> {
  const { steps } = job.flow;
  const captured: (Captured | undefined)[] = [];
  const wanted = new Map<string, boolean>();
  const anyFailed = (): boolean => performers.some((performer) => performer.hasFailed());
  let last = 0;

  for (const [index, step] of steps.entries()) {
    // Where the source has failed, the target goes on alone, to show whether it fails too.
    const [playing, wasWhole] = [performers.filter((performer) => !performer.hasFailed()), !anyFailed()];
    const [leader] = playing;
    if (!leader || playing.at(-1) !== performers.at(-1)) break;
    if (step.optional && !wanted.has(step.optional))
      wanted.set(
        step.optional,
        'locator' in step && (await isThere(leader.visit, step.locator[leader.side]).catch(() => true)),
      );
    if (wanted.get(step.optional ?? '') === false || (step.action === 'snapshot' && !wasWhole)) continue;

    last = index;
    await playStep(playing, step, index);
    if (step.action === 'snapshot' && !anyFailed()) {
      captured.push(await captureAt(run, job, performers, 'snapshot', index));
      if (captured.at(-1))
        for (const { record } of performers) (record.steps[index] as StepTrace).snapshot = step.name;
    }
    await Promise.all(playing.map((performer) => performer.trace(index)));
    if (wasWhole && anyFailed()) captured.push(await captureAt(run, job, performers, 'failure', index));
  }

  if (atEnd)
    await Promise.all(performers.map((performer) => performer.attempt(last, () => atEnd(performer))));
  if (!anyFailed() && steps[last]?.action !== 'snapshot')
    captured.push(await captureAt(run, job, performers, 'end', last));
  return captured.filter((one) => one !== undefined);
}

/** The name of a baseline's entry that shows the flow to have worked. */
function approvedEntry({ baseline, secrets }: RunContext, { kind, place }: FlowJob): string | undefined {
  const own = { ...approvedPlace(baseline, place, secrets), kind };
  return [...(baseline?.places ?? [])].find(([, one]) => isInFlow(one, own))?.[0];
}

/** A baseline's pages are compared at the time at which they were approved. */
export async function clockFor(run: RunContext, job: FlowJob): Promise<number> {
  const name = approvedEntry(run, job);
  const approved =
    run.baseline && name !== undefined ? await readEntry(join(run.baseline.dir, `${name}.json`)) : undefined;
  return clockStart(run.scenario, approved?.capture);
}

const cutShort = ({ flow }: FlowJob): InfraError =>
  new InfraError(
    'infra/browser',
    `The browser ended during "${flow.name}", which is not played again since it may have written.`,
    'Run again. Give a flow `repeatable: true` if it is safe to play twice.',
  );

/** With one side, that side's record and captures stand under `target`. */
async function playOn(run: RunContext, job: FlowJob, playing: Playing, sides: Side[]): Promise<Played> {
  const { sessions, clockMs, secondVisit } = playing;
  const performers = await Promise.all(
    sides.map((side) =>
      startPerformer(run, job, side, {
        viewport: job.viewport,
        clockMs,
        secondVisit,
        session: sessions?.[side],
      }),
    ),
  );
  if (approvedEntry(run, job)) for (const { record } of performers) record.generated = undefined;
  const isLost = (): boolean => performers.some((performer) => performer.isLost());
  try {
    const captured = await playSteps(run, job, performers, playing);
    const [target, reference] = performers.toReversed().map(({ record }) => run.secrets.inData(record));
    if (!isLost()) return { records: { target: target as FlowPair['target'], reference }, captured };
  } catch (error) {
    if (!isLost()) throw error;
  } finally {
    await Promise.all(performers.map((performer) => performer.close()));
  }
  // What a step did once the browser had ended says nothing of the app.
  if (job.kind !== 'login' && !job.flow.repeatable && job.flow.steps.some(mayWrite)) throw cutShort(job);
  return playOn(run, job, playing, sides);
}

/** A capture that only the target reached is left out, as it is where the apps move in step. */
function sideBySide(source: Played, target: Played): Played {
  const captured = target.captured.flatMap((own): Captured[] => {
    const key = placeKey(own.checkpoint.place);
    const twin = source.captured.find(({ checkpoint }) => placeKey(checkpoint.place) === key)?.sides.target;
    if (!twin) return own.checkpoint.kind === 'failure' ? [own] : [];
    return [
      { ...own, pair: { ...own.pair, reference: twin.capture }, sides: { ...own.sides, source: twin } },
    ];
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
export async function play(run: RunContext, job: FlowJob, playing: Playing): Promise<Played> {
  if (!run.apps.source) return playOn(run, job, playing, ['target']);
  if (!hasOneTab(run, job.place)) return playOn(run, job, playing, ['source', 'target']);
  return sideBySide(await playOn(run, job, playing, ['source']), await playOn(run, job, playing, ['target']));
}

import { setTimeout as sleep } from 'node:timers/promises';
import type { ScrollPosition, Side } from '../../model/index.js';
import type { Secrets } from '../../store/secrets.js';
import { formatDuration, quote } from '../../text/text.js';
import { ask } from '../agent.js';
import { acrossNavigation, listening, outstandingOf, untilQuiet } from '../settle.js';
import type { Visit } from '../visit.js';
import { validationErrorsIn } from './form-outcome.js';

/** One app's side of a flow. */
export interface Player {
  visit: Visit;
  side: Side;
  secrets: Secrets;
  /** The status that the scenario expects of a route of this app, if it names one. */
  expectedStatus: (route: string) => number | undefined;
  /** What still said that the page was loading at the latest snapshot. */
  stillLoading?: string;
  /** No step has used the page since it was opened. */
  isJustOpened?: boolean;
  /** Where the page stood at the latest snapshot. */
  scroll?: ScrollPosition;
  /** The indexes of the visit's downloads that an `expect` has met. */
  expectedDownloads?: Set<number>;
}

/** The page is not as the step needs it. The message is a clause, such as "nothing matches". */
export class StepFailure extends Error {
  constructor(
    message: string,
    readonly candidates?: string[],
  ) {
    super(message);
  }
}

// Time in a flow. A page's timers run only as far as its steps let them, so that a slow machine, or the wait for the
// other app, dismisses no toast, and both apps reach a snapshot at the same moment of their lives.

/** Enough for a debounce or a transition, and too little to lose a message that a person could read. */
export const AFTER_ACTION_MS = 400;
/** For timers that run between two keys. */
const DURING_ACTION_MS = 50;
const SLICE_MS = 250;

export async function grantTime(visit: Visit, spanMs: number): Promise<void> {
  await acrossNavigation(visit, () => visit.inEveryFrame((frame) => ask(frame, 'grantTime', spanMs)));
}

/** Lets the page use so much of its own time, and waits for what it asks of the network. */
export async function passTime(visit: Visit, spanMs: number, capMs: number): Promise<void> {
  await grantTime(visit, spanMs);
  await untilQuiet(visit, performance.now() + capMs, listening(visit, 'clock'));
}

/** Does something to the page, and waits until it has answered. */
export async function act(visit: Visit, action: () => Promise<unknown>): Promise<void> {
  visit.requests.forgetAnswers();
  await grantTime(visit, DURING_ACTION_MS);
  await visit.guard(action());
  await passTime(visit, AFTER_ACTION_MS, visit.settings.timeouts.navigationMs);
}

/** In real time, since a pause is mostly for a server. */
export async function pause(visit: Visit, durationMs: number): Promise<void> {
  await grantTime(visit, durationMs);
  await visit.guard(sleep(durationMs, undefined, { signal: visit.settings.signal }), {
    timeoutMs: Infinity,
    reason: '',
  });
  await untilQuiet(visit, performance.now() + visit.settings.timeouts.stepMs);
}

/** Why an attempt did not succeed. `explain` is called only if the wait ends with it. */
export class NotYet {
  constructor(readonly explain: () => StepFailure | Promise<StepFailure>) {}
}

export const notYet = (reason: string, candidates?: string[]): NotYet =>
  new NotYet(() => new StepFailure(reason, candidates));

/** A step often waits in vain because the form before it was refused. */
async function complaintOf(visit: Visit): Promise<string> {
  const signals = await acrossNavigation(visit, () => visit.ask('formSignals'));
  const [complaint] = signals ? validationErrorsIn(signals) : [];
  return complaint ? `; the page says ${quote(complaint, 100)}` : '';
}

/** Tries until the step's time is up, and lets the page's time run on in slices between the attempts. */
export async function keepTrying<T extends object | boolean>(
  visit: Visit,
  attempt: () => Promise<T | NotYet>,
): Promise<T> {
  const { stepMs } = visit.settings.timeouts;
  const untilMs = performance.now() + stepMs;
  const requestsBefore = visit.requests.started();
  for (let grantedMs = 0; ; grantedMs += SLICE_MS) {
    const result = (await acrossNavigation(visit, attempt)) ?? notYet('the page keeps loading anew');
    if (!(result instanceof NotYet)) return result;
    if (performance.now() >= untilMs) {
      const { message, candidates } = await result.explain();
      throw new StepFailure(
        `after ${formatDuration(stepMs)}, ${message}${await complaintOf(visit)}`,
        candidates,
      );
    }
    // A page that polls or waits for a server would give up early, were its clock wound forward.
    const talksToServer =
      visit.requests.started() > requestsBefore ||
      visit.requests.gaveUp() ||
      (!visit.settings.legacy && (await outstandingOf(visit)).channels.length > 0);
    if (talksToServer || grantedMs >= stepMs) await sleep(SLICE_MS);
    await passTime(visit, SLICE_MS, Math.max(SLICE_MS, untilMs - performance.now()));
  }
}

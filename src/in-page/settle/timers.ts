// Timers and animation frames. Each loop gets the same span of time on every visit, however slow
// the network or the machine is: what falls inside the span runs, and what falls outside waits.
import type { AgentSettings } from '../../model/page/agent.js';
import { idle, inNewTask, native } from '../natives.js';
import { expectNews, livelyChannel } from './channels.js';
import { pageNow, toPageTime, windTo } from './clock.js';
import { noteErrors } from './passing-errors.js';

const SPAN_MS = 3000;
const FRAME_MS = 1000 / 60;
/** What browsers give a nested timer at the least. */
const MIN_MS = 4;
/** A loop that draws slowly is wound on in long strides after this much real time. */
const FINE_FRAMES_MS = 200;
const STRIDE_MS = 250;
/** The longest idle period that a browser grants. */
const IDLE_MS = 50;
const SECOND_VISIT_FRAMES = 23;
/** How often one callback may begin afresh beside its own loop. Without a limit a poll could do so for ever. */
const MAX_FORKS = 8;
/** A message that shows for less cannot be read. */
const NOTE_ERRORS_MS = 500;
/** A quicker loop may be one by which the page notices input. */
const SLOW_TIMER_MS = 500;

interface Task {
  id: number;
  kind: 'timeout' | 'interval' | 'frame';
  run: (timeMs: number) => void;
  delayMs: number;
  dueMs: number;
  /** Names the loop that it belongs to: a callback that is set again continues its own time. */
  loop: string;
  /** How much of the span its loop has used once this has run. */
  ageMs: number;
  /** It never runs. */
  isParked?: true;
  cancel?: () => void;
}

const tasks = new Map<number, Task>();
const loopAges = new Map<string, number>();
/** Loops that have run, and have not set their next timer yet. */
const resumable = new Set<string>();
const forks = new Map<string, number>();
let errorsNotedMs = 0;
let insideTimer = false;
let legacy = false;
let spanMs = SPAN_MS;
let frozen = false;
let secondVisit = false;
let lastId = 1_000_000;
let frameWorkMs = 0;

function mayRun({ kind, ageMs, delayMs, isParked }: Task): boolean {
  if (isParked) return false;
  const repeats = ageMs > delayMs;
  const graceMs = !secondVisit || !repeats ? 0 : kind === 'frame' ? SECOND_VISIT_FRAMES * FRAME_MS : delayMs;
  return !frozen && ageMs <= spanMs + graceMs;
}

function fire(task: Task, timeMs: number, usedMs: number): void {
  if (tasks.get(task.id) !== task || !mayRun(task)) return;
  task.cancel?.();
  tasks.delete(task.id);
  if (task.kind === 'interval') {
    arm({
      ...task,
      dueMs: pageNow() + task.delayMs,
      ageMs: task.ageMs + Math.max(task.delayMs, MIN_MS),
    });
  } else {
    loopAges.set(task.loop, usedMs);
    resumable.add(task.loop);
  }
  if (task.kind !== 'frame' && !insideTimer) {
    insideTimer = true;
    // Not sooner, since what awaited the timer goes on in microtasks.
    void inNewTask().then(() => (insideTimer = false));
  }
  // This timer may be the one that takes a message away.
  if (pageNow() - errorsNotedMs >= NOTE_ERRORS_MS) {
    errorsNotedMs = pageNow();
    noteErrors();
  }
  task.run(timeMs);
}

function arm(task: Task): void {
  tasks.set(task.id, task);
  task.cancel?.();
  if (task.kind === 'frame') {
    // Frames drawn while the page loads are free, or a slow server would use up an animation's time.
    const id = native.requestAnimationFrame((timeMs) =>
      fire(task, toPageTime(timeMs), task.ageMs - FRAME_MS),
    );
    task.cancel = () => native.cancelAnimationFrame(id);
  } else {
    const id = native.setTimeout(() => fire(task, 0, task.ageMs), Math.ceil(task.dueMs - pageNow()));
    task.cancel = () => native.clearTimeout(id);
  }
}

/**
 * Every `await sleep()` has the same callback. One that an answer sets, while the loop's own timer still waits, is no
 * part of that loop, which may have used up its span during the wait for the answer.
 */
function startsBeside(loop: string): boolean {
  const count = forks.get(loop) ?? 0;
  if (resumable.delete(loop) || legacy || insideTimer || !loopAges.has(loop) || count >= MAX_FORKS)
    return false;
  if (![...tasks.values()].some((task) => task.loop === loop)) return false;
  forks.set(loop, count + 1);
  return true;
}

function schedule(kind: Task['kind'], callback: object, delayMs: number, run: Task['run']): number {
  const loop = `${kind} ${delayMs < 20} ${Function.prototype.toString.call(callback).slice(0, 200)}`;
  const usedMs = kind === 'timeout' && startsBeside(loop) ? 0 : (loopAges.get(loop) ?? 0);
  const ageMs = usedMs + Math.max(delayMs, MIN_MS);
  arm({ id: ++lastId, kind, run, delayMs, dueMs: pageNow() + delayMs, loop, ageMs });
  return lastId;
}

function cancel(id: unknown): void {
  const task = tasks.get(Number(id));
  if (!task) return native.clearTimeout(id as number);
  task.cancel?.();
  tasks.delete(task.id);
}

export function installTimers(settings: AgentSettings): void {
  secondVisit = settings.secondVisit;
  legacy = settings.legacy === true;
  const timer =
    (kind: 'timeout' | 'interval', original: Window['setTimeout']) =>
    (callback: TimerHandler, delay?: number, ...args: unknown[]): number =>
      typeof callback === 'function'
        ? schedule(kind, callback, Math.max(0, Number(delay) | 0), () => void callback.apply(window, args))
        : original(callback, delay);
  window.setTimeout = timer('timeout', native.setTimeout);
  window.setInterval = timer('interval', window.setInterval.bind(window));
  window.requestAnimationFrame = (callback) =>
    schedule('frame', callback, FRAME_MS, (timeMs) => callback(timeMs));
  window.clearTimeout = window.clearInterval = window.cancelAnimationFrame = cancel;
  if (!native.requestIdleCallback) return;
  // When a browser counts itself idle depends on the machine's load.
  window.requestIdleCallback = (callback) =>
    schedule('timeout', callback, IDLE_MS, () => {
      const endMs = native.now() + IDLE_MS;
      callback({ didTimeout: false, timeRemaining: () => Math.max(0, endMs - native.now()) });
    });
  window.cancelIdleCallback = cancel;
}

const hasTimer = (test: (task: Task) => boolean): boolean =>
  [...tasks.values()].some((task) => task.kind !== 'frame' && !task.isParked && test(task));

export const hasWaitingTimers = (withinMs: number): boolean =>
  hasTimer((task) => !mayRun(task) && task.ageMs <= spanMs + withinMs);

/** One that has never run, as opposed to a loop that has used up its span. */
export const hasUnrunTimer = (withinMs: number): boolean =>
  hasTimer(({ ageMs, delayMs }) => delayMs > spanMs && ageMs <= spanMs + withinMs);

/** A channel whose news could come before a timer of the span, which may be the page's time-out for that news. */
export function channelAheadOfTimers(): string | undefined {
  const channel = livelyChannel(spanMs);
  return channel !== undefined && hasTimer(mayRun) ? channel : undefined;
}

/** Winds the clock to the next timer or frame, and runs it. False when none is left in the span. */
export async function runNextTask(): Promise<boolean> {
  const runnable = [...tasks.values()].filter(mayRun);
  if (runnable.length === 0) return false;
  const next = runnable.reduce((first, task) => (task.dueMs < first.dueMs ? task : first));
  windTo(next.dueMs);
  if (next.kind !== 'frame') {
    await inNewTask(() => fire(next, 0, next.ageMs));
    return true;
  }
  const strideMs = frameWorkMs > FINE_FRAMES_MS ? STRIDE_MS : 0;
  windTo(pageNow() + strideMs);
  const [timeMs, startedMs] = [pageNow(), native.now()];
  for (const frame of runnable.filter((task) => task.kind === 'frame')) {
    await inNewTask(() => fire(frame, timeMs, frame.ageMs + strideMs));
  }
  frameWorkMs += native.now() - startedMs;
  return true;
}

export const lastTimerId = (): number => lastId;

/** An animation by frames ends within these, and a loop is cut off. */
const MAX_REACTION_TASKS = 40;
const REACTION_STRIDE_MS = 50;

/** On a frozen page: runs the timers that an event has set, and those that they set, while all others stand still. */
export async function runTimersSetSince(id: number, withinMs: number): Promise<void> {
  const endMs = pageNow() + withinMs;
  for (let count = 0; count < MAX_REACTION_TASKS; count++) {
    const due = [...tasks.values()].filter((task) => task.id > id && task.dueMs <= endMs);
    const [next] = due.sort((a, b) => a.dueMs - b.dueMs);
    if (!next) return;
    windTo(next.kind === 'timeout' ? next.dueMs : Math.max(next.dueMs, pageNow() + REACTION_STRIDE_MS));
    next.cancel?.();
    if (next.kind === 'interval') next.dueMs = pageNow() + next.delayMs;
    else tasks.delete(next.id);
    await inNewTask(() => next.run(pageNow()));
    await idle();
  }
}

const rearm = (): void => [...tasks.values()].forEach(arm);

/** Gives loops a new span, for the animations that scrolling or a click starts. */
export function renewSpan(kinds: 'frames' | 'all'): void {
  const renewed = (kind: string): boolean => kinds === 'all' || kind.startsWith('frame');
  for (const loop of loopAges.keys()) if (renewed(loop)) loopAges.delete(loop);
  for (const task of tasks.values()) if (renewed(task.kind)) task.ageMs = task.delayMs;
  rearm();
}

/** What is set from now on has a whole span. What is waiting goes on waiting. */
export const forgetLoops = (): void => loopAges.clear();

/** Ends the span, and begins one of this length. What was waiting has that much less to wait. */
export function restartSpan(nextMs: number): void {
  for (const task of tasks.values()) task.ageMs = Math.max(0, task.ageMs - spanMs);
  loopAges.clear();
  forks.clear();
  spanMs = nextMs;
  expectNews();
  rearm();
}

export function extendSpan(byMs = SPAN_MS): void {
  spanMs += byMs;
  rearm();
}

export function freezeTimers(freeze: boolean): void {
  frozen = freeze;
  if (!freeze) rearm();
}

/** Stops the timers that move a clock or a carousel on, or take a toast away. */
export function parkSlowTimers(): void {
  for (const task of tasks.values()) if (task.delayMs >= SLOW_TIMER_MS) task.isParked = true;
}

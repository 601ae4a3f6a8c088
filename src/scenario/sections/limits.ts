import { availableParallelism } from 'node:os';
import type { Timeouts } from '../../model/index.js';
import type { Field } from '../field.js';
import type { TimeoutsInput } from '../input.js';

/** A visit waits about as much as it computes. Past 8, one browser gains little and each tab costs memory. */
export const defaultWorkers = (cores = availableParallelism()): number => Math.min(cores * 2, 8);

export function readTimeouts(input: TimeoutsInput = {}, field: Field): Timeouts {
  const read = (key: keyof TimeoutsInput): number | undefined =>
    input[key] === undefined ? undefined : readDuration(input[key], field.at(key));
  return {
    startMs: read('start') ?? 60_000,
    ...(input.start === undefined && { busyStartMs: 180_000 }),
    navigationMs: read('navigation') ?? 30_000,
    stepMs: read('step') ?? 10_000,
    jobMs: read('job') ?? 120_000,
    runMs: read('run'),
  };
}

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
/** Well under 24.8 days, past which a timer fires at once. */
const MAX_MS = 7 * 24 * 3_600_000;

/** Takes text that fits the schema's `duration`. */
export function readDuration(text: string, field: Field): number {
  const unit = /ms|[smh]/.exec(text.toLowerCase())?.[0] ?? 'ms';
  const ms = Math.round(Number.parseFloat(text) * (UNIT_MS[unit] ?? 1));
  if (ms < 1 || ms > MAX_MS) field.refuse('is not between 1ms and 168h', 'A bare number is milliseconds.');
  return ms;
}

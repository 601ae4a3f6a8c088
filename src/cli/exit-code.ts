import type { Verdict } from '../model/index.js';

export const BAD_INPUT = 2;
/** The user said no at a question, which is as good as Ctrl-C. */
export const CANCELLED = 130;

export const EXIT_CODES: Record<Verdict, number> = { pass: 0, warn: 0, skipped: 0, fail: 1, inconclusive: 3 };

/** Of several runs: a failure outranks an inconclusive one. */
export const worstExitCode = (codes: number[]): number =>
  codes.includes(EXIT_CODES.fail) ? EXIT_CODES.fail : Math.max(0, ...codes);

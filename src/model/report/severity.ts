export type Severity = 'block' | 'warn' | 'info';
export type CheckStatus = 'pass' | 'warn' | 'fail' | 'skipped';

const RANKS: Record<Severity, number> = { block: 0, warn: 1, info: 2 };

/** For sorting, worst first. */
export const bySeverity = (a: { severity: Severity }, b: { severity: Severity }): number =>
  RANKS[a.severity] - RANKS[b.severity];

export const worstOf = (items: { severity: Severity }[]): Severity | undefined =>
  items.toSorted(bySeverity)[0]?.severity;

export function countSeverities(items: { severity: Severity }[]): Record<Severity, number> {
  const counts = { block: 0, warn: 0, info: 0 };
  for (const { severity } of items) counts[severity]++;
  return counts;
}

/** A check with no alarm passes only where it judged something. */
export const checkStatus = ({ block, warn }: Record<Severity, number>, judged: number): CheckStatus =>
  block > 0 ? 'fail' : warn > 0 ? 'warn' : judged > 0 ? 'pass' : 'skipped';

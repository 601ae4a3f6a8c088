import type { CheckResult, Report } from '../../model/index.js';

/** A single error needs no summary beside its finding. */
export function topErrorsOf({ checks }: Report): NonNullable<CheckResult['top']> {
  const top = checks.find(({ name }) => name === 'console')?.top ?? [];
  return top.length > 1 ? top : [];
}

import type { Report } from '../../model/index.js';

const LABELS = { fail: 'Not met', skipped: 'No evidence', warn: 'Met, with warnings', pass: 'Met' };

/** Worst first. */
export const requirementsView = ({
  requirements = [],
}: Report): { id: string; status: keyof typeof LABELS; label: string; coveredBy: string }[] =>
  Object.entries(LABELS).flatMap(([wanted, label]) =>
    requirements
      .filter(({ status }) => status === wanted)
      .map(({ id, status, coveredBy }) => ({ id, status, label, coveredBy: coveredBy.join(', ') })),
  );

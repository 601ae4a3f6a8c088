import type { Report } from '../../model/index.js';
import { listSome, truncate } from '../../text/text.js';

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

/** For the first screen. */
export function describeUnmet({ requirements = [] }: Report): string | undefined {
  const ids = requirements.filter(({ status }) => status === 'fail').map(({ id }) => truncate(id, 60));
  return ids.length > 0
    ? `${ids.length > 1 ? 'Requirements' : 'Requirement'} not met: ${listSome(ids, 5)}`
    : undefined;
}

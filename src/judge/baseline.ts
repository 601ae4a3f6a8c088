// What is told otherwise where the reference is a baseline.
import { InfraError } from '../model/error.js';
import type { JudgedPage } from './page.js';
import type { JudgedFact } from './policy.js';

/** Checks call the reference "the source". What stands in quotes is a page's own text, and stays. */
export const namingBaseline = (text: string): string =>
  text.replace(/"[^"]*"|\b(on )?([Tt]he) source\b/g, (all, on?: string, the?: string) =>
    the ? `${on ? 'in ' : ''}${the} baseline` : all,
  );

/** These quote a page without quotation marks, and never speak of the reference. */
const QUOTING_RULES = /^(console|a11y)\//;

const reworded = (page: JudgedPage): JudgedPage => ({
  ...page,
  facts: page.facts.map((fact) =>
    QUOTING_RULES.test(fact.rule)
      ? fact
      : { ...fact, message: namingBaseline(fact.message), sourceMessage: fact.message },
  ),
  unchecked: page.unchecked.map(({ what, reason }) => ({ what, reason: namingBaseline(reason) })),
});

export const withBaselineWords = (pages: JudgedPage[]): JudgedPage[] => pages.map(reworded);

const isUnapproved = ({ evidence }: JudgedPage): boolean =>
  evidence !== undefined && !evidence.hasReference && !evidence.failure;

/** A page that the baseline lacks warns. A run in which it lacks all has compared nothing. */
export function baselineGaps(
  pages: JudgedPage[],
  approveCommand: string,
): { pages: JudgedPage[]; obstacles: InfraError[] } {
  if (pages.some(isUnapproved) && !pages.some(({ evidence }) => evidence?.hasReference)) {
    const message = 'There is no baseline for these pages yet, so nothing was compared. Run `uiv approve`.';
    const mend = `Look at the screenshots in the report. If they are right, run this and commit the baseline:\n${approveCommand}`;
    return { pages, obstacles: [new InfraError('infra/no-baseline', message, mend)] };
  }
  const fact: JudgedFact = {
    rule: 'load/no-reference',
    change: 'new',
    severity: 'warn',
    count: 1,
    cause: 'not in the baseline',
    message: 'Nothing was compared, since the baseline does not have the page',
    fix: `If the page is right, run \`${approveCommand}\`.`,
  };
  return {
    pages: pages.map((page) => (isUnapproved(page) ? { ...page, facts: [...page.facts, fact] } : page)),
    obstacles: [],
  };
}

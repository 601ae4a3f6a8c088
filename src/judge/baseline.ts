// What is told otherwise where the reference is a baseline.
import type { JudgedPage } from './judged-page.js';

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

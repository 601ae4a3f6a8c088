// What is told otherwise where the reference is a baseline.
import { ruleOf } from '../checks/index.js';
import type { JudgedPage } from './judged-page.js';

/** Checks call the reference "the source". What stands in quotes is a page's own text, and stays. */
export const namingBaseline = (text: string): string =>
  text.replace(/"[^"]*"|\b(on )?([Tt]he) source\b/g, (all, on?: string, the?: string) =>
    the ? `${on ? 'in ' : ''}${the} baseline` : all,
  );

const reworded = (page: JudgedPage): JudgedPage => ({
  ...page,
  facts: page.facts.map((fact) =>
    ruleOf(fact.rule).quotesPage
      ? fact
      : { ...fact, message: namingBaseline(fact.message), sourceMessage: fact.message },
  ),
  unchecked: page.unchecked.map(({ what, reason }) => ({ what, reason: namingBaseline(reason) })),
});

export const withBaselineWords = (pages: JudgedPage[]): JudgedPage[] => pages.map(reworded);

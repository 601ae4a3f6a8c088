// Decides whether a check saw anything of a page, and says what it missed.
import type { Check } from '../../checks/check.js';
import { PAGE_CHECKS, ruleOf } from '../../checks/index.js';
import type { Capture, Pair, Part, ReferenceWords, RuleId } from '../../model/index.js';
import { capitalise, plural } from '../../text/text.js';
import type { JudgedPage } from '../judged-page.js';
import type { JudgedFact } from '../policy.js';
import type { PageEvidence } from './page.js';

export type Gap = Exclude<Part<unknown>, { status: 'ok' }>;

/** Why a capture lacks what a check needs, if it does. */
export function gapIn(check: Check, capture: Capture): Gap | undefined {
  const parts = check.needs.map(
    (name): Part<unknown> =>
      capture.parts[name] ?? { status: 'failed', reason: `the capture has no ${name}` },
  );
  return parts.find((part) => part.status !== 'ok');
}

export function gapInPair(check: Check, { target, reference, comparison }: Pair): Gap | undefined {
  const gap =
    gapIn(check, target) ?? (check.needsReference && reference ? gapIn(check, reference) : undefined);
  return (
    gap ??
    (check.name === 'visual' && comparison?.pixels?.status === 'failed' ? comparison.pixels : undefined)
  );
}

export const referenceUnseen = ({ name }: ReferenceWords): string =>
  `${capitalise(name)} does not show the page.`;

/** Why a check has no page to judge, if it has none. */
export function reasonToSkip(
  check: Check,
  { failure, sourceIsSound }: PageEvidence,
  reference: ReferenceWords,
): string | undefined {
  if (failure && check.name !== 'load' && !(check.explainsFailure && ruleOf(failure.rule).explainedByErrors))
    return 'The target does not show the page.';
  return check.needsReference && !sourceIsSound ? referenceUnseen(reference) : undefined;
}

export const COMPARING = PAGE_CHECKS.filter(({ needsReference }) => needsReference).map(
  ({ name }): string => name,
);

/** The rules by which checks ran on a page and yet show nothing of it. With no `checks`, that is all but `load`. */
const UNSEEN: Partial<Record<RuleId, { what: string; checks?: string[] }>> = {
  'load/error-page': { what: 'the page behind an error message' },
  'load/wall': { what: 'the page behind a wall' },
  'load/still-loading': { what: 'what was still loading' },
  'load/same-page': { what: "each route's own page" },
  'load/masked': { what: 'masked content', checks: ['visual', 'content'] },
  'load/same-app': { what: 'any difference between two apps', checks: COMPARING },
};

/** A `rules` entry that makes a note of the finding says that the page is meant to be so. */
const unseenFacts = ({ facts }: JudgedPage): JudgedFact[] =>
  facts.filter(({ rule, severity }) => rule in UNSEEN && severity !== 'info');

export const isUnseen = (page: JudgedPage): boolean => unseenFacts(page).length > 0;

/** Takes back the checks that saw nothing of the page, and lists what went unseen. It comes after the waivers. */
export function withUnseen(page: JudgedPage): JudgedPage {
  const unseen = unseenFacts(page);
  const sawNothing = (check: string): boolean =>
    check !== 'load' && unseen.some(({ rule }) => UNSEEN[rule]?.checks?.includes(check) ?? true);
  const gaps = unseen.map(({ rule, message }) => ({
    what: UNSEEN[rule]?.what ?? rule,
    reason: `${message}.`,
  }));
  return {
    ...page,
    checks: page.checks.filter((check) => !sawNothing(check)),
    unseenBy: page.checks.filter(sawNothing),
    unchecked: [...gaps, ...page.unchecked],
  };
}

export const PIXELS = 'pixels';

export const someStatesOf = (check: string): string => `some of the ${check} check's states`;

/** What a check's status leaves out, in a few words. */
export function gapsOfCheck(name: string, pages: JudgedPage[]): string | undefined {
  const listed = pages.filter(({ unlisted }) => !unlisted);
  const lacking = (part: string): JudgedPage[] =>
    listed.filter(({ unchecked }) => unchecked.some(({ what }) => what === part));
  const unseen = listed.filter(({ unseenBy }) => unseenBy?.includes(name));
  const loading = unseen.filter(({ facts }) =>
    facts.some(({ rule }) => rule === 'load/still-loading'),
  ).length;
  const missed = unseen.length - loading + lacking(name).length;
  const unpictured = name === 'visual' ? lacking(PIXELS).length : 0;
  const partial = lacking(someStatesOf(name)).length;
  const gaps = [
    partial && `states left out on ${plural(partial, 'page')}`,
    loading && `${plural(loading, 'page')} still loading`,
    missed && `${plural(missed, 'page')} not seen`,
    unpictured && `pixels skipped on ${plural(unpictured, 'page')}`,
  ];
  return gaps.filter(Boolean).join(', ') || undefined;
}

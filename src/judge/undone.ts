// A baseline does not hold the changes that were accepted against it. Undoing one makes the page equal to the
// baseline again, so no check would tell of it.
import { behaviourOf, ofCheck } from '../checks/index.js';
import type { Acceptance, CheckName, RuleId } from '../model/index.js';
import { PIXELS } from './evidence/check.js';
import { findingId } from './findings.js';
import type { JudgedPage } from './judged-page.js';
import type { JudgedFact } from './policy.js';

const CHECKSUM_LENGTH = 8;

/** By which an acceptance knows the approved page that it was made against. Approving the page again changes it. */
export const approvedVersionOf = ({ evidence }: Pick<JudgedPage, 'evidence'>): string | undefined =>
  evidence?.approved?.slice(0, CHECKSUM_LENGTH);

function couldShow({ checks, unchecked }: JudgedPage, rule: RuleId): boolean {
  const { recheckNeedsScreenshot, showsWholePage } = behaviourOf(rule);
  const lacksPixels =
    (recheckNeedsScreenshot ?? showsWholePage) && unchecked.some(({ what }) => what === PIXELS);
  return checks.some((name) => ofCheck(name as CheckName, [{ rule }]).length > 0) && !lacksPixels;
}

const undoneFact = ({ id, message, reason }: Acceptance): JudgedFact => ({
  rule: 'infra/undone',
  change: 'new',
  severity: 'warn',
  count: 1,
  cause: id,
  message: `An accepted change is undone: ${message}`,
  details: { accepted: id, reason },
});

/** `unused` holds the acceptances that covered nothing in the whole run. */
export function withUndone(pages: JudgedPage[], accepted: Acceptance[], unused: object[]): JudgedPage[] {
  const watched = accepted.filter(({ baseline }) => baseline);
  if (watched.length === 0) return pages;
  const idsOn = pages.map(({ facts }) => new Set(facts.map(findingId)));
  // One that covers findings of other ids cannot be followed from page to page.
  const followed = watched.filter((one) => unused.includes(one) || idsOn.some((ids) => ids.has(one.id)));
  return pages.map((page, index) => {
    const undone = followed.filter(
      ({ id, rule, baseline }) =>
        baseline?.includes(approvedVersionOf(page) ?? '') &&
        !idsOn[index]?.has(id) &&
        couldShow(page, rule as RuleId),
    );
    return undone.length > 0 ? { ...page, facts: [...page.facts, ...undone.map(undoneFact)] } : page;
  });
}

import { type Capture, type Fact, ok } from '../../model/index.js';

const isIn = (facts: Fact[], fact: Fact): boolean =>
  facts.some(
    ({ rule, cause, identity = cause }) => rule === fact.rule && identity === (fact.identity ?? fact.cause),
  );

const ONCE = 'on one of two visits';

export const isIntermittent = ({ details }: Fact): boolean => details?.['seen'] === ONCE;

const intermittent = (fact: Fact): Fact => ({
  ...fact,
  message: `Intermittent: ${fact.message}`,
  details: { ...fact.details, seen: ONCE },
});

/**
 * An error is never noise. One that only one of two visits saw is reported, and said to come and go.
 * `asOne` recognises an error that each visit worded in its own way.
 */
export function acrossVisits(
  capture: Capture,
  inspect: (capture: Capture) => Fact[],
  asOne?: (first: Fact, second: Fact) => Fact | undefined,
): Fact[] {
  const first = inspect(capture);
  if (!capture.secondVisit) return first;
  const { console, requests } = capture.secondVisit;
  const second = inspect({
    ...capture,
    parts: { ...capture.parts, console: ok(console), requests: ok(requests) },
  });
  const secondOnly = new Set(second.filter((fact) => !isIn(first, fact)));
  const ofFirst = first.map((fact) => {
    if (isIn(second, fact)) return fact;
    for (const other of secondOnly) {
      const joined = asOne?.(fact, other);
      if (!joined) continue;
      secondOnly.delete(other);
      return joined;
    }
    return intermittent(fact);
  });
  return [...ofFirst, ...[...secondOnly].map(intermittent)];
}

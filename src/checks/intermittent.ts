import { type Capture, ok } from '../model/capture.js';
import type { Fact } from '../model/fact.js';

/** An error is never noise. One that only one of two visits saw is reported, and said to come and go. */
export function acrossVisits(capture: Capture, inspect: (capture: Capture) => Fact[]): Fact[] {
  const first = inspect(capture);
  if (!capture.secondVisit) return first;
  const { console, requests } = capture.secondVisit;
  const second = inspect({
    ...capture,
    parts: { ...capture.parts, console: ok(console), requests: ok(requests) },
  });
  const isIn = (facts: Fact[], fact: Fact): boolean =>
    facts.some(({ rule, cause }) => rule === fact.rule && cause === fact.cause);
  const intermittent = (fact: Fact): Fact => ({
    ...fact,
    message: `Intermittent: ${fact.message}`,
    details: { ...fact.details, seen: 'on one of two visits' },
  });
  return [
    ...first.map((fact) => (isIn(second, fact) ? fact : intermittent(fact))),
    ...second.filter((fact) => !isIn(first, fact)).map(intermittent),
  ];
}

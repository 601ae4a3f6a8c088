// An accepted file of format 1 knows differences by the findings of its time, which told a page's smaller causes as one count.
import { createHash } from 'node:crypto';
import type { Comparison, Fact, Format1Finding, RuleId } from '../../model/index.js';
import { shortHash } from '../../util/short-hash.js';
import { bySize } from './differences.js';

/** The finding that told a fact. */
export type Format1Lookup = (fact: Fact) => (Format1Finding & { isCount: boolean }) | undefined;

export const format1Comparison = (comparison: Comparison): Comparison => ({
  ...comparison,
  differences: comparison.format1Differences ?? comparison.differences,
});

const keyOf = ({ rule, cause, format1 }: Fact): string => `${rule} ${format1?.cause ?? cause}`;

/** The biggest `most` causes were findings, and the rest one more of `countRule`. */
function idsOf(facts: Fact[], most: number, countRule: RuleId): [string, ReturnType<Format1Lookup>][] {
  const causes = bySize(
    facts.map(({ format1, family, ...fact }) => ({
      ...fact,
      cause: format1?.cause ?? fact.cause,
      family:
        family && !family.notInFormat1
          ? { ...family, cause: family.format1Cause ?? family.cause }
          : undefined,
    })),
  );
  const counted = new Set(causes.length > most + 1 ? causes.slice(most).map(([key]) => key) : []);
  const countCause = createHash('sha1')
    .update([...counted].sort().join())
    .digest('hex');
  return causes.flatMap(([key, same]) => {
    const [{ rule }] = same;
    const isCount = counted.has(key);
    const id = shortHash(isCount ? `${countRule} new ${countCause}` : `${rule} new${key.slice(rule.length)}`);
    return same.map((fact): [string, ReturnType<Format1Lookup>] => [keyOf(fact), { id, isCount }]);
  });
}

export function format1Lookup(...kinds: Parameters<typeof idsOf>[]): Format1Lookup {
  const findings = new Map(kinds.flatMap((kind) => idsOf(...kind)));
  return (fact) => findings.get(keyOf(fact));
}

export function toldBy(fact: Fact, told: (Format1Finding | undefined)[]): Fact {
  const findings = told.filter((finding) => finding !== undefined);
  return findings.length > 0 ? { ...fact, format1: { ...fact.format1, findings } } : fact;
}

/** A fact that was a finding of its own is still known by its cause and sentence. */
export function withFormat1Count(fact: Fact, lookUp: Format1Lookup): Fact {
  const told = lookUp(fact);
  return told?.isCount ? toldBy(fact, [told]) : fact;
}

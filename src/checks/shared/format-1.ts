// An accepted file of format 1 knows differences by the findings of its time, which told a page's smaller causes as one count.
import { createHash } from 'node:crypto';
import type { Comparison, Fact, RuleId } from '../../model/index.js';
import { shortHash } from '../../util/short-hash.js';
import { bySize } from './differences.js';

export interface Format1Finding {
  id: string;
  isCount: boolean;
}

/** By the key of each fact that it told. */
export type Format1Findings = Map<string, Format1Finding>;

export const format1Comparison = (comparison: Comparison): Comparison => ({
  ...comparison,
  differences: comparison.format1Differences ?? comparison.differences,
});

export const format1Key = ({ rule, cause, format1 }: Fact): string => `${rule} ${format1?.cause ?? cause}`;

/** The biggest `most` causes were findings, and the rest one more of `countRule`. */
export function format1Findings(facts: Fact[], most: number, countRule: RuleId): Format1Findings {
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
  return new Map(
    causes.flatMap(([key, same]) => {
      const [{ rule }] = same;
      const isCount = counted.has(key);
      const id = shortHash(
        isCount ? `${countRule} new ${countCause}` : `${rule} new${key.slice(rule.length)}`,
      );
      return same.map((fact) => [format1Key(fact), { id, isCount }]);
    }),
  );
}

export const withFormat1Ids = (fact: Fact, ids: string[] | undefined): Fact =>
  ids ? { ...fact, format1: { ...fact.format1, ids: [...new Set(ids)] } } : fact;

/** A fact that was a finding of its own is still known by its cause and sentence. */
export function withFormat1Count(fact: Fact, findings: Format1Findings): Fact {
  const told = findings.get(format1Key(fact));
  return withFormat1Ids(fact, told?.isCount ? [told.id] : undefined);
}

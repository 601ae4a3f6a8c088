// An accepted file of format 1 knows differences by the findings of its time, which told a page's smaller causes as one count.
import type { Comparison, Fact, Format1Finding, RuleId } from '../../model/index.js';
import { withFormat1Names } from '../../model/index.js';
import { sha1, shortHash } from '../../util/hash.js';
import { bySize } from './differences.js';

/** The finding that told a fact. */
export type Format1Lookup = (fact: Fact) => Format1Finding | undefined;

export function format1Comparison(comparison: Comparison): Comparison {
  const { source, target, format1Differences: differences = comparison.differences } = comparison;
  if (differences.length === 0) return comparison;
  return { ...comparison, source: withFormat1Names(source), target: withFormat1Names(target), differences };
}

/** An element may have another name now, and has the same box. */
function keyOf({ rule, cause, weight, elements: [element] = [] }: Fact): string {
  return JSON.stringify(element ? [rule, weight, element.source, element.target] : [rule, cause]);
}

/** The biggest `most` causes were findings, and the rest one more of `countRule`. */
function idsOf(facts: Fact[], most: number, countRule: RuleId): [string, Format1Finding][] {
  const causes = bySize(
    facts.map(({ format1, family, ...fact }) => ({
      ...fact,
      key: keyOf(fact),
      rule: format1?.rule ?? fact.rule,
      cause: format1?.cause ?? fact.cause,
      message: format1?.message ?? fact.message,
      family:
        family && !family.notInFormat1
          ? { ...family, cause: family.format1Cause ?? family.cause }
          : undefined,
    })),
  );
  const counted = new Set(causes.length > most + 1 ? causes.slice(most).map(([key]) => key) : []);
  const countCause = sha1([...counted].sort().join());
  return causes.flatMap(([key, same]) => {
    const [{ rule, message }] = same;
    const isCount = counted.has(key);
    const id = shortHash(isCount ? `${countRule} new ${countCause}` : `${rule} new${key.slice(rule.length)}`);
    const isFamily = key.startsWith(`${rule} family `);
    return same.map((fact): [string, Format1Finding] => [
      fact.key,
      { id, says: isCount ? [] : (fact.lines ?? [isFamily ? fact.message : message]) },
    ]);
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

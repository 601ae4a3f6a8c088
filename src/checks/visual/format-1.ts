// The visual findings that an accepted file of format 1 holds: one for each CSS rule, and a count of a page's smaller ones.
import type { Comparison, Difference, Fact, Pair } from '../../model/index.js';
import { format1Urls } from '../../url/format-1-identity.js';
import { groupBy } from '../../util/group-by.js';
import { refOf, weightOf, withVariation } from '../shared/differences.js';
import { format1Comparison, type Format1Findings, format1Findings, format1Key } from '../shared/format-1.js';
import { foldIntoLostSheet } from './lost-sheet.js';
import { tracedStyles } from './style-facts.js';
import { ruleOfStyles } from './style-identity.js';
import { joinEdits, originOf } from './style-origin.js';

const MAX_CAUSES = 6;
const MAX_LOSSES = 3;

/** As much of each fact as decides its id and its rank. */
function factsByRule(pair: Pair, comparison: Comparison): Map<Difference, Fact> {
  const styles = tracedStyles(pair, comparison);
  const origins = joinEdits(styles.map(({ before, after }) => originOf(before, after)));
  const causes = groupBy(
    styles.map((style, at) => ({ ...style, origin: origins[at] })),
    ({ origin, changed: { property, from, to } }) =>
      origin?.key ?? `${property.replace(/^(padding|border)-(top|right|bottom|left)$/, '$1')} ${from} ${to}`,
  );
  return new Map(
    [...causes].flatMap(([cause, same]) => {
      const [{ changed: first, origin, before }] = same;
      const changes = same.map(({ changed }) => changed);
      const fact: Fact = {
        rule: ruleOfStyles(changes),
        cause: format1Urls(cause),
        message: '',
        severity: changes.every(({ faint }) => faint) ? 'info' : undefined,
        weight: weightOf(changes),
        lostStyle: origin?.isLost && { message: '', location: before?.location },
        details: origin && { cssRule: origin.rule },
      };
      const variesOn = changes.every((changed) => changed.variesOn) ? first.variesOn : undefined;
      const told = withVariation(
        fact,
        variesOn,
        variesOn && `${refOf(comparison, first).selector} ${first.property}`,
      );
      return changes.map((changed) => [changed, told]);
    }),
  );
}

/** `factsOf` words what is no style. `idsOf` gives nothing for a difference that no finding told. */
export function format1Visuals(
  pair: Pair,
  now: Comparison,
  factsOf: (differences: Difference[]) => Fact[],
): { findings: Format1Findings; idsOf: (differences: Difference[]) => string[] | undefined } {
  const comparison = format1Comparison(now);
  const styles = factsByRule(pair, comparison);
  const all = [...new Set(styles.values()), ...factsOf(comparison.differences)];
  const isLoss = ({ rule }: Fact): boolean => rule === 'visual/missing';
  const others = foldIntoLostSheet(
    all.filter((fact) => !isLoss(fact)),
    pair,
  );
  const alarms = others.filter(
    ({ rule, severity }) => severity !== 'info' && rule !== 'visual/font-rendering',
  );
  const findings = new Map([
    ...format1Findings(all.filter(isLoss), MAX_LOSSES, 'visual/missing'),
    ...format1Findings(alarms, MAX_CAUSES, 'visual/more'),
  ]);
  const sheet = others.find(({ rule }) => rule === 'visual/style-sheet');

  function idsOf(differences: Difference[]): string[] | undefined {
    if (differences.some(({ replaces }) => replaces?.length === 0)) return undefined;
    const facts = differences
      .flatMap((difference) => difference.replaces ?? [difference])
      .flatMap((one) => styles.get(one) ?? factsOf([one]));
    const ids = [...new Set(facts)].flatMap(
      (fact) => (findings.get(format1Key(fact)) ?? (sheet && findings.get(format1Key(sheet))))?.id ?? [],
    );
    return ids.length > 0 ? [...new Set(ids)] : undefined;
  }
  return { findings, idsOf };
}

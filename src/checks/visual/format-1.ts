// The visual findings that an accepted file of format 1 holds: one for each CSS rule, and a count of a page's smaller ones.
import type { Comparison, Difference, DifferenceOf, Fact, Format1Finding, Pair } from '../../model/index.js';
import { format1Urls } from '../../url/format-1-identity.js';
import { groupBy } from '../../util/group-by.js';
import { memoizePair } from '../../util/memoize.js';
import { refOf, weightOf, withVariation } from '../shared/differences.js';
import { format1Comparison, type Format1Lookup, format1Lookup } from '../shared/format-1.js';
import { foldIntoLostSheet } from './lost-sheet.js';
import { tracedStyles } from './style-facts.js';
import { ruleOfStyles } from './style-identity.js';
import { joinEdits, originOf } from './style-origin.js';
import { readable } from './style-value.js';

const MAX_CAUSES = 6;
const MAX_LOSSES = 3;
const MAX_PROPERTIES = 3;

/** The values that its sentence began with. Invisible text is covered only on the elements that it counted. */
function saidOf(changes: DifferenceOf<'style'>[], comparison: Comparison): string[] {
  const [own = [], ...others] = groupBy(changes, ({ source, target }) => `${source} ${target}`).values();
  const said = own.slice(0, MAX_PROPERTIES).map(({ from, to }) => ` ${readable(from)} → ${readable(to)}`);
  if (!own[0] || !changes.some(({ hides }) => hides)) return said;
  const words = /".*"$/.exec(refOf(comparison, own[0]).name)?.[0] ?? '';
  return [...said, `${words}${others.length > 0 ? ` and ${others.length} more` : ''}: `];
}

/** As much of each fact as decides its id and its rank. Its `lines` are pieces of its sentence. */
function factsByRule(pair: Pair, comparison: Comparison): Map<Difference, Fact> {
  const styles = tracedStyles(pair, comparison);
  const originFor = memoizePair(originOf);
  const origins = joinEdits(styles.map(({ before, after }) => originFor(before, after)));
  const causes = groupBy(
    styles.map(({ changed, before }, at) => ({ changed, before, origin: origins[at] })),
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
        lines: saidOf(changes, comparison),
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

/** `factsOf` words what is no style. `findingsOf` gives none where one of the differences was not told. */
export function format1Visuals(
  pair: Pair,
  now: Comparison,
  factsOf: (comparison: Comparison) => Fact[],
): {
  lookUp: Format1Lookup;
  sheet?: Format1Finding;
  findingsOf: (differences: Difference[]) => Format1Finding[];
} {
  const comparison = format1Comparison(now);
  const styles = factsByRule(pair, comparison);
  const all = [...new Set(styles.values()), ...factsOf(comparison)];
  const isLoss = ({ rule }: Fact): boolean => rule === 'visual/missing';
  const others = foldIntoLostSheet(
    all.filter((fact) => !isLoss(fact)),
    pair,
  );
  const alarms = others.filter(
    ({ rule, severity }) => severity !== 'info' && rule !== 'visual/font-rendering',
  );
  const lookUp = format1Lookup(
    [all.filter(isLoss), MAX_LOSSES, 'visual/missing'],
    [alarms, MAX_CAUSES, 'visual/more'],
  );
  const lostSheet = others.find(({ rule }) => rule === 'visual/style-sheet');
  // Its sentence counted the styles, which are grouped otherwise now.
  const told = lostSheet && lookUp(lostSheet);
  const sheet = told && { id: told.id };

  function findingsOfOld(differences: Difference[]): Format1Finding[] {
    const facts = differences.flatMap(
      (one) => styles.get(one) ?? factsOf({ ...comparison, differences: [one] }),
    );
    return [...new Set(facts)].flatMap((fact) => lookUp(fact) ?? sheet ?? []);
  }

  // Where a page is paired otherwise now, many differences replace the same ones.
  const known = new Map<Difference[], Format1Finding[]>();
  function findingsOf(differences: Difference[]): Format1Finding[] {
    if (differences.some(({ replaces }) => replaces?.length === 0)) return [];
    const replaced = [...new Set(differences.map(({ replaces }) => replaces))].flatMap((old) => {
      if (old && !known.has(old)) known.set(old, findingsOfOld(old));
      return (old && known.get(old)) ?? [];
    });
    return [...findingsOfOld(differences.filter(({ replaces }) => !replaces)), ...replaced];
  }
  return { lookUp, findingsOf, sheet };
}

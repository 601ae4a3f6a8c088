// What the pages show at rest is not told again for a state, or after an explored action.
import { editsOf, restKeyOf } from '../model/index.js';
import { groupBy } from '../util/group-by.js';
import type { Judged } from './findings.js';
import type { JudgedFact } from './policy.js';
import { singleFacts } from './wider-changes.js';

export const idsOf = (fact: JudgedFact): string[] => (fact.members ?? [fact]).map(restKeyOf);

/**
 * For a route: what it shows at rest, and each change of style that any page shows at rest, unless `routeAlone`.
 * Another route's text or error says nothing of this one's.
 */
export function idsAtRest(entries: Judged[]): (route: string, routeAlone?: boolean) => Set<string> {
  const seen = entries.flatMap(({ place, facts }) =>
    place.step === undefined
      ? facts.filter(({ state, change }) => !state && change !== 'fixed').map((fact) => ({ place, fact }))
      : [],
  );
  const styles = new Set(seen.flatMap(({ fact }) => (fact.styleChange ? idsOf(fact) : [])));
  const byRoute = groupBy(seen, ({ place }) => place.route);
  return (route, routeAlone = false) =>
    new Set([
      ...(routeAlone ? [] : styles),
      ...(byRoute.get(route) ?? []).flatMap(({ fact }) => idsOf(fact)),
    ]);
}

/** The edits to CSS rules that some page shows at rest. */
export const editsAtRest = (entries: Judged[]): Set<string> =>
  new Set(
    entries.flatMap(({ place, facts }) =>
      facts
        .filter(({ state, severity }) => !state && place.step === undefined && severity !== 'info')
        .flatMap(singleFacts)
        .flatMap(editsOf),
    ),
  );

// Finds the findings that are parts of one wider change. Each keeps its id, by which it is accepted.
import type { WiderChange } from '../model/index.js';
import { groupBy } from '../util/group-by.js';
import type { JudgedFact } from './policy.js';
import { firstLinked } from './style-changes.js';

export const singleFacts = (fact: JudgedFact): JudgedFact[] =>
  (fact.members ?? fact.merged)?.flatMap(singleFacts) ?? [fact];

/** `facts` are those of one finding, in the page at rest and in one engine. */
function widerChangesOf(facts: JudgedFact[]): WiderChange[] {
  const singles = facts.flatMap(singleFacts);
  const byKey = groupBy(
    singles.flatMap(({ partOf = [] }) => partOf),
    ({ key }) => key,
  );
  return [...byKey.values()].flatMap((same) =>
    same[0].minFindings === undefined || same.length === singles.length ? [same[0]] : [],
  );
}

/** Groups the findings, in their order. Those of another `standing` stay apart. */
export function byWiderChange<Item>(
  findings: Item[],
  factsOf: (finding: Item) => JudgedFact[],
  standingOf: (finding: Item) => string,
): { parts: [Item, ...Item[]]; change?: WiderChange }[] {
  const claims = findings.flatMap((finding) =>
    widerChangesOf(factsOf(finding)).map((change) => ({
      finding,
      change,
      key: `${standingOf(finding)} ${change.key}`,
    })),
  );
  const shared = [...groupBy(claims, ({ key }) => key).values()]
    .filter((same) => same.length >= (same[0].change.minFindings ?? 2))
    .sort((a, b) => b.length - a.length);
  const own = groupBy(shared.flat(), ({ finding }) => finding);
  const leads = firstLinked(findings, (finding) => own.get(finding)?.map(({ key }) => key) ?? []);
  return [...groupBy(findings, (finding) => leads.get(finding)).values()].map((parts) => ({
    parts,
    change: shared.find(([{ finding }]) => leads.get(finding) === parts[0])?.[0].change,
  }));
}

// The one order of findings, which every report keeps.
import { behaviourOf, harmOf } from '../checks/index.js';
import { bySeverity, type Fact, type Finding, type Harm, HARMS, type Route } from '../model/index.js';
import { pageIdentity } from '../url/url.js';

const CHANGE_ORDER = ['new', 'existing', 'fixed'];

const COPYRIGHT_YEARS = /(?<=(?:©|copyright)\D{0,60})(?:19|20)\d\d(?:\W{1,3}20\d\d)?\b/gi;

const numbersIn = (text: string | number): string =>
  (
    String(text)
      .replace(COPYRIGHT_YEARS, '')
      .match(/\p{Sc}|\d+/gu) ?? []
  ).join(' ');

/** A price that changed in any way, or a number that became another. */
function harmOfFact(fact: Fact): Harm {
  const [harm, { from, to } = {}] = [harmOf(fact), fact.details];
  if (fact.harm || !behaviourOf(fact.rule).comparesText || from === undefined || to === undefined)
    return harm;
  const [before, after] = [numbersIn(from), numbersIn(to)];
  return before !== after && (/\p{Sc}/u.test(before) || (before && after)) ? 'numbers' : harm;
}

export function worstHarm(facts: Fact[]): Harm | undefined {
  const harms = new Set(facts.filter(({ rule }) => !behaviourOf(rule).aboutRun).map(harmOfFact));
  return HARMS.find((harm) => harms.has(harm));
}

export function withCritical(findings: Finding[], routes: Route[]): Finding[] {
  const critical = new Set(
    routes.filter(({ priority }) => priority === 'critical').map(({ path }) => pageIdentity(path)),
  );
  if (critical.size === 0) return findings;
  return findings.map((finding) =>
    finding.occurrences.some(({ route }) => critical.has(pageIdentity(route)))
      ? { ...finding, critical: true }
      : finding,
  );
}

/** Compared from the left, and lower comes first. */
function rankOf(finding: Finding): number[] {
  const { aboutRun, endsFlow } = behaviourOf(finding.rule);
  return [
    // A fault of the run may explain the others.
    Number(!aboutRun),
    CHANGE_ORDER.indexOf(finding.change),
    HARMS.indexOf(harmOf(finding)),
    Number(finding.priority !== 'P0'),
    Number(!endsFlow),
    Number(!finding.critical),
    Number(finding.priority.slice(1)),
    // A fault has no weight, and comes before a difference.
    -(finding.weight ?? Number.MAX_VALUE),
    -finding.occurrences.length,
  ];
}

/** By severity, and then by harm. Equal findings stay in plan order. */
export function worstFirst(findings: Finding[]): Finding[] {
  return findings
    .map((finding) => ({ finding, rank: rankOf(finding) }))
    .sort(
      (a, b) =>
        bySeverity(a.finding, b.finding) ||
        (a.rank.map((value, index) => value - (b.rank[index] ?? 0)).find(Boolean) ?? 0),
    )
    .map(({ finding }) => finding);
}

// One cause is one finding in all engines, though each words errors in its own way and only one traces CSS rules.
import { ruleOf } from '../checks/index.js';
import { bySeverity } from '../model/index.js';
import { groupBy } from '../util/group-by.js';
import type { Judged } from './findings.js';
import { format1Extent } from './format-1-acceptance.js';
import { type JudgedFact, merge } from './policy.js';
import { withStyleChanges } from './style-changes.js';
import { extentOf } from './waivers.js';

/** Such as `console/uncaught new /app.js:7 TypeError`, where an engine words the error itself. Else its words, since not every engine knows its file. */
function mistakeOf({ rule, change, identity, details = {} }: JudgedFact): string | undefined {
  const name = /^(Type|Reference|Range|Syntax)Error/.exec(String(details['text']))?.[0];
  if (ruleOf(rule).mergeEnginesBy !== 'error') return undefined;
  const place = details['built'] ?? details['location'];
  return name && place ? `${rule} ${change} ${place} ${name}` : identity && `${rule} ${change} ${identity}`;
}

const areOneCause = (facts: JudgedFact[]): boolean => facts.every(({ cause }) => cause === facts[0]?.cause);

/** A minified line may hold several mistakes, which nothing pairs up. */
function inFirstWords(fact: JudgedFact, byEngine: JudgedFact[][]): JudgedFact {
  const mistake = mistakeOf(fact);
  if (!mistake) return fact;
  const alike = byEngine.map((facts) => facts.filter((other) => mistakeOf(other) === mistake));
  const [first = fact] = alike.every(areOneCause) ? alike.flat() : [];
  return { ...fact, cause: first.cause, format1: first.format1 };
}

/** An accepted file of format 1 has a style under its CSS rule, for the engines that tell no rule too. */
function withFormat1OfRule(fact: JudgedFact, ofOtherEngines: JudgedFact[]): JudgedFact {
  if (!fact.styleChange || fact.styleChange.origin) return fact;
  const findings = ofOtherEngines
    .filter(({ cause, styleChange }) => cause === fact.cause && styleChange?.origin)
    .flatMap((other) => (other.merged ?? [other]).flatMap(({ format1 }) => format1?.findings ?? []));
  return findings.length > 0 ? { ...fact, format1: { findings } } : fact;
}

/** Only the CSS rules tell which styles went with a style sheet. */
function withRule(fact: JudgedFact, ofOtherEngines: JudgedFact[]): JudgedFact {
  if (fact.traced || ruleOf(fact.rule).mergeEnginesBy !== 'css-rule') return fact;
  const alike = ofOtherEngines.filter(({ traced }) => traced?.plainCauses.includes(fact.cause));
  const [first] = alike;
  if (!first?.traced || !areOneCause(alike)) return withFormat1OfRule(fact, ofOtherEngines);
  const { share: _, ...details } = first.details ?? {};
  const share = fact.details?.['share'];
  return {
    ...fact,
    rule: first.rule,
    cause: first.cause,
    format1: { ...first.format1, extent: format1Extent(fact) },
    message: share ? `${first.traced.message}; ${share}` : first.traced.message,
    details: share ? { ...details, share } : details,
    extent: extentOf(fact),
    styleChange: undefined,
    merged: undefined,
  };
}

function joinEqual(facts: JudgedFact[]): JudgedFact[] {
  const causes = groupBy(facts, (fact) =>
    fact.extent && !fact.styleChange ? `${fact.rule} ${fact.change} ${fact.cause}` : fact,
  );
  return [...causes.values()].map((same) => (same.length === 1 ? same[0] : merge(same.sort(bySeverity))));
}

/** Gives the pages in their order. Facts are matched within one route or snapshot, at all its viewports and devices. */
export function withSharedCauses<Page extends Judged>(pages: Page[]): Page[] {
  const shared = new Map<Page, Page>();
  const routes = groupBy(pages, ({ place: { route, as, flow, step } }) =>
    JSON.stringify([route, as, flow, step]),
  );
  for (const route of routes.values()) {
    const engines = [...groupBy(route, ({ place }) => place.browser).values()];
    if (engines.length < 2) continue;
    const byEngine = engines.map((own) => own.flatMap(({ facts }) => facts));
    for (const [index, own] of engines.entries()) {
      const others = byEngine.toSpliced(index, 1).flat();
      for (const page of own) {
        const facts = page.facts.map((fact) => withRule(inFirstWords(fact, byEngine), others));
        shared.set(page, { ...page, facts: joinEqual(facts) });
      }
    }
  }
  return withStyleChanges(pages.map((page) => shared.get(page) ?? page));
}

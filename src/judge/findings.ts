// Groups the facts of all pages: one cause is one finding, with all its occurrences.
import { ruleOf } from '../checks/index.js';
import { bySeverity, type Finding, MAX_MESSAGE_LENGTH, type Where } from '../model/index.js';
import { oneLine, truncate } from '../text/text.js';
import { withoutQuery } from '../url/url.js';
import type { InfraError } from '../util/error.js';
import { groupBy } from '../util/group-by.js';
import { shortHash } from '../util/hash.js';
import { worstHarm } from './order.js';
import { type JudgedFact, merge } from './policy.js';
import { linesOfChange, messageOfChange } from './style-changes.js';

/** A page, or whatever else was judged at one place. */
export interface Judged {
  place: Where;
  facts: JudgedFact[];
}

interface Sighting {
  /** One page may show a cause in several facts. */
  page: Judged;
  place: Where;
  fact: JudgedFact;
}

/** Severity is no part of it: `rules`, `gate` and acceptances change that. */
export const findingId = ({ rule, change, cause }: JudgedFact): string =>
  shortHash(`${rule} ${change} ${cause}`);

export const sentence = (message: string): string => truncate(oneLine(message), MAX_MESSAGE_LENGTH);

/** Ports and durations differ between runs, so by default no number is part of the id. */
export function infraFinding(
  error: InfraError,
  blocks: boolean,
  cause = error.message.replace(/\d+/g, '#'),
): Finding {
  return {
    id: shortHash(`${error.rule} ${cause}`),
    rule: error.rule,
    severity: blocks ? 'block' : 'warn',
    priority: ruleOf(error.rule).priority,
    change: 'new',
    message: sentence(error.message),
    fix: error.fix,
    details: error.output ? { output: error.output } : undefined,
    occurrences: [],
  };
}

/** The share of changed pixels is that of one page, so a finding on several says which. */
function messageAmong(sightings: Sighting[], { page, place, fact: lead }: Sighting): string {
  const onItsPage = sightings.flatMap((sighting) => (sighting.page === page ? [sighting.fact] : []));
  const message = messageOfChange(
    lead,
    onItsPage,
    sightings.map(({ fact }) => fact),
  );
  const share = lead.details?.['share'];
  const isShared = sightings.every(({ fact }) => fact.details?.['share'] === share);
  return typeof share === 'string' && !isShared && message.endsWith(share)
    ? `${message} (${place.route} at ${place.device ?? place.viewport})`
    : message;
}

/** What the message has no room for: each property and rule of a change of style, and each member of a family. */
function detailsAmong(sightings: Sighting[], { details }: JudgedFact): Finding['details'] {
  const facts = sightings.map(({ fact }) => fact);
  const members = facts.flatMap((fact) => (fact.family?.isListed && fact.members) || []);
  const others = [...members.map(({ message }) => message), ...facts.flatMap((fact) => fact.lines ?? [])];
  const lines = [...linesOfChange(facts), ...new Set(others)];
  return lines.length > 1 ? { ...details, list: lines.join('\n') } : details;
}

/** The parts of a change of style are one occurrence on each page, and in each state of it. */
function occurrencesOf(sightings: Sighting[]): Finding['occurrences'] {
  const byPage = groupBy(sightings, (sighting) => (sighting.fact.styleChange ? sighting.page : sighting));
  const byState = [...byPage.values()].flatMap((same) => [
    ...groupBy(same, ({ fact }) => `${fact.state?.key} ${fact.after?.join()}`).values(),
  ]);
  return byState.map(([{ place, fact }, ...others]) => {
    const { count, elements, merged = [] } = merge([fact, ...others.map((other) => other.fact)]);
    const { state, after, reproduction } = fact;
    const occurrence = { ...place, count, elements, state: state?.seen, after, reproduction };
    const styled = new Set(merged.flatMap(({ styleChange }) => styleChange?.elements ?? []));
    if (styled.size === 0) return occurrence;
    // An element may show the change in several properties.
    const distinct = new Map(elements?.map((element) => [JSON.stringify(element), element]));
    return { ...occurrence, count: styled.size, elements: [...distinct.values()] };
  });
}

/** The worst. Of a change of style, then one that names its rule, on the page that shows most of it. */
function leadOf(sightings: [Sighting, ...Sighting[]]): Sighting {
  const byPage = groupBy(sightings, ({ page }) => page);
  const valuesOn = new Map(
    [...byPage].map(([page, own]) => [page, new Set(own.map(({ fact }) => fact.styleChange?.names[0])).size]),
  );
  const detailOf = ({ page, fact }: Sighting): number =>
    fact.styleChange?.origin ? (valuesOn.get(page) ?? 0) : 0;
  // Its sentence names its state, which must be that of the finding's rule.
  const ofOtherState = ({ fact: { state, rule, ownRule = rule } }: Sighting): number =>
    Number(state !== undefined && ownRule !== rule);
  return (
    sightings.toSorted(
      (a, b) => bySeverity(a.fact, b.fact) || ofOtherState(a) - ofOtherState(b) || detailOf(b) - detailOf(a),
    )[0] ?? sightings[0]
  );
}

function findingOf(id: string, sightings: [Sighting, ...Sighting[]]): Finding {
  const worst = leadOf(sightings);
  const { fact } = worst;
  const weight = sightings.reduce((sum, sighting) => sum + (sighting.fact.weight ?? 0), 0);
  const rule = ruleOf(fact.rule);
  return {
    id,
    rule: fact.rule,
    severity: fact.severity,
    priority: fact.severity === 'info' ? 'P3' : rule.priority,
    harm: worstHarm(sightings.map((sighting) => sighting.fact)),
    change: fact.change,
    message: sentence(messageAmong(sightings, worst)),
    fix: fact.fix ?? rule.fix,
    helpUrl: fact.helpUrl,
    weight: Math.round(weight) || undefined,
    details: detailsAmong(sightings, fact),
    ignored: fact.ignored,
    occurrences: occurrencesOf(sightings),
  };
}

/** A cause that blocks on one page and warns on another is one finding, unless the user said so. */
const standingOf = ({ fact: { waived, severity, ignored } }: Sighting): string =>
  waived || severity === 'info' ? `${severity} ${ignored}` : 'alarm';

/** Where occurrences of one cause differ in standing, those that the user left alone keep the id, and the rest get a suffix. */
export function groupFindings(judged: Judged[]): Finding[] {
  const sightings = judged.flatMap((page) =>
    page.facts.map((fact) => ({
      page,
      place: { ...page.place, route: fact.visited ?? page.place.route },
      fact,
    })),
  );
  return [...groupBy(sightings, ({ fact }) => findingId(fact))].flatMap(([id, group]) =>
    [...groupBy(group, standingOf).values()]
      .sort(
        ([{ fact: a }], [{ fact: b }]) => Number(a.waived ?? 0) - Number(b.waived ?? 0) || bySeverity(a, b),
      )
      .map((part, index) => findingOf(index === 0 ? id : `${id}-${index + 1}`, part)),
  );
}

/** Whether a page's own call and a request of the `api` check got the same server error from the same address. */
function isSameServerError(ofPage: Finding, direct: Finding): boolean {
  const { url, method, status } = ofPage.details ?? {};
  const path = URL.canParse(String(url)) && new URL(String(url)).pathname;
  return (
    status === direct.details?.['status'] &&
    ofPage.severity === direct.severity &&
    ofPage.change === direct.change &&
    ofPage.ignored === direct.ignored &&
    direct.occurrences.some((place) => place.method === method && withoutQuery(place.route) === path)
  );
}

/** It comes after the waivers, so that `rules` and acceptances still meet each rule by itself. */
export function joinServerErrors(findings: Finding[]): Finding[] {
  const ofPages = findings.filter(({ rule }) => rule === 'network/5xx');
  const joined = groupBy(
    findings,
    (finding) =>
      (finding.rule === 'api/5xx' && ofPages.find((ofPage) => isSameServerError(ofPage, finding))) || finding,
  );
  return [...joined].map(([lead, same]) => {
    const others = same.filter((finding) => finding !== lead);
    if (others.length === 0) return lead;
    return {
      ...lead,
      details: { ...others[0]?.details, ...lead.details },
      includes: others.map(({ id, rule, message }) => ({ id, rule, message })),
      occurrences: [lead, ...others].flatMap(({ occurrences }) => occurrences),
    };
  });
}

// Groups the facts of all pages: one cause is one finding, with all its occurrences.
import { ruleOf } from '../checks/index.js';
import {
  bySeverity,
  checkOf,
  type Finding,
  HARMS,
  MAX_MESSAGE_LENGTH,
  type Where,
  type WiderChange,
} from '../model/index.js';
import { oneLine, plural, truncate, withoutNumbers } from '../text/text.js';
import { withoutQuery } from '../url/url.js';
import type { InfraError } from '../util/error.js';
import { groupBy } from '../util/group-by.js';
import { shortHash } from '../util/hash.js';
import { worstHarm } from './order.js';
import { type JudgedFact, merge } from './policy.js';
import { linesOfChange, messageOfChange } from './style-changes.js';
import { byWiderChange, singleFacts } from './wider-changes.js';

const MAX_IN_MESSAGE = 3;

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

type Sightings = [Sighting, ...Sighting[]];

/** A finding before it is joined with the others of a wider change. */
interface Part {
  finding: Finding;
  sightings: Sightings;
}

/** Severity is no part of it: `rules`, `gate` and acceptances change that. */
export const findingId = ({ rule, change, cause }: JudgedFact): string =>
  shortHash(`${rule} ${change} ${cause}`);

export const sentence = (message: string): string => truncate(oneLine(message), MAX_MESSAGE_LENGTH);

/** Ports and durations differ between runs, so by default no number is part of the id. */
export function infraFinding(
  error: InfraError,
  blocks: boolean,
  cause = withoutNumbers(error.message),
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

const withoutShare = ({ message, details }: Pick<Finding, 'message' | 'details'>): string =>
  details?.['share'] ? (message.split(`; ${details['share']}`)[0] ?? message) : message;

/** What the message has no room for: each property and rule of a change of style, and each member of a family. */
function detailsAmong(sightings: Sighting[], { details }: JudgedFact, isJoined: boolean): Finding['details'] {
  const facts = sightings.map(({ fact }) => fact);
  const isListed = ({ styleChange, family, members, rule, state }: JudgedFact): boolean =>
    !styleChange &&
    Boolean(isJoined || (members && family?.isListed) || (!state && ruleOf(rule).comparesText));
  const members = facts.filter(isListed).flatMap(singleFacts);
  const others = [...members.map(withoutShare), ...facts.flatMap((fact) => fact.lines ?? [])];
  const lines = [...linesOfChange(facts), ...new Set(others)];
  return lines.length > 1 ? { ...details, list: lines.join('\n') } : details;
}

/** The parts of a change are one occurrence on each page, and in each state of it. */
function occurrencesOf(sightings: Sighting[], isJoined: boolean): Finding['occurrences'] {
  const byPage = groupBy(sightings, (sighting) =>
    isJoined || sighting.fact.styleChange ? sighting.page : sighting,
  );
  const byState = [...byPage.values()].flatMap((same) => [
    ...groupBy(same, ({ fact }) => `${fact.state?.key} ${fact.after?.join()} ${fact.visited}`).values(),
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
function leadOf(sightings: Sightings): Sighting {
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

function findingOf(id: string, sightings: Sightings, worst = leadOf(sightings), isJoined = false): Finding {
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
    details: detailsAmong(sightings, fact, isJoined),
    ignored: fact.ignored,
    occurrences: occurrencesOf(sightings, isJoined),
  };
}

/** The messages of as many findings as there is room for. The first one's share of changed pixels stays at the end. */
function messageOfAll(lead: string, parts: [Part, ...Part[]]): string {
  const told = parts.map(({ sightings }) => withoutShare(leadOf(sightings).fact));
  const [{ finding }] = parts;
  const share = finding.message.slice(withoutShare(finding).length);
  const restOf = (count: number): string =>
    count < told.length ? `; and ${plural(told.length - count, 'more change')}` : '';
  const messages = told
    .slice(0, MAX_IN_MESSAGE)
    .map((_, at) => `${lead}${told.slice(0, at + 1).join('; ')}${restOf(at + 1)}${share}`);
  const end = `${restOf(1)}${share}`;
  return (
    messages.findLast(({ length }) => length <= MAX_MESSAGE_LENGTH) ??
    `${truncate(`${lead}${told[0]}`, MAX_MESSAGE_LENGTH - end.length)}${end}`
  );
}

/** It has the id and the rule of its worst part, and includes the others. */
function joinedFinding(parts: [Part, ...Part[]], change?: WiderChange): Finding {
  const [first, ...others] = parts.sort(
    ({ finding: a }, { finding: b }) => bySeverity(a, b) || (b.weight ?? 0) - (a.weight ?? 0),
  );
  if (others.length === 0) return first.finding;
  const lead = change?.lead ? `${change.lead}: ` : '';
  const worst = leadOf(first.sightings);
  const rest = others.flatMap(({ sightings }) => sightings);
  const titled = { ...worst, fact: { ...worst.fact, message: `${lead}${worst.fact.message}` } };
  const all: Sightings = [titled, ...first.sightings.filter((one) => one !== worst), ...rest];
  const joined = findingOf(first.finding.id, all, titled, true);
  const { list } = detailsAmong([...first.sightings, ...rest], worst.fact, true) ?? {};
  return {
    ...joined,
    harm: HARMS.find((harm) => harm === joined.harm || harm === change?.harm),
    // Styles share one sentence.
    message: all.every(({ fact }) => fact.styleChange) ? joined.message : messageOfAll(lead, parts),
    details: { ...joined.details, ...(list && { list }) },
    includes: others.map(({ finding: { id, rule, message } }) => ({ id, rule, message })),
  };
}

/** Only one engine tells CSS rules, and a state shows only what it changes. */
function factsAtRest({ sightings }: Part): JudgedFact[] {
  const { browser } = leadOf(sightings).place;
  return sightings.flatMap(({ fact, place }) =>
    fact.state || fact.after || place.browser !== browser ? [] : fact,
  );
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
  const parts = [...groupBy(sightings, ({ fact }) => findingId(fact))].flatMap(([id, group]) =>
    [...groupBy(group, standingOf).values()]
      .sort(
        ([{ fact: a }], [{ fact: b }]) => Number(a.waived ?? 0) - Number(b.waived ?? 0) || bySeverity(a, b),
      )
      .map((own, index): Part => ({
        finding: findingOf(index === 0 ? id : `${id}-${index + 1}`, own),
        sightings: own,
      })),
  );
  const kindOf = ({ finding, sightings: [first] }: Part): string =>
    `${checkOf(finding.rule)} ${finding.change} ${standingOf(first)}`;
  return byWiderChange(parts, factsAtRest, kindOf).map((one) => joinedFinding(one.parts, one.change));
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

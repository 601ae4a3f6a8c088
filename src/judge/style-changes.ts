// Makes one finding of a change of style, whichever properties, rules, pages and states show it.
import { ofCheck } from '../checks/index.js';
import { styleSentence } from '../checks/visual/style-facts.js';
import { MAX_MESSAGE_LENGTH, type StyleChange } from '../model/index.js';
import { listSome } from '../text/text.js';
import { groupBy } from '../util/group-by.js';
import type { JudgedFact } from './policy.js';

const MAX_NAMES_IN_LINE = 12;

const stylesOf = (fact: JudgedFact): StyleChange[] =>
  (fact.merged ?? [fact]).flatMap(({ styleChange }) => styleChange ?? []);

/** For each cause, the keys that it shares with the other causes of its change. */
function keysByCause(facts: JudgedFact[]): Map<string, string[]> {
  return new Map(
    [...groupBy(facts, ({ cause }) => cause)].map(([cause, same]) => {
      const styles = same.flatMap(stylesOf);
      const elements = [...new Set(styles.flatMap((style) => style.elements.map(([, name]) => name)))]
        .sort()
        .join();
      const together = (styles[0]?.measures ?? []).map((measure) => `${measure} of ${elements}`);
      return [
        cause,
        [...new Set([...styles.flatMap(({ names, links }) => [...names, ...links]), ...together])],
      ];
    }),
  );
}

/** For each cause, the first in the alphabet of all that are linked to it. */
function leadCauses(keys: Map<string, string[]>): Map<string, string> {
  const causesByKey = groupBy(
    [...keys].flatMap(([cause, own]) => own.map((key) => ({ cause, key }))),
    ({ key }) => key,
  );
  const leads = new Map<string, string>();
  for (const lead of [...keys.keys()].sort()) {
    const linked = new Set(leads.has(lead) ? [] : [lead]);
    // The set grows as it is walked.
    for (const cause of linked) {
      leads.set(cause, lead);
      for (const key of keys.get(cause) ?? []) {
        for (const other of causesByKey.get(key) ?? []) linked.add(other.cause);
        causesByKey.delete(key);
      }
    }
  }
  return leads;
}

/** Gives the facts of one change one cause and one rule, which is a rule of the page at rest where it shows there. */
export function withStyleChanges<Page extends { facts: JudgedFact[] }>(pages: Page[]): Page[] {
  const facts = pages.flatMap((page) => page.facts.filter(({ styleChange }) => styleChange));
  const leads = leadCauses(keysByCause(facts));
  const rules = new Map(
    [...groupBy(facts, ({ cause }) => leads.get(cause))].map(([lead, same]) => {
      const atRest = ofCheck('visual', same);
      return [lead, (atRest.length > 0 ? atRest : same).map(({ rule }) => rule).sort()[0]];
    }),
  );
  const joined = (fact: JudgedFact): JudgedFact => {
    const cause = fact.styleChange && leads.get(fact.cause);
    if (cause === undefined) return fact;
    return { ...fact, cause, rule: rules.get(cause) ?? fact.rule, ownRule: fact.rule };
  };
  return pages.map((page) => ({ ...page, facts: page.facts.map(joined) }));
}

/** The message of `lead`, with the rest of its change on that page and in that state. */
export function messageOfChange(lead: JudgedFact, onItsPage: JudgedFact[]): string {
  const { message, styleChange } = lead;
  if (!styleChange) return message;
  const room = MAX_MESSAGE_LENGTH - message.length + styleChange.sentence.length;
  const parts = [lead, ...onItsPage.filter((fact) => fact !== lead)]
    .flatMap((fact) => fact.merged ?? [fact])
    .filter(({ state, after }) => state?.key === lead.state?.key && after?.join() === lead.after?.join())
    .flatMap(stylesOf);
  return message.replace(styleChange.sentence, () => styleSentence(parts, room));
}

/** A line for each property and rule, with its elements on all pages. */
export function linesOfChange(facts: JudgedFact[]): string[] {
  const parts = facts
    .flatMap((fact) => fact.merged ?? [fact])
    .flatMap(({ message, styleChange: style }) =>
      style ? [{ style, lead: message.split(style.sentence)[0] }] : [],
    );
  const lines = groupBy(parts, ({ style, lead }) => JSON.stringify([lead, style.values, style.origin]));
  return [...lines.values()].map((same) => {
    const names = new Set(same.flatMap(({ style }) => style.elements.map(([, name]) => name)));
    const elements: StyleChange['elements'] = [['', listSome([...names], MAX_NAMES_IN_LINE)]];
    const [{ style, lead }] = same;
    return `${lead}${styleSentence([{ ...style, elements, movedBelowPx: undefined }], Infinity)}`;
  });
}

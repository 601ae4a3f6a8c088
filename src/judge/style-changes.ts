// Makes one finding of a change of style, whichever properties, rules, pages and states show it.
import { ofCheck } from '../checks/index.js';
import { styleSentence } from '../checks/visual/style-facts.js';
import { MAX_MESSAGE_LENGTH, type StyleChange, type Where } from '../model/index.js';
import { listSome } from '../text/text.js';
import { groupBy } from '../util/group-by.js';
import { shortHash } from '../util/hash.js';
import type { JudgedFact } from './policy.js';

const MAX_NAMES_IN_LINE = 12;
/** A message may yet be given the page that its share of changed pixels is of. */
const ROOM_FOR_PLACE = 40;

interface Page {
  place: Where;
  facts: JudgedFact[];
}

const setOf = (items: string[]): string => [...new Set(items)].sort().join();

const stylesOf = (fact: JudgedFact): StyleChange[] =>
  (fact.merged ?? [fact]).flatMap(({ styleChange }) => styleChange ?? []);

/** For each cause, the keys that it shares with the other causes of its change. */
function keysByCause(pages: Page[]): Map<string, string[]> {
  const sightings = pages.flatMap(({ place: { route }, facts }, page) =>
    facts.flatMap((fact) =>
      stylesOf(fact).map((style) => ({ cause: fact.cause, state: fact.state, style, route, page })),
    ),
  );
  return new Map(
    [...groupBy(sightings, ({ cause }) => cause)].map(([cause, same]) => {
      // Two measures go together if they show on the same elements throughout, and on some page at once.
      const throughout = shortHash(
        setOf(same.flatMap(({ style, route }) => style.elementNames.map((name) => `${route} ${name}`))),
      );
      const together = [...groupBy(same, ({ page }) => page)].flatMap(([page, parts]) => {
        const elements = shortHash(setOf(parts.flatMap(({ style }) => style.elements.map(String))));
        return parts[0].style.measures.map((measure) => `${measure} ${throughout} ${page} ${elements}`);
      });
      // One measure of the same elements has other values at each viewport.
      const resized = same.flatMap(({ style, state }) =>
        state || style.measures.length === 0 ? [] : [`${style.values[0]?.[0]} of ${throughout}`],
      );
      return [
        cause,
        [
          ...new Set([
            ...same.flatMap(({ style }) => [...style.names, ...style.links]),
            ...together,
            ...resized,
          ]),
        ],
      ];
    }),
  );
}

/** For each item, the first of all that are linked to it by a chain of shared keys. */
export function firstLinked<Item>(items: Item[], keysOf: (item: Item) => string[]): Map<Item, Item> {
  const itemsByKey = groupBy(
    items.flatMap((item) => keysOf(item).map((key) => ({ item, key }))),
    ({ key }) => key,
  );
  const leads = new Map<Item, Item>();
  for (const lead of items) {
    const linked = new Set(leads.has(lead) ? [] : [lead]);
    // The set grows as it is walked.
    for (const item of linked) {
      leads.set(item, lead);
      for (const key of keysOf(item)) {
        for (const other of itemsByKey.get(key) ?? []) linked.add(other.item);
        itemsByKey.delete(key);
      }
    }
  }
  return leads;
}

/** Gives the facts of one change one cause and one rule, which is a rule of the page at rest where it shows there. */
export function withStyleChanges<Own extends Page>(pages: Own[]): Own[] {
  const facts = pages.flatMap((page) => page.facts.filter(({ styleChange }) => styleChange));
  const keys = keysByCause(pages);
  const leads = firstLinked([...keys.keys()].sort(), (cause) => keys.get(cause) ?? []);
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

/** The message of `lead`, with the rest of its change on that page and in that state, and the elements that show its values elsewhere. */
export function messageOfChange(lead: JudgedFact, onItsPage: JudgedFact[], all: JudgedFact[]): string {
  const { message, styleChange } = lead;
  if (!styleChange) return message;
  const room = MAX_MESSAGE_LENGTH - message.length + styleChange.sentence.length;
  const parts = [lead, ...onItsPage.filter((fact) => fact !== lead)]
    .flatMap((fact) => fact.merged ?? [fact])
    .filter(({ state, after }) => state?.key === lead.state?.key && after?.join() === lead.after?.join())
    .flatMap(stylesOf);
  const sentence = styleSentence(parts, room);
  const told = new Set(parts.flatMap(({ elementNames }) => elementNames));
  const others = new Set(
    all
      .flatMap(stylesOf)
      .flatMap(({ names, elementNames }) => (names[0] === styleChange.names[0] ? elementNames : []))
      .filter((name) => !told.has(name)),
  );
  // After several changes, it would not be clear whose values they show.
  const isSingle = parts.every(({ names }) => names[0] === styleChange.names[0]);
  const tails =
    others.size === 0 || !isSingle
      ? []
      : [2, 1].map((most) => `; elsewhere also ${listSome([...others], most)}`);
  const tail = tails.find(({ length }) => sentence.length + length <= room - ROOM_FOR_PLACE) ?? '';
  return message.replace(styleChange.sentence, () => `${sentence}${tail}`);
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
    const names = new Set(same.flatMap(({ style }) => style.elementNames));
    const elementNames = [
      `${[...names].slice(0, MAX_NAMES_IN_LINE).join(', ')}${names.size > MAX_NAMES_IN_LINE ? ' and others' : ''}`,
    ];
    const [{ style, lead }] = same;
    return `${lead}${styleSentence([{ ...style, elements: [], elementNames, movedBelowPx: undefined }], Infinity)}`;
  });
}

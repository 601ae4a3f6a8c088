// Matches the entries of an accepted file of format 1, which know a difference by the sentence that told it.
import { ruleOf } from '../checks/index.js';
import { type Acceptance, MAX_MESSAGE_LENGTH } from '../model/index.js';
import { isGeneratedClass } from '../text/generated-names.js';
import { REDACTED } from '../text/secret-names.js';
import { findingId, sentence } from './findings.js';
import type { JudgedFact } from './policy.js';

/** Its ids were made before a baseline was named in a sentence, and its messages after. */
const withSource = (text: string): string =>
  text.replace(/"[^"]*"|\b(in )?([Tt]he) baseline\b/g, (all, inside?: string, the?: string) =>
    the ? `${inside ? 'on ' : ''}${the} source` : all,
  );

/** Which of a page's causes gives its share of changed pixels depends on how they are grouped. */
const comparable = (text: string): string =>
  withSource(text).replace(/; [\d.]+% of the page differs, over the threshold of [\d.]+%$/, '');

const messageOf = ({ format1, message }: JudgedFact): string => withSource(format1?.message ?? message);

/** It named an element by a generated class, where the element now has another name. */
const hasGeneratedClass = ({ message, covers }: Acceptance): boolean =>
  [message, ...covers].some((text) => text.match(/(?<=\w\.)[\w-]+/g)?.some(isGeneratedClass));

const withoutClasses = (text: string): string =>
  text.replace(/("[^"]*")|<[A-Z]\w*> |(?<=\w)[.#][A-Za-z][\w-]*/g, '$1');

/** What an entry had to list for this fact. */
export function format1Extent(fact: JudgedFact): string[] {
  if (fact.format1?.extent) return fact.format1.extent;
  const { compares, accept } = ruleOf(fact.rule);
  if (compares && accept !== 'never') return [sentence(messageOf(fact))];
  return fact.extent ?? (fact.elements ?? []).map(({ name }) => name);
}

/** Gives the entry that covers a fact, or a member of its family. */
export function format1Matcher(
  entries: Acceptance[],
): (fact: JudgedFact, member: JudgedFact) => Acceptance | undefined {
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  const redacted = entries.filter(({ message }) => message.includes(REDACTED));
  const renamed = entries.filter(hasGeneratedClass);

  return (fact, member) => {
    if (entries.length === 0) return undefined;
    const told = (member.format1?.findings ?? []).map(({ id, says = [] }) => {
      const entry = byId.get(id);
      const saysAll = (seen: string): boolean =>
        seen.length === MAX_MESSAGE_LENGTH || says.every((piece) => seen.includes(piece));
      return entry?.covers.some(saysAll) ? entry : undefined;
    });
    if (told.length > 0 && told.every(Boolean)) return told[0];
    const extent = format1Extent(member);
    const lists = ({ covers }: Acceptance, plain: (text: string) => string): boolean =>
      extent.every((seen) =>
        covers.some((covered) => plain(comparable(covered)) === plain(comparable(seen))),
      );
    const message = messageOf(fact);
    const candidates = [
      // Many causes were the sentence itself.
      ...[fact.format1?.cause, fact.cause, message, member.format1?.cause ?? member.cause].map(
        (cause) => cause !== undefined && byId.get(findingId({ ...fact, cause })),
      ),
      byId.get(fact.unredactedId ?? ''),
      // Stored captures have lost the secret that the id was made from.
      ...redacted.filter(
        (entry) => entry.rule === fact.rule && withSource(entry.message) === sentence(message),
      ),
    ];
    return (
      candidates.find((entry): entry is Acceptance => !!entry && lists(entry, String)) ??
      renamed.find((entry) => entry.rule === fact.rule && extent.length > 0 && lists(entry, withoutClasses))
    );
  };
}

/** The entries that together cover a fact which is grouped otherwise now. */
export const format1Parts = ({ format1 }: JudgedFact, entries: Acceptance[]): Acceptance[] =>
  entries.filter(({ id }) => format1?.findings?.some((told) => told.id === id));

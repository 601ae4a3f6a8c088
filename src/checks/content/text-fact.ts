// Words a changed text: the words that differ, with enough around them to find the place.
import type { Comparison, DifferenceOf, Fact, RuleId, WiderChange, WordChange } from '../../model/index.js';
import { listSome, quote, truncate, wordsOf } from '../../text/text.js';
import { refOf, withVariation } from '../shared/differences.js';
import { differsInElapsedTime, typographicChanges } from './rewording.js';

const CONTEXT_WORDS = 3;
const MAX_QUOTE_LENGTH = 105;
/** One fault puts these in place of many different values. */
const LEAKED_VALUE = /\b(undefined|NaN|Invalid Date)\b|\[object Object\]/;

/** From the first change to the last; where that is too long, each change by itself. */
function excerpt(text: string, ranges: WordChange['from'][]): string {
  const words = wordsOf(text);
  const cut = (start: number, end: number): string =>
    `${start > 0 ? '…' : ''}${words.slice(Math.max(0, start), end).join('').trim()}${end < words.length ? '…' : ''}`;
  const [start, end] = [ranges[0]?.[0] ?? 0, ranges.at(-1)?.[1] ?? 0];
  const candidates = [
    text,
    cut(start - CONTEXT_WORDS, end + CONTEXT_WORDS),
    ranges
      .map(([from, to]) => cut(from - 1, to + 1))
      .join(' ')
      .replaceAll('… …', ' … '),
  ];
  return `"${candidates.find(({ length }, index) => length <= (index === 0 ? 60 : MAX_QUOTE_LENGTH)) ?? truncate(candidates[2] ?? '', MAX_QUOTE_LENGTH)}"`;
}

export const changesWords = ({ from, to }: DifferenceOf<'text'>): boolean =>
  !typographicChanges(from, to) && !differsInElapsedTime(from, to);

/** Lowers a change that leaves the words as they were, and says so. */
function byHarm(fact: Fact, { from, to }: DifferenceOf<'text'>): Fact {
  const format1 = { cause: fact.cause, message: fact.message };
  if (differsInElapsedTime(from, to)) {
    const message = `${fact.message}; only the time that has passed differs`;
    return { ...fact, format1, cause: 'elapsed time', message, severity: 'info', harm: 'looks' };
  }
  const marks = typographicChanges(from, to);
  if (!marks) return fact;
  const message = `${fact.message}; only ${listSome(marks, 4) || 'punctuation'} ${marks.length > 1 ? 'differ' : 'differs'}`;
  return { ...fact, format1, message, severity: 'warn', harm: 'looks' };
}

/** Two texts that traded places, and one label that became several. A number is always a change of its own. */
function widerChanges({ from, to }: DifferenceOf<'text'>, holder: string): WiderChange[] {
  const keys = [JSON.stringify([from, to].sort())];
  if (!/\d/.test(from + to) && /^(button|link)$/.test(holder)) {
    keys.push(`${holder} that said ${from}`);
    if (to.startsWith(`${from} `)) keys.push(`${holder} that now ends in ${to.split(' ').at(-1)}`);
  }
  return keys.map((key) => ({ key }));
}

export function textFact(rule: RuleId, change: DifferenceOf<'text'>, comparison: Comparison): Fact {
  const { from, to, changes = [], weight } = change;
  const [before, after] = [wordsOf(from), wordsOf(to)];
  const ref = refOf(comparison, change);
  const holder = ref.name.replace(/ ".*"$/, '');
  // The words alone, so that one reworded phrase is one finding, whatever stands around it.
  const words = JSON.stringify(
    changes.map((run) => [
      before
        .slice(...run.from)
        .join('')
        .trim(),
      after
        .slice(...run.to)
        .join('')
        .trim(),
    ]),
  );
  const fact: Fact = {
    rule,
    cause: LEAKED_VALUE.test(from) ? words : (LEAKED_VALUE.exec(to)?.[0] ?? words),
    message: `${holder}: text ${excerpt(
      from,
      changes.map((run) => run.from),
    )} → ${excerpt(
      to,
      changes.map((run) => run.to),
    )}`,
    elements: [ref],
    weight,
    partOf: widerChanges(change, holder),
    details: { from: truncate(from, 1000), to: truncate(to, 1000) },
  };
  const still = (
    change.variesOn === 'source'
      ? changes.map((run) => after.slice(...run.to))
      : changes.map((run) => before.slice(...run.from))
  ).flat();
  return withVariation(
    change.variesOn ? fact : byHarm(fact, change),
    change.variesOn,
    `${ref.selector} ${quote(still.join(''))}`,
  );
}

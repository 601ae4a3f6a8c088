// Changes of a text that leave what it says as it was.

const MARKS: [noun: string, plain: (text: string) => string][] = [
  ['a dash', (text) => text.replace(/[\p{Pd}\u2212]+/gu, '-')],
  ['a quotation mark', (text) => text.replace(/["'`´‘’‚‛“”„‟«»‹›]/g, '"')],
  ['an ellipsis', (text) => text.replaceAll('…', '...')],
  ['white space', (text) => text.replace(/\s+/g, '')],
];

/** Such as `a dash`, where two texts differ in nothing but typography. */
export function typographicChanges(from: string, to: string): string[] | undefined {
  const isEqual = (marks: typeof MARKS): boolean => {
    const [before, after] = [from, to].map((text) => marks.reduce((all, [, plain]) => plain(all), text));
    return before === after;
  };
  if (!isEqual(MARKS)) return undefined;
  return MARKS.filter((mark) => !isEqual(MARKS.filter((other) => other !== mark))).map(([noun]) => noun);
}

const UNIT = String.raw`(s|m|h|d|w|y|mo|sec|second|min|minute|hr|hour|day|week|month|year)s?\.?`;
const AMOUNT = String.raw`\b(?:\d{1,3}|an?|one) ?${UNIT}`;
const AGO = new RegExp(String.raw`${AMOUNT}(?=(?:,? (?:and )?${AMOUNT}){0,2} ago\b)`, 'gi');
/** German, French, Spanish and Portuguese put the word first. A unit is known by its first letters, in any number. */
const AGO_FIRST =
  /(?<=\b(?:vor|il y a|hace|há) )\d{1,3} (se[ckgm]|min|stu|heu|hor|tag|jou|d[ií]a|woc|mon|moi|m[eê]s|jah|a[nñ])\p{L}*/giu;

const withoutElapsed = (text: string): string => text.replace(AGO, '# $1').replace(AGO_FIRST, '# $1');

/** "In 3 days" is left out: it is as often a promise as a clock. */
export const differsInElapsedTime = (from: string, to: string): boolean =>
  from !== to && withoutElapsed(from) === withoutElapsed(to);

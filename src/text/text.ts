/** Cuts to a length, ellipsis included, and never through a surrogate pair. */
export function truncate(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** Equal for texts that differ only in their numbers. */
export const withoutNumbers = (text: string): string => text.replace(/\d+/g, '#');

export const capitalise = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const quote = (text: string, length = 60): string => `"${truncate(oneLine(text), length)}"`;

export const plural = (count: number, noun: string, many = `${noun}s`): string =>
  `${count} ${count === 1 ? noun : many}`;

/** `a, b, c and 2 more`. */
export function listSome(items: string[], most = 3): string {
  const shown = items.slice(0, most);
  if (items.length > most) return `${shown.join(', ')} and ${items.length - most} more`;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join('');
}

/** `first` is one of `count`: `a and 2 more`. */
export const andMore = (first: string | undefined, count: number): string =>
  `${first}${count > 1 ? ` and ${count - 1} more` : ''}`;

export const formatDuration = (ms: number): string =>
  ms < 1000
    ? `${Math.round(ms)} ms`
    : ms < 120_000
      ? `${Number((ms / 1000).toFixed(1))} s`
      : `${Number((ms / 60_000).toFixed(1))} min`;

/** For use in a regular expression, which then matches just this text. */
export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** These scripts put no spaces between words, so each letter counts as one. */
const UNSPACED = '\\p{Script=Han}\\p{Script=Hiragana}\\p{Script=Katakana}\\p{Script=Thai}';
const WORD = new RegExp(`[${UNSPACED}]\\s*|[^\\s${UNSPACED}]+\\s*`, 'gu');

/** Each with the space after it, so that joining them gives the text back. */
export const wordsOf = (text: string): string[] => text.match(WORD) ?? [];

/** Whether a text is more than punctuation. */
export const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

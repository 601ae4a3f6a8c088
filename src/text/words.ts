/** These scripts put no spaces between words, so each letter counts as one. */
const UNSPACED = '\\p{Script=Han}\\p{Script=Hiragana}\\p{Script=Katakana}\\p{Script=Thai}';
const WORD = new RegExp(`[${UNSPACED}]\\s*|[^\\s${UNSPACED}]+\\s*`, 'gu');

/** Each with the space after it, so that joining them gives the text back. */
export const wordsOf = (text: string): string[] => text.match(WORD) ?? [];

/** Whether a text is more than punctuation. */
export const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

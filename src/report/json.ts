import { unicodeEscape, UNPRINTABLE } from './plain-text.js';

/** Parses back to the very same value, yet is safe to print on a terminal or into a CI log. */
export function renderJson(value: object): string {
  const json = JSON.stringify(value, undefined, 2)
    .replace(UNPRINTABLE, unicodeEscape)
    .replace(/#(?=#[a-z]*\[)/gi, unicodeEscape);
  return `${json}\n`;
}

import type { Report } from '../model/report.js';
import { UNPRINTABLE, unicodeEscape } from './plain-text.js';

/** Parses back to the very same report, yet is safe to print on a terminal or into a CI log. */
export function renderJson(report: Report): string {
  const json = JSON.stringify(report, undefined, 2)
    .replace(UNPRINTABLE, unicodeEscape)
    .replace(/#(?=#[a-z]*\[)/gi, unicodeEscape);
  return `${json}\n`;
}

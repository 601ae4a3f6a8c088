// The page's markup and the styles that scripts made, as far as they could make two apps differ in a state.
import { hash } from '../read/hash.js';
import { allRoots, frameDocument, queryAll } from '../roots.js';
import { sheetsOf } from './rules.js';

/** A server makes these up for each visit, and no style can depend on them. */
const PER_VISIT = / nonce="[^"<>]*"|<input [^<>]{0,200}type="hidden"[^<>]*>|<meta name="csrf[^<>]*>/g;

export const withoutPerVisit = (markup: string): string => markup.replace(PER_VISIT, '');

/** Rules that a script inserts are in neither a file nor the markup. */
export const scriptedRules = (): string =>
  [...new Set(allRoots().flatMap(sheetsOf))]
    .filter((sheet) => !sheet.href && !sheet.ownerNode?.textContent)
    .flatMap((sheet) => [...sheet.cssRules].map((rule) => rule.cssText))
    .join('');

export function hashOfMarkupAndRules(): string {
  const roots = allRoots();
  const markup = [
    ...roots.map((root) => (root instanceof ShadowRoot ? root.innerHTML : root.documentElement.outerHTML)),
    ...queryAll('iframe, frame').map((frame) => frameDocument(frame)?.documentElement?.outerHTML),
  ].join('');
  return hash((withoutPerVisit(markup) + scriptedRules()).replaceAll(location.host, ''));
}

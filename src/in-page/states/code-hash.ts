// The page's markup and the styles that scripts made, as far as they could make two apps differ in a state.
import { hash } from '../read/hash.js';
import { allRoots, frameDocument, queryAll } from '../roots.js';
import { sheetsOf } from './rules.js';

/** A server makes these up for each visit, and no style can depend on them. */
const PER_VISIT = / nonce="[^"<>]*"|<input [^<>]{0,200}type="hidden"[^<>]*>|<meta name="csrf[^<>]*>/g;

/** Rules that a script inserts are in neither a file nor the markup. */
const scriptedRules = (sheet: CSSStyleSheet): string =>
  sheet.href || sheet.ownerNode?.textContent ? '' : [...sheet.cssRules].map((rule) => rule.cssText).join('');

export function hashOfMarkupAndRules(): string {
  const roots = allRoots();
  const markup = [
    ...roots.map((root) => (root instanceof ShadowRoot ? root.innerHTML : root.documentElement.outerHTML)),
    ...queryAll('iframe, frame').map((frame) => frameDocument(frame)?.documentElement?.outerHTML),
  ].join('');
  const rules = [...new Set(roots.flatMap(sheetsOf))].map(scriptedRules).join('');
  return hash((markup.replace(PER_VISIT, '') + rules).replaceAll(location.host, ''));
}

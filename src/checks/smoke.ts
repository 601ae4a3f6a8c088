// What any page should show, for a run in which no scenario says what to expect.
import { endOf, type Fact, isContent, type Outline, valueOf } from '../model/index.js';
import type { Check } from './check.js';
import { isAppMarkup } from './load/load-failure.js';

/** A header counts, since a small page may keep all that it has in one. */
const AROUND_CONTENT = /^(navigation|contentinfo)$/;

function showsContent(outline: Outline, start: number): boolean {
  for (let index = start, end = endOf(outline, start); index < end; index++) {
    const node = outline.nodes[index];
    if (!node) break;
    if (AROUND_CONTENT.test(node.role ?? '') && start === 0) index = endOf(outline, index) - 1;
    else if (isContent(node) || node.role === 'button' || node.masked) return true;
    else if (outline.styles[node.style]?.['background-image']?.includes('url(')) return true;
  }
  return false;
}

export const smoke: Check = {
  name: 'smoke',
  defaults: { needsWholePage: true, harm: 'content', recheck: 'never', advice: 'Review the other findings' },
  needs: ['page', 'outline'],
  rules: {
    'smoke/no-content': {
      severity: 'block',
      priority: 'P2',
      summary: 'The main area of the page is empty, or the page shows nothing but navigation and footer.',
      fix: "Fix the page's script errors and failed requests. If it only renders late, give the route a `waitFor`.",
    },
    'smoke/no-title': {
      severity: 'warn',
      priority: 'P3',
      summary: 'The page has no title. Where `a11y` reports that, this rule is silent.',
      fix: 'Add a <title> to the head.',
    },
  },
  inspect(capture, { settings }) {
    const outline = valueOf(capture.parts.outline);
    if (!outline || !isAppMarkup(capture)) return [];
    const facts: Fact[] = [];
    const mains = outline.nodes.flatMap(({ role, hiddenBy }, index) =>
      role === 'main' && !hiddenBy ? [index] : [],
    );
    if (
      !outline.truncated &&
      !(mains.length > 0 ? mains : [0]).some((index) => showsContent(outline, index))
    ) {
      const message =
        mains.length > 0
          ? "The page's main area is empty"
          : 'The page shows nothing but navigation and footer';
      facts.push({ rule: 'smoke/no-content', cause: mains.length > 0 ? 'main' : 'page', message });
    }
    const axeTells = settings.enabled.includes('a11y') && !settings.a11y.skipRules.includes('document-title');
    if (!axeTells && valueOf(capture.parts.page)?.title === '')
      facts.push({ rule: 'smoke/no-title', cause: '', message: 'The page has no title' });
    return facts;
  },
};

import { type Capture, type ElementRef, elementRef, type Fact, valueOf } from '../model/index.js';
import { quote, truncate } from '../text/text.js';
import { withoutIds } from '../url/identity.js';
import { pageIdentity, readableUrl, withoutFragment } from '../url/url.js';
import type { Check, CheckContext } from './check.js';
import { landingOf } from './load/load-failure.js';

const MAX_EXTERNAL = 50;

/** Its name in a message, and its element if that is drawn. */
function describeLink({ parts }: Capture, url: string): { name: string; elements?: ElementRef[] } {
  const outline = valueOf(parts.outline);
  const link = valueOf(parts.page)?.links.find((one) => one.url === url || withoutFragment(one.url) === url);
  const node = outline?.nodes.findIndex((one) => one.role === 'link' && one.url === link?.url) ?? -1;
  return {
    name: `Link ${link?.text ? `${quote(link.text, 50)} ` : ''}to ${truncate(readableUrl(url), 120)}`,
    elements: outline && node >= 0 ? [elementRef(outline, node, 'target')] : undefined,
  };
}

function statusFacts(capture: Capture, { renamed }: CheckContext): Fact[] {
  return (valueOf(capture.parts.links) ?? []).flatMap(({ url, status = 0, failure, redirectsTo }): Fact[] => {
    const { name, elements } = describeLink(capture, url);
    const about = { cause: url, identity: pageIdentity(renamed(url)), elements };
    if (failure ?? (status >= 400 && status !== 401 && status !== 403)) {
      return [
        {
          ...about,
          rule: 'links/broken',
          message: `${name} is broken: ${failure ?? `it answers ${status}`}`,
          details: { url, ...(status > 0 && { status }) },
        },
      ];
    }
    if (!redirectsTo || pageIdentity(redirectsTo) === pageIdentity(url)) return [];
    return [
      {
        ...about,
        rule: 'links/redirect',
        message: `${name} is redirected to ${truncate(readableUrl(redirectsTo.replace(/\?.*/, '')), 100)}`,
      },
    ];
  });
}

function fragmentFacts(capture: Capture, { renamed }: CheckContext): Fact[] {
  return (valueOf(capture.parts.fragments) ?? []).map((url) => {
    const { name, elements } = describeLink(capture, url);
    const fragment = readableUrl(url.slice(withoutFragment(url).length + 1));
    // A link that every page has, such as one that skips to the content, is one cause.
    const isOwn = pageIdentity(url) === pageIdentity(landingOf(capture));
    return {
      rule: 'links/fragment',
      cause: `${isOwn ? '' : pageIdentity(url)}#${withoutIds(fragment)}`,
      identity: `${isOwn ? '' : pageIdentity(renamed(url))}#${withoutIds(fragment)}`,
      message: `${name} has no target: no element of ${isOwn ? 'the' : 'that'} page has the id ${quote(fragment)}`,
      details: { url },
      elements,
      family: { cause: '', lead: 'The #fragment has no target, of' },
    };
  });
}

export const links: Check = {
  name: 'links',
  defaults: { needsWholePage: true, harm: 'broken', recheck: 'never', advice: 'Repair the broken links' },
  needs: ['links', 'page'],
  wants: ['fragments'],
  rules: {
    'links/broken': {
      severity: 'warn',
      priority: 'P2',
      summary:
        'An internal link answers 400 or more, or not at all. 401 and 403 are taken as a page behind a login.',
      fix: "Correct the link's `href`, or restore or redirect the page that it leads to.",
    },
    'links/fragment': {
      fix: 'Give the element its id back, or point the link at the new one.',
      severity: 'warn',
      priority: 'P2',
      summary: "No element has the id that an internal link's `#fragment` names.",
    },
    'links/redirect': {
      severity: 'info',
      priority: 'P3',
      summary: 'An internal link is redirected to another page.',
      fix: 'Link to the final address.',
    },
  },
  inspect: (capture, context) => [...statusFacts(capture, context), ...fragmentFacts(capture, context)],
  measure({ target }) {
    const external = (valueOf(target.parts.page)?.links ?? [])
      .filter(({ url }) => !url.startsWith('/'))
      .map(({ url }) => truncate(url, 200));
    return external.length > 0 ? { externalLinks: external.slice(0, MAX_EXTERNAL) } : {};
  },
};

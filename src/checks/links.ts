import { elementRef, type Fact, valueOf } from '../model/index.js';
import { quote, truncate } from '../text/text.js';
import { pageIdentity, readableUrl } from '../url/url.js';
import type { Check } from './check.js';

const MAX_EXTERNAL = 50;

const withoutAnchor = (url: string): string => url.replace(/#.*/s, '');

export const links: Check = {
  name: 'links',
  defaults: { harm: 'broken', recheck: 'never', advice: 'Repair the broken links' },
  needs: ['links', 'page'],
  rules: {
    'links/broken': {
      severity: 'warn',
      priority: 'P2',
      summary:
        'An internal link answers 400 or more, or not at all. 401 and 403 are taken as a page behind a login.',
    },
    'links/redirect': {
      severity: 'info',
      priority: 'P3',
      summary: 'An internal link is redirected to another page.',
    },
  },
  inspect({ parts }, { renamed }) {
    const outline = valueOf(parts.outline);
    return (valueOf(parts.links) ?? []).flatMap(({ url, status = 0, failure, redirectsTo }): Fact[] => {
      const link = valueOf(parts.page)?.links.find((candidate) => withoutAnchor(candidate.url) === url);
      const node =
        outline?.nodes.findIndex((candidate) => candidate.role === 'link' && candidate.url === link?.url) ??
        -1;
      const name = `Link ${link?.text ? `${quote(link.text, 50)} ` : ''}to ${truncate(readableUrl(url), 120)}`;
      const about = {
        cause: url,
        identity: pageIdentity(renamed(url)),
        elements: outline && node >= 0 ? [elementRef(outline, node, 'target')] : undefined,
      };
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
  },
  measure({ target }) {
    const external = (valueOf(target.parts.page)?.links ?? [])
      .filter(({ url }) => !url.startsWith('/'))
      .map(({ url }) => truncate(url, 200));
    return external.length > 0 ? { externalLinks: external.slice(0, MAX_EXTERNAL) } : {};
  },
};

// What a page's head tells others, and the names that a `#fragment` can lead to.
import type { Metadata } from '../../model/page/page-parts.js';
import { oneLine, truncate } from '../../text/text.js';
import { appRelative } from '../../url/url.js';
import { queryAll } from '../roots.js';
import { shortened } from './addresses.js';

const MAX_ENTRIES = 100;
const MAX_ICONS = 5;
const MAX_VALUE_LENGTH = 500;

const inDocument = <Found extends Element>(selector: string): Found[] =>
  [...document.querySelectorAll<Found>(selector)].slice(0, MAX_ENTRIES);

/** Of several tags with one name, the first is the one that is shown. */
function readSharingTags(appUrl: string): Metadata['sharing'] {
  const tags: Metadata['sharing'] = {};
  const selector = ['property', 'name'].flatMap((attribute) =>
    ['og:', 'twitter:'].map((prefix) => `meta[${attribute}^="${prefix}" i]`),
  );
  for (const tag of inDocument<HTMLMetaElement>(selector.join())) {
    const name =
      [tag.getAttribute('property'), tag.name].find((one) => /^(og|twitter):/i.test(one ?? '')) ?? '';
    const value = truncate(appRelative(appUrl, oneLine(tag.content)), MAX_VALUE_LENGTH);
    if (value) tags[truncate(name.toLowerCase(), 60)] ??= value;
  }
  return tags;
}

/** Of the things that a block describes, and not of their parts. */
function typesIn(data: unknown): string[] {
  if (Array.isArray(data)) return data.flatMap(typesIn);
  if (typeof data !== 'object' || data === null) return [];
  const { '@type': type, '@graph': graph } = data as Record<string, unknown>;
  const own = [type].flat().filter((name) => typeof name === 'string');
  return [
    ...own.map((name) => truncate(name.replace(/^https?:\/\/schema\.org\//, ''), 60)),
    ...typesIn(graph),
  ];
}

function readJsonLd(): Pick<Metadata, 'jsonLdTypes' | 'hasInvalidJsonLd'> {
  let hasInvalidJsonLd: true | undefined;
  const types = inDocument('script[type="application/ld+json" i]').flatMap(({ textContent }) => {
    try {
      return typesIn(JSON.parse(textContent ?? ''));
    } catch {
      hasInvalidJsonLd = true;
      return [];
    }
  });
  return { jsonLdTypes: [...new Set(types)].sort().slice(0, MAX_ENTRIES), hasInvalidJsonLd };
}

export function readMetadata(appUrl: string): Metadata {
  const relative = (url: string): string => truncate(appRelative(appUrl, shortened(url)), MAX_VALUE_LENGTH);
  return {
    sharing: readSharingTags(appUrl),
    hreflang: Object.fromEntries(
      inDocument<HTMLLinkElement>('link[rel~=alternate i][hreflang][href]').map(({ hreflang, href }) => [
        hreflang.toLowerCase(),
        relative(href),
      ]),
    ),
    ...readJsonLd(),
    // An empty data address is how a page says that it has none.
    icons: inDocument<HTMLLinkElement>('link[rel~=icon i][href]')
      .filter(({ href }) => !/^data:[^,]*,=?$/.test(href))
      .slice(0, MAX_ICONS)
      .map(({ href }) => ({ url: relative(href) })),
  };
}

/** The headers that a meta tag can stand in for. */
export function readMetaHeaders(): Record<string, string> {
  const contentOf = (selector: string): string =>
    inDocument<HTMLMetaElement>(selector)
      .map(({ content }) => content)
      .join(', ');
  return {
    // Browsers ignore this directive in a tag.
    'content-security-policy': contentOf('head meta[http-equiv=content-security-policy i]').replace(
      /frame-ancestors[^;,]*/gi,
      '',
    ),
    'referrer-policy': contentOf('meta[name=referrer i]'),
  };
}

export const readAnchors = (): string[] =>
  queryAll('[id], a[name]').flatMap((element) =>
    [element.getAttribute('id'), element.localName === 'a' && element.getAttribute('name')].flatMap(
      (name) => name || [],
    ),
  );

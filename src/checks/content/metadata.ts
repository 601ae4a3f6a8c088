// What a page tells those who share, index or bookmark it: Open Graph and Twitter tags, hreflang, JSON-LD and its icon.
import { type Fact, type Icon, type Metadata, type Pair, valueOf, varies } from '../../model/index.js';
import { listSome, quote, truncate } from '../../text/text.js';
import { stablePath } from '../../url/identity.js';
import { readableUrl } from '../../url/url.js';
import type { CheckContext } from '../check.js';
import { leadsAlike } from '../shared/link-target.js';

const MAX_NAMED = 6;
const NAMES_A_FILE = /:(image|video|audio)(:(secure_)?url|:src)?$/;

const address = (url: string): string => truncate(readableUrl(url), 100);
const isOrAre = (items: unknown[]): string => (items.length === 1 ? 'is' : 'are');

/** Twitter reads the Open Graph tag where a page lacks its own. */
const sharedAs = ({ sharing }: Metadata, name: string): string | undefined =>
  sharing[name] ?? sharing[name.replace(/^twitter:/, 'og:')];

function sharingFacts(pair: Pair, before: Metadata, after: Metadata, context: CheckContext): Fact[] {
  const [old, page] = [valueOf(pair.reference?.parts.page), valueOf(pair.target.parts.page)];
  /** A tag that repeats the title or the description changes with it, which is told already. */
  const isEcho = (from: string, to: string): boolean =>
    (from === old?.title && to === page?.title) ||
    (from === old?.meta.description && to === page?.meta.description) ||
    (from === old?.meta.canonical && to === page?.meta.canonical);
  const isSame = (name: string, from: string, to: string): boolean =>
    from === to ||
    (NAMES_A_FILE.test(name) && stablePath(from) === stablePath(to)) ||
    (name.endsWith(':url') && leadsAlike(from, to, context));

  const lost = Object.keys(before.sharing).filter((name) => sharedAs(after, name) === undefined);
  const facts = Object.entries(before.sharing).flatMap(([name, from]): Fact[] => {
    const to = sharedAs(after, name);
    if (to === undefined || isSame(name, from, to) || isEcho(from, to) || varies(pair, name)) return [];
    // A build makes up the name of an image's file, and no visitor sees it.
    const cause = NAMES_A_FILE.test(name) ? stablePath(to) : to;
    const message = `The sharing tag ${name} changed: ${quote(from, 110)} → ${quote(to, 110)}`;
    return [{ rule: 'content/sharing', cause, message, details: { from, to } }];
  });
  if (lost.length === 0) return facts;
  return [
    {
      rule: 'content/sharing',
      cause: `lost ${lost.toSorted().join()}`,
      message: `The sharing ${lost.length === 1 ? 'tag' : 'tags'} ${listSome(lost, MAX_NAMED)} ${isOrAre(lost)} lost`,
      details: { from: lost.map((name) => `${name}: ${before.sharing[name]}`).join('\n') },
      certain: true,
    },
    ...facts,
  ];
}

function hreflangFacts(pair: Pair, before: Metadata, after: Metadata, context: CheckContext): Fact[] {
  const lost = Object.keys(before.hreflang).filter((language) => !after.hreflang[language]);
  const facts = Object.entries(before.hreflang).flatMap(([language, from]): Fact[] => {
    const to = after.hreflang[language];
    if (!to || leadsAlike(from, to, context) || varies(pair, `hreflang ${language}`)) return [];
    const message = `The hreflang alternate for ${quote(language)} now leads to ${address(to)}, not ${address(from)}`;
    return [{ rule: 'content/hreflang', cause: `${language} ${to}`, message, details: { from, to } }];
  });
  if (lost.length === 0) return facts;
  const languages = listSome(
    lost.map((language) => quote(language, 20)),
    MAX_NAMED,
  );
  const message = `The hreflang ${lost.length === 1 ? 'alternate' : 'alternates'} for ${languages} ${isOrAre(lost)} lost`;
  return [
    { rule: 'content/hreflang', cause: `lost ${lost.toSorted().join()}`, message, certain: true },
    ...facts,
  ];
}

function structuredDataFacts(pair: Pair, before: Metadata, after: Metadata): Fact[] {
  const lost = before.jsonLdTypes.filter(
    (type) => !after.jsonLdTypes.includes(type) && !varies(pair, `JSON-LD ${type}`),
  );
  if (lost.length === 0) return [];
  const types = listSome(
    lost.map((type) => quote(type, 30)),
    MAX_NAMED,
  );
  const why = after.hasInvalidJsonLd && !before.hasInvalidJsonLd ? ': a block is no longer valid JSON' : '';
  const message = `The JSON-LD ${lost.length === 1 ? 'type' : 'types'} ${types} ${isOrAre(lost)} lost${why}`;
  return [{ rule: 'content/structured-data', cause: lost.join(), message }];
}

/** By their bytes where both were read, since a build may rename the file. */
const isSameIcon = (a: Icon, b: Icon): boolean =>
  a.hash && b.hash ? a.hash === b.hash : stablePath(a.url) === stablePath(b.url);

/** One icon of several is enough: apps list other sizes and formats as they please. */
function iconFacts(before: Metadata, after: Metadata): Fact[] {
  const working = ({ icons }: Metadata): Icon[] => icons.filter(({ failure }) => !failure);
  const [[was], [is], [broken]] = [working(before), working(after), after.icons];
  if (!was || working(before).some((old) => working(after).some((icon) => isSameIcon(old, icon)))) return [];
  const how = is
    ? `is another picture: ${was.url === is.url ? address(is.url) : `${address(was.url)} → ${address(is.url)}`}`
    : broken && !broken.isDefault
      ? `${address(broken.url)} is broken: ${broken.failure}`
      : `is lost: it was ${address(was.url)}`;
  const cause = is ? (is.hash ?? stablePath(is.url)) : 'lost';
  return [{ rule: 'content/icon', cause, message: `The page's icon ${how}`, certain: true }];
}

export function metadataFacts(pair: Pair, context: CheckContext): Fact[] {
  const [before, after] = [valueOf(pair.reference?.parts.metadata), valueOf(pair.target.parts.metadata)];
  if (!before || !after) return [];
  return [
    ...sharingFacts(pair, before, after, context),
    ...hreflangFacts(pair, before, after, context),
    ...structuredDataFacts(pair, before, after),
    ...iconFacts(before, after),
  ];
}

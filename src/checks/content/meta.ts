// What a page tells search engines and the browser, beside its text.
import { type Fact, type Pair, valueOf, varies, variesOnlyOn } from '../../model/index.js';
import { quote } from '../../text/text.js';
import type { CheckContext } from '../check.js';
import { withVariation } from '../shared/differences.js';
import { leadsAlike } from '../shared/link-target.js';
import { followsDevice, VIEWPORT_SUBJECT } from '../shared/viewport-tag.js';

const NOUNS = {
  title: 'The title',
  description: 'The meta description',
  canonical: 'The canonical URL',
  lang: "The page's lang",
};

const forbidsIndexing = (robots = ''): boolean => /\b(noindex|none)\b/i.test(robots);

export function metaFacts(pair: Pair, context: CheckContext): Fact[] {
  const [before, after] = [pair.reference, pair.target].map((capture) => {
    const page = valueOf(capture?.parts.page);
    return { title: page?.title || undefined, viewport: page?.viewportMeta, ...page?.meta };
  });
  if (!before || !after) return [];
  const facts = (Object.keys(NOUNS) as (keyof typeof NOUNS)[]).flatMap((name): Fact[] => {
    const [from, to] = [before[name], after[name]];
    const isSame =
      from === to ||
      (name === 'lang' && from?.toLowerCase() === to?.toLowerCase()) ||
      (name === 'canonical' && from && to && leadsAlike(from, to, context));
    if (isSame || (from && to && varies(pair, name))) return [];
    if (!from)
      return [
        { rule: 'content/gained', cause: name, message: `${NOUNS[name]} is new: ${quote(to ?? '', 100)}` },
      ];
    const rule = `content/${name}` as const;
    if (!to)
      return [
        {
          rule,
          cause: 'lost',
          subject: name,
          message: `${NOUNS[name]} is lost: it was ${quote(from, 100)}`,
          details: { from },
        },
      ];
    // One wrong title on every page, such as a template's default, is one cause.
    const message = `${NOUNS[name]} changed: ${quote(from, 120)} → ${quote(to, 120)}`;
    return [
      withVariation({ rule, cause: to, message, details: { from, to } }, variesOnlyOn(pair, name), name),
    ];
  });
  if (forbidsIndexing(after.robots) && !forbidsIndexing(before.robots)) {
    facts.push({
      rule: 'content/noindex',
      cause: '',
      message: `The page now says noindex (robots: ${quote(after.robots ?? '')}), so search engines will drop it`,
    });
  }
  if (followsDevice(before.viewport) && !followsDevice(after.viewport)) {
    const how = after.viewport ? `is now ${quote(after.viewport)}` : 'is lost';
    facts.push({
      rule: 'content/viewport',
      cause: how,
      subject: VIEWPORT_SUBJECT,
      message: `The viewport meta tag ${how}, so phones will show the desktop layout, shrunk`,
    });
  }
  return facts;
}

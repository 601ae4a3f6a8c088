// Roles, accessible names and link targets.
import type { Comparison, DifferenceOf, Fact, Pair, WiderChange } from '../../model/index.js';
import { valueOf, varies } from '../../model/index.js';
import { listSome, plural, quote, truncate } from '../../text/text.js';
import { pageIdentity, readableUrl } from '../../url/url.js';
import type { CheckContext } from '../check.js';
import { enclosing, isInNavigation, ofKind, refOf, withVariation } from '../shared/differences.js';
import { leadsAlike } from '../shared/link-target.js';

const address = (url = ''): string => truncate(readableUrl(url), 100);

/** Links whose addresses differ in the same one segment, such as a version or a host, were changed together. */
function changedSegment(from = '', to = ''): WiderChange[] {
  const [before = [], after = []] = [from, to].map((url) => url.split('/'));
  const changed = before.flatMap((segment, at) => (segment === after[at] ? [] : `${segment} ${after[at]}`));
  return before.length === after.length && changed.length === 1 ? [{ key: `segment ${changed[0]}` }] : [];
}

function roleFacts(comparison: Comparison): Fact[] {
  const roles = ofKind(comparison, 'role');
  return roles.flatMap((change): Fact[] => {
    const { role, how, source, target } = change;
    const lost = how === 'lost';
    const other = lost ? comparison.target.nodes[target ?? -1] : comparison.source.nodes[source ?? -1];
    // One role in place of another is told once, as the loss; a field's is told by its type.
    if ((!lost && other?.role) || other?.tag === 'input') return [];
    const ref = refOf(comparison, change, lost ? 'source' : 'target');
    const about = { cause: `${role} ${other?.role} ${ref.name}`, elements: [ref], weight: change.weight };
    if (!lost)
      return [
        { ...about, rule: 'content/gained', cause: role, message: `${ref.name} gained the role ${role}` },
      ];
    const now = other ? `: it is now ${other.role ? `a ${other.role}` : `a plain ${other.tag}`}` : '';
    if (role === 'heading')
      return [
        {
          ...about,
          rule: 'content/heading',
          harm: 'access',
          subject: comparison.source.nodes[source ?? -1]?.tag === 'h1' ? 'h1' : undefined,
          message: `${ref.name} is no longer a heading${now}`,
          family: {
            cause: `${comparison.source.nodes[source ?? -1]?.tag} ${other?.tag}`,
            lead: 'These are no longer headings:',
            isOneChange: true,
            isListed: true,
            notInFormat1: true,
          },
        },
      ];
    const rule =
      role === 'link' && isInNavigation(comparison.source, source) ? 'content/navigation' : 'content/role';
    return [
      {
        ...about,
        rule,
        message: `${ref.name} lost its role ${role}${now}`,
        family: {
          cause: `${role} ${other?.role}`,
          format1Cause: role,
          lead: other?.role ? `The role ${role} became ${other.role} on` : `The role ${role} is lost on`,
          isOneChange: true,
          isListed: true,
        },
      },
    ];
  });
}

function traitFact(change: DifferenceOf<'trait'>, comparison: Comparison, context: CheckContext): Fact[] {
  const { trait, from, to, source, target } = change;
  const ref = refOf(comparison, change, 'source');
  const about = {
    cause: `${trait} ${from} ${to}`,
    elements: [ref],
    weight: change.weight,
    details: { from: from ?? '', to: to ?? '' },
  };
  if (trait === 'level')
    return [
      {
        ...about,
        rule: 'content/heading',
        cause: `${about.cause} ${ref.name}`,
        message: `${ref.name} is now an ${to}`,
      },
    ];
  if (trait === 'disabled')
    return [
      {
        ...about,
        rule: 'content/disabled',
        cause: `${about.cause} ${ref.name}`,
        subject: `looks ${target}`,
        message: `${ref.name} is ${to ? 'now' : 'no longer'} disabled`,
        family: { cause: about.cause, lead: `${to ? 'Now' : 'No longer'} disabled:`, isListed: true },
      },
    ];
  if (trait === 'url') {
    if (leadsAlike(from ?? '', to ?? '', context)) return [];
    const rule = isInNavigation(comparison.source, source) ? 'content/navigation' : 'content/link';
    const message = `${ref.name} now leads to ${address(to)}, not ${address(from)}`;
    return [{ ...about, rule, message, partOf: changedSegment(from, to) }];
  }
  if (trait === 'value') {
    const isButton = comparison.target.nodes[target ?? -1]?.role === 'button';
    // Whether a box is ticked is the `forms` check's to tell.
    if (/^(un)?checked$/.test(to ?? '') && context.settings.enabled.includes('forms')) return [];
    return [
      {
        ...about,
        rule: isButton ? 'content/text' : 'content/value',
        message: `${ref.name}: ${isButton ? 'text' : 'value'} ${quote(from ?? '')} → ${quote(to ?? '')}`,
      },
    ];
  }
  if (!from)
    return [
      {
        ...about,
        rule: 'content/gained',
        cause: 'name',
        message: `${ref.name} gained the accessible name ${quote(to ?? '')}`,
      },
    ];
  const holder = comparison.target.nodes[target ?? -1];
  const noun =
    holder?.tag === 'img'
      ? 'alt text'
      : /^(input|select|textarea)$/.test(holder?.tag ?? '')
        ? 'label'
        : 'accessible name';
  // A label that is reworded is told as text.
  if (to && ofKind(comparison, 'text').some((text) => from.includes(text.from) && to.includes(text.to)))
    return [];
  // A link or button takes its name from the picture inside it.
  const isEcho = (inner: DifferenceOf<'trait'>): boolean =>
    inner.trait === 'name' &&
    inner.from === from &&
    inner.to === to &&
    inner.target !== target &&
    enclosing(comparison.target, inner.target, (node) => node === holder) !== undefined;
  if (ofKind(comparison, 'trait').some(isEcho)) return [];
  const message = to
    ? `${ref.name}: ${noun} ${quote(from, 90)} → ${quote(to, 90)}`
    : `${ref.name} lost its ${noun}`;
  const family = {
    cause: `${noun} ${Boolean(to)}`,
    lead: `The ${noun} ${to ? 'changed' : 'is lost'} on`,
    isListed: true as const,
  };
  // Such as `Go to …`, put before several names.
  const added = to?.toLowerCase().replace(from.toLowerCase(), '…');
  const partOf = added?.includes('…') ? [{ key: `name ${added}` }] : undefined;
  return [{ ...about, rule: 'content/name', subject: `name ${target}`, message, family, partOf }];
}

/** Links in closed menus are in no outline. */
function hiddenLinkFacts(pair: Pair, comparison: Comparison, context: CheckContext): Fact[] {
  if (varies(pair, 'links')) return [];
  const kept = new Set(valueOf(pair.target.parts.page)?.links.map(({ url }) => pageIdentity(url)));
  const outlined = new Set(comparison.source.nodes.map(({ url }) => url));
  const lost = (valueOf(pair.reference?.parts.page)?.links ?? []).filter(
    ({ url }) =>
      url.startsWith('/') &&
      !outlined.has(url) &&
      ![url, context.renamed(url), pair.target.place.route].some((page, index) =>
        index < 2 ? kept.has(pageIdentity(page)) : pageIdentity(page) === pageIdentity(url),
      ),
  );
  // A menu that the target renders only once it is opened has lost them all, and nothing.
  const rendersHiddenLinks = valueOf(pair.target.parts.page)?.links.some(
    ({ url }) => !comparison.target.nodes.some((node) => node.url === url),
  );
  if (lost.length === 0 || !rendersHiddenLinks) return [];
  const names = listSome(lost.map(({ text, url }) => `${quote(text, 30)} (${address(url)})`));
  return [
    {
      rule: 'content/link',
      cause: lost.map(({ url }) => url).join(),
      message: `${plural(lost.length, 'link')} in a closed menu or hidden part ${lost.length === 1 ? 'is' : 'are'} lost: ${names}`,
    },
  ];
}

export const meaningFacts = (pair: Pair, comparison: Comparison, context: CheckContext): Fact[] => [
  ...roleFacts(comparison),
  ...ofKind(comparison, 'trait').flatMap((change) =>
    traitFact(change, comparison, context).map((fact) => withVariation(fact, change.variesOn)),
  ),
  ...hiddenLinkFacts(pair, comparison, context),
];

// For redesigns: only the main headings, the navigation's links and the amount of text are compared.
import type { Comparison, Fact, Outline, OutlineNode, RuleId } from '../../model/index.js';
import { elementRef, textOf } from '../../model/index.js';
import { readableUrl } from '../../url/url.js';
import type { CheckContext } from '../check.js';
import { isInNavigation } from '../shared/differences.js';
import { leadsAlike } from '../shared/link-target.js';

const LENGTH_SHARE = 0.3;

const indexesOf = ({ nodes }: Outline, test: (node: OutlineNode, index: number) => boolean): number[] =>
  nodes.flatMap((node, index) => (!node.masked && test(node, index) ? [index] : []));

const mainLength = (outline: Outline): number =>
  textOf(
    outline,
    Math.max(
      0,
      outline.nodes.findIndex(({ role }) => role === 'main'),
    ),
  ).length;

export function looseFacts({ source, target, noisy }: Comparison, context: CheckContext): Fact[] {
  const isNoisy = (index: number): boolean =>
    noisy.some(
      (difference) => difference.source === index || source.nodes[difference.source ?? -1]?.parent === index,
    );
  const headings = (outline: Outline): number[] =>
    indexesOf(outline, ({ tag, hiddenBy }) => /^h[1-3]$/.test(tag) && !hiddenBy);
  const links = (outline: Outline): number[] =>
    indexesOf(outline, ({ role }, index) => role === 'link' && isInNavigation(outline, index));
  const lost = (rule: RuleId, index: number, suffix = ''): Fact => {
    const ref = elementRef(source, index, 'source');
    return { rule, cause: ref.name, message: `${ref.name}${suffix} is missing`, elements: [ref] };
  };

  const keptHeadings = new Set(headings(target).map((index) => textOf(target, index).toLowerCase()));
  const keptLinks = links(target).map((index) => target.nodes[index]?.url ?? '');
  const [before, after] = [mainLength(source), mainLength(target)];
  return [
    ...headings(source)
      .filter((index) => !isNoisy(index) && !keptHeadings.has(textOf(source, index).toLowerCase()))
      .map((index) => lost('content/heading', index)),
    ...links(source).flatMap((index) => {
      const url = source.nodes[index]?.url ?? '';
      return isNoisy(index) || keptLinks.some((kept) => leadsAlike(url, kept, context))
        ? []
        : [lost('content/navigation', index, ` to ${readableUrl(url)}`)];
    }),
    ...(Math.abs(after - before) > before * LENGTH_SHARE
      ? [
          {
            rule: 'content/text' as const,
            cause: context.route.path,
            message: `The main text has ${after} characters, and had ${before}: more than 30% ${after < before ? 'fewer' : 'more'}`,
          },
        ]
      : []),
  ];
}

// A state reports only what is no finding at rest, and tells what it lost as a whole as one change.
import { bySeverity, MAX_FACT_ELEMENTS, MAX_MESSAGE_LENGTH } from '../model/index.js';
import { plural, truncate } from '../text/text.js';
import { groupBy } from '../util/group-by.js';
import type { Judged } from './findings.js';
import { editsAtRest, idsAtRest } from './known-at-rest.js';
import { type JudgedFact, merge } from './policy.js';

const MAX_LISTED = 40;

const isConditional = ({ details }: JudgedFact): number =>
  Number(String(details?.['cssRule']).startsWith('@'));

/** The change that best shows the cause leads: the worst, and of those the biggest that a query's rule makes. */
const leadingFirst = (a: JudgedFact, b: JudgedFact): number =>
  bySeverity(a, b) || isConditional(b) - isConditional(a) || (b.weight ?? 0) - (a.weight ?? 0);

function asWhole(parts: [JudgedFact, ...JudgedFact[]]): JudgedFact {
  const [lead] = parts.sort(leadingFirst);
  if (!lead.state?.whole) return lead;
  const { cause, before, after } = lead.state.whole;
  const others = new Set(parts.map(({ state }) => state?.restKey)).size - 1;
  const more = others > 0 ? `, and ${plural(others, 'more change')}` : '';
  const end = `${more}${after ? `; ${truncate(after, 120)}` : ''}`;
  const changes = parts.map(({ state }) => state?.change ?? '');
  // Boxes are those of one state's pictures.
  const pictured = parts.filter(({ state }) => state?.key === lead.state?.key);
  return {
    ...merge(parts),
    cause,
    message: `${truncate(`${before} ${changes[0]}`, MAX_MESSAGE_LENGTH - end.length)}${end}`,
    elements: pictured.flatMap(({ elements = [] }) => elements.slice(0, 1)).slice(0, MAX_FACT_ELEMENTS),
    details: { ...lead.details, ...(parts.length > 1 && { list: changes.slice(0, MAX_LISTED).join('\n') }) },
    extent: undefined,
  };
}

export function withStatesFolded<Page extends Judged>(pages: Page[]): Page[] {
  const atRest = idsAtRest(pages);
  const edits = editsAtRest(pages);
  return pages.map((page) => {
    if (!page.facts.some(({ state }) => state)) return page;
    const [onRoute, inRun] = [atRest(page.place.route, true), atRest(page.place.route)];
    // A moved breakpoint, content that is lost, or a style with its own cause is not explained by a like change on another route.
    const isKnown = ({ state, severity, styleChange, cause }: JudgedFact): boolean => {
      if (!state) return false;
      if (state.edits?.length && state.edits.every((edit) => edits.has(edit))) return true;
      const isOwn = state.whole || severity === 'block' || (styleChange && cause !== state.restKey);
      return (isOwn ? onRoute : inRun).has(state.restKey);
    };
    const wholes = groupBy(
      page.facts.filter((fact) => !isKnown(fact)),
      (fact) => (fact.state?.whole ? `${fact.rule} ${fact.state.whole.cause}` : fact),
    );
    return { ...page, facts: [...wholes.values()].map(asWhole) };
  });
}

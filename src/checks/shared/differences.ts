// What the checks that read a comparison have in common.
import type {
  Comparison,
  Difference,
  DifferenceOf,
  ElementRef,
  Fact,
  Outline,
  OutlineNode,
  Side,
} from '../../model/index.js';
import { elementRef, MAX_MESSAGE_LENGTH, MAX_PER_FAMILY, scopeOfAll } from '../../model/index.js';
import { truncate } from '../../text/text.js';
import { groupBy } from '../../util/group-by.js';

const MAX_FAMILY_ELEMENTS = 40;

export const ofKind = <Kind extends Difference['kind']>(
  { differences }: Comparison,
  kind: Kind,
): DifferenceOf<Kind>[] =>
  differences.filter((difference): difference is DifferenceOf<Kind> => difference.kind === kind);

/** The element of a difference, named as the source has it where that is asked for or all there is. */
export function refOf(
  comparison: Comparison,
  { source, target }: Pick<Difference, 'source' | 'target'>,
  namedBy: Side = 'target',
): ElementRef {
  const before = source === undefined ? undefined : elementRef(comparison.source, source, 'source');
  const after = target === undefined ? undefined : elementRef(comparison.target, target, 'target');
  return { name: 'the page', ...(namedBy === 'target' ? { ...before, ...after } : { ...after, ...before }) };
}

/** The node itself or its nearest ancestor for which the test holds. */
export function enclosing(
  { nodes }: Outline,
  index: number | undefined,
  test: (node: OutlineNode) => boolean,
): OutlineNode | undefined {
  let node = nodes[index ?? -1];
  while (node && !test(node)) node = nodes[node.parent];
  return node;
}

export const isInNavigation = (outline: Outline, index: number | undefined): boolean =>
  enclosing(outline, index, ({ role }) => role === 'navigation') !== undefined;

/** Names a lost element for every check that has something to say of it. */
export const lossSubject = (sourceNode: number): string => `lost ${sourceNode}`;

export const isLoss = ({ subject = '' }: Fact): boolean => subject.startsWith('lost ');

/** Says so where a difference varies on one app alone. What it drew there is chance, so the element is its cause. */
export function withVariation(fact: Fact, variesOn: Side | undefined, subject?: string): Fact {
  if (!variesOn) return fact;
  const note =
    variesOn === 'target'
      ? '; it varies from visit to visit on the target alone'
      : '; it used to vary from visit to visit, and no longer does';
  const cause = `${subject ?? fact.elements?.[0]?.selector ?? ''} varies on the ${variesOn}`;
  const message = truncate(fact.message, MAX_MESSAGE_LENGTH - note.length) + note;
  return {
    ...fact,
    cause,
    message,
    extent: [cause],
    oneSided: true,
    certain: undefined,
    family: undefined,
    styleChange: undefined,
  };
}

export const weightOf = (items: { weight?: number }[]): number =>
  items.reduce((sum, { weight = 0 }) => sum + weight, 0);

/** What a fact that stands for several keeps of them: an element of each, and their messages. */
export const listing = (facts: Fact[]): Pick<Fact, 'elements' | 'details' | 'scope'> => ({
  scope: scopeOfAll(facts),
  elements: facts.flatMap(({ elements = [] }) => elements.slice(0, 1)).slice(0, MAX_FAMILY_ELEMENTS),
  details: {
    list: facts.map(({ message }) => message).join('\n'),
  },
});

/** The facts that will be told as one finding each, by their key, the biggest first. */
export function bySize<Own extends Fact>(facts: Own[]): [string, [Own, ...Own[]]][] {
  const families = groupBy(facts, ({ rule, family }) => family && `${rule} ${family.cause}`);
  const keyOf = ({ rule, cause, family }: Fact): string =>
    family && (families.get(`${rule} ${family.cause}`)?.length ?? 0) > MAX_PER_FAMILY
      ? `${rule} family ${family.cause}`
      : `${rule} ${cause}`;
  return [...groupBy(facts, keyOf)].sort(([, a], [, b]) => weightOf(b) - weightOf(a));
}

/** Like elements that are lost or new, such as a table's rows, are one change. Two new ones with one class are enough. */
export function withLikeElements(facts: Fact[]): Fact[] {
  // An element with a class is known by it, wherever it stands.
  const kindOf = ({ elements }: Fact): string =>
    elements?.[0]?.selector?.replace(/^.* (?=\S+\.\S+$)/, '') ?? '';
  const added = groupBy(
    facts.filter(({ rule }) => rule === 'visual/extra'),
    kindOf,
  );
  return facts.map((fact): Fact => {
    const [cause, isNew] = [kindOf(fact), fact.rule === 'visual/extra'];
    if (!cause || fact.oneSided || !(isNew || isLoss(fact))) return fact;
    const isOneChange =
      isNew && /^\S+\.\S+$/.test(cause) && new Set(added.get(cause)?.map((one) => one.cause)).size > 1;
    return {
      ...fact,
      family: {
        cause,
        lead: isNew ? 'New:' : 'Missing:',
        isListed: true,
        ...(isOneChange && { isOneChange }),
      },
    };
  });
}

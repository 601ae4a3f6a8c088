// The differences of a state, found and worded by the checks that do so at rest.
import type {
  Capture,
  Fact,
  Pair,
  Parts,
  RuleId,
  SeenInState,
  Side,
  StateCheck,
  StatePair,
  StyleChange,
} from '../../model/index.js';
import { editsOf, pictureOf, referenceOf, restKeyOf, stateRecordOf } from '../../model/index.js';
import type { CheckContext } from '../check.js';
import { content } from '../content/content.js';
import { layout } from '../layout.js';
import { visual } from '../visual/visual.js';

const INLINE = 'style attribute';

const RULES = { ...visual.rules, ...content.rules };

/** An element that a state alone shows is mostly not new: the reference hides it there. */
function asShown(fact: Fact, pair: StatePair): Fact {
  if (fact.rule !== 'visual/extra') return fact;
  return {
    ...fact,
    message: `${fact.elements?.[0]?.name} is shown, which it is not ${referenceOf(pair).on}`,
  };
}

type SurveyOf<Name extends StateCheck> = NonNullable<Parts[Name]['survey']>;

/** Nothing where both apps load the same code, and so cannot differ in a state. */
export function surveysOf<Name extends StateCheck>(
  { target, reference }: Pair,
  check: Name,
): Record<Side, SurveyOf<Name>> | undefined {
  if (target.codeHash !== undefined && target.codeHash === reference?.codeHash) return undefined;
  const [source, own] = [reference, target].map(
    (capture) => stateRecordOf(capture, check)?.survey as SurveyOf<Name> | undefined,
  );
  return source && own && { source, target: own };
}

/** Each fact is about an element, and has its rule and message as at rest. `inState` makes it the state's. */
export function changesIn(pair: StatePair, context: CheckContext): Fact[] {
  if (pair.comparison.differences.length === 0) return [];
  const own: CheckContext = { ...context, settings: { ...context.settings, enabled: ['visual', 'content'] } };
  const facts = [visual, content]
    .flatMap((check) => check.judge?.(pair, own) ?? [])
    .filter(
      ({ rule, severity, elements }) => elements?.length && (severity ?? RULES[rule]?.severity) !== 'info',
    );
  // Both checks tell of a lost element.
  const firstAbout = (subject: string): Fact | undefined => facts.find((fact) => fact.subject === subject);
  return facts
    .filter(({ rule, subject }) => subject === undefined || firstAbout(subject)?.rule === rule)
    .map((fact) => asShown(fact, pair));
}

/** The layout faults that the target has in this state, and the reference has not. */
export function layoutFaultsIn(pair: StatePair, context: CheckContext): Fact[] {
  const faultsOf = (capture: Capture): Fact[] => layout.inspect?.(capture, context) ?? [];
  if (!pair.reference.parts.layout) return [];
  const before = faultsOf(pair.reference);
  return faultsOf(pair.target).filter(
    ({ rule, cause, node = -1 }) =>
      !before.some(
        (old) => old.rule === rule && (old.cause === cause || old.node === pair.comparison.toSource[node]),
      ),
  );
}

/** Text that can no longer be read. */
export const isUnreadable = ({ rule, harm }: Fact): boolean => (harm ?? RULES[rule]?.harm) === 'access';

/** Whether one app has the state and the other has, as good as, not. Its changes are then one. */
export function sideWithout({ reach }: Pick<StatePair, 'reach'>): Side | undefined {
  if (reach.target * 5 < reach.source) return 'target';
  return reach.source * 5 < reach.target ? 'source' : undefined;
}

export interface StateWording extends Pick<SeenInState, 'name' | 'widths'> {
  rule: RuleId;
  /** Left out, it is the rule's. */
  blocks?: boolean;
  /** The facts of a page with the same `whole.cause` are told as one. */
  whole?: NonNullable<Fact['state']>['whole'];
}

/** A colour or a length that changes alike at rest and in a state is one edit. `underline → none` in both is chance. */
function styleIdentity(cause: string, style: StyleChange): Pick<Fact, 'cause' | 'styleChange'> {
  if (style.values.some(([, change]) => /[\d#]/.test(change))) return { cause, styleChange: style };
  const apart = (key: string): string => `in a state: ${key}`;
  return {
    cause: apart(cause),
    styleChange: { ...style, names: style.names.map(apart), links: style.links.map(apart) },
  };
}

/** Names the state on a fact, and gives it the state's pictures. One that the run has at rest is dropped later. */
export function inState(
  fact: Fact,
  pair: StatePair,
  { rule, name, widths, blocks, whole }: StateWording,
): Fact {
  const { kind, key } = pair.state;
  const screenshots = { source: pictureOf(pair.reference), target: pictureOf(pair.target) };
  const { elements, details, weight, count, scope, extent } = fact;
  // A change of style is one finding in all states, but a range of widths is a part of what changed.
  const styleChange = whole || widths || blocks ? undefined : fact.styleChange;
  return {
    rule,
    ...(styleChange ? styleIdentity(fact.cause, styleChange) : { cause: `${name} ${restKeyOf(fact)}` }),
    message: `${name}, ${fact.message}`,
    ...(blocks && { severity: 'block', harm: 'access' }),
    elements,
    details,
    weight,
    count,
    scope,
    extent,
    // A state shows nothing that varies at rest, and what a style sheet's rule or query does in it does not vary either.
    certain:
      fact.certain ||
      (details?.['cssRule'] ?? INLINE) !== INLINE ||
      (whole !== undefined && !('reloads' in pair.state)),
    state: {
      seen: { kind, name, widths, screenshots },
      key,
      restKey: restKeyOf(fact),
      edits: widths && !whole && !blocks ? editsOf(fact) : undefined,
      change: fact.message,
      whole,
    },
  };
}

// Holds what an action did on the target against what it does on the reference. What both show is the other checks' to compare.
import type { Capture, Effect, ElementRef, Fact, Pair, Side, Sided } from '../model/index.js';
import { describeEffect, elementRef, isOneSided, referenceOf, valueOf, varies } from '../model/index.js';
import { listSome, quote } from '../text/text.js';
import { stablePath, withoutIds } from '../url/identity.js';
import type { Check, CheckContext } from './check.js';
import { leadsAlike } from './shared/link-target.js';
import { isPlumbingKey } from './state.js';

const NOTHING = 'does nothing';

function refIn(capture: Capture | undefined, side: Side, node: number | undefined): ElementRef | undefined {
  const outline = valueOf(capture?.parts.outline);
  return outline && node !== undefined ? elementRef(outline, node, side) : undefined;
}

/** The control, and then what it shows. */
function elementsOf({ reference, target: capture }: Pair, { source, target }: Sided<Effect>): ElementRef[] {
  const { dismisses, subject: name } = target.action;
  const control = {
    ...refIn(reference, 'source', source.control),
    ...refIn(capture, 'target', target.control),
    name,
  };
  const shown = refIn(reference, 'source', source.shown) ?? refIn(capture, 'target', target.shown);
  return [...(dismisses ? [] : [control]), ...(shown ? [shown] : [])];
}

/** What each app does, where that is not the same. */
function otherwise(
  { source, target }: Sided<Effect>,
  pair: Pair,
  context: CheckContext,
): [string, string] | undefined {
  const [before = NOTHING, after = NOTHING] = [describeEffect(source), describeEffect(target)];
  if (target.failure) return before === NOTHING ? undefined : [before, `fails (${target.failure})`];
  if (isOneSided(source, target) || (isOneSided(target, source) && describeEffect(target, false)))
    return [before, after];
  // Whether a call is the same is the `requests` check's to tell.
  if (source.write ?? target.write) return undefined;
  const [from, to] = [source.address, target.address];
  if (from === undefined || to === undefined ? from !== to : !leadsAlike(from, to, context))
    return [from, to].map((address) => (address ? `leads to ${address}` : 'keeps the address')) as [
      string,
      string,
    ];
  if (source.leaves ?? target.leaves) return undefined;
  const [asked, asks] = [source, target].map(({ prompts }) => listSome(prompts)) as [string, string];
  if (withoutIds(asked) !== withoutIds(asks))
    return [asked || 'needs no dialog, pop-up or download', asks || 'does not'];
  const kept = new Set(target.stores.map(withoutIds));
  const unstored = source.stores.filter((key) => !isPlumbingKey(key) && !kept.has(withoutIds(key)));
  if (unstored.length > 0) return [`stores ${listSome(unstored.map((key) => quote(key)))}`, 'does not'];
  // Content that comes or goes moves the page by itself.
  if (source.scrolls !== target.scrolls && !source.shows && !target.shows)
    return source.scrolls ? ['scrolls the page', 'does not'] : ['leaves the page where it is', 'scrolls it'];
  const row = source.rows?.findIndex((text, index) => (target.rows?.[index] ?? text) !== text) ?? -1;
  return row >= 0 && pair.comparison?.differences.length === 0
    ? [`draws the row ${quote(source.rows?.[row] ?? '')}`, `draws ${quote(target.rows?.[row] ?? '')}`]
    : undefined;
}

export const explore: Check = {
  name: 'explore',
  defaults: { harm: 'broken', recheck: 'difference', advice: 'Repair the controls that behave differently' },
  needs: [],
  wants: ['controls'],
  appliesTo: ({ flow }) => flow === undefined,
  rules: {
    'explore/no-effect': {
      compares: true,
      severity: 'block',
      priority: 'P1',
      summary: 'A control does something on the reference, and nothing on the target.',
      fix: 'Check that its script still loads, and that the attributes, classes and props by which the script finds it have not been renamed.',
    },
    'explore/other-effect': {
      compares: true,
      severity: 'warn',
      priority: 'P2',
      summary:
        'An action does something else on the target: it leads elsewhere, closes or keeps open, asks, stores or scrolls differently.',
      fix: "Paste the finding's flow into the scenario to watch both apps do it.",
    },
  },
  judge(pair, context): Fact[] {
    const [source, target] = [pair.reference?.effect, pair.target.effect];
    if (!source || !target || source.failure || varies(pair, 'effect')) return [];
    const effects = { source, target };
    const { subject, dismisses, labels } = target.action;
    const { script } = source.action;
    const [before, elements] = [describeEffect(source), elementsOf(pair, effects)];
    const told = (does: string, other: string): string =>
      `${subject} ${does} ${referenceOf(pair).on}, and ${other} on the target`;
    const scrollsAlike = source.scrolls && target.scrolls;
    if (before && !dismisses && (target.failure ?? (isOneSided(source, target) && !scrollsAlike))) {
      const message = target.failure
        ? `${told(before, 'cannot be used')}: ${target.failure}`
        : told(before, NOTHING);
      // One dead script is one finding.
      const cause = target.failure ? `cannot use ${subject}` : script ? stablePath(script) : subject;
      return [
        {
          rule: 'explore/no-effect',
          cause,
          message,
          elements,
          extent: [subject],
        },
      ];
    }
    const does = otherwise(effects, pair, context);
    if (!does) return [];
    const cause = withoutIds([dismisses ? labels.slice(-2).join() : subject, ...does].join(' '));
    return [{ rule: 'explore/other-effect', cause, message: told(...does), elements, extent: [] }];
  },
};

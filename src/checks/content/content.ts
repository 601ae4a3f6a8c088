import type {
  CheckSettings,
  Comparison,
  Difference,
  Fact,
  Outline,
  Pair,
  RuleId,
} from '../../model/index.js';
import {
  endOf,
  nodeAt,
  referenceOf,
  styleAt,
  textOf,
  valueOf,
  varies,
  variesOnlyOn,
} from '../../model/index.js';
import { hasWords, quote, withoutNumbers } from '../../text/text.js';
import { shortHash } from '../../util/hash.js';
import type { Check, CheckContext, Rule, Rules } from '../check.js';
import { OR_ACCEPT } from '../shared/advice.js';
import { elementFacts } from '../visual/element-facts.js';
import {
  enclosing,
  isInNavigation,
  isLoss,
  ofKind,
  refOf,
  weightOf,
  withLikeElements,
  withVariation,
} from '../shared/differences.js';
import { format1Comparison, type Format1Lookup, format1Lookup, toldBy } from '../shared/format-1.js';
import { leadsAlike } from '../shared/link-target.js';
import { isPlainText, lossFact, wordsIn } from '../shared/loss.js';
import { sharedIfRewritten } from '../shared/rewritten.js';
import { followsDevice, VIEWPORT_SUBJECT } from '../shared/viewport-tag.js';
import { AFTER_STEP_RULES, afterStepFacts } from './after-step.js';
import { focusFacts } from './focus.js';
import { looseFacts } from './loose.js';
import { meaningFacts } from './meaning.js';
import { metadataFacts } from './metadata.js';
import { textFact } from './text-fact.js';

// What a page tells search engines and the browser, beside its text.

const NOUNS = {
  title: 'The title',
  description: 'The meta description',
  canonical: 'The canonical URL',
  lang: "The page's lang",
};

const forbidsIndexing = (robots = ''): boolean => /\b(noindex|none)\b/i.test(robots);

function metaFacts(pair: Pair, context: CheckContext): Fact[] {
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

// What the target shows before or after the moment of its capture, and the reference does not.

function factsInTime({ target, reference }: Pair): Fact[] {
  const [page, before] = [valueOf(target.parts.page), valueOf(reference?.parts.page)];
  const outline = valueOf(reference?.parts.outline);
  // An older capture recorded neither.
  if (!page?.passingErrors || !before?.passingErrors || !outline) return [];
  const { passingErrors: known } = before;
  const facts: Fact[] = page.passingErrors
    .filter(
      (text) =>
        ![...known, textOf(outline, 0)].some((shown) => withoutNumbers(shown).includes(withoutNumbers(text))),
    )
    .map((text) => ({
      rule: 'content/passing-error',
      cause: withoutNumbers(text),
      message: `An error message shows for a moment, which ${referenceOf({ reference }).name} does not show: ${quote(text, 200)}`,
    }));
  if (page.turnsBlank && !before.turnsBlank)
    facts.push({
      rule: 'content/turns-blank',
      cause: '',
      message: `A timer leaves the page blank within 10 s of loading; ${referenceOf({ reference }).on} it stays`,
    });
  return facts;
}

const blocks = (summary: string, fix: string): Rule => ({
  severity: 'block',
  priority: 'P2',
  summary,
  fix: `${fix} ${OR_ACCEPT}`,
});
const warns = (summary: string, fix: string): Rule => ({ ...blocks(summary, fix), severity: 'warn' });

const RULES: Rules = {
  'content/rewritten': {
    ...blocks(
      'The page shares less than 30% of its words with the reference. Its changes are listed in this one finding.',
      'Check that the route leads to the right page.',
    ),
    showsWholePage: true,
  },
  'content/text': {
    ...blocks('A text changed or is lost.', 'Restore the text, or the data that it shows.'),
    comparesText: true,
  },
  'content/heading': {
    ...blocks('A heading changed, is lost, or has another level.', 'Restore the heading and its level.'),
    comparesText: true,
  },
  'content/navigation': blocks(
    'A navigation link changed, is lost, or leads elsewhere.',
    "Restore the link's words and address.",
  ),
  'content/noindex': blocks(
    'The page now forbids search engines to index it.',
    'Remove `noindex` from the robots meta tag.',
  ),
  'content/turns-blank': {
    ...blocks(
      'A timer leaves the page blank soon after its capture.',
      'Find the timer that empties the page: the console may show its error.',
    ),
    harm: 'broken',
  },
  'content/passing-error': warns(
    'An error message shows for a moment, on the target alone.',
    'Find what fails while the page loads, and shows the message.',
  ),
  'content/title': warns('The title changed or is lost.', "Restore the page's `<title>`."),
  'content/description': warns(
    'The meta description changed or is lost.',
    'Restore `<meta name="description">`.',
  ),
  'content/canonical': warns('The canonical URL changed or is lost.', 'Restore `<link rel="canonical">`.'),
  'content/lang': warns("The page's language changed or is lost.", 'Restore `lang` on `<html>`.'),
  'content/sharing': warns('An Open Graph or Twitter tag changed or is lost.', 'Restore the meta tag.'),
  'content/hreflang': warns(
    'An hreflang alternate is lost, or leads elsewhere.',
    'Restore the `<link rel="alternate">`.',
  ),
  'content/structured-data': warns('A type of JSON-LD data is lost.', 'Restore the JSON-LD script.'),
  'content/icon': {
    ...warns(
      "The page's icon is lost, broken or another picture.",
      'Restore `<link rel="icon">` and its file.',
    ),
    harm: 'looks',
  },
  'content/link': warns('A link leads elsewhere, or a hidden one is lost.', "Restore the link's address."),
  'content/role': {
    ...warns(
      'An element lost its role, as a button that became a div.',
      'Use the old element again, or give the new one its `role`.',
    ),
    harm: 'access',
  },
  'content/name': {
    ...warns(
      'An accessible name, alt text or label changed or is lost.',
      'Restore the `aria-label`, `alt` or `<label>`.',
    ),
    harm: 'access',
  },
  ...AFTER_STEP_RULES,
  'content/focus': {
    ...warns(
      'After a step, the focus is on another element, or on none.',
      'Look for an `autofocus` or a call to `focus()` that was lost, or that now runs before its element is there.',
    ),
    harm: 'access',
  },
  'content/value': {
    ...warns('A field shows another value.', "Restore the field's default value."),
    comparesText: true,
  },
  'content/disabled': {
    ...warns('A button is now disabled, or no longer is.', 'Check the condition that disables the button.'),
    harm: 'broken',
  },
  'content/viewport': {
    ...warns(
      "The viewport meta tag no longer fits the page to a phone's width.",
      'Restore `<meta name="viewport" content="width=device-width, initial-scale=1">`.',
    ),
    harm: 'access',
  },
  'content/more': {
    severity: 'warn',
    priority: 'P2',
    retired: true,
    summary: 'No longer given: each change is a finding. It stays valid in `rules`.',
  },
  'content/gained': {
    severity: 'info',
    priority: 'P3',
    summary: 'A title, description, canonical URL, lang, role or name is new.',
  },
};

function ruleFor(outline: Outline, index: number): RuleId {
  if (enclosing(outline, index, ({ role }) => role === 'heading')) return 'content/heading';
  const isLink =
    enclosing(outline, index, ({ role }) => role === 'link') ??
    outline.nodes.slice(index, endOf(outline, index)).find(({ role }) => role === 'link');
  return isLink && isInNavigation(outline, index) ? 'content/navigation' : 'content/text';
}

function wordFacts(pair: Pair, comparison: Comparison, { enabled }: CheckSettings): Fact[] {
  const { source } = comparison;
  // What is more than words is the `visual` check's to report, if that runs and sees it.
  const losses = ofKind(comparison, 'missing').filter(({ source: index = 0, unseen }) =>
    enabled.includes('visual') && !unseen ? isPlainText(source, index) : hasWords(wordsIn(source, index)),
  );
  // A link that went from a reworded sentence is a part of that rewording.
  const holderOf = ({ source: index = 0 }: Difference): number => nodeAt(source, index).parent;
  const isInline = ({ source: index }: Difference): boolean =>
    (styleAt(source, index)['display'] ?? '').startsWith('inline');
  const shortened = new Set(losses.filter(isInline).map(holderOf));
  const inSentence = (fact: Fact, difference: Difference): Fact => {
    if (!shortened.has(holderOf(difference))) return fact;
    const key = `sentence ${textOf(source, holderOf(difference), 200)}`;
    return { ...fact, partOf: [...(fact.partOf ?? []), { key }] };
  };
  const texts = ofKind(comparison, 'text');
  const reworded = new Set(texts.map(holderOf));
  return [
    ...texts.map((change) =>
      inSentence(textFact(ruleFor(source, change.source ?? 0), change, comparison), change),
    ),
    ...losses.map((loss) => {
      const fact = lossFact(ruleFor(source, loss.source ?? 0), loss, pair, comparison);
      return reworded.has(holderOf(loss)) ? inSentence(fact, loss) : fact;
    }),
  ];
}

const FORMAT_1_CAUSES = 5;

function format1Content(facts: Fact[]): Format1Lookup {
  const having = (severity: string): Fact[] => facts.filter(({ rule }) => RULES[rule]?.severity === severity);
  return format1Lookup(
    [having('block'), FORMAT_1_CAUSES, 'content/text'],
    [having('warn'), FORMAT_1_CAUSES, 'content/more'],
  );
}

/** It lists what `visual` would tell of the page's elements too. */
function rewrittenFact(
  sharedPercent: number,
  words: Fact[],
  pair: Pair,
  comparison: Comparison,
  told: Format1Lookup,
): Fact {
  const losses = ofKind(comparison, 'missing').map((loss) =>
    lossFact('content/text', loss, pair, comparison),
  );
  const parts = [...words.filter((fact) => !isLoss(fact)), ...losses, ...elementFacts(pair, comparison)];
  const [before, after] = [comparison.source, comparison.target].map((outline) => {
    const heading = outline.nodes.findIndex(({ tag, hiddenBy }) => tag === 'h1' && !hiddenBy);
    return heading < 0 ? '' : textOf(outline, heading, 80);
  });
  const headings =
    before && after && before !== after ? `. Its heading was ${quote(before)}, and is ${quote(after)}` : '';
  const losesMore = losses.length > words.filter(isLoss).length;
  const fact: Fact = {
    rule: 'content/rewritten',
    cause: pair.target.place.route,
    message: `The page is a different one: ${sharedPercent}% of its content is shared${headings}`,
    weight: weightOf(parts),
    elements: [refOf(comparison, { source: 0, target: 0 })],
    lines: parts.map(({ message }) => message),
    replacedRules: [
      ...new Set(words.map(({ rule }) => rule)),
      ...(losesMore ? (['visual/missing'] as const) : []),
    ],
    extent: [`words ${shortHash(withoutNumbers(textOf(comparison.target, 0)))}`],
  };
  return toldBy(fact, words.map(told));
}

export const content: Check = {
  name: 'content',
  defaults: { harm: 'content', recheck: 'difference', advice: 'Review the changed content' },
  needs: ['outline', 'page'],
  wants: ['metadata'],
  needsReference: true,
  rules: RULES,
  judge(pair, context) {
    const { comparison } = pair;
    if (!comparison) return [];
    const loose = context.settings.content.text === 'loose';
    const factsIn = (compared: Comparison): Fact[] =>
      loose
        ? looseFacts(compared, context)
        : [...wordFacts(pair, compared, context.settings), ...meaningFacts(pair, compared, context)];
    const [earlier, facts] = [factsIn(format1Comparison(comparison)), factsIn(comparison)];
    const told = format1Content(earlier);
    // What is paired otherwise now was told by the findings that no fact has any more.
    const kept = new Set(facts.map((fact) => JSON.stringify(told(fact))));
    const replaced = earlier.map(told).filter((finding) => !kept.has(JSON.stringify(finding)));
    const sharedPercent = loose ? undefined : sharedIfRewritten(comparison);
    return [
      ...(sharedPercent === undefined
        ? withLikeElements(facts.map((fact) => toldBy(fact, told(fact) ? [told(fact)] : replaced)))
        : [rewrittenFact(sharedPercent, facts, pair, comparison, told)]),
      ...focusFacts(pair, comparison),
      ...afterStepFacts(pair, comparison),
      ...factsInTime(pair),
      ...(loose ? [] : metadataFacts(pair, context)),
      ...metaFacts(pair, context).filter(({ rule }) => !loose || rule === 'content/noindex'),
    ];
  },
};

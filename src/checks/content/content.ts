import type { CheckSettings, Comparison, Fact, Outline, Pair, RuleId } from '../../model/index.js';
import { endOf, referenceOf, textOf, valueOf, varies, variesOnlyOn } from '../../model/index.js';
import { hasWords, quote } from '../../text/text.js';
import type { Check, CheckContext, Rule, Rules } from '../check.js';
import { biggestFirst, enclosing, isInNavigation, ofKind, withVariation } from '../shared/differences.js';
import { leadsAlike } from '../shared/link-target.js';
import { isPlainText, lossFact, wordsIn } from '../shared/loss.js';
import { followsDevice, VIEWPORT_SUBJECT } from '../shared/viewport-tag.js';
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

const withoutNumbers = (text: string): string => text.replace(/\d+/g, '#');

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

const MAX_CAUSES = 5;

const blocks = (summary: string): Rule => ({ severity: 'block', priority: 'P2', summary });
const warns = (summary: string): Rule => ({ severity: 'warn', priority: 'P2', summary });

const RULES: Rules = {
  'content/text': { ...blocks('A text changed or is lost.'), comparesText: true },
  'content/heading': { ...blocks('A heading changed, is lost, or has another level.'), comparesText: true },
  'content/navigation': blocks('A navigation link changed, is lost, or leads elsewhere.'),
  'content/noindex': blocks('The page now forbids search engines to index it.'),
  'content/turns-blank': {
    ...blocks('A timer leaves the page blank soon after its capture.'),
    harm: 'broken',
  },
  'content/passing-error': warns('An error message shows for a moment, on the target alone.'),
  'content/title': warns('The title changed or is lost.'),
  'content/description': warns('The meta description changed or is lost.'),
  'content/canonical': warns('The canonical URL changed or is lost.'),
  'content/lang': warns("The page's language changed or is lost."),
  'content/sharing': warns('An Open Graph or Twitter tag changed or is lost.'),
  'content/hreflang': warns('An hreflang alternate is lost, or leads elsewhere.'),
  'content/structured-data': warns('A type of JSON-LD data is lost.'),
  'content/icon': { ...warns("The page's icon is lost, broken or another picture."), harm: 'looks' },
  'content/link': warns('A link leads elsewhere, or a hidden one is lost.'),
  'content/role': { ...warns('An element lost its role, as a button that became a div.'), harm: 'access' },
  'content/name': { ...warns('An accessible name, alt text or label changed or is lost.'), harm: 'access' },
  'content/focus': {
    ...warns('After a step, the focus is on another element, or on none.'),
    harm: 'access',
    fix: 'Look for an `autofocus` or a call to `focus()` that was lost, or that now runs before its element is there.',
  },
  'content/value': { ...warns('A field shows another value.'), comparesText: true },
  'content/disabled': { ...warns('A button is now disabled, or no longer is.'), harm: 'broken' },
  'content/viewport': {
    ...warns("The viewport meta tag no longer fits the page to a phone's width."),
    harm: 'access',
  },
  'content/more': warns('The smaller changes of a page that has many.'),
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
  return [
    ...ofKind(comparison, 'text').map((change) =>
      textFact(ruleFor(source, change.source ?? 0), change, comparison),
    ),
    ...losses.map((loss) => lossFact(ruleFor(source, loss.source ?? 0), loss, pair, comparison)),
  ];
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
    const facts = loose
      ? looseFacts(comparison, context)
      : [...wordFacts(pair, comparison, context.settings), ...meaningFacts(pair, comparison, context)];
    const having = (severity: string): Fact[] =>
      facts.filter(({ rule }) => RULES[rule]?.severity === severity);
    return [
      ...biggestFirst(having('block'), MAX_CAUSES, { rule: 'content/text', noun: 'changed or lost text' }),
      ...biggestFirst(having('warn'), MAX_CAUSES, { rule: 'content/more', noun: 'change' }),
      ...having('info'),
      ...focusFacts(pair, comparison),
      ...factsInTime(pair),
      ...(loose ? [] : metadataFacts(pair, context)),
      ...metaFacts(pair, context).filter(({ rule }) => !loose || rule === 'content/noindex'),
    ];
  },
};

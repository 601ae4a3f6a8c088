import type { CheckSettings, Comparison, Fact, Outline, Pair, RuleId } from '../../model/index.js';
import { endOf } from '../../model/index.js';
import { hasWords } from '../../text/words.js';
import type { Check, Rule, Rules } from '../check.js';
import { biggestFirst, enclosing, isInNavigation, ofKind } from '../shared/differences.js';
import { isPlainText, lossFact, wordsIn } from '../shared/loss.js';
import { factsInTime } from './in-time.js';
import { looseFacts } from './loose.js';
import { meaningFacts } from './meaning.js';
import { metaFacts } from './meta.js';
import { textFact } from './text-fact.js';

const MAX_CAUSES = 5;

const blocks = (summary: string): Rule => ({ severity: 'block', priority: 'P2', summary });
const warns = (summary: string): Rule => ({ severity: 'warn', priority: 'P2', summary });

const RULES: Rules = {
  'content/text': blocks('A text changed or is lost.'),
  'content/heading': blocks('A heading changed, is lost, or has another level.'),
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
  'content/link': warns('A link leads elsewhere, or a hidden one is lost.'),
  'content/role': { ...warns('An element lost its role, as a button that became a div.'), harm: 'access' },
  'content/name': { ...warns('An accessible name, alt text or label changed or is lost.'), harm: 'access' },
  'content/value': warns('A field shows another value.'),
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
      ...factsInTime(pair),
      ...metaFacts(pair, context).filter(({ rule }) => !loose || rule === 'content/noindex'),
    ];
  },
};

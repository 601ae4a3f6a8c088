import type {
  Capture,
  CheckSettings,
  Comparison,
  Difference,
  Fact,
  Pair,
  WiderChange,
} from '../../model/index.js';
import { MAX_MESSAGE_LENGTH, valueOf } from '../../model/index.js';
import { listSome, truncate } from '../../text/text.js';
import type { Check, Rule, Rules } from '../check.js';
import { changesWords, textFact } from '../content/text-fact.js';
import { OR_ACCEPT } from '../shared/advice.js';
import { bySize, isLoss, ofKind, refOf, withLikeElements } from '../shared/differences.js';
import { toldBy } from '../shared/format-1.js';
import { isPlainText, lossFact } from '../shared/loss.js';
import { sharedIfRewritten } from '../shared/rewritten.js';
import { elementFacts } from './element-facts.js';
import { format1Visuals } from './format-1.js';
import { foldIntoLostSheet } from './lost-sheet.js';
import { rebuiltParts } from './rebuilt-parts.js';
import { styleFacts } from './style-facts.js';

/** From this part of the threshold on, the share warns. */
const NEAR = 0.8;

const RESTORE = `Restore the old value in the element's styles. ${OR_ACCEPT}`;

const warns = (summary: string, fix: string): Rule => ({ severity: 'warn', priority: 'P2', summary, fix });
/** Only a second screenshot can tell whether it varies from visit to visit. */
const seenInPixels = (summary: string, fix: string): Rule => ({
  ...warns(summary, fix),
  recheckNeedsScreenshot: true,
});

const RULES: Rules = {
  'visual/missing': {
    harm: 'content',
    advice: 'Put back the missing elements',
    severity: 'block',
    priority: 'P2',
    summary: 'An element is gone or hidden.',
    fix: `Put the element back, or remove the style that hides it. ${OR_ACCEPT}`,
  },
  'visual/invisible-text': {
    harm: 'access',
    advice: 'Make the invisible text readable',
    severity: 'block',
    priority: 'P2',
    summary: 'A changed style left text in the colour of its background.',
    fix: 'Give the text or its background another colour.',
  },
  'visual/extra': warns('An element is new.', `Remove or hide the element. ${OR_ACCEPT}`),
  'visual/layout-shift': warns('A margin, padding or layout style changed, or an element moved.', RESTORE),
  'visual/colour': warns('A colour changed. Within the tolerance it only informs.', RESTORE),
  'visual/style': warns('Another style changed, such as a font size, border or shadow.', RESTORE),
  'visual/style-sheet': warns(
    'A style sheet does not load or is no longer linked, and its styles are lost.',
    'Link the style sheet again, or correct its address.',
  ),
  'visual/size': warns(
    "An element's size changed.",
    `Check the element's size and that of its content. ${OR_ACCEPT}`,
  ),
  'visual/image': seenInPixels(
    'An image, drawing or canvas shows something else, or does not load.',
    `Check the picture's file and address. ${OR_ACCEPT}`,
  ),
  'visual/font': warns(
    'Text is drawn in another font, with no change of style.',
    'Check the @font-face rule, and that its files load.',
  ),
  'visual/text': warns('A text changed, and the `content` check is off.', `Restore the text. ${OR_ACCEPT}`),
  'visual/pixels': seenInPixels(
    'An area looks different, and nothing in the outline says why.',
    `Compare the two pictures. Mask the element if it changes by itself. ${OR_ACCEPT}`,
  ),
  'visual/more': {
    severity: 'warn',
    priority: 'P2',
    retired: true,
    summary: 'No longer given: each change is a finding. It stays valid in `rules`.',
  },
  'visual/threshold': {
    showsWholePage: true,
    severity: 'block',
    priority: 'P2',
    summary:
      "The share of changed pixels is over the threshold. If a cause is known, the page's biggest cause blocks instead.",
    fix: `Compare the two screenshots. Raise \`checks.visual.threshold\` if this much may differ. ${OR_ACCEPT}`,
  },
  'visual/near-threshold': {
    showsWholePage: true,
    severity: 'warn',
    priority: 'P3',
    summary: 'The changed share is at 80 to 100% of the threshold, and no cause warns.',
    fix: `Compare the two screenshots. ${OR_ACCEPT}`,
  },
  'visual/font-rendering': {
    severity: 'info',
    priority: 'P3',
    summary: 'Only anti-aliasing differs.',
  },
  'visual/noise': {
    incidental: true,
    severity: 'info',
    priority: 'P3',
    summary: 'Something varies between two visits to one app, and was left out.',
  },
};

/** Plain words are the `content` check's to report, where it compares them. */
const contentTellsWords = ({ enabled, content }: CheckSettings): boolean =>
  enabled.includes('content') && content.text === 'exact';

/** All but the styles. */
function elementCauses(
  pair: Pair,
  comparison: Comparison,
  settings: CheckSettings,
  partsOf?: (difference: Difference) => WiderChange[],
): Fact[] {
  const losses = ofKind(comparison, 'missing').filter(
    ({ unseen, source = 0 }) =>
      unseen !== true && !(contentTellsWords(settings) && (unseen || isPlainText(comparison.source, source))),
  );
  const texts = settings.enabled.includes('content') ? [] : ofKind(comparison, 'text');
  return [
    ...losses.map((loss) => lossFact('visual/missing', loss, pair, comparison)),
    ...elementFacts(pair, comparison, partsOf),
    ...texts.map((change) => textFact('visual/text', change, comparison)),
  ];
}

/** On a page that is another one, what pairs with changed words is not the same element. */
function ofSharedContent(comparison: Comparison): Comparison {
  const reworded = new Set<number | undefined>();
  for (const { target } of ofKind(comparison, 'text')) {
    for (let at = target ?? -1; at >= 0; at = comparison.target.nodes[at]?.parent ?? -1) reworded.add(at);
  }
  const isShared = ({ kind, source, target }: Difference): boolean =>
    kind === 'style' &&
    source !== undefined &&
    target !== undefined &&
    (!reworded.has(target) || /^(html|body)$/.test(comparison.target.nodes[target]?.tag ?? ''));
  return { ...comparison, differences: comparison.differences.filter(isShared) };
}

function causesOf(pair: Pair, whole: Comparison, settings: CheckSettings): Fact[] {
  if (whole.differences.length === 0) return [];
  const isRewritten = contentTellsWords(settings) && sharedIfRewritten(whole) !== undefined;
  const comparison = isRewritten ? ofSharedContent(whole) : whole;
  const partsOf = rebuiltParts(comparison);
  const causesIn = (differences: Difference[]): Fact[] =>
    elementCauses(pair, { ...whole, differences }, settings, partsOf);
  const { lookUp, findingsOf, sheet } = format1Visuals(pair, whole, (old) =>
    elementCauses(pair, old, settings),
  );
  const elements = withLikeElements([
    ...causesIn(comparison.differences.filter(({ replaces }) => !replaces)).map((fact) =>
      toldBy(fact, [lookUp(fact)]),
    ),
    ...comparison.differences
      .filter(({ replaces }) => replaces)
      .flatMap((difference) => causesIn([difference]).map((fact) => toldBy(fact, findingsOf([difference])))),
  ]);
  const others = [
    ...styleFacts(pair, comparison, findingsOf, partsOf),
    ...elements.filter((fact) => !isLoss(fact)),
  ];
  return [
    ...elements.filter(isLoss),
    ...foldIntoLostSheet(others, pair).map((fact) =>
      fact.rule === 'visual/style-sheet' ? toldBy(fact, [sheet]) : fact,
    ),
  ];
}

/** A page is judged before its pixels are counted and again after, and on a long one the causes are most of that work. */
const knownCauses = new WeakMap<Difference[], { target: Capture; wording: string; causes: Fact[] }>();

function causesOnce(pair: Pair, comparison: Comparison, settings: CheckSettings): Fact[] {
  const { target } = pair;
  const wording = `${settings.enabled.includes('content')} ${settings.content.text}`;
  const known = knownCauses.get(comparison.differences);
  if (known?.target === target && known.wording === wording) return known.causes;
  const causes = causesOf(pair, comparison, settings);
  knownCauses.set(comparison.differences, { target, wording, causes });
  return causes;
}

/** A share over the threshold is the consequence of the causes, so the biggest of them carries it. */
function withShare(
  causes: Fact[],
  { target }: Pair,
  comparison: Comparison,
  settings: CheckSettings,
): Fact[] {
  const { changedPercent = 0 } = valueOf(comparison.pixels) ?? {};
  const { thresholdPercent } = settings.visual;
  const isAllNoise = comparison.differences.length === 0 && comparison.noisy.length > 0;
  if (changedPercent === 0 || changedPercent < thresholdPercent * NEAR || isAllNoise) return causes;
  const over = changedPercent > thresholdPercent;
  const share = `${changedPercent}% of the page differs, ${over ? 'over' : 'close to'} the threshold of ${thresholdPercent}%`;
  const named = causes.filter(
    ({ rule, severity }) => rule !== 'visual/font-rendering' && severity !== 'info',
  );
  const biggest = bySize(named)[0]?.[1];
  const wordsBlock =
    contentTellsWords(settings) &&
    comparison.differences.some(
      (one) => one.kind === 'missing' || (one.kind === 'text' && changesWords(one)),
    );
  if (!biggest)
    return wordsBlock
      ? causes
      : [
          ...causes,
          {
            rule: over ? 'visual/threshold' : 'visual/near-threshold',
            cause: target.place.route,
            message: share,
            extent: [`${Math.ceil(changedPercent)}%`],
          },
        ];
  if (!over) return causes;
  const blocking = ({ message, details, ...fact }: Fact): Fact => ({
    ...fact,
    severity: 'block',
    message: message.length + share.length + 2 <= MAX_MESSAGE_LENGTH ? `${message}; ${share}` : message,
    details: { ...details, share },
  });
  return causes.map((cause) => (biggest.includes(cause) ? blocking(cause) : cause));
}

/** Where other style sheets style the same markup, they explain what looks different, and no visit can change that. */
function withCertainty(facts: Fact[], { target, reference }: Pair): Fact[] {
  const [before, after] = [reference, target].map((one) => valueOf(one?.parts.page)?.styledMarkupHash);
  if (before === undefined || before !== after || !facts.some(({ styleChange }) => styleChange)) return facts;
  return facts.map((fact) =>
    fact.oneSided || RULES[fact.rule]?.recheckNeedsScreenshot ? fact : { ...fact, certain: true },
  );
}

function noiseFacts(comparison: Comparison): Fact[] {
  const elements = comparison.noisy.slice(0, 5).map((difference) => refOf(comparison, difference));
  // What noise says differs from run to run, and would give the finding another id each time.
  const names = [...new Set(elements.map(({ selector, name }) => truncate(selector ?? name, 60)))];
  return names.length === 0
    ? []
    : [
        {
          rule: 'visual/noise',
          cause: names.join(),
          message: `Left out, since it varies from visit to visit: ${listSome(names)}`,
          elements,
        },
      ];
}

export const visual: Check = {
  name: 'visual',
  defaults: {
    harm: 'looks',
    recheck: 'difference',
    advice: 'Review the changes in appearance',
    mergeEnginesBy: 'css-rule',
  },
  needs: ['outline'],
  wants: ['screenshot'],
  needsReference: true,
  rules: RULES,
  judge(pair, { settings }) {
    const { comparison } = pair;
    if (!comparison) return [];
    const { pixels } = comparison;
    const skipped: Fact[] =
      pixels?.status === 'unsupported'
        ? [
            {
              rule: 'visual/not-run',
              severity: 'info',
              cause: pixels.reason,
              message: `Pixels were not compared: ${pixels.reason}`,
            },
          ]
        : [];
    return [
      ...withCertainty(withShare(causesOnce(pair, comparison, settings), pair, comparison, settings), pair),
      ...noiseFacts(comparison),
      ...skipped,
    ];
  },
  measure({ comparison }, { settings }) {
    const pixels = valueOf(comparison?.pixels);
    if (!pixels) return {};
    const { diff: _, ...measures } = pixels;
    return { visual: { ...measures, thresholdPercent: settings.visual.thresholdPercent } };
  },
};
